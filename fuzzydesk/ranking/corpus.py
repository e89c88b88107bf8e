"""A snapshot with all that searches on it share."""

from functools import cached_property

from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.ranking.query_analyser import QueryAnalyser
from fuzzydesk.ranking.speller import Speller
from fuzzydesk.thesaurus.lookup import Thesaurus


class Corpus:
    def __init__(self, snapshot: Snapshot, roots: list[str]) -> None:
        """`roots` are the watched folders: the names of those below them are searched."""
        self.snapshot, self.roots = snapshot, roots
        self.thesaurus = Thesaurus(snapshot)

    @cached_property
    def analyser(self) -> QueryAnalyser:
        return QueryAnalyser(self.snapshot.languages)

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.snapshot, self.analyser, self.roots)
