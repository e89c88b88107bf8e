"""Words, phrases, prefixes and nearness, matched on a field's positions."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fuzzydesk.arrays import NO_INTS, Bools, Ints, locate
from fuzzydesk.index.arrayfile import release
from fuzzydesk.index.inversion import OPENING_TOKENS
from fuzzydesk.index.postings import InvertedField


@dataclass(frozen=True, slots=True)
class Phrase:
    """Stems one after another, and then perhaps any word that starts with `prefix`."""

    stems: tuple[int, ...]
    prefix: str = ""

    @property
    def only_stem(self) -> int | None:
        return self.stems[0] if len(self.stems) == 1 and not self.prefix else None


@dataclass(frozen=True, slots=True)
class Proximity:
    """Two phrases in either order, at most `distance` positions apart."""

    left: Phrase
    right: Phrase
    distance: int
    only_stem = None


Pattern = Phrase | Proximity


@dataclass(frozen=True, slots=True)
class Spans:
    """The first and last position of each match, by first position."""

    first: Ints
    last: Ints


class Postings(NamedTuple):
    docs: Ints
    counts: Ints
    opens: Bools  # a match is among the document's first words


def postings(field: InvertedField, pattern: Pattern) -> Postings:
    """A stem's postings are stored. Those of other patterns are worked out from positions."""
    if pattern.only_stem is not None:
        run = field.postings_of(pattern.only_stem)
        return Postings(field.docs[run], field.counts[run], field.opens[run])
    first = find(field, pattern).first
    cuts = first.searchsorted(field.starts)
    counts = np.diff(cuts)
    docs = np.flatnonzero(counts)
    opens = first[cuts[docs]] < field.starts[docs] + OPENING_TOKENS
    release(field.all_positions)  # or a short prefix would page in those of all segments
    return Postings(docs, counts[docs], opens)


def find(field: InvertedField, pattern: Pattern, within: Ints | None = None) -> Spans:
    """For `Proximity`, the matches are those of its left side that have the right side near."""
    if isinstance(pattern, Phrase):
        return _phrase(field, pattern, within)
    left, right = _phrase(field, pattern.left, within), _phrase(field, pattern.right, within)
    if not len(left.first) or not len(right.first):
        return Spans(NO_INTS, NO_INTS)
    bounds = field.value_starts
    values = bounds.searchsorted(left.first, "right") - 1
    first, last = left.first.astype(np.int64), left.last.astype(np.int64)
    earliest = np.maximum(first - pattern.distance, bounds[values])
    latest = np.minimum(last + pattern.distance, bounds[values + 1].astype(np.int64) - 1)
    starts, ends = right.first.astype(np.int64), np.sort(right.last).astype(np.int64)
    before = ends.searchsorted(first) > ends.searchsorted(earliest)
    after = starts.searchsorted(latest, "right") > starts.searchsorted(last, "right")
    return Spans(left.first[before | after], left.last[before | after])


def _phrase(field: InvertedField, pattern: Phrase, within: Ints | None) -> Spans:
    slots = [field.forms(stem) for stem in pattern.stems]
    if pattern.prefix:
        slots.append(field.starting_with(pattern.prefix))
    if not slots or not all(map(len, slots)):
        return Spans(NO_INTS, NO_INTS)
    first = last = field.positions(slots[0], within)
    if len(slots) == 1:
        return Spans(first, last)
    for previous, words in pairwise(slots):
        if not len(first):
            break
        positions = field.positions(words, within)
        follows = locate(positions, last + 1)[1]
        if len(field.breaks) and not np.array_equal(previous, words):
            # The second part of a broken word stands where its first part does.
            stays = locate(field.breaks, last)[1] & locate(positions, last)[1]
            first, last = first[follows | stays], (last + ~stays)[follows | stays]
        else:
            first, last = first[follows], last[follows] + 1
    bounds = field.value_starts
    inside = last < bounds[bounds.searchsorted(first, "right")]
    return Spans(first[inside], last[inside])
