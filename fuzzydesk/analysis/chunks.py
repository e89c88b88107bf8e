"""Cuts much text into words, without running Python code for each.

First all ASCII punctuation that cannot be part of a token becomes a space. What stands between
spaces is a *chunk*: nearly always one word, and the same few again and again. NumPy finds the equal
chunks (`intern_chunks`), so only the distinct ones are tokenised (`words_of`):

    "to be, or to_do be"  →  chunks [to, be, or, to_do], in the order [0, 1, 2, 3, 1]
                          →  words  [to], [be], [or], [to, do]
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fuzzydesk.analysis.tokens import TOKEN, spelling
from fuzzydesk.arrays import Bools, Ints

_JOINERS = rb"_/\=@%"  # words joined by these are parts of an identifier, path or address
_KEPT = b"+#" + _JOINERS
_CHUNKS = bytes(b if b > 127 or chr(b).isalnum() or b in _KEPT else 32 for b in range(256))
_SPECIAL = b"+#" + bytes(range(128, 256))  # only `TOKEN` knows what these mean
_PLAIN = bytes.maketrans(_JOINERS + _SPECIAL, b" " * len(_JOINERS) + b"?" * len(_SPECIAL))
_SPACE = ord(" ")
_BLOCK = 500_000  # bytes; the arrays of so much text stay in the processor's cache
_MAX_OBJECTS = 1_000_000  # distinct chunks; bounds the memory
_NAME = 10  # letters; a longer word with one hump is an identifier, unlike JavaScript
_SHORT = 15  # bytes; up to here a chunk's key is made from all of its bytes
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True)
class ChunkWords:
    """The words of chunk i are `spellings[starts[i] : starts[i] + sizes[i]]`."""

    spellings: list[str]
    starts: Ints
    sizes: Ints
    fragments: Bools  # by spelling: it is part of an identifier, a path or an address


def words_of(chunks: list[bytes]) -> ChunkWords:
    plain = b"\n".join([b"", *chunks, b""]).translate(_PLAIN)
    characters = np.frombuffer(plain, np.uint8)
    in_word, line_ends = characters > _SPACE, np.flatnonzero(characters == ord("\n"))
    edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
    offsets = edges[::2].searchsorted(line_ends)
    spellings, starts, sizes = plain.decode().lower().split(), offsets[:-1].copy(), np.diff(offsets)
    fragments = (np.repeat(sizes > 1, sizes) | _is_camel_case(characters, edges)).tolist()
    # Chunks with non-ASCII characters, `+` or `#` go through the full tokeniser instead.
    special = np.unique(line_ends.searchsorted(np.flatnonzero(characters == ord("?"))) - 1)
    for number in special.tolist():
        words = TOKEN.findall(chunks[number].decode())
        joined = fragments[starts[number]]
        starts[number], sizes[number] = len(spellings), len(words)
        spellings += map(spelling, words)
        fragments += (joined and word.isascii() for word in words)
    return ChunkWords(
        spellings, starts.astype(np.int32), sizes.astype(np.int32), np.array(fragments, bool)
    )


def _is_camel_case(characters: Ints, edges: Ints) -> Bools:
    """`getValue`, `HashMapEntry` and `XMLParser` are identifiers. `MapReduce` is a name."""
    starts, sizes = edges[::2], edges[1::2] - edges[::2]
    lower, upper = characters >= ord("a"), (characters >= ord("A")) & (characters <= ord("Z"))
    humps = np.diff(np.flatnonzero(lower[:-1] & upper[1:]).searchsorted(edges))[::2]
    acronyms = upper[:-5] & upper[1:-4] & upper[2:-3] & upper[3:-2] & lower[4:-1] & lower[5:]
    humps += 2 * np.diff(np.flatnonzero(acronyms).searchsorted(edges))[::2]
    return (humps > 1) | ((humps == 1) & ((sizes > _NAME) | (lower[starts] & lower[starts + 1])))


class TooManyWordsError(Exception):
    """Inverting so much text at once would take too much memory."""


def intern_chunks(pieces: list[bytes]) -> tuple[list[bytes], Ints, Ints]:
    """The distinct chunks; the text as indices into those; and each piece's offset in that."""
    text = b" ".join([b"", *pieces, b" " * _SHORT]).translate(_CHUNKS)
    piece_starts = np.cumsum([0, *(len(piece) + 1 for piece in pieces)], dtype=np.int32)
    cuts = piece_starts[piece_starts.searchsorted(range(_BLOCK, piece_starts[-1], _BLOCK))]
    spans = pairwise([0, *cuts.tolist(), int(piece_starts[-1])])
    blocks = [_chunks_between(text, *span) for span in spans]
    starts, sizes, keys = map(np.concatenate, zip(*blocks, strict=True))
    del blocks
    representatives = _representatives(keys, sizes <= _SHORT)
    del keys
    # Only representatives become Python objects. A dict then joins those that are still equal.
    distinct = np.flatnonzero(representatives == np.arange(len(starts), dtype=np.int32))
    if len(distinct) > _MAX_OBJECTS:
        raise TooManyWordsError
    numbers: dict[bytes, int] = {}
    places = zip(
        starts[distinct].tolist(), (starts[distinct] + sizes[distinct]).tolist(), strict=True
    )
    ids = np.zeros(len(starts), np.uint32)
    ids[distinct] = [numbers.setdefault(text[start:stop], len(numbers)) for start, stop in places]
    return list(numbers), ids.take(representatives), starts.searchsorted(piece_starts)


def _chunks_between(text: bytes, first: int, last: int) -> tuple[Ints, Ints, Ints]:
    """Between two spaces: the chunks' starts, their sizes, and hashes of their first 16 bytes."""
    is_space = np.frombuffer(text, np.uint8)[first : last + 1] == _SPACE
    edges = np.flatnonzero(is_space[1:] != is_space[:-1]) + (first + 1)
    starts, sizes = edges[::2], edges[1::2] - edges[::2]
    eight_bytes = np.ndarray(len(text) - 7, "<u8", text, strides=1)
    keys = _mixed(eight_bytes[starts] & _MASKS.take(sizes, mode="clip"))
    long = np.flatnonzero(sizes > 8)
    tails = eight_bytes[starts[long] + 8] & _MASKS.take(sizes[long] - 8, mode="clip")
    keys[long] = _mixed(_mixed(keys[long]) ^ tails)
    return starts.astype(np.int32), sizes.astype(np.int32), keys


def _mixed(numbers: Ints) -> Ints:
    """A bijective hash: different numbers stay different."""
    return (numbers ^ numbers >> 32) * _MIXER


def _representatives(keys: Ints, usable: Bools) -> Ints:
    """For each chunk, the index of an equal one that stands for it.

    All write their index into a hash table, and the last one in each slot wins. A chunk that
    loses to a different one, or is not `usable` because its key is ambiguous, stands for itself.
    """
    indices = np.arange(len(keys), dtype=np.int32)
    bits = min(max(len(keys).bit_length(), 1), 21)
    slots = (keys >> np.uint64(64 - bits)).view(np.int64)
    table = np.zeros(1 << bits, np.int32)
    table[slots] = indices
    found = table.take(slots)
    return np.where((keys.take(found) == keys) & usable, found, indices)
