"""Which documents have a pattern, how often, and in how close a form."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fuzzydesk.analysis import variants
from fuzzydesk.analysis.variants import Distance
from fuzzydesk.arrays import NO_INTS, Bools, Ints, locate, run_lengths, take_rows
from fuzzydesk.index.arrayfile import release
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


def postings(field: InvertedField, pattern: Pattern) -> Postings:
    """A stem's postings are stored. Those of other patterns are worked out from positions."""
    if word := single_word(pattern):
        return _postings_of_word(field, word)
    if isinstance(pattern, AnyOf):
        typed, *others = (find(field, option) for option in pattern.options)
        rest = merged(others).first
        rest = rest[~locate(typed.first, rest)[1]]
        found = [_from_positions(field, typed.first, Distance.TYPED)]
        result = union([*found, _from_positions(field, rest, Distance.NEAR)])
    elif prefix := _prefix_of(pattern):
        words = field.dictionary.beginning_at_distinct_places(prefix)
        result = _of_words(field, words, Distance.TYPED)
    else:
        result = _from_positions(field, find(field, pattern).first, Distance.TYPED)
    release(field.all_positions)  # or a short prefix would page in those of all segments
    return result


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
    own, size = field.docs[rows], len(field.lengths)
    counts, opens = (
        np.bincount(own, field.counts[rows], size).astype(np.int64),
        np.zeros(size, bool),
    )
    counts[rest.docs] += rest.counts
    if distance < Distance.PART:
        opens[own[field.flags[rows] >= OPENS]] = opens[rest.docs[rest.opens]] = True
    docs = np.flatnonzero(counts)
    return Postings(docs, counts[docs], opens[docs], np.full(len(docs), distance, np.uint8))


def _postings_of_word(field: InvertedField, word: Word) -> Postings:
    others = {
        distance: _of_words(field, np.array(words), distance)
        for distance, words in other_words(field.dictionary, word).items()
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
    found = Postings._make(map(np.concatenate, zip(*parts, strict=True)))
    found = found.where(np.argsort(found.docs, kind="stable"))
    docs, sizes = run_lengths(found.docs)
    if len(docs) == len(found.docs):
        return found
    cuts = np.cumsum(sizes) - sizes
    return Postings(
        docs,
        np.add.reduceat(found.counts, cuts, dtype=np.int64),
        np.logical_or.reduceat(found.opens, cuts),
        np.minimum.reduceat(found.distances, cuts),
    )
