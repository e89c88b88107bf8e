"""Cuts much text into words, without running Python code for each.

First all ASCII punctuation that cannot be part of a token becomes a space. What stands between
spaces is a *chunk*: nearly always one word, and the same few again and again. NumPy finds the equal
chunks (`intern_chunks`), so only the distinct ones are tokenised (`words_of`):

    "to be, or to_do be"  →  chunks [to, be, or, to_do], in the order [0, 1, 2, 3, 1]
                          →  words  [to], [be], [or], [to, do]

A sign between two digits becomes the mark that opens the second one's chunk. One between two
letters stays if it may join them into a closed form.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from fuzzydesk.analysis.tokens import JOINERS, MARKS, closed_forms, spellings
from fuzzydesk.arrays import Bools, Ints

_JOINERS = rb"_/\=@%"  # words joined by these are parts of an identifier, path or address
_KEPT = b"+#" + _JOINERS
_CHUNKS = bytes(b if b > 127 or chr(b).isalnum() or b in _KEPT else 32 for b in range(256))
_SPECIAL = b"+#" + JOINERS.encode() + bytes(range(128, 256))  # for the full tokeniser
_PLAIN = bytes.maketrans(_JOINERS + _SPECIAL, b" " * len(_JOINERS) + b"?" * len(_SPECIAL))
_MARK_OF = bytes(ord(MARKS.get(chr(b), "\0")) if b < 128 else 0 for b in range(256))
_DIGIT, _LETTER = 1, 2
_CLASSES = np.array(
    [_LETTER if b > 127 or chr(b).isalpha() else chr(b).isdigit() for b in range(256)], np.uint8
)
ALSO = "\x08"  # between a spelling and a closed form at the same position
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
    starts, sizes = offsets[:-1].copy(), np.diff(offsets)
    humps = _humps(characters, edges)
    words = plain.decode().lower().split()
    for number in np.flatnonzero(humps).tolist():
        start, stop = edges[2 * number : 2 * number + 2].tolist()
        words[number] = plain[start - (plain[start - 1] < 8) : stop].decode()
    fragments = (np.repeat(sizes > 1, sizes) | _is_identifier(characters, edges, humps)).tolist()
    special = np.unique(line_ends.searchsorted(np.flatnonzero(characters == ord("?"))) - 1)
    for number in special.tolist():
        chunk, joined = chunks[number], fragments[starts[number]]
        own = _remembered(chunk) if len(chunk) <= 2 * _SHORT else _tokenized(chunk)
        starts[number], sizes[number] = len(words), len(own)
        words += own
        fragments += (joined and word.isascii() for word in own)
    return ChunkWords(
        words, starts.astype(np.int32), sizes.astype(np.int32), np.array(fragments, bool)
    )


def _tokenized(encoded: bytes) -> list[str]:
    chunk = encoded.decode()
    words = spellings(chunk)
    if chunk < " ":
        words[0] = chunk[0] + words[0]
    for number, closed in closed_forms(chunk) if len(words) > 1 else ():
        words[number] += ALSO + closed
    return words


_remembered = lru_cache(maxsize=30_000)(_tokenized)  # the same ones come in every batch


def _humps(characters: Ints, edges: Ints) -> Ints:
    """By word, as `tokens.spelling` sees them. One after an acronym counts twice."""
    lower, upper = characters >= ord("a"), (characters >= ord("A")) & (characters <= ord("Z"))
    humps = np.diff(np.flatnonzero(lower[:-1] & upper[1:]).searchsorted(edges))[::2]
    acronyms = upper[:-4] & upper[1:-3] & upper[2:-2] & lower[3:-1] & lower[4:]
    return humps + 2 * np.diff(np.flatnonzero(acronyms).searchsorted(edges))[::2]


def _is_identifier(characters: Ints, edges: Ints, humps: Ints) -> Bools:
    """`getValue`, `HashMapEntry` and `XMLParser` are identifiers. `MapReduce` is a name."""
    starts, sizes = edges[::2], edges[1::2] - edges[::2]
    starts_low = (characters[starts] >= ord("a")) & (characters[starts + 1] >= ord("a"))
    return (humps > 1) | ((humps == 1) & ((sizes > _NAME) | starts_low))


class TooManyWordsError(Exception):
    """Inverting so much text at once would take too much memory."""


def intern_chunks(pieces: list[bytes]) -> tuple[list[bytes], Ints, Ints]:
    """The distinct chunks; the text as indices into those; and each piece's offset in that."""
    raw = b" ".join([b"", *pieces, b" " * _SHORT])
    text = bytearray(raw).translate(_CHUNKS)
    piece_starts = np.cumsum([0, *(len(piece) + 1 for piece in pieces)], dtype=np.int32)
    cuts = piece_starts[piece_starts.searchsorted(range(_BLOCK, piece_starts[-1], _BLOCK))]
    spans = pairwise([0, *cuts.tolist(), int(piece_starts[-1])])
    blocks = [_chunks_between(raw, text, *span) for span in spans]
    del raw
    starts, sizes, keys = map(np.concatenate, zip(*blocks, strict=True))
    del blocks
    representatives = _representatives(keys, sizes <= _SHORT)
    del keys
    # Only representatives become Python objects. A dict then joins those that are still equal.
    distinct = np.flatnonzero(representatives == np.arange(len(starts), dtype=np.int32))
    if len(distinct) > _MAX_OBJECTS:
        raise TooManyWordsError
    numbers: dict[bytes, int] = {}
    kept = bytes(text)
    places = zip(
        starts[distinct].tolist(), (starts[distinct] + sizes[distinct]).tolist(), strict=True
    )
    ids = np.zeros(len(starts), np.uint32)
    ids[distinct] = [numbers.setdefault(kept[start:stop], len(numbers)) for start, stop in places]
    return list(numbers), ids.take(representatives), starts.searchsorted(piece_starts)


