"""Turns a batch of texts into a field's arrays, with no Python code run per token.

Positions run on through all documents of a segment. A *word* is one spelling, and several words
share a *stem*. For the two documents "cats chase cat" and "chase":

    starts          [0, 3, 4]        each document's first position, and the end
    stems           [cat, chase]     as ascending hashes
    spellings       [cats, cat, chase]
    stem_words      [0, 2, 3]        CSR offsets into the spellings, by stem
    positions       [0, 2, 1, 3]
    word_positions  [0, 1, 2, 4]     CSR offsets into the positions, by word
    docs, counts    [0, 0, 1], [2, 1, 1]
    stem_postings   [0, 1, 3]        CSR offsets into docs and counts, by stem
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fuzzydesk.analysis.analyser import Analyser, is_topical, stem_ids
from fuzzydesk.analysis.chunks import TooManyWordsError, intern_chunks, words_of
from fuzzydesk.analysis.tokens import fold
from fuzzydesk.arrays import (
    NO_INTS,
    Bools,
    Ints,
    locate,
    numbering,
    offsets_of,
    row_ids,
    run_lengths,
    sort_pairs,
)
from fuzzydesk.document import LINE_END_HYPHEN
from fuzzydesk.index.arrayfile import Arrays, Strings, narrow, nested

OPENING_TOKENS = 15  # where a document says what it is about

# These bound the memory of inverting one segment. Files of ids and hashes reach `MAX_WORDS` first.
MAX_TOKENS = 4_800_000
TOKENS_PER_WORD = 10  # a distinct word takes as much memory as so many tokens
MAX_WORDS = MAX_TOKENS // TOKENS_PER_WORD


@dataclass(frozen=True, slots=True)
class Occurrences:
    """Tokenised text: `words[i]` stands at `positions[i]`."""

    spellings: list[str]
    words: Ints  # indices into `spellings`
    positions: Ints
    starts: Ints  # each document's first position, and the end
    breaks: Ints  # where a word broken at a line's end stands, and both its parts too
    fragments: Bools  # by position: in an identifier or a footer, so not for term vectors
    gaps: Ints  # positions that no phrase may reach from the one before


def tokenize(pieces: Iterable[bytes], doc_offsets: Ints) -> tuple[Occurrences, Ints]:
    """Also returns each piece's first position. `doc_offsets` groups the pieces into documents."""
    distinct, stream, piece_offsets = intern_chunks(list(pieces))
    numbers = numbering()
    chunks = words_of(distinct)
    del distinct
    flat = np.fromiter(map(numbers.__getitem__, chunks.spellings), np.uint32)
    sizes = chunks.sizes[stream]
    if len(numbers) > MAX_WORDS or sizes.sum() > MAX_TOKENS:
        raise TooManyWordsError
    # Each chunk of the text is replaced by its words.
    firsts = np.append(np.int32(0), np.cumsum(sizes, dtype=np.int32))
    places = np.repeat(chunks.starts[stream] - firsts[:-1], sizes)
    places += np.arange(len(places), dtype=np.int32)
    piece_starts = firsts[piece_offsets].astype(np.int64)
    words, positions, breaks = _add_broken_parts(numbers, flat[places])
    starts = piece_starts[doc_offsets]
    fragments = chunks.fragments[places]
    found = Occurrences(list(numbers), words, positions, starts, breaks, fragments, NO_INTS)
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
    renumber: Ints  # by a word's number in the input: its number in `arrays`
    stem_of: Ints  # likewise: its stem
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
        "stem_words": narrow(offsets_of(np.bincount(word_stems))),
        "alphabetical": renumber[used[sorted(range(len(used)), key=folded.__getitem__)]],
        "word_positions": narrow(offsets_of(frequency[used[order]])),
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
    """The arrays that `InvertedField` reads."""
    dictionary = make_dictionary(found.spellings, *frequencies(found), analyser)
    # Sorting (word, position) gives the positions, and sorting (stem, document) the postings.
    positions = sort_pairs(dictionary.renumber[found.words], found.positions).astype(np.uint32)
    stem_at, doc_at = dictionary.stem_of[found.words], row_ids(found.starts)[found.positions]
    pairs, counts = run_lengths(sort_pairs(stem_at, doc_at))
    # A posting `opens` its document if one of its positions is among the first.
    early = np.flatnonzero(
        found.positions < (found.starts + OPENING_TOKENS).astype(np.uint32)[doc_at]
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
        "stem_postings": narrow(offsets_of(np.bincount(posting_stems))),
        "docs": narrow(docs),
        "counts": narrow(counts),
        "opens": opens,
        "starts": found.starts.astype(np.uint32),
        "gaps": found.gaps.astype(np.uint32),
        "breaks": found.breaks.astype(np.uint32),
        "fragments": np.packbits(found.fragments),
        "lengths": np.bincount(docs, counts * content, doc_count).astype(np.uint32),
        "distinct": np.bincount(docs, content, doc_count).astype(np.uint32),
    }
