"""Where the tokens of a text are, how each is spelled, and when two spellings are the same word.

A *spelling* is a token in lower case, with three additions that let queries be precise:

- A *mark* comes first if the token is a tag, or a digit joined to the digit before it. So
  "1,249.50" is three tokens, of which the second and third have marks, and "7:45" is not "7,45".
- A word with a hump, such as "getUserProfile", keeps its case, which shows its parts.
- A *closed form*, such as "wi-fi", is one more word at the position of its first token.
"""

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
EMOJI = "[\u231a\u231b\u23e9-\u23f3\u2600-\u27bf\u2b05-\u2b55\U0001f000-\U0001faff]"
TOKEN = regex.compile(
    rf"[A-Za-z](?:\+\+|\#)(?![A-Za-z])|{_LETTER}{_INSIDE}*|(?={_UNSPACED}|{EMOJI})\X", regex.V1
)
_ASCII_TOKEN = re.compile(
    r"[A-Za-z0-9](?:(?<=[A-Za-z])(?:\+\+|#)(?![A-Za-z])|[A-Za-z0-9]*)"
)  # faster
_ONLY_ALNUM = bytes(b if chr(b).isalnum() else 32 for b in range(256))
_FEW = 8  # tokens
_IS_UNSPACED = regex.compile(_UNSPACED, regex.V1)
_BOUNDARY = regex.compile(rf"{_UNSPACED}(?<!\p{{Hangul}})|[^{_INSIDE}{_UNSPACED}+\#]", regex.V1)

_DROP_INVISIBLE = str.maketrans("", "", _INVISIBLE)
_ACCENT = regex.compile(
    r"(?<=и)\u0306(*SKIP)(*FAIL)"  # й is a letter of its own
    r"|[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\p{Variation_Selector}]"
    r"|\p{Emoji_Modifier}"
)
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
    | {"ی": "ي", "ى": "ي", "ک": "ك", "ە": "ه"}  # Persian and Arabic keyboards differ in these
)
_FOREIGN_DIGIT = re.compile(r"(?![0-9])\d")

# Marks are control characters, which no token has.
UNMARKED, POINT, COMMA, COLON, SLASH, DASH, GROUP, TAG = "\0\1\2\3\4\5\6\7"
MARKS = {".": POINT, "٫": POINT, ",": COMMA, "٬": COMMA, ":": COLON, "/": SLASH}
MARKS |= dict.fromkeys("-‐‑", DASH) | dict.fromkeys("'’\u00a0\u2009\u202f", GROUP)
JOINERS = "-.'"  # inside a closed form
_WITHOUT_MARKS = str.maketrans("", "", "".join(map(chr, range(8))) + JOINERS)
_BEFORE_NO_TAG = re.compile(r"[\w/\\=@%+#]")  # as in an address

_HUMP = r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})"
_HAS_HUMP = regex.compile(_HUMP)
_PART_EDGE = regex.compile(rf"{_HUMP}|(?<=[\p{{L}}\p{{M}}])(?=\d)|(?<=\d)(?=\p{{L}})")
_ALPHA = rf"[[\p{{L}}\p{{M}}]--{_UNSPACED}--ʼ]"
# Wi-Fi, O'Reilly, V.A.T. and Ph.D., but neither "we'll" nor a long chain as in an address.
_CLOSED = regex.compile(
    rf"(?<![\w\-])(?:{_ALPHA}++(?:[\-‐‑]{_ALPHA}++){{1,2}}+(?![\w\-])"
    rf"|{_ALPHA}{{1,2}}['’ʼ]{_ALPHA}{{3,}}+(?!\w)|(?<!\.){_ALPHA}(?:\.{_ALPHA}(?!\w))++"
    r"|(?<!\.)(?:\p{Lu}\p{Ll}{1,2}\.\p{Lu}|\p{Lu}\.\p{Lu}\p{Ll}{1,3})(?!\w))",
    regex.V1,
)
_PLAIN_JOINERS = str.maketrans("‐‑’ʼ", "--''")