def _chunks_between(raw: bytes, text: bytearray, first: int, last: int) -> tuple[Ints, Ints, Ints]:
    """Between two spaces: the chunks' starts, their sizes, and hashes of their first 16 bytes."""
    characters = np.frombuffer(text, np.uint8)
    _restore_signs(raw, characters, first, last)
    is_space = characters[first : last + 1] <= _SPACE
    edges = np.flatnonzero(is_space[1:] != is_space[:-1]) + (first + 1)
    starts = edges[::2] - (characters[edges[::2] - 1] < _SPACE)
    sizes = edges[1::2] - starts
    eight_bytes = np.ndarray(len(text) - 7, "<u8", text, strides=1)
    keys = _mixed(eight_bytes[starts] & _MASKS.take(sizes, mode="clip"))
    long = np.flatnonzero(sizes > 8)
    tails = eight_bytes[starts[long] + 8] & _MASKS.take(sizes[long] - 8, mode="clip")
    keys[long] = _mixed(_mixed(keys[long]) ^ tails)
    return starts.astype(np.int32), sizes.astype(np.int32), keys


def _restore_signs(raw: bytes, characters: Ints, first: int, last: int) -> None:
    marks = np.frombuffer(raw[first:last].translate(_MARK_OF), np.uint8)
    at = np.flatnonzero(marks != 0)
    marks, at, original = marks[at], at + first, np.frombuffer(raw, np.uint8)
    sides = _CLASSES[original[at - 1]] & _CLASSES[original[at + 1]]
    characters[at[sides == _DIGIT]] = marks[sides == _DIGIT]
    at = at[sides == _LETTER]
    left, right = _CLASSES[original[at - 2]] == 0, _CLASSES[original[at + 2]] == 0  # one letter
    signs, initials = (
        original[at],
        (left & right) | ((left | right) & (original[at + 1] < ord("a"))),
    )
    at = at[(signs == ord("-")) | (signs == ord("'")) | ((signs == ord(".")) & initials)]
    characters[at] = original[at]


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
