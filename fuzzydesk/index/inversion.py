"""Turns a batch of texts into a field's arrays, with no Python code run per token.

Positions run on through all documents of a segment. A *word* is one spelling, and several words
share a *stem*. For the two documents "cats chase cat" and "chase":

    starts          [0, 3, 4]        each document's first position, and the end
    stems           [cat, chase]     as ascending hashes
    spellings       [cat, cats, chase]
    stem_words      [0, 2, 3]        CSR offsets into the spellings, by stem
    positions       [2, 0, 1, 3]     packed as `positions.py` shows
    word_positions  [0, 1, 2, 4]     CSR offsets into the positions, by word
    docs, counts    [0, 0, 1], [2, 1, 1]     a count is a byte; see `pack_counts`
    flags           for each of those, `OPENS` and one bit for each form that the document has
    stem_postings   [0, 1, 3]        CSR offsets into docs and counts, by stem
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fuzzydesk.analysis.chunks import ALSO, TooManyWordsError, intern_chunks, words_of
from fuzzydesk.arrays import (
    NO_INTS,
    Bools,
    Ints,
    numbering,
    offsets_of,
    row_ids,
    run_offsets,
    sort_pairs,
    take_rows,
)
from fuzzydesk.document import LINE_END_HYPHEN
from fuzzydesk.index.arrayfile import Arrays, narrow
from fuzzydesk.index.dictionary import PackedDictionary, pack_dictionary
from fuzzydesk.index.positions import pack_positions

OPENING_TOKENS = 15  # where a document says what it is about
OPENS = 0x80  # in a posting's flags: it is among those
MANY = 255  # the highest count that a byte holds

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
    languages: Ints  # by document, as places in `LANGUAGES`


def tokenize(
    pieces: Iterable[bytes], doc_offsets: Ints, languages: Ints
) -> tuple[Occurrences, Ints]:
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
    words, positions, breaks = _add_readings(numbers, flat[places])
    starts = piece_starts[doc_offsets]
    fragments = chunks.fragments[places]
    found = Occurrences(
        list(numbers), words, positions, starts, breaks, fragments, NO_INTS, languages
    )
    return found, piece_starts[:-1]


def _add_readings(numbers: defaultdict[str, int], words: Ints) -> tuple[Ints, Ints, Ints]:
    """Adds the words that share a position with another. Also returns the positions of breaks.

    Those are closed forms, and the parts of a word broken at a line's end: nothing tells
    "cap-tions" from "well-known" there, so both readings are kept.
    """
    positions = np.arange(len(words), dtype=np.uint32)
    several = [it for it in numbers if ALSO in it or LINE_END_HYPHEN in it]
    if not several:
        return words, positions, NO_INTS
    rows = np.zeros(len(numbers), np.int32)
    rows[[numbers[it] for it in several]] = np.arange(1, len(several) + 1)
    at = np.flatnonzero(rows[words] != 0)
    rows = rows[words[at]] - 1
    others: list[int] = []
    mains, sizes, broken = [], [], []
    for text in several:
        word, *closed = text.split(ALSO)
        pieces = list(filter(None, word.split(LINE_END_HYPHEN)))
        own = closed + (sorted(set(pieces)) if len(pieces) > 1 else [])
        mains.append(numbers["".join(pieces)])
        others += map(numbers.__getitem__, own)
        sizes.append(len(own))
        broken.append(LINE_END_HYPHEN in word)
    words[at] = np.array(mains)[rows]
    places, counts = take_rows(offsets_of(np.array(sizes)), rows)
    words = np.append(words, np.array(others, np.uint32)[places])
    return words, np.append(positions, np.repeat(positions[at], counts)), at[np.array(broken)[rows]]


def _by_language(found: Occurrences, doc_at: Ints) -> tuple[Occurrences, Ints]:
    """Gives each language words of its own. Also returns each word's language."""
    size = len(found.spellings)
    languages, ranks = np.unique(found.languages, return_inverse=True)
    if len(languages) < 2:
        return found, np.resize(languages, size)
    keys = ranks.astype(np.uint32)[doc_at] * size + found.words
    used = np.zeros(len(languages) * size, bool)
    used[keys] = True
    kept = np.flatnonzero(used)
    spellings = [found.spellings[number] for number in (kept % size).tolist()]
    words = (np.cumsum(used, dtype=np.uint32) - 1)[keys]
    return replace(found, spellings=spellings, words=words), languages[kept // size]


def frequencies(found: Occurrences) -> tuple[Ints, Ints]:
    """By spelling: how often it occurs, and how often as part of a word broken at a line's end."""
    at_breaks = (
        found.words[np.isin(found.positions, found.breaks)] if len(found.breaks) else NO_INTS
    )
    size = len(found.spellings)
    return np.bincount(found.words, minlength=size), np.bincount(at_breaks, minlength=size)


def invert(found: Occurrences) -> Arrays:
    """The arrays that `InvertedField` reads."""
    doc_at = row_ids(found.starts)[found.positions]
    found, languages = _by_language(found, doc_at)
    dictionary = pack_dictionary(found.spellings, languages, *frequencies(found))
    word_offsets = dictionary.arrays["word_positions"]
    # Sorting (word, position) gives the positions, and sorting (stem, document) the postings.
    positions = sort_pairs(dictionary.renumber[found.words], found.positions).astype(np.uint32)
    keys = posting_keys(dictionary)[found.words]
    stems, docs, counts, flags = postings_from(keys, found.positions, doc_at, found.starts)
    del keys, doc_at
    content = ~dictionary.stop[stems]
    doc_count = len(found.starts) - 1
    closed = positions[take_rows(word_offsets, dictionary.closed_content)[0]]
    repeated = np.bincount(found.starts.searchsorted(closed, "right") - 1, minlength=doc_count)
    return {
        **dictionary.arrays,
        **pack_positions(positions, word_offsets),
        **pack_counts(counts),
        "stem_postings": narrow(offsets_of(np.bincount(stems))),
        "docs": narrow(docs),
        "flags": flags,
        "languages": found.languages.astype(np.uint8),
        "starts": found.starts.astype(np.uint32),
        "gaps": found.gaps.astype(np.uint32),
        "breaks": found.breaks.astype(np.uint32),
        "fragments": np.packbits(found.fragments),
        "lengths": (np.bincount(docs, counts * content, doc_count) - repeated).astype(np.uint32),
        "distinct": np.bincount(docs, content, doc_count).astype(np.uint32),
    }


class PostingRows(NamedTuple):
    """By stem, and then by document."""

    stems: Ints
    docs: Ints
    term_freqs: Ints
    flags: Ints


def posting_keys(dictionary: PackedDictionary) -> Ints:
    """By word: its stem in the high half, and its form's flag in the low byte."""
    return dictionary.stem_of.astype(np.uint64) << 32 | 1 << dictionary.form_of


def postings_from(keys: Ints, positions: Ints, docs: Ints, starts: Ints) -> PostingRows:
    """From the key, position and document of each occurrence. It overwrites `keys`."""
    low = docs.astype(np.uint32) << 8
    low[np.flatnonzero(positions < (starts + OPENING_TOKENS).astype(np.uint32).take(docs))] |= OPENS
    keys |= low
    del low
    keys.sort()
    flags = keys.astype(np.uint8)
    keys >>= 8
    offsets = run_offsets(keys)
    pairs = keys[offsets[:-1]]
    flags = np.bitwise_or.reduceat(flags, offsets[:-1]) if len(pairs) else flags
    stems, docs = (pairs >> 24).astype(np.uint32), pairs.astype(np.uint32) & 0xFFFFFF
    return PostingRows(stems, docs, np.diff(offsets), flags)


def pack_counts(counts: Ints, first_row: int = 0) -> Arrays:
    """Those that a byte cannot hold are listed apart."""
    large = np.flatnonzero(counts >= MANY)
    return {
        "counts": np.minimum(counts, MANY).astype(np.uint8),
        "large_rows": (large + first_row).astype(np.uint32),
        "large_counts": counts[large].astype(np.uint32),
    }
