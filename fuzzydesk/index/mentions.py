"""Where many words stand in the text of a few documents, with one look into each segment."""

from typing import NamedTuple

import numpy as np

from fuzzydesk.arrays import NO_INTS, Ints
from fuzzydesk.index.lookup import words_of
from fuzzydesk.index.patterns import Word
from fuzzydesk.index.snapshot import Snapshot


class Mentions(NamedTuple):
    """In no order. Positions count from each document's start."""

    patterns: Ints  # indices into those asked for
    docs: Ints
    first: Ints
    last: Ints


def mentions(snapshot: Snapshot, patterns: list[Word], docs: Ints) -> Mentions:
    found = [Mentions(NO_INTS, NO_INTS, NO_INTS, NO_INTS)]
    for base, reader, own in snapshot.split(docs) if patterns else ():
        text = reader.segment.text
        each = [words_of(text.dictionary, pattern) for pattern in patterns]
        words, edges = np.concatenate(each), text.edges(own)
        owners, positions = text.by_word.within(words, edges)
        places = edges.searchsorted(positions, "right") - 1
        first = np.subtract(positions, edges[places], dtype=np.int64)
        numbers = np.arange(len(patterns)).repeat(list(map(len, each)))[owners]
        last = first + text.dictionary.extents[words][owners]
        found.append(Mentions(numbers, own[places >> 1] + base, first, last))
    return Mentions._make(map(np.concatenate, zip(*found, strict=True)))
