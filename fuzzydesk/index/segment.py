"""A segment: some documents, stored in one immutable file and inverted in another."""

from functools import cached_property
from pathlib import Path

import numpy as np

from fuzzydesk.arrays import Bools, Ints
from fuzzydesk.index.arrayfile import read_arrays, release, section
from fuzzydesk.index.inversion import MAX_TOKENS, TOKENS_PER_WORD
from fuzzydesk.index.passages import DocumentText, PassageTable
from fuzzydesk.index.postings import InvertedField
from fuzzydesk.index.stored import StoredDocuments
from fuzzydesk.schema import TEXT, Field

_TOKENS_PER_DOCUMENT = 50  # what its names and columns cost in memory


class Segment:
    def __init__(self, stored_file: Path, inverted_file: Path) -> None:
        self.id, self.files = stored_file.stem, (stored_file, inverted_file)
        self.stored = StoredDocuments(stored_file)
        self.size = self.stored.size
        self._arrays = read_arrays(inverted_file)
        self.text = InvertedField(section(TEXT.name, self._arrays))
        self._fields: dict[Field, InvertedField | None] = {TEXT: self.text}
        self.passages = PassageTable(section("passages", self._arrays))

    def field(self, field: Field) -> InvertedField | None:
        """None if no document here has it."""
        if field not in self._fields:
            arrays = section(field.name, self._arrays)
            self._fields[field] = InvertedField(arrays) if arrays else None
        return self._fields[field]

    def base_lengths(self, field: Field) -> Ints:
        """For a short field: each document's number of tokens in it, without an extension."""
        lengths = self._arrays.get(f"{field.name}.base_lengths")
        return np.zeros(self.size, np.uint8) if lengths is None else lengths

    def text_of(self, doc: int) -> DocumentText:
        tokens = self.text.starts.item(doc + 1) - self.text.starts.item(doc)
        return self.passages.text_of(self.stored, doc, tokens)

    def release(self, whole_files: bool = True) -> None:
        """Gives back the pages read so far, or only those of text and positions."""
        self.stored.release(whole_files)
        release(self.text.all_positions, whole_files)

    @cached_property
    def merge_cost(self) -> int:
        """A measure of the memory that merging it takes, in tokens."""
        text = self.text
        stored = text.spellings.nbytes + self.stored.text_bytes
        return max(self._tokens, TOKENS_PER_WORD * len(text.spellings), stored // 8)

    def live_merge_cost(self, live: Bools) -> int:
        if live.all():
            return self.merge_cost
        deleted = int((np.diff(self.text.starts)[~live] + _TOKENS_PER_DOCUMENT).sum())
        return self.merge_cost * (self._tokens - deleted) // self._tokens

    @property
    def _tokens(self) -> int:
        return self.text.tokens + _TOKENS_PER_DOCUMENT * self.size

    @property
    def is_outsize(self) -> bool:
        """Whether it is one document with more than a segment should hold."""
        return self.size == 1 and self.merge_cost > MAX_TOKENS + _TOKENS_PER_DOCUMENT
