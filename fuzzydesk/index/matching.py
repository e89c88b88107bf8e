"""Matches patterns on a field's dictionary, postings and positions."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fuzzydesk.analysis import variants
from fuzzydesk.analysis.analyser import unstemmed_id
from fuzzydesk.analysis.variants import Distance
from fuzzydesk.arrays import NO_INTS, Bools, Ints, locate, run_lengths
from fuzzydesk.index.arrayfile import release
from fuzzydesk.index.dictionary import FORM_BITS, Dictionary
from fuzzydesk.index.inversion import OPENING_TOKENS, OPENS
from fuzzydesk.index.patterns import (
    AnyOf,
    Code,
    Neighbour,
    Pattern,
    Phrase,
    Proximity,
    Word,
    single_word,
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


class Postings(NamedTuple):
    docs: Ints
    counts: Ints
    opens: Bools  # a match is among the document's first tokens
    distances: Ints  # the `Distance` of its closest match

    def where(self, kept: Bools) -> "Postings":
        return Postings._make(column[kept] for column in self)


NO_POSTINGS = Postings(NO_INTS, NO_INTS, np.empty(0, bool), np.empty(0, np.uint8))


def postings(field: InvertedField, pattern: Pattern) -> Postings:
    """A stem's postings are stored. Those of other patterns are worked out from positions."""
    if word := single_word(pattern):
        return _postings_of_word(field, word)
    if isinstance(pattern, AnyOf):
        typed, *others = (find(field, option) for option in pattern.options)
        rest = _joined(others).first
        rest = rest[~locate(typed.first, rest)[1]]
        found = [_from_positions(field, typed.first, Distance.TYPED)]
        result = union([*found, _from_positions(field, rest, Distance.NEAR)])
    else:
        result = _from_positions(field, find(field, pattern).first, Distance.TYPED)
    release(field.all_positions)  # or a short prefix would page in those of all segments
    return result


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
            return _joined([find(field, option, within) for option in options])
        case Proximity():
            return _near(field, pattern, within)


def words_of(dictionary: Dictionary, word: Word) -> Ints:
    if word.glob:
        found = dictionary.matching(word.glob)
    else:
        numbers = [number for stem_id in word.stems for number in dictionary.words_of(stem_id)]
        if word.only:
            numbers = [number for number in numbers if dictionary.folded[number] in word.only]
        numbers += (it for words in _other_words(dictionary, word).values() for it in words)
        numbers += (it for glob in word.glued for it in dictionary.glued(glob).tolist())
        found = np.array(numbers) if numbers else NO_INTS
    return found[_has_mark(dictionary, word.marks, found)] if word.marks and len(found) else found


def _has_mark(dictionary: Dictionary, marks: str, words: Ints | slice) -> Bools:
    wanted = np.zeros(256, bool)
    wanted[list(marks.encode())] = True
    return wanted[dictionary.marks[words]]


def _other_words(dictionary: Dictionary, word: Word) -> dict[Distance, list[int]]:
    """Those of other stems: other spellings of the word, and longer words that it is a part of."""
    spelled = [
        number
        for text, stem_id in word.spellings
        for number in dictionary.words_of(stem_id)
        if variants.distance(text, dictionary.folded[number]) < Distance.FAR
    ]
    for stem_id in word.umlaut_stems:
        spelled += (
            it
            for it in dictionary.words_of(stem_id)
            if variants.has_umlaut(dictionary.spellings[it])
        )
    longer = [] if word.as_part is None else dictionary.with_part(word.typed, word.as_part).tolist()
    if not spelled and not longer:
        return {}
    own = {number for stem_id in word.stems for number in dictionary.words_of(stem_id)}
    found = {Distance.SPELLING: set(spelled) - own, Distance.PART: set(longer) - own - set(spelled)}
    return {distance: sorted(words) for distance, words in found.items() if words}


def _postings_of_word(field: InvertedField, word: Word) -> Postings:
    others = {
        distance: _from_positions(field, field.positions(np.array(words)), distance)
        for distance, words in _other_words(field.dictionary, word).items()
    }
    stored = (_stored(field, stem_id, word.typed) for stem_id in word.stems)
    found = union([*stored, others.get(Distance.SPELLING, NO_POSTINGS)])
    if longer := others.get(Distance.PART):  # they count only where the word itself is not
        new = ~locate(found.docs, longer.docs)[1]
        return union([found, longer.where(new)]) if new.any() else found
    return found


