"""A snapshot with all that searches on it share."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.meaning.chunk_vectors import ChunkVectors
from fuzzydesk.meaning.encoder import LazyEncoder
from fuzzydesk.meaning.space import Space
from fuzzydesk.ranking.query_analyser import QueryAnalyser
from fuzzydesk.ranking.speller import Speller
from fuzzydesk.thesaurus.lookup import Thesaurus


class Corpus:
    def __init__(
        self, snapshot: Snapshot, roots: list[str], encoder: LazyEncoder | None = None
    ) -> None:
        """`roots` are the watched folders: the names of those below them are searched.

        There is an `encoder` while meaning is on.
        """
        self.snapshot, self.roots, self.encoder = snapshot, roots, encoder
        self.thesaurus = Thesaurus(snapshot)
        self.recent: dict[Hashable, Any] = {}  # see `recent_matches`
        self._space: Space | None = None

    @cached_property
    def chunk_vectors(self) -> ChunkVectors:
        return ChunkVectors(self.snapshot)

    def space(self) -> Space | None:
        """None while there are no vectors, or no model that works. The first call loads that."""
        is_due = not self._space and self.encoder and len(self.chunk_vectors)
        if is_due and self.encoder and (encoder := self.encoder.get()):
            self._space = Space(self.snapshot, self.chunk_vectors, encoder)
        return self._space

    @cached_property
    def analyser(self) -> QueryAnalyser:
        return QueryAnalyser(self.snapshot.languages)

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.snapshot, self.analyser, self.roots)