def spans(text: str, start: int = 0, stop: int | None = None) -> list[tuple[int, int]]:
    """The character offsets of the tokens from number `start` up to number `stop`."""
    place, passed = _skip(text, start)
    matches: Iterator[Any] = (_ASCII_TOKEN if text.isascii() else TOKEN).finditer(text, place)
    wanted = islice(matches, start - passed, None if stop is None else max(stop - passed, 0))
    return [match.span() for match in wanted]


def _skip(text: str, most: int) -> tuple[int, int]:
    """A place after at most so many tokens, and how many. Counting is quicker than matching."""
    place = passed = 0
    while (left := most - passed) > _FEW and (end := text.find(" ", place + 4 * left)) > 0:
        if (block := text[place:end]).isascii():
            words = block.encode().translate(_ONLY_ALNUM).split(None, left)
            if len(words) > left:
                return end - len(words[-1]), most
            count = len(words)
        elif (count := len(TOKEN.findall(block))) > left:
            break
        place, passed = end, passed + count
    return place, passed


def texts(text: str) -> list[str]:
    """Of all its tokens, as they stand there."""
    return (_ASCII_TOKEN if text.isascii() else TOKEN).findall(text)


def next_boundary(text: str, start: int) -> int:
    """The first place from `start` on where the text can be cut without changing its tokens."""
    match = _BOUNDARY.search(text, start)
    return match.start() if match else len(text)


def is_unspaced(word: str) -> bool:
    return _IS_UNSPACED.match(word) is not None


@lru_cache(maxsize=50_000)
def spelling(token: str) -> str:
    """Without a mark, which depends on the text around it."""
    word = (
        token
        if token.isascii()
        else unicodedata.normalize("NFKC", token.translate(_DROP_INVISIBLE))
    )
    return word if not word.islower() and _HAS_HUMP.search(word) else word.lower()


def spellings(text: str) -> list[str]:
    """Of each token, with its mark."""
    found = []
    for match in (_ASCII_TOKEN if text.isascii() else TOKEN).finditer(text):
        start, word = match.start(), spelling(match[0])
        sign, before = text[start - 1 : start], text[max(start - 2, 0) : max(start - 1, 0)]
        if sign in MARKS and before.isdecimal() and word[0].isdecimal():
            # The bulk tokeniser cuts at ASCII signs, and looks for ASCII digits around them.
            word = (
                MARKS[sign] + word
                if not sign.isascii() or (before + match[0][0]).isascii()
                else word
            )
        elif sign == "#" and word[0].isalpha() and not _BEFORE_NO_TAG.match(before):
            word = TAG + word
        found.append(word)
    return found


def closed_forms(text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its first token."""
    number = counted = 0
    for match in _CLOSED.finditer(text):
        if start := match.start():
            number, counted = number + len(TOKEN.findall(text, counted, start)), start
        yield number, spelling(match[0].translate(_PLAIN_JOINERS).lower())


def shown(word: str) -> str:
    """A spelling as people are shown it."""
    return (word[1:] if word < " " else word).lower()


@lru_cache(maxsize=20_000)
def parts(word: str) -> list[str]:
    """Cuts a spelling, or any text, at its humps and between letters and digits."""
    return _PART_EDGE.split(word)


def fold(word: str) -> str:
    """A spelling without what should not matter to a search, such as case and accents."""
    if word.isascii():
        return word.lower() if word.isalnum() else word.translate(_WITHOUT_MARKS).lower()
    word = word.translate(_WITHOUT_MARKS)
    plain = unicodedata.normalize("NFKD", word.replace(LINE_END_HYPHEN, "").casefold())
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", plain)).translate(_PLAIN_LETTERS)
    return _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), plain) or word


def folded_words(text: str) -> list[str]:
    return [fold(spelling(token)) for token in TOKEN.findall(text)]
