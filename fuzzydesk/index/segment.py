"""A segment: some documents with their stored text and inverted fields, in one immutable file."""

import json
import os
from collections.abc import Iterable
from dataclasses import astuple
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from fuzzydesk.document import Bookmark, Problem, Reason
from fuzzydesk.fuzzy.arrays import Bools, Ints, bounds_of, owners_of
from fuzzydesk.index.analysis import Analyser
from fuzzydesk.index.arrayfile import (
    Arrays,
    Strings,
    Writable,
    narrow,
    nested,
    read_arrays,
    release,
    section,
)
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.index.field import Field, concatenate
from fuzzydesk.index.inversion import MAX_TOKENS, TOKENS_PER_WORD, Occurrences, invert, tokenize
from fuzzydesk.index.labels import Labels
from fuzzydesk.index.large import Spool, invert_large
from fuzzydesk.kinds import extension, split_name

TEXT, NAME, TITLE = "text", "name", "title"
FIELDS = (TEXT, NAME, TITLE)

STAMP_COLUMNS = tuple(f"stamp_{name}" for name in Stamp._fields)

_STRINGS = ("paths", "members", "details")
_NUMBERS = {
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
        self.strings = {name: Strings(section(name, arrays)) for name in _STRINGS}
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
        for name in _NUMBERS.keys() & self.columns.keys():  # an older format has fewer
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


def build_segment(entries: list[Entry], first_serial: int, analyser: Analyser) -> Arrays:
    """Raises TooManyWordsError, before taking the memory, if they do not fit into one."""
    passages = [passage for entry in entries for passage in entry.passages]
    bounds = _passage_bounds(entries)
    text, passage_starts = tokenize(map(zstandard.ZstdDecompressor().decompress, passages), bounds)
    for doc, entry in enumerate(entries):
        if entry.ends_with_byline:
            text.fragments[passage_starts[bounds[doc + 1] - 1] : text.starts[doc + 1]] = True
    first_words = passage_starts - text.starts[owners_of(bounds)]
    rest = _all_but_the_text_field(entries, first_serial, analyser, first_words)
    return {**nested(TEXT, invert(text, analyser)), **rest}


def build_large_segment(entry: Entry, serial: int, analyser: Analyser, spool: Spool) -> Writable:
    """For one document of any size. Its largest arrays stay in the spool until they are written."""
    text, first_words = invert_large(entry.passages, analyser, spool)
    return {**nested(TEXT, text), **_all_but_the_text_field([entry], serial, analyser, first_words)}


def _passage_bounds(entries: list[Entry]) -> Ints:
    return bounds_of(np.array([len(entry.passages) for entry in entries]))


def _all_but_the_text_field(
    entries: list[Entry], first_serial: int, analyser: Analyser, first_words: Ints
) -> Arrays:
    passages = [passage for entry in entries for passage in entry.passages]
    names, stem_words = _names([entry.name for entry in entries])
    titles = (entry.title.encode("utf-8", "replace") for entry in entries)
    stamps = np.array([entry.stamp for entry in entries], np.int64).T
    columns = {
        **dict(zip(STAMP_COLUMNS, stamps, strict=True)),
        "serial": np.arange(first_serial, first_serial + len(entries)),
        "path_id": path_ids(entry.path for entry in entries),
        "entry_id": entry_ids(entries),
        "is_member": np.array([bool(entry.member) for entry in entries]),
        **{
            name: np.fromiter(map(attrgetter(name), entries), kind)
            for name, kind in _NUMBERS.items()
        },
        "words_before_extension": stem_words,
        "has_problem": np.array([entry.problem is not None for entry in entries]),
        "has_secret": np.array([bool(entry.secret) for entry in entries]),
        "unfinished": np.array([entry.unfinished for entry in entries]),
    }
    return {
        **nested(NAME, invert(names, analyser)),
        **nested(TITLE, invert(tokenize(titles, np.arange(len(entries) + 1))[0], analyser)),
        **nested("column", columns),
        **nested("paths", Strings.pack(entry.path for entry in entries)),
        **nested("members", Strings.pack(entry.member for entry in entries)),
        **nested("details", Strings.pack(map(_details, entries))),
        "passage.bounds": narrow(_passage_bounds(entries)),
        "passage.first_words": narrow(first_words),
        "passage.pages": np.array([page for entry in entries for page in entry.pages], np.uint32),
        "passage.offsets": bounds_of(np.fromiter(map(len, passages), np.int64)),
        "passage.data": np.frombuffer(b"".join(passages), np.uint8),
    }


def _names(names: list[str]) -> tuple[Occurrences, Ints]:
    """Also returns how many of each name's words come before its extension."""
    halves = (half.encode("utf-8", "replace") for name in names for half in split_name(name))
    found, starts = tokenize(halves, np.arange(0, 2 * len(names) + 1, 2))
    return found, (starts[1::2] - starts[::2]).astype(np.uint16)


def _details(entry: Entry) -> str:
    problem = entry.problem and astuple(entry.problem)
    rare = [entry.secret, entry.bookmark] if entry.secret or entry.bookmark else []
    return json.dumps([entry.title, entry.author, problem, *rare])


def merge_segments(parts: list[tuple[Segment, Bools]], analyser: Analyser) -> Arrays:
    """One segment of the live documents, with nothing left of the others."""
    arrays: dict[str, NDArray[Any]] = {}
    for name in FIELDS:
        found = concatenate([segment.fields[name].occurrences(live) for segment, live in parts])
        arrays.update(nested(name, invert(found, analyser)))
    for name in parts[0][0].columns:
        arrays[f"column.{name}"] = np.concatenate([s.columns[name][live] for s, live in parts])
    for name in _STRINGS:
        kept = [s.strings[name][doc] for s, live in parts for doc in np.flatnonzero(live).tolist()]
        arrays.update(nested(name, Strings.pack(kept)))
    passages = [_live_passages(segment.passages, live) for segment, live in parts]
    merged = {name: np.concatenate([part[name] for part in passages]) for name in passages[0]}
    merged["bounds"], merged["offsets"] = bounds_of(merged["bounds"]), bounds_of(merged["offsets"])
    return {**arrays, **nested("passage", merged)}


def _live_passages(passages: Arrays, live: Bools) -> Arrays:
    """With sizes in place of `bounds` and `offsets`."""
    per_doc, sizes = np.diff(passages["bounds"]), np.diff(passages["offsets"])
    kept = np.repeat(live, per_doc)
    return {
        "bounds": per_doc[live],
        "first_words": passages["first_words"][kept],
        "pages": passages["pages"][kept],
        "offsets": sizes[kept],
        "data": passages["data"][np.repeat(kept, sizes)],
    }
