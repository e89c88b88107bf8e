"""A segment: some documents, stored in one immutable file and inverted in another."""

from functools import cached_property
from pathlib import Path

import numpy as np

from fuzzydesk.arrays import Ints
from fuzzydesk.filetypes import FileType, file_type
from fuzzydesk.index.arrayfile import Arrays, checked, release, section
from fuzzydesk.index.folders import Folders
from fuzzydesk.index.inversion import MAX_TOKENS, TOKENS_PER_WORD
from fuzzydesk.index.labels import Labels
from fuzzydesk.index.passages import DocumentText, PassageTable
from fuzzydesk.index.pieces import Pieces
from fuzzydesk.index.postings import InvertedField
from fuzzydesk.index.stored import StoredDocuments
from fuzzydesk.schema import FIELDS, SENDER, TEXT, Field

_TYPES = tuple(FileType)
TOKENS_PER_DOCUMENT = 50  # what its names and columns cost in memory


# Not in the schema: its "documents" are the distinct names of a segment's folders.
FOLDER_NAMES = Field("folder", is_name=True)


class Segment:
    def __init__(
        self, id: str, stored: Arrays, inverted: Arrays, files: tuple[Path, ...] = ()
    ) -> None:
        self.id, self.files, self._arrays, self._stored = id, files, inverted, stored
        self.stored = StoredDocuments(stored)
        self.size = self.stored.size
        self.text = InvertedField(section(TEXT.name, inverted))
        self._fields: dict[Field, InvertedField | None] = {TEXT: self.text}
        self._pieces: dict[Field, Pieces] = {}

    @cached_property
    def passages(self) -> PassageTable:
        return PassageTable(section("passages", self._arrays))

    @cached_property
    def extensions(self) -> Labels:
        return Labels.read(section("extensions", self._arrays))

    @cached_property
    def folders(self) -> Folders:
        return Folders(section("folders", self._arrays))

    @cached_property
    def types(self) -> Labels:
        """Each document's `FileType`. A message needs no extension."""
        kinds = [_TYPES.index(file_type(it)) for it in self.extensions.values]
        codes = np.array(kinds, np.uint8).take(self.extensions.codes)
        is_message = self.base_lengths(SENDER) > 0
        codes[is_message & (codes == _TYPES.index(FileType.OTHER))] = _TYPES.index(FileType.MAIL)
        codes[self.stored.columns.is_folder] = _TYPES.index(FileType.FOLDER)
        return Labels(list(_TYPES), codes)

    def pieces(self, field: Field) -> Pieces | None:
        if field not in self._pieces and (inverted := self.field(field)):
            self._pieces[field] = Pieces(inverted)
        return self._pieces.get(field)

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

    def release(self) -> None:
        """Gives back the pages read so far."""
        release(self._stored)
        release(self._arrays)

    def release_text(self) -> None:
        """Only the pages that searches seldom share."""
        release(self._stored, "passage.data")
        release(self.text.arrays, "lows", "runs", "docs", "counts", "flags")

    @cached_property
    def words(self) -> int:
        """Distinct spellings, in the field that has the most."""
        fields = filter(None, map(self.field, FIELDS))
        return max(len(checked(it.arrays, "marks")) for it in fields)

    @cached_property
    def cost(self) -> int:
        """A measure of the memory that inverting it at once takes, in tokens."""
        stored = len(checked(self.text.arrays, "spellings.data")) + self.stored.text_bytes
        tokens = self.text.tokens + TOKENS_PER_DOCUMENT * self.size
        return max(tokens, TOKENS_PER_WORD * self.words, stored // 8)

    @property
    def is_outsize(self) -> bool:
        """Whether it is one document with more than can be inverted at once."""
        return self.size == 1 and self.cost > MAX_TOKENS + TOKENS_PER_DOCUMENT
