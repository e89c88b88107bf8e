"""Turns a batch of texts into a field's arrays, with no Python code run per token."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np

from fuzzydesk.document import LINE_END_HYPHEN
from fuzzydesk.fuzzy.arrays import (
    NO_INTS,
    Bools,
    Ints,
    bounds_of,
    locate,
    owners_of,
    run_lengths,
    sort_pairs,
)
from fuzzydesk.fuzzy.weights import OPENING_WORDS
from fuzzydesk.index.analysis import Analyser, is_topical, stem_ids
from fuzzydesk.index.arrayfile import Arrays, Strings, narrow, nested
from fuzzydesk.index.chunks import TooManyWordsError, number_chunks, words_of
from fuzzydesk.index.tokens import fold

# What one segment is inverted from, which bounds the memory. Ids and hashes reach the second.
MAX_TOKENS = 4_800_000
TOKENS_PER_WORD = 10  # a distinct word takes as much memory as so many tokens
MAX_WORDS = MAX_TOKENS // TOKENS_PER_WORD


@dataclass(frozen=True, slots=True)
class Occurrences:
    """Which word stands where. Positions run on through all documents of a segment."""

    spellings: list[str]
    words: Ints  # indices into `spellings`
    positions: Ints
    starts: Ints  # each document's first position, and the end
    breaks: Ints  # where a word broken at a line's end stands, and both its parts too
    fragments: Bools  # by position: the word there is part of an identifier, or of a byline


def numbering() -> defaultdict[str, int]:
    return defaultdict(count().__next__)


def tokenize(pieces: Iterable[bytes], doc_bounds: Ints) -> tuple[Occurrences, Ints]:
    """Also returns each piece's first position. `doc_bounds` groups the pieces into documents."""
    distinct, stream, piece_turns = number_chunks(list(pieces))
    numbers = numbering()
    chunks = words_of(distinct)
    del distinct
    flat = np.fromiter(map(numbers.__getitem__, chunks.spellings), np.uint32)
    sizes = chunks.sizes[stream]
    if len(numbers) > MAX_WORDS or sizes.sum() > MAX_TOKENS:
        raise TooManyWordsError
    firsts = np.append(np.int32(0), np.cumsum(sizes, dtype=np.int32))
    places = np.repeat(chunks.starts[stream] - firsts[:-1], sizes)
    places += np.arange(len(places), dtype=np.int32)
    piece_starts = firsts[piece_turns].astype(np.int64)
    words, positions, breaks = _add_broken_parts(numbers, flat[places])
    starts = piece_starts[doc_bounds]
    found = Occurrences(list(numbers), words, positions, starts, breaks, chunks.fragments[places])
    return found, piece_starts[:-1]


def _add_broken_parts(numbers: defaultdict[str, int], words: Ints) -> tuple[Ints, Ints, Ints]:
    """Nothing tells "cap-tions" from "well-known" at a line's end, so both readings are kept."""
    positions = np.arange(len(words), dtype=np.uint32)
    broken = {number: word for word, number in numbers.items() if LINE_END_HYPHEN in word}
    if not broken:
        return words, positions, NO_INTS
    breaks = np.flatnonzero(np.isin(words, list(broken)))
    extra_words, extra_positions = array("I"), array("I")
    for position in breaks.tolist():
        parts = list(filter(None, broken[int(words[position])].split(LINE_END_HYPHEN)))
        words[position] = numbers["".join(parts)]
        if len(parts) > 1:
            extra_words.extend(map(numbers.__getitem__, set(parts)))
            extra_positions.extend([position] * len(set(parts)))
    return np.append(words, extra_words), np.append(positions, extra_positions), breaks


@dataclass(frozen=True, slots=True)
class Dictionary:
    """Words in the order of their stems, so that the positions of all forms are one slice."""

    arrays: Arrays
    renumber: Ints  # this and the next go by the number that a word had before
    stem_of: Ints
    stop: Bools  # by stem


def make_dictionary(
    spellings: list[str], frequency: Ints, at_breaks: Ints, analyser: Analyser
) -> Dictionary:
    """`frequency` is how often each spelling occurs, and `at_breaks` how often at a line's end."""
    used = np.flatnonzero(frequency)
    spellings = [spellings[number] for number in used.tolist()]
    folded = list(map(fold, spellings))
    stem_texts = analyser.stems(folded)
    stems, first_word, word_stems = np.unique(
        stem_ids(stem_texts), return_index=True, return_inverse=True
    )
    order = np.argsort(word_stems, kind="stable")
    renumber, stem_of = np.zeros((2, len(frequency)), np.uint32)
    renumber[used[order]], stem_of[used] = np.arange(len(used)), word_stems
    stop = locate(analyser.stop_stems, stems)[1]
    vague = locate(analyser.vague_stems, stems)[1]
    whole = np.fromiter(map(is_topical, folded), bool) & (frequency > at_breaks)[used]
    arrays = {
        **nested("spellings", Strings.pack(spellings[number] for number in order.tolist())),
        **nested("stem_texts", Strings.pack(stem_texts[number] for number in first_word.tolist())),
        "stems": stems,
        "topical": (np.bincount(word_stems, whole, len(stems)) > 0) & ~stop & ~vague,
        "stem_words": narrow(bounds_of(np.bincount(word_stems))),
        "alphabetical": renumber[used[sorted(range(len(used)), key=folded.__getitem__)]],
        "word_positions": narrow(bounds_of(frequency[used[order]])),
    }
    return Dictionary(arrays, renumber, stem_of, stop)


def frequencies(found: Occurrences) -> tuple[Ints, Ints]:
    """By spelling: how often it occurs, and how often as part of a word broken at a line's end."""
    at_breaks = (
        found.words[np.isin(found.positions, found.breaks)] if len(found.breaks) else NO_INTS
    )
    size = len(found.spellings)
    return np.bincount(found.words, minlength=size), np.bincount(at_breaks, minlength=size)


def invert(found: Occurrences, analyser: Analyser) -> Arrays:
    """The arrays that `field.Field` reads."""
    dictionary = make_dictionary(found.spellings, *frequencies(found), analyser)
    positions = sort_pairs(dictionary.renumber[found.words], found.positions).astype(np.uint32)
    stem_at, doc_at = dictionary.stem_of[found.words], owners_of(found.starts)[found.positions]
    pairs, counts = run_lengths(sort_pairs(stem_at, doc_at))
    early = np.flatnonzero(
        found.positions < (found.starts + OPENING_WORDS).astype(np.uint32)[doc_at]
    )
    opens = np.zeros(len(pairs), bool)
    opens[pairs.searchsorted(sort_pairs(stem_at[early], doc_at[early]))] = True
    del stem_at, doc_at
    posting_stems, docs = (pairs >> 32).astype(np.uint32), pairs.astype(np.uint32)
    content = ~dictionary.stop[posting_stems]
    doc_count = len(found.starts) - 1
    return {
        **dictionary.arrays,
        "positions": positions,
        "stem_postings": narrow(bounds_of(np.bincount(posting_stems))),
        "docs": narrow(docs),
        "counts": narrow(counts),
        "opens": opens,
        "starts": found.starts.astype(np.uint32),
        "breaks": found.breaks.astype(np.uint32),
        "fragments": np.packbits(found.fragments),
        "lengths": np.bincount(docs, counts * content, doc_count).astype(np.uint32),
        "distinct": np.bincount(docs, content, doc_count).astype(np.uint32),
    }
