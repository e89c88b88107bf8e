"""Makes the inverted part of a new segment, from entries or from other segments.

<field>.*    see `inversion.py`; left out for a field that no document of the segment has
passages.*   see `PassageTable`
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzydesk.analysis.analyser import Analyser
from fuzzydesk.arrays import Bools
from fuzzydesk.filetypes import split_name
from fuzzydesk.index.arrayfile import Arrays, Writable, narrow, nested
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.inversion import Occurrences, invert, tokenize
from fuzzydesk.index.large import Spool, invert_large
from fuzzydesk.index.passages import PassageTable, TextLayout
from fuzzydesk.index.postings import joined
from fuzzydesk.index.segment import Segment
from fuzzydesk.schema import FIELDS, SHORT_FIELDS, TEXT


def invert_entries(entries: list[Entry], analyser: Analyser) -> Arrays:
    """Raises TooManyWordsError, before taking the memory, if they do not fit into one segment."""
    layout = TextLayout(entries)
    text, piece_starts = tokenize(layout.pieces(), layout.doc_offsets)
    text.fragments[layout.in_footer(piece_starts, len(text.fragments))] = True
    return {
        **nested(TEXT.name, invert(replace(text, gaps=layout.gaps(piece_starts)), analyser)),
        **nested("passages", layout.pack(piece_starts)),
        **_short_fields(entries, analyser),
    }


def invert_large_entry(entry: Entry, analyser: Analyser, spool: Spool) -> Writable:
    """For one document of any size. Its largest arrays stay in the spool until they are written."""
    layout = TextLayout([entry])
    text, piece_starts = invert_large(layout, entry.text_size, analyser, spool)
    return {
        **nested(TEXT.name, text),
        **nested("passages", layout.pack(piece_starts)),
        **_short_fields([entry], analyser),
    }


def _short_fields(entries: list[Entry], analyser: Analyser) -> Arrays:
    arrays: dict[str, NDArray[Any]] = {}
    for field in SHORT_FIELDS:
        values = [entry.value(field) for entry in entries]
        if not any(values):
            continue
        # Two pieces for each value: its base, and its extension if it can have one.
        pairs = map(split_name, values) if field.has_extension else ((it, "") for it in values)
        pieces = (piece.encode("utf-8", "replace") for pair in pairs for piece in pair)
        found, starts = tokenize(pieces, np.arange(0, 2 * len(values) + 1, 2))
        base_lengths = narrow(starts[1::2] - starts[::2])
        arrays |= nested(field.name, {**invert(found, analyser), "base_lengths": base_lengths})
    return arrays


def merge_inverted(sources: list[tuple[Segment, Bools]], analyser: Analyser) -> Arrays:
    """Of the live documents, with nothing left of the others."""
    arrays = nested("passages", PassageTable.merge([(it.passages, live) for it, live in sources]))
    for field in FIELDS:
        found = [(segment.field(field), live) for segment, live in sources]
        if not any(inverted for inverted, _ in found):
            continue
        occurrences = joined(
            [it.occurrences(live) if it else _empty(int(live.sum())) for it, live in found]
        )
        arrays |= nested(field.name, invert(occurrences, analyser))
        if field is not TEXT:
            lengths = [segment.base_lengths(field)[live] for segment, live in sources]
            arrays[f"{field.name}.base_lengths"] = np.concatenate(lengths)
    return arrays


def _empty(doc_count: int) -> Occurrences:
    return tokenize([], np.zeros(doc_count + 1, np.int64))[0]
