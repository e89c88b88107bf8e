"""A snapshot's vectors together with the model, which is all that a search needs of meaning."""

from functools import cached_property

from fuzzydesk.analysis.analyser import stem_ids
from fuzzydesk.arrays import Floats
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.meaning import model
from fuzzydesk.meaning.chunk_vectors import ChunkVectors
from fuzzydesk.meaning.encoder import Encoder
from fuzzydesk.meaning.word_vectors import WordVectors


class Space:
    def __init__(self, snapshot: Snapshot, chunks: ChunkVectors, encoder: Encoder) -> None:
        self._snapshot, self.chunks, self.encoder = snapshot, chunks, encoder

    @cached_property
    def words(self) -> WordVectors:
        return WordVectors(self._snapshot)

    def stored_word(self, word: str) -> Floats | None:
        """For a folded word that some file has."""
        found, _ = self.words.of(stem_ids([word], model.LANGUAGE))
        return found[0] if len(found) else None

    def near_to(self, text: str) -> Floats:
        """For comparing a word or a query with words. A stored vector spares running the model."""
        stored = self.stored_word(text) if text.isalpha() else None
        return self.encoder.word(text) if stored is None else stored
