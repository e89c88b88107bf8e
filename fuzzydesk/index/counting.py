"""Which documents have a pattern, how often, and in how close a form."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from fuzzydesk.analysis import variants
from fuzzydesk.analysis.variants import Distance
from fuzzydesk.arrays import NO_INTS, Bools, Ints, intersect, locate, run_lengths, take_rows
from fuzzydesk.index.dictionary import FORM_BITS
from fuzzydesk.index.inversion import OPENING_TOKENS, OPENS
from fuzzydesk.index.lookup import other_words
from fuzzydesk.index.matching import find, merged
from fuzzydesk.index.patterns import (
    AnyOf,
    Pattern,
    Phrase,
    Word,
    single_word,
)
from fuzzydesk.index.postings import InvertedField

MANY_POSITIONS = 10_000


class Postings(NamedTuple):
    docs: Ints
    counts: Ints
    opens: Bools  # a match is among the document's first tokens
    distances: Ints  # the `Distance` of its closest match

    def where(self, kept: Bools | Ints) -> "Postings":
        return Postings._make(column[kept] for column in self)


NO_POSTINGS = Postings(NO_INTS, NO_INTS, np.empty(0, bool), np.empty(0, np.uint8))


def postings(fields: Iterable[tuple[int, InvertedField]], pattern: Pattern) -> Postings:
    """In one field of some segments, each with the number of its first document.

    A stem's postings are stored. Those of other patterns are worked out from positions.
    """
    if word := single_word(pattern):
        return _postings_of_word(list(fields), word)
    return _joined((base, _postings_in(field, pattern)) for base, field in fields)


def _joined(parts: Iterable[tuple[int, Postings]]) -> Postings:
    if not (found := [it for it in parts if len(it[1].docs)]):
        return NO_POSTINGS
    docs, start = np.empty(sum(len(it.docs) for _, it in found), np.intp), 0
    for base, it in found:
        np.add(it.docs, base, out=docs[start : (start := start + len(it.docs))], dtype=np.intp)
    _, *columns = zip(*(it for _, it in found), strict=True)
    return Postings(docs, *(np.concatenate(it) if len(it) > 1 else it[0] for it in columns))


def _postings_in(field: InvertedField, pattern: Pattern) -> Postings:
    if isinstance(pattern, AnyOf):
        typed, *others = (find(field, option) for option in pattern.options)
        rest = merged(others).first
        rest = rest[~locate(typed.first, rest)[1]]
        found = _from_positions(field, typed.first, Distance.TYPED)
        return union([found, _from_positions(field, rest, Distance.NEAR)])
    if prefix := _prefix_of(pattern):
        words = field.dictionary.beginning_at_distinct_places(prefix)
        return _of_words(field, words, Distance.TYPED)
    return _from_positions(field, find(field, pattern).first, Distance.TYPED)


def _prefix_of(pattern: Pattern) -> str:
    """If it is just `prefix*`."""
    word = pattern.words[0] if isinstance(pattern, Phrase) and len(pattern.words) == 1 else None
    prefix = word.glob[:-1] if word and not word.marks and word.glob.endswith("*") else ""
    return "" if "*" in prefix else prefix


def _of_words(field: InvertedField, words: Ints, distance: Distance) -> Postings:
    """Where they are all the words of a stem, its stored postings spare sorting its positions."""
    if len(words) < 2 or field.frequencies(words).sum() < MANY_POSITIONS:
        return _from_positions(field, field.positions(words), distance)
    offsets = field.dictionary.stem_words
    stems = field.dictionary.stem_numbers(words)
    distinct, places, sizes = np.unique(stems, return_inverse=True, return_counts=True)
    is_whole = sizes == offsets[distinct + 1] - offsets[distinct]
    rows = take_rows(field.stem_postings, distinct[is_whole])[0]
    rest = _from_positions(field, field.positions(words[~is_whole[places]]), distance)
    own, size = field.docs.take(rows), len(field.lengths)
    counts, opens = (
        np.bincount(own, field.counts_at(rows), size).astype(np.int64),
        np.zeros(size, bool),
    )
    counts[rest.docs] += rest.counts
    if distance < Distance.PART:
        opens[own[field.flags.take(rows) >= OPENS]] = opens[rest.docs[rest.opens]] = True
    docs = np.flatnonzero(counts)
    return Postings(docs, counts[docs], opens[docs], np.full(len(docs), distance, np.uint8))


def _postings_of_word(fields: list[tuple[int, InvertedField]], word: Word) -> Postings:
    others = [(base, field, other_words(field.dictionary, word)) for base, field in fields]
    spelled, longer = (
        _joined(
            (base, _of_words(field, np.array(words[distance]), distance))
            for base, field, words in others
            if distance in words
        )
        for distance in (Distance.SPELLING, Distance.PART)
    )
    stored = (
        _joined((base, _stored(field, stem_id, word.typed)) for base, field in fields)
        for stem_id in word.stems
    )
    parts = [it for it in (*stored, spelled) if len(it.docs)]
    if len(longer.docs):  # they count only where the word itself is not
        is_new = np.ones(len(longer.docs), bool)
        for part in parts:
            is_new[intersect(longer.docs, part.docs)[0]] = False
        parts.append(longer.where(is_new.nonzero()[0]))
    return union(parts)


def _stored(field: InvertedField, stem_id: int, typed: str) -> Postings:
    stem, dictionary = field.dictionary.stem(stem_id), field.dictionary
    if stem is None:
        return NO_POSTINGS
    own = field.stem_postings[stem : stem + 2].tolist()
    flags, forms = field.flags.between(*own), dictionary.forms(stem)
    table = _distance_by_flags(typed, tuple(forms))
    distances = np.frombuffer(flags.tobytes().translate(table), np.uint8)  # quicker than `take`
    return Postings(field.docs.between(*own), field.counts_between(*own), flags >= OPENS, distances)


@lru_cache(maxsize=1000)
def _distance_by_flags(typed: str, forms: tuple[str, ...]) -> bytes:
    table = np.full(256, Distance.FAR, np.uint8)
    for rank, form in enumerate(forms):
        has_form = np.arange(256) & (1 << rank % FORM_BITS) != 0
        table[has_form] = np.minimum(table[has_form], int(variants.distance(typed or form, form)))
    return table.tobytes()


def _from_positions(field: InvertedField, first: Ints, distance: Distance) -> Postings:
    if not len(first):
        return NO_POSTINGS
    if len(first) < len(field.starts):
        docs, counts = run_lengths(field.docs_at(first))
    else:
        counts = np.diff(first.searchsorted(field.starts))
        docs, counts = np.flatnonzero(counts), counts[counts > 0]
    if distance < Distance.PART:
        opens = first[counts.cumsum() - counts] < field.starts[docs] + OPENING_TOKENS
    else:
        opens = np.zeros(len(docs), bool)
    return Postings(docs, counts, opens, np.full(len(docs), int(distance), np.uint8))


def union(parts: list[Postings]) -> Postings:
    """Counts add up, and the closest form counts."""
    parts = sorted((it for it in parts if len(it.docs)), key=lambda it: len(it.docs))
    return reduce(_merged, parts) if parts else NO_POSTINGS


def _merged(few: Postings, many: Postings) -> Postings:
    before = many.docs.searchsorted(few.docs)
    is_new = many.docs.take(before, mode="clip") != few.docs
    places = before + is_new.cumsum() - is_new  # of the few, in the result
    is_old = np.ones(len(many.docs) + np.count_nonzero(is_new), bool)
    is_old[places[is_new]] = False

    def spread(column: Ints | Bools, filler: int) -> Any:
        result: Any = np.empty(len(is_old), column.dtype)
        result[places] = filler
        result[is_old] = column
        return result

    docs, counts = spread(many.docs.astype(np.intp, copy=False), 0), spread(many.counts, 0)
    opens, distances = spread(many.opens, 0), spread(many.distances, int(Distance.PART))
    totals = counts[places] + few.counts.astype(np.int64)
    counts = counts.astype(
        np.promote_types(counts.dtype, np.min_scalar_type(totals.max())), copy=False
    )
    docs[places] = few.docs
    counts[places] = totals
    opens[places] |= few.opens
    distances[places] = np.minimum(distances[places], few.distances)
    return Postings(docs, counts, opens, distances)