def _stored(field: InvertedField, stem_id: int, typed: str) -> Postings:
    stem, dictionary = field.dictionary.stem(stem_id), field.dictionary
    if stem is None:
        return NO_POSTINGS
    own = field.postings_of(stem)
    flags, forms = field.flags[own], dictionary.forms(dictionary.words_of(stem_id))
    distances = _distance_by_flags(typed, tuple(forms)).take(flags)
    return Postings(field.docs[own], field.counts[own], flags >= OPENS, distances)


@lru_cache(maxsize=1000)
def _distance_by_flags(typed: str, forms: tuple[str, ...]) -> Ints:
    table = np.full(256, Distance.FAR, np.uint8)
    for rank, form in enumerate(forms):
        has_form = np.arange(256) & (1 << rank % FORM_BITS) != 0
        table[has_form] = np.minimum(table[has_form], int(variants.distance(typed or form, form)))
    return table


def _from_positions(field: InvertedField, first: Ints, distance: Distance) -> Postings:
    if not len(first):
        return NO_POSTINGS
    if len(first) < len(field.starts):
        docs, counts = run_lengths(field.docs_at(first))
    else:
        counts = np.diff(first.searchsorted(field.starts))
        docs, counts = np.flatnonzero(counts), counts[counts > 0]
    opens = first[np.cumsum(counts) - counts] < field.starts[docs] + OPENING_TOKENS
    opens &= distance < Distance.PART
    return Postings(docs, counts, opens, np.full(len(docs), distance, np.uint8))


def union(parts: list[Postings]) -> Postings:
    parts = [it for it in parts if len(it.docs)]
    if len(parts) < 2:
        return parts[0] if parts else NO_POSTINGS
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    found = Postings._make(column[order] for column in columns)
    docs, sizes = run_lengths(found.docs)
    if len(docs) == len(order):
        return found
    cuts = np.cumsum(sizes) - sizes
    return Postings(
        docs,
        np.add.reduceat(found.counts, cuts, dtype=np.int64),
        np.logical_or.reduceat(found.opens, cuts),
        np.minimum.reduceat(found.distances, cuts),
    )


def _joined(parts: list[Spans]) -> Spans:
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
    return _joined(found)


def _followed_by(field: InvertedField, spans: Spans, words: Ints, breaks: bool = False) -> Spans:
    """Those that go on with one of the words, extended by it."""
    found = []
    for extent, own in _by_extent(field, words):
        follows = field.stands_at(own, spans.last + 1)
        found.append(Spans(spans.first[follows], spans.last[follows] + (1 + extent)))
    if breaks:  # the second part of a broken word stands where its first part does
        stays = locate(field.breaks, spans.last)[1] & field.stands_at(words, spans.last)
        if stays.any():
            moved = _joined(found)
            found = [moved.where(~locate(spans.first[stays], moved.first)[1]), spans.where(stays)]
    return _joined(found)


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
            ~field.stands_at(_numbers(field.dictionary, pattern.not_before), spans.last + 1)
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


def _numbers(dictionary: Dictionary, kind: Neighbour) -> Ints:
    words = np.flatnonzero(_has_mark(dictionary, kind.marks, slice(None)))
    return words[dictionary.folded.sizes(words) == kind.digits] if kind.digits else words


def _code(field: InvertedField, code: Code, within: Ints | None) -> Spans:
    """Works out, for each prefix of the code in turn, where tokens in a row spell it."""
    dictionary, text, letters = field.dictionary, code.text, dict(code.letters)

    def token(start: int, stop: int) -> Ints:
        piece = text[start:stop]
        word = letters.get(piece) or Word((unstemmed_id(piece),))
        return words_of(dictionary, replace(word, marks=code.marks if start else ""))

    reached: dict[int, list[Spans]] = {}
    for start in range(len(text)):
        so_far = _joined(reached.get(start, []))
        for stop in range(start + 1, len(text) + 1) if not start or len(so_far.first) else ():
            if len(words := token(start, stop)):
                found = _followed_by(field, so_far, words) if start else _word(field, words, within)
                reached.setdefault(stop, []).append(found)
    return _within_one_value(field, _joined(reached.get(len(text), [])))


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
