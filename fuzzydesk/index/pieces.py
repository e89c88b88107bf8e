"""Finds any piece of a name, across its tokens: `userprof` in "user_profile.py".

A name's folded tokens are kept run together, with the offset at which each starts:

    data     b"userprofilepy"
    offsets  [0, 4, 11, 13]      by position, and the end
"""

import re
from typing import NamedTuple

import numpy as np

from fuzzydesk.analysis.tokens import parts
from fuzzydesk.arrays import NO_FLOATS, NO_INTS, Bools, Floats, Ints, locate, offsets_of
from fuzzydesk.index.arrayfile import Arrays, narrow, section
from fuzzydesk.index.haystack import Haystack, index_trigrams
from fuzzydesk.index.postings import InvertedField

_CERTAIN = 6  # characters; so long a piece is not in a name by chance
_POSSIBLE = 3  # one fewer will do at the edge of a token
_JOINER = re.compile(r"(?<!\d)[-.'‐‑’ʼ]|[-.'‐‑’ʼ](?!\d)")


def split_into_words(name: str) -> str:
    """Makes `Anna Keller CV 2026` of `AnnaKellerCV2026`, and leaves no closed forms."""
    return name if name.isdigit() else _JOINER.sub(" ", " ".join(parts.__wrapped__(name)))


def pack_pieces(field: InvertedField) -> Arrays:
    found, positions = field.by_word.by_span().between(0, field.tokens)
    words = np.zeros(field.tokens, np.int64)
    words[positions] = found
    folded = field.dictionary.folded
    data = np.frombuffer("".join(folded.take(words)).encode("utf-8", "surrogatepass"), np.uint8)
    return {
        "data": data,
        **index_trigrams(data),
        "offsets": narrow(offsets_of(folded.sizes(words))),
    }


class Found(NamedTuple):
    """By match, in order."""

    first: Ints  # positions
    last: Ints
    shares: Floats  # of the characters of those tokens
    certain: Bools  # or it may be there by chance, as "rent" in "parents"


NOT_FOUND = Found(NO_INTS, NO_INTS, NO_FLOATS, np.empty(0, bool))


class Pieces:
    def __init__(self, field: InvertedField) -> None:
        arrays = section("pieces", field.arrays)
        self._haystack, self._offsets = Haystack(arrays), arrays["offsets"]
        self._name_starts = field.starts

    def find(self, text: str, whole: bool = False) -> Found:
        """A glob, or a `whole` text, starts and ends with a token, unless it has a `*` there."""
        literals = [it for it in text.split("*") if it]
        if not literals or not len(starts := self._haystack.find_all(literals[0])):
            return NOT_FOUND
        offsets, is_glob = self._offsets, "*" in text
        stops = starts + _size(literals[0])
        for number, literal in enumerate(literals[1:], 2):
            ends = self._haystack.find_all(literal) + _size(literal)
            if number == len(literals) and not text.endswith("*"):
                ends = ends[locate(offsets, ends)[1]]
            following = ends.searchsorted(stops + _size(literal))
            starts, stops = starts[following < len(ends)], ends[following[following < len(ends)]]
        first = offsets.searchsorted(starts.astype(offsets.dtype), "right") - 1
        last = offsets.searchsorted(stops.astype(offsets.dtype)) - 1
        opens, closes = offsets[first] == starts, offsets[last + 1] == stops
        if is_glob or whole:
            kept = certain = (opens | text.startswith("*")) & (closes | text.endswith("*"))
        else:
            certain = (opens & closes) | (len(text) >= _CERTAIN)
            kept = certain | (len(text) + (opens | closes) >= _POSSIBLE)
        names = self._name_starts
        kept = kept & (last < names[names.searchsorted(first.astype(names.dtype), "right")])
        # A glob's stars take up whole tokens, as a prefix does.
        shares = (
            np.ones(len(first))
            if is_glob
            else (stops - starts) / (offsets[last + 1] - offsets[first])
        )
        return Found(first[kept], last[kept], shares[kept], certain[kept])


def _size(text: str) -> int:
    return len(text.encode("utf-8", "surrogatepass"))
