"""A segment: some documents with their stored text and inverted fields, in one immutable file."""

import json
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
import zstandard
from xxhash import xxh3_64_intdigest

from fuzzydesk.document import Bookmark, Problem, Reason
from fuzzydesk.fuzzy.arrays import Bools, Ints
from fuzzydesk.index.arrayfile import (
    Strings,
    read_arrays,
    release,
    section,
)
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.index.field import Field
from fuzzydesk.index.inversion import MAX_TOKENS, TOKENS_PER_WORD
from fuzzydesk.index.labels import Labels
from fuzzydesk.kinds import extension

TEXT, NAME, TITLE = "text", "name", "title"
FIELDS = (TEXT, NAME, TITLE)

STAMP_COLUMNS = tuple(f"stamp_{name}" for name in Stamp._fields)

STRINGS = ("paths", "members", "details")
NUMBERS = {
    "size": np.int64,
    "modified_ns": np.int64,
    "awaits": np.uint8,
    "text_size": np.int64,
    "digest": np.uint64,
    "fingerprint": np.uint64,
    "message": np.uint64,
}


def path_ids(paths: Iterable[str]) -> Ints:
    return np.fromiter((xxh3_64_intdigest(os.fsencode(path)) for path in paths), np.uint64)


def entry_ids(entries: Iterable[Entry]) -> Ints:
    return path_ids(f"{entry.path}\0{entry.member}" for entry in entries)


class Segment:
    def __init__(self, file: Path) -> None:
        self.file = file
        arrays = read_arrays(file)
        self.fields = {name: Field(section(name, arrays)) for name in FIELDS}
        self.text = self.fields[TEXT]
        self.columns = section("column", arrays)  # one number a document
        self._numbers = NUMBERS.keys() & self.columns.keys()  # an older format has fewer
        self.strings = {name: Strings(section(name, arrays)) for name in STRINGS}
        self.paths = self.strings["paths"]
        self.passages = section("passage", arrays)
        self.size = len(self.paths)

    def release(self) -> None:
        """Leaves the pages read so far to the system's cache, and off this process's account."""
        release(self.passages["data"], whole_file=True)

    def entry(self, doc: int, with_text: bool = False) -> Entry:
        stamp = Stamp(*(int(self.columns[name][doc]) for name in STAMP_COLUMNS))
        title, author, problem, *rare = json.loads(self.strings["details"][doc])
        entry = Entry(
            self.paths[doc], stamp, self.strings["members"][doc], title=title, author=author
        )
        entry.problem = problem and Problem(Reason(problem[0]), *problem[1:])
        if rare:
            entry.secret, entry.bookmark = rare[0], rare[1] and Bookmark(*rare[1])
        for name in self._numbers:
            setattr(entry, name, int(self.columns[name][doc]))
        if with_text:
            passages = self.passages_of(doc)
            entry.passages = [bytes(self._compressed(passage)) for passage in passages]
            entry.pages = self.passages["pages"][passages.start : passages.stop].tolist()
        return entry

    def passages_of(self, doc: int) -> range:
        return range(*self.passages["bounds"][doc : doc + 2].tolist())

    def passage_text(self, passage: int) -> str:
        return zstandard.decompress(self._compressed(passage)).decode()

    def _compressed(self, passage: int) -> memoryview:
        start, stop = self.passages["offsets"][passage : passage + 2].tolist()
        return self.passages["data"].data[start:stop]

    @cached_property
    def folders(self) -> Labels:
        return Labels.of(path.rpartition(os.sep)[0] for path in self.paths.to_list())

    @cached_property
    def extensions(self) -> Labels:
        return Labels.of(map(extension, self.names()))

    def names(self) -> list[str]:
        pairs = zip(self.paths.to_list(), self.strings["members"].to_list(), strict=True)
        return [member.rpartition("/")[2] or path.rpartition(os.sep)[2] for path, member in pairs]

    def weight_of(self, live: Bools | None = None) -> int:
        """A measure of the memory that merging it takes, in tokens; of the `live` part if given."""
        text = self.text
        tokens = int(text.starts[-1]) + 50 * self.size
        stored = text.spellings.nbytes + self.passages["data"].nbytes
        weight = max(tokens, TOKENS_PER_WORD * len(text.spellings), stored // 8)
        if live is None:
            return weight
        deleted = np.diff(text.starts)[~live]
        return weight * (tokens - int(deleted.sum()) - 50 * len(deleted)) // tokens

    @cached_property
    def weight(self) -> int:
        return self.weight_of()

    @property
    def is_outsize(self) -> bool:
        """Whether it is one document with more than a segment should hold."""
        return self.size == 1 and self.weight > MAX_TOKENS + 50
