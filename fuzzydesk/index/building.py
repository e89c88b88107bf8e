"""Makes the inverted part of a new segment, from entries or from other segments.

<field>.*    see `inversion.py`; left out for a field that no document of the segment has
passages.*   see `PassageTable`
folders.*    see `Folders`
extensions.* see `Labels`
"""

from dataclasses import replace
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray

from fuzzydesk.analysis.analyser import LANGUAGES
from fuzzydesk.analysis.detection import detect
from fuzzydesk.arrays import Bools, Ints
from fuzzydesk.filetypes import extension, split_name
from fuzzydesk.index.arrayfile import Arrays, Writable, narrow, nested
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.field_merging import merge_fields
from fuzzydesk.index.folders import pack_folders
from fuzzydesk.index.haystack import index_trigrams
from fuzzydesk.index.inversion import invert, tokenize
from fuzzydesk.index.labels import Labels
from fuzzydesk.index.large import Spool, invert_large
from fuzzydesk.index.passages import PassageTable, TextLayout
from fuzzydesk.index.pieces import pack_pieces, split_into_words
from fuzzydesk.index.postings import InvertedField
from fuzzydesk.index.segment import FOLDER_NAMES, Segment
from fuzzydesk.schema import SHORT_FIELDS, TEXT, Field


def invert_entries(entries: list[Entry], default_language: str) -> Arrays:
    """Raises TooManyWordsError, before taking the memory, if they do not fit into one segment."""
    layout = TextLayout(entries)
    pieces = list(layout.pieces())
    languages = _languages(
        entries, [pieces[it] if it >= 0 else b"" for it in layout.middles()], default_language
    )
    text, piece_starts = tokenize(pieces, layout.doc_offsets, languages)
    del pieces
    text.fragments[layout.in_footer(piece_starts, len(text.fragments))] = True
    return {
        **nested(TEXT.name, _with_trigrams(invert(replace(text, gaps=layout.gaps(piece_starts))))),
        **nested("passages", layout.pack(piece_starts)),
        **_short_fields(entries, languages),
        **_extensions(entries),
        **_folders([entry.path for entry in entries], default_language),
    }


def invert_large_entry(entry: Entry, default_language: str, spool: Spool) -> Writable:
    """For one document of any size. Its largest arrays stay in the spool until they are written."""
    layout = TextLayout([entry])
    middle = map(zstandard.decompress, entry.passages[len(entry.passages) // 2 :])
    languages = _languages([entry], [next(middle, b"")], default_language)
    text, piece_starts = invert_large(layout, entry.text_size, int(languages[0]), spool)
    return {
        **nested(TEXT.name, text),
        **nested("passages", layout.pack(piece_starts)),
        **_short_fields([entry], languages),
        **_extensions([entry]),
        **_folders([entry.path], default_language),
    }


def merge_inverted(sources: list[tuple[Segment, Bools]], default_language: str) -> Arrays:
    """Of the live documents, with nothing left of the others."""
    arrays = nested("passages", PassageTable.merge([(it.passages, live) for it, live in sources]))
    arrays |= nested(
        TEXT.name, _with_trigrams(merge_fields([(it.text, live) for it, live in sources]))
    )
    for field in SHORT_FIELDS:
        if any(segment.field(field) for segment, _ in sources):
            merged = merge_fields([(it.field(field) or _empty(it), live) for it, live in sources])
            lengths = np.concatenate([it.base_lengths(field)[live] for it, live in sources])
            arrays |= _with_lengths(field, merged, lengths)
    paths = [path for it, live in sources for path in it.stored.paths.take(np.flatnonzero(live))]
    extensions = Labels.merge([(it.extensions, live) for it, live in sources])
    return {
        **arrays,
        **_folders(paths, default_language),
        **nested("extensions", extensions.pack()),
    }


def _languages(entries: list[Entry], passages: list[bytes], default: str) -> Ints:
    """From a passage of each. A title helps where that is short."""
    texts = (
        entry.title.encode("utf-8", "replace") + b" " + passage if entry.fields else passage
        for entry, passage in zip(entries, passages, strict=True)
    )
    return np.array([LANGUAGES.index(detect(text, default)) for text in texts], np.uint8)


def _short_fields(entries: list[Entry], languages: Ints) -> Arrays:
    arrays: dict[str, NDArray[Any]] = {}
    for field in SHORT_FIELDS:
        if any(values := [entry.value(field) for entry in entries]):
            pairs = [
                split_name(value) if field.is_name and not entry.is_folder else (value, "")
                for value, entry in zip(values, entries, strict=True)
            ]
            arrays |= _short_field(field, pairs, languages)
    return arrays


def _short_field(field: Field, values: list[tuple[str, str]], languages: Ints) -> Arrays:
    """Each value comes as its base and its extension."""
    if field.is_name:
        values = [(split_into_words(base), extension) for base, extension in values]
    pieces = [piece.encode("utf-8", "replace") for pair in values for piece in pair]
    found, starts = tokenize(pieces, np.arange(0, len(pieces) + 1, 2), languages)
    return _with_lengths(field, invert(found), narrow(starts[1::2] - starts[::2]))


def _with_lengths(field: Field, inverted: Arrays, base_lengths: Ints) -> Arrays:
    arrays = {**_with_trigrams(inverted), "base_lengths": base_lengths}
    if field.is_name:
        arrays |= nested("pieces", pack_pieces(InvertedField(arrays)))
    return nested(field.name, arrays)


def _with_trigrams(inverted: Arrays) -> Arrays:
    """Of the words that have parts: each word of a query is looked for among those."""
    return {**inverted, **nested("compound_texts", index_trigrams(inverted["compound_texts.data"]))}


def _folders(paths: list[str], language: str) -> Arrays:
    arrays, names = pack_folders(paths)
    languages = np.full(len(names), LANGUAGES.index(language))
    return {
        **nested("folders", arrays),
        **_short_field(FOLDER_NAMES, [(it, "") for it in names], languages),
    }


def _extensions(entries: list[Entry]) -> Arrays:
    own = ("" if entry.is_folder else extension(entry.name) for entry in entries)
    return nested("extensions", Labels.of(own).pack())


def _empty(segment: Segment) -> InvertedField:
    """In place of a field that none of its documents has."""
    found = tokenize([], np.zeros(segment.size + 1, np.int64), segment.text.languages)[0]
    return InvertedField(invert(found))
