"""Makes the arrays of a new segment, from entries or from other segments."""

import json
from dataclasses import astuple
from operator import attrgetter
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray

from fuzzydesk.fuzzy.arrays import Bools, Ints, bounds_of, owners_of
from fuzzydesk.index.analysis import Analyser
from fuzzydesk.index.arrayfile import (
    Arrays,
    Strings,
    Writable,
    narrow,
    nested,
)
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.field import concatenate
from fuzzydesk.index.inversion import Occurrences, invert, tokenize
from fuzzydesk.index.large import Spool, invert_large
from fuzzydesk.index.segment import (
    FIELDS,
    NAME,
    NUMBERS,
    STAMP_COLUMNS,
    STRINGS,
    TEXT,
    TITLE,
    Segment,
    entry_ids,
    path_ids,
)
from fuzzydesk.kinds import split_name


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
            for name, kind in NUMBERS.items()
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
    for name in STRINGS:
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
