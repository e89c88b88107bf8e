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

    def word(self, word: str) -> Floats | None:
        """For a folded word; None if the model does not know it."""
        if not self.encoder.knows(word):
            return None
        return self.encoder.word(word)
