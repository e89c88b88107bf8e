"""Cuts much text into words, without running Python code for each.

No token spans the ASCII characters that are turned into spaces here. What is left between them
is a chunk: nearly always one word, and the same few again and again.
"""

from dataclasses import dataclass

import numpy as np

from fuzzydesk.fuzzy.arrays import Bools, Ints
from fuzzydesk.index.tokens import TOKEN, spelling

_JOINERS = rb"_/\=@%"  # words joined by these are parts of an identifier, path or address
_KEPT = b"+#" + _JOINERS
_CHUNKS = bytes(b if b > 127 or chr(b).isalnum() or b in _KEPT else 32 for b in range(256))
_SPECIAL = b"+#" + bytes(range(128, 256))  # only `TOKEN` knows what these mean
_PLAIN = bytes.maketrans(_JOINERS + _SPECIAL, b" " * len(_JOINERS) + b"?" * len(_SPECIAL))
_SPACE = ord(" ")
_NAME = 10  # letters, as in JavaScript
_SHORT = 15  # bytes; such a chunk is two 64-bit numbers
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


@dataclass(frozen=True, slots=True)
class ChunkWords:
    spellings: list[str]
    starts: Ints  # this and the next go by chunk: where its spellings are
    sizes: Ints
    fragments: Bools  # by spelling


def words_of(chunks: list[bytes]) -> ChunkWords:
    plain = b"\n".join([b"", *chunks, b""]).translate(_PLAIN)
    characters = np.frombuffer(plain, np.uint8)
    in_word, line_ends = characters > _SPACE, np.flatnonzero(characters == ord("\n"))
    edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
    bounds = edges[::2].searchsorted(line_ends)
    spellings, starts, sizes = plain.decode().lower().split(), bounds[:-1].copy(), np.diff(bounds)
    fragments = (np.repeat(sizes > 1, sizes) | _is_camel_case(characters, edges)).tolist()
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
    """`getValue` and `HashMapEntry` are identifiers. `MapReduce` and `iPhone` are names."""
    starts, sizes = edges[::2], edges[1::2] - edges[::2]
    lower, upper = characters >= ord("a"), (characters >= ord("A")) & (characters <= ord("Z"))
    humps = np.diff(np.flatnonzero(lower[:-1] & upper[1:]).searchsorted(edges))[::2]
    return (humps > 1) | ((humps == 1) & ((sizes > _NAME) | (lower[starts] & lower[starts + 1])))


def number_chunks(pieces: list[bytes]) -> tuple[list[bytes], Ints, Ints]:
    """The distinct chunks, the number of each chunk in turn, and where each piece's turns start."""
    text = b" ".join([b"", *pieces, b" " * 16]).translate(_CHUNKS)
    is_space = np.frombuffer(text, np.uint8) == _SPACE
    edges = np.flatnonzero(is_space[1:] != is_space[:-1]).astype(np.int32) + 1
    starts, sizes = np.ascontiguousarray(edges[::2]), edges[1::2] - edges[::2]
    del is_space, edges
    eight_bytes = np.ndarray(len(text) - 7, "<u8", text, strides=1)
    head = eight_bytes[starts] & _MASKS.take(sizes, mode="clip")
    tail = eight_bytes[8:][starts] & _MASKS.take(sizes - 8, mode="clip")
    spokesmen = _spokesmen(head, tail, sizes <= _SHORT)
    del head, tail
    # Only those that speak for themselves become objects. The long ones may still be alike.
    own = np.flatnonzero(spokesmen == np.arange(len(starts), dtype=np.int32))
    numbers: dict[bytes, int] = {}
    spans = zip(starts[own].tolist(), (starts[own] + sizes[own]).tolist(), strict=True)
    by_turn = np.zeros(len(starts), np.uint32)
    by_turn[own] = [numbers.setdefault(text[start:stop], len(numbers)) for start, stop in spans]
    piece_starts = np.cumsum([0, *(len(piece) + 1 for piece in pieces)], dtype=np.int32)
    return list(numbers), by_turn[spokesmen], starts.searchsorted(piece_starts)


def _spokesmen(head: Ints, tail: Ints, usable: Bools) -> Ints:
    """For each chunk, one that is equal to it, as a hash table finds it; else itself."""
    turns = np.arange(len(head), dtype=np.int32)
    bits = min(max(len(head).bit_length(), 1), 21)
    slots = ((head * _MIXERS[0] + tail * _MIXERS[1]) >> np.uint64(64 - bits)).view(np.int64)
    table = np.zeros(1 << bits, np.int32)
    table[slots] = turns
    found = table[slots]
    same = (head[found] == head) & (tail[found] == tail) & usable
    return np.where(same, found, turns)
