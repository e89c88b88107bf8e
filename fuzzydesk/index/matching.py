"""Finds where a pattern stands in a field, from the positions of its words."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from fuzzydesk.analysis.analyser import unstemmed_id
from fuzzydesk.arrays import NO_INTS, Bools, Ints, locate
from fuzzydesk.index.lookup import neighbours, words_of
from fuzzydesk.index.patterns import (
    AnyOf,
    Code,
    Pattern,
    Phrase,
    Proximity,
    Word,
)
from fuzzydesk.index.postings import InvertedField

_MUCH_RARER = 16


@dataclass(frozen=True, slots=True)
class Spans:
    """The first and last position of each match, by first position."""

    first: Ints
    last: Ints

    def where(self, kept: Bools) -> "Spans":
        return Spans(self.first[kept], self.last[kept])


_NOWHERE = Spans(NO_INTS, NO_INTS)


def find(field: InvertedField, pattern: Pattern, within: Ints | None = None) -> Spans:
    """For `Proximity`, the matches are those of its left side that have the right side near."""
    match pattern:
        case Word():
            return _word(field, words_of(field.dictionary, pattern), within)
        case Phrase():
            return _phrase(field, pattern, within)
        case Code():
            return _code(field, pattern, within)
        case AnyOf(options):
            return merged([find(field, option, within) for option in options])
        case Proximity():
            return _near(field, pattern, within)


def merged(parts: list[Spans]) -> Spans:
    """Of matches that start at the same position, the longest."""
    parts = [it for it in parts if len(it.first)]
    if len(parts) < 2:
        return parts[0] if parts else _NOWHERE
    first, last = (
        np.concatenate(it) for it in zip(*((it.first, it.last) for it in parts), strict=True)
    )
    order = np.lexsort([last, first])
    return Spans(first[order], last[order]).where(
        np.diff(first[order].astype(np.int64), append=-1) != 0
    )


def _by_extent(field: InvertedField, words: Ints) -> list[tuple[int, Ints]]:
    extents = field.dictionary.extents[words]
    if not extents.any():
        return [(0, words)]
    return [(extent, words[extents == extent]) for extent in np.unique(extents).tolist()]


def _word(field: InvertedField, words: Ints, within: Ints | None) -> Spans:
    if not len(words):
        return _NOWHERE
    found = []
    for extent, own in _by_extent(field, words):
        first = field.positions(own, within)
        found.append(Spans(first, first + extent if extent else first))
    return merged(found)


def _followed_by(field: InvertedField, spans: Spans, words: Ints, breaks: bool = False) -> Spans:
    """Those that go on with one of the words, extended by it."""
    found = []
    for extent, own in _by_extent(field, words):
        follows = field.stands_at(own, spans.last + 1)
        found.append(Spans(spans.first[follows], spans.last[follows] + (1 + extent)))
    if breaks:  # the second part of a broken word stands where its first part does
        stays = locate(field.breaks, spans.last)[1] & field.stands_at(words, spans.last)
        if stays.any():
            moved = merged(found)
            found = [moved.where(~locate(spans.first[stays], moved.first)[1]), spans.where(stays)]
    return merged(found)


def _within_one_value(field: InvertedField, spans: Spans) -> Spans:
    bounds = field.value_starts
    return spans.where(spans.last < bounds[bounds.searchsorted(spans.first, "right")])


def _phrase(field: InvertedField, pattern: Phrase, within: Ints | None) -> Spans:
    slots = []
    for word in pattern.words:
        slots.append(words_of(field.dictionary, word))
        if not len(slots[-1]):
            return _NOWHERE
    spans = _start_of(field, slots, within) if slots else _NOWHERE
    for previous, words in pairwise(slots):
        if not len(spans.first):
            return _NOWHERE
        breaks = len(field.breaks) > 0 and not np.array_equal(previous, words)
        spans = _followed_by(field, spans, words, breaks)
    if pattern.not_before and len(spans.first):
        spans = spans.where(
            ~field.stands_at(neighbours(field.dictionary, pattern.not_before), spans.last + 1)
        )
    return _within_one_value(field, spans)


def _start_of(field: InvertedField, slots: list[Ints], within: Ints | None) -> Spans:
    """The matches of the first word; if the second is much rarer, only those just before it."""
    if within is None and len(slots) > 1 and not field.dictionary.extents[slots[0]].any():
        counts = [int(field.frequencies(words).sum()) for words in slots[:2]]
        if counts[1] * _MUCH_RARER < counts[0]:
            second = field.positions(slots[1])
            first = np.union1d(second[second > 0] - 1, second[locate(field.breaks, second)[1]])
            first = first[field.stands_at(slots[0], first)]
            return Spans(first, first)
    return _word(field, slots[0], within)


def _code(field: InvertedField, code: Code, within: Ints | None) -> Spans:
    """Works out, for each prefix of the code in turn, where tokens in a row spell it."""
    dictionary, text, letters = field.dictionary, code.text, dict(code.letters)

    def token(start: int, stop: int) -> Ints:
        piece = text[start:stop]
        word = letters.get(piece) or Word((unstemmed_id(piece),))
        return words_of(dictionary, replace(word, marks=code.marks if start else ""))

    reached: dict[int, list[Spans]] = {}
    for start in range(len(text)):
        so_far = merged(reached.get(start, []))
        for stop in range(start + 1, len(text) + 1) if not start or len(so_far.first) else ():
            if len(words := token(start, stop)):
                found = _followed_by(field, so_far, words) if start else _word(field, words, within)
                reached.setdefault(stop, []).append(found)
    return _within_one_value(field, merged(reached.get(len(text), [])))


def _near(field: InvertedField, pattern: Proximity, within: Ints | None) -> Spans:
    left, right = find(field, pattern.left, within), find(field, pattern.right, within)
    if not len(left.first) or not len(right.first):
        return _NOWHERE
    bounds = field.value_starts
    values = bounds.searchsorted(left.first, "right") - 1
    first, last = left.first.astype(np.int64), left.last.astype(np.int64)
    earliest = np.maximum(first - pattern.distance, bounds[values])
    latest = np.minimum(last + pattern.distance, bounds[values + 1].astype(np.int64) - 1)
    starts, ends = right.first.astype(np.int64), np.sort(right.last).astype(np.int64)
    before = ends.searchsorted(first) > ends.searchsorted(earliest)
    after = starts.searchsorted(latest, "right") > starts.searchsorted(last, "right")
    return left.where(before | after)
