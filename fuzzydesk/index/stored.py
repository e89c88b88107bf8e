"""A segment's stored documents: what was read from the files, and nothing that analysis makes.

For an offline drive this is the only copy, so each released `FORMAT` needs a migration.

    column.*                  see `Columns`
    paths, members, details   a string for each document; the details are JSON
    passage.bounds            CSR offsets: each document's passages
    passage.pages             each passage's page
    passage.offsets, .data    each passage's text, compressed on its own
"""

import json
from collections.abc import Iterator
from dataclasses import astuple
from functools import cached_property
from typing import Any

import numpy as np
import zstandard

from fuzzydesk.arrays import Bools, Ints, offsets_of
from fuzzydesk.document import Bookmark, Problem, Reason
from fuzzydesk.index.arrayfile import Arrays, Writable, checked, narrow, nested, release, section
from fuzzydesk.index.columns import Columns, Rows
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.strings import Strings

FORMAT = 4
_STRINGS = ("paths", "members", "details")
_PIECE = 4_000_000  # bytes of text that a merge copies at once


class StoredDocuments:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self.paths, self.members, self._details = (Strings(section(it, arrays)) for it in _STRINGS)
        self.size = size = len(self.paths)
        # A column that the file lacks reads as zeros.
        self.columns = Columns(
            lambda name, dtype: (
                arrays[key] if (key := f"column.{name}") in arrays else np.zeros(size, dtype)
            )
        )
        # One document is read by its own blocks, so that damage elsewhere does not lose it.
        self._data, self.pages = checked(arrays, "passage.data"), checked(arrays, "passage.pages")
        self._doc_offsets = checked(arrays, "passage.bounds")
        self._data_offsets = checked(arrays, "passage.offsets")
        self.text_bytes = len(self._data)

    @cached_property
    def _rows(self) -> Rows:
        return Rows(section("column", self._arrays))

    def entry(self, doc: int, with_text: bool = False) -> Entry:
        stamp, attributes = self._rows.of(doc)
        entry = Entry(self.paths[doc], stamp, self.members[doc], **attributes)
        if text := self._details[doc]:
            entry.fields, problem, entry.secret, bookmark = self._parse_details(text)
            entry.problem = problem and Problem(Reason(problem[0]), *problem[1:])
            entry.bookmark = bookmark and Bookmark(*bookmark)
        if with_text:
            passages = self.passages_of(doc)
            entry.passages = [bytes(self._compressed(passage)) for passage in passages]
            entry.pages = self.pages.between(passages.start, passages.stop).tolist()
        return entry

    def _parse_details(self, text: str) -> list[Any]:
        return json.loads(text)

    def passages_of(self, doc: int) -> range:
        return range(self._doc_offsets.item(doc), self._doc_offsets.item(doc + 1))

    def passage_text(self, passage: int) -> str:
        return zstandard.decompress(self._compressed(passage)).decode()

    def _compressed(self, passage: int) -> memoryview:
        offsets = self._data_offsets.item
        return self._data.between(offsets(passage), offsets(passage + 1)).data

    @staticmethod
    def pack(entries: list[Entry], first_serial: int) -> Arrays:
        passages = [passage for entry in entries for passage in entry.passages]
        return {
            **nested("column", Columns.pack(entries, first_serial)),
            **nested("paths", Strings.pack(entry.path for entry in entries)),
            **nested("members", Strings.pack(entry.member for entry in entries)),
            **nested("details", Strings.pack(map(_details, entries))),
            "passage.bounds": narrow(offsets_of(np.array([len(it.passages) for it in entries]))),
            "passage.pages": np.array([page for it in entries for page in it.pages], np.uint32),
            "passage.offsets": offsets_of(np.fromiter(map(len, passages), np.int64)),
            "passage.data": np.frombuffer(b"".join(passages), np.uint8),
        }

    @staticmethod
    def merge(sources: list[tuple["StoredDocuments", Bools]]) -> Writable:
        """Of the documents that each mask keeps."""
        arrays = nested("column", Columns.merge([(it.columns, live) for it, live in sources]))
        for name in _STRINGS:
            kept = (
                Strings(section(name, source._arrays)).take(np.flatnonzero(live))
                for source, live in sources
            )
            arrays |= nested(name, Strings.pack(it for strings in kept for it in strings))
        passages = []
        for source, live in sources:
            counts, sizes = (
                np.diff(source._doc_offsets.whole()),
                np.diff(source._data_offsets.whole()),
            )
            keep = np.repeat(live, counts)
            passages.append((counts[live], source.pages.whole()[keep], sizes[keep]))
        counts, pages, sizes = map(np.concatenate, zip(*passages, strict=True))
        return {
            **arrays,
            "passage.bounds": narrow(offsets_of(counts)),
            "passage.pages": pages,
            "passage.offsets": offsets_of(sizes),
            "passage.data": (piece for it, live in sources for piece in it._text_of(live)),
        }

    def _text_of(self, live: Bools) -> Iterator[Ints]:
        yield self._data.between(0, 0)
        edges = np.flatnonzero(np.diff(live, prepend=False, append=False))
        for start, stop in (
            self._data_offsets.take(self._doc_offsets.take(edges)).reshape(-1, 2).tolist()
        ):
            for at in range(start, stop, _PIECE):
                yield self._data.between(at, min(at + _PIECE, stop))
        release(self._arrays)


def _details(entry: Entry) -> str:
    details = [entry.fields, entry.problem and astuple(entry.problem), entry.secret, entry.bookmark]
    return json.dumps(details) if any(details) else ""
