"""A segment's stored documents: what was read from the files, and nothing that analysis makes.

For an offline drive this is the only copy, so each released `FORMAT` needs a migration.

    column.*                  see `Columns`
    paths, members, details   a string for each document; the details are JSON
    passage.bounds            CSR offsets: each document's passages
    passage.pages             each passage's page
    passage.offsets, .data    each passage's text, compressed on its own
"""

import json
import os
from dataclasses import astuple
from functools import cached_property
from typing import Any

import numpy as np
import zstandard

from fuzzydesk.arrays import Bools, offsets_of
from fuzzydesk.document import Bookmark, Problem, Reason
from fuzzydesk.filetypes import extension
from fuzzydesk.index.arrayfile import Arrays, Strings, narrow, nested, release, section
from fuzzydesk.index.columns import Columns
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.index.labels import Labels

FORMAT = 4
_STRINGS = ("paths", "members", "details")


class StoredDocuments:
    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self.paths, self.members, self._details = (Strings(section(it, arrays)) for it in _STRINGS)
        self.size = size = len(self.paths)
        # A column that was declared after the file was written reads as zeros.
        self.columns = Columns(
            lambda name, dtype: (
                arrays[key] if (key := f"column.{name}") in arrays else np.zeros(size, dtype)
            )
        )
        self._doc_offsets, self.pages = arrays["passage.bounds"], arrays["passage.pages"]
        self._data_offsets, self._data = arrays["passage.offsets"], arrays["passage.data"]
        self.text_bytes = self._data.nbytes

    def entry(self, doc: int, with_text: bool = False) -> Entry:
        stamp = Stamp(*(column.item(doc) for column in self.columns.stamps))
        entry = Entry(self.paths[doc], stamp, self.members[doc], **self.columns.attributes(doc))
        if text := self._details[doc]:
            entry.fields, problem, entry.secret, bookmark = self._parse_details(text)
            entry.problem = problem and Problem(Reason(problem[0]), *problem[1:])
            entry.bookmark = bookmark and Bookmark(*bookmark)
        if with_text:
            passages = self.passages_of(doc)
            entry.passages = [bytes(self._compressed(passage)) for passage in passages]
            entry.pages = self.pages[passages.start : passages.stop].tolist()
        return entry

    def _parse_details(self, text: str) -> list[Any]:
        return json.loads(text)

    def passages_of(self, doc: int) -> range:
        return range(*self._doc_offsets[doc : doc + 2].tolist())

    def passage_text(self, passage: int) -> str:
        return zstandard.decompress(self._compressed(passage)).decode()

    def _compressed(self, passage: int) -> memoryview:
        start, stop = self._data_offsets[passage : passage + 2].tolist()
        return self._data.data[start:stop]

    @cached_property
    def extensions(self) -> Labels:
        names = zip(self.names(), self.columns.is_folder.tolist(), strict=True)
        return Labels.of("" if is_folder else extension(name) for name, is_folder in names)

    def names(self) -> list[str]:
        pairs = zip(self.paths.to_list(), self.members.to_list(), strict=True)
        return [member.rpartition("/")[2] or path.rpartition(os.sep)[2] for path, member in pairs]

    def release(self, whole_file: bool = False) -> None:
        release(self._data, whole_file)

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
    def merge(sources: list[tuple["StoredDocuments", Bools]]) -> Arrays:
        """Of the documents that each mask keeps."""
        arrays = Columns.merge([(source.columns, live) for source, live in sources])
        arrays = nested("column", arrays)
        for name in _STRINGS:
            kept = (
                Strings(section(name, source._arrays)).take(np.flatnonzero(live))
                for source, live in sources
            )
            arrays |= nested(name, Strings.pack(it for strings in kept for it in strings))
        passages = []
        for source, live in sources:
            counts, sizes = np.diff(source._doc_offsets), np.diff(source._data_offsets)
            keep = np.repeat(live, counts)
            data = source._data if live.all() else source._data[np.repeat(keep, sizes)]
            passages.append((counts[live], source.pages[keep], sizes[keep], data))
        counts, pages, sizes, data = map(np.concatenate, zip(*passages, strict=True))
        return arrays | {
            "passage.bounds": narrow(offsets_of(counts)),
            "passage.pages": pages,
            "passage.offsets": offsets_of(sizes),
            "passage.data": data,
        }


def _details(entry: Entry) -> str:
    details = [entry.fields, entry.problem and astuple(entry.problem), entry.secret, entry.bookmark]
    return json.dumps(details) if any(details) else ""
