"""The `TEXT` field as a row of passages, each with the position of its first token.

A document's passages are its header, those of its stored body, and its footer. Snippets and
previews go from a position to its passage, and tokenise only that one again.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import zstandard

from fuzzydesk.arrays import Bools, Ints, offsets_of, row_ids
from fuzzydesk.index.arrayfile import Arrays, narrow
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.stored import StoredDocuments
from fuzzydesk.schema import FOOTER_FIELDS, HEADER_FIELDS

_HEADER, _FOOTER = -1, -2  # in place of the number of a body passage within its document


class TextLayout:
    """The pieces that some entries' text is tokenised in: field values and body passages.

    A message with a subject, a sender and two body passages has four pieces, with the numbers
    [_HEADER, _HEADER, 0, 1]. It has three passages, and gaps before its second and third piece.
    """

    def __init__(self, entries: list[Entry]) -> None:
        self._pieces: list[bytes | str] = []  # body passages are still compressed
        numbers: list[int] = []
        ends = [0]
        for entry in entries:
            header, footer = (
                (entry.lines(HEADER_FIELDS), _footer(entry)) if entry.fields else ([], [])
            )
            self._pieces += (*header, *entry.passages, *footer)
            numbers += (*[_HEADER] * len(header), *range(len(entry.passages)))
            numbers += [_FOOTER] * len(footer)
            ends.append(len(numbers))
        self.doc_offsets, self._numbers = np.array(ends), np.array(numbers, np.int32)
        self._docs = row_ids(self.doc_offsets)
        self._opens_doc = np.diff(self._docs, prepend=-1) != 0

    def pieces(self) -> Iterator[bytes]:
        decompress = zstandard.ZstdDecompressor().decompress
        for piece in self._pieces:
            yield piece.encode("utf-8", "replace") if isinstance(piece, str) else decompress(piece)

    def middles(self) -> list[int]:
        """By document, the piece in the middle of its body; -1 if it has none."""
        body = np.flatnonzero(self._numbers >= 0)
        offsets = body.searchsorted(self.doc_offsets)
        middles = np.append(body, -1)[(offsets[:-1] + offsets[1:]) // 2]
        return np.where(np.diff(offsets) > 0, middles, -1).tolist()

    def gaps(self, piece_starts: Ints) -> Ints:
        """The positions inside documents at which one field's value ends and another's starts."""
        return piece_starts[(self._numbers <= 0) & ~self._opens_doc]

    def in_footer(self, piece_starts: Ints, tokens: int) -> Bools:
        """By position."""
        return np.repeat(self._numbers == _FOOTER, np.diff(piece_starts, append=tokens))

    def pack(self, piece_starts: Ints) -> Arrays:
        """The arrays of a `PassageTable`. All values of a header make one passage."""
        opens = self._opens_doc | (np.diff(self._numbers, prepend=0) != 0)
        docs = self._docs[opens]
        return {
            "offsets": narrow(offsets_of(np.bincount(docs, minlength=len(self.doc_offsets) - 1))),
            "numbers": self._numbers[opens],
            "first_positions": narrow(piece_starts[opens] - piece_starts[self.doc_offsets[docs]]),
        }


def _footer(entry: Entry) -> list[str]:
    def in_body(line: str) -> bool:
        value = line[:-1].encode("utf-8", "replace")
        return any(value in zstandard.decompress(passage) for passage in entry.passages)

    return [line for line in entry.lines(FOOTER_FIELDS) if not in_body(line)]


@dataclass(frozen=True, slots=True)
class DocumentText:
    """One document's passages, numbered from 0."""

    stored: StoredDocuments
    doc: int
    numbers: list[int]  # of each passage in the stored body, or `_HEADER` or `_FOOTER`
    first_positions: list[int]
    tokens: int

    def __len__(self) -> int:
        return len(self.numbers)

    def passage(self, number: int) -> str:
        own = self.numbers[number]
        if own == _HEADER:
            return "".join(self.stored.entry(self.doc).lines(HEADER_FIELDS)) + "\n"
        if own == _FOOTER:
            return "".join(_footer(self.stored.entry(self.doc, with_text=True)))
        return self.stored.passage_text(self.stored.passages_of(self.doc)[own])

    def text_around(self, start: int, stop: int) -> tuple[str, int]:
        """The passages that hold these positions, and the position of their first token."""
        first = bisect_right(self.first_positions, start) - 1
        numbers = range(first, max(bisect_left(self.first_positions, stop), first + 1))
        return "".join(map(self.passage, numbers)), self.first_positions[first]

    @property
    def body(self) -> list[int]:
        """Which passages are neither header nor footer."""
        return [index for index, number in enumerate(self.numbers) if number >= 0]

    def page(self, number: int) -> int:
        own = self.numbers[number]
        return 0 if own < 0 else self.stored.pages.item(self.stored.passages_of(self.doc)[own])


class PassageTable:
    def __init__(self, arrays: Arrays) -> None:
        self._offsets = arrays["offsets"]
        self._rows = {name: arrays[name] for name in ("numbers", "first_positions")}

    def text_of(self, stored: StoredDocuments, doc: int, tokens: int) -> DocumentText:
        own = slice(*self._offsets[doc : doc + 2].tolist())
        numbers, first_positions = (values[own].tolist() for values in self._rows.values())
        return DocumentText(stored, doc, numbers, first_positions, tokens)

    @staticmethod
    def merge(sources: list[tuple["PassageTable", Bools]]) -> Arrays:
        counts = np.concatenate([np.diff(table._offsets)[live] for table, live in sources])
        kept = [(it._rows, np.repeat(live, np.diff(it._offsets))) for it, live in sources]
        rows = {name: np.concatenate([it[name][keep] for it, keep in kept]) for name in kept[0][0]}
        return {"offsets": narrow(offsets_of(counts)), **rows}
