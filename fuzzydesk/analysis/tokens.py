"""Where the words of a text are, and when two spellings are the same word."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import regex

from fuzzydesk.document import LINE_END_HYPHEN

# These scripts put no space between words (or, in Korean, before particles). Each character is a
# token, and a word is found as a phrase of them.
_UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰ]"
    r"&&[\p{L}\p{Nl}]]"
)
_LETTER = rf"[[\p{{L}}\p{{Nd}}\p{{Nl}}₀-₉]--{_UNSPACED}--ʼ]"
_INVISIBLE = "\u00ad\u200c\u200d\u200e\u200f\u2060\ufeff"
_INSIDE = rf"[{_LETTER}\p{{M}}{_INVISIBLE}{LINE_END_HYPHEN}]"
TOKEN = regex.compile(
    rf"[A-Za-z](?:\+\+|\#)(?![A-Za-z])|{_LETTER}{_INSIDE}*|(?={_UNSPACED})\X", regex.V1
)
_ASCII_TOKEN = re.compile(
    r"[A-Za-z0-9](?:(?<=[A-Za-z])(?:\+\+|#)(?![A-Za-z])|[A-Za-z0-9]*)"
)  # faster
_IS_UNSPACED = regex.compile(_UNSPACED, regex.V1)
_BOUNDARY = regex.compile(rf"{_UNSPACED}(?<!\p{{Hangul}})|[^{_INSIDE}{_UNSPACED}+\#]", regex.V1)

_DROP_INVISIBLE = str.maketrans("", "", _INVISIBLE)
_ACCENT = regex.compile(
    r"(?<=и)\u0306(*SKIP)(*FAIL)"  # й is a letter of its own
    r"|[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\p{Variation_Selector}]"
)
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def spans(text: str, start: int = 0, stop: int | None = None) -> list[tuple[int, int]]:
    """The character offsets of the tokens from number `start` up to number `stop`."""
    matches: Iterator[Any] = (_ASCII_TOKEN if text.isascii() else TOKEN).finditer(text)
    return [match.span() for match in islice(matches, start, stop)]


def next_boundary(text: str, start: int) -> int:
    """The first place from `start` on where the text can be cut without changing its tokens."""
    match = _BOUNDARY.search(text, start)
    return match.start() if match else len(text)


def is_unspaced(word: str) -> bool:
    return _IS_UNSPACED.match(word) is not None


@lru_cache(maxsize=50_000)
def spelling(token: str) -> str:
    """The word as people are shown it: in lower case, with its accents."""
    return unicodedata.normalize("NFKC", token.translate(_DROP_INVISIBLE)).lower()


def fold(word: str) -> str:
    """A spelling without what should not matter to a search, such as accents."""
    if word.isascii():
        return word
    plain = unicodedata.normalize("NFKD", word.replace(LINE_END_HYPHEN, "").casefold())
    return unicodedata.normalize("NFC", _ACCENT.sub("", plain)).translate(_PLAIN_LETTERS) or word
