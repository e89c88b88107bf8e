"""Cuts private keys out of a text, and keeps the text around them.

A pasted key can have anything before and after each of its lines, so no pattern describes those.
Instead, a marker says where a key is, and its lines are known by how random they look.
"""

import re
import string
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

Span = tuple[int, int]

_MAX_GAP = 500  # between two lines of a key: a long log prefix, or headers, or a page's footer
_MAX_KEY = 20_000
_FULL_LINE = 40  # no word or name is this long

# Nearly every text is cleared by this one search, which is quick since it starts with a literal.
_MENTION = re.compile(rb"key(?<=(?:vate.|te%20|ivate|ared.|hared|cret.|atic.|user-|g gen)key)")
_SPACE = r"(?:\s+|%20|\+)"  # also as in a URL
_MARKER = re.compile(
    rf"(?:BEGIN|END){_SPACE}(?:[A-Z\d]+{_SPACE}){{0,3}}(?:PRIVATE|SECRET){_SPACE}KEY(?: BLOCK)?"
    r"|(?:BEGIN|END) OpenVPN [\w -]{0,20}key(?: V1)?|Private-Lines:|Private-MAC:"
    r"|BEGIN(?<=-BEGIN)|END(?<=-END)"  # of something else, where any key stops
)
# "PRIVATE KEY-" in base64 at each of the three alignments, and how keys start inside their armour.
_ENCODED = (
    "UFJJVkFURSBLRVkt",
    "BSSVZBVEUgS0VZL",
    "QUklWQVRFIEtFWS",
    "IBADANBgkqhkiG9w0BAQEFAAS",
    "b3BlbnNzaC1rZXktdjE",
)
# What follows a mention: WireGuard's keys, any other key in one piece, and age's.
_LABELLED = re.compile(
    r"""(?:(?!public)[^\n]){0,30}? \s{0,9} (?<![a-z\d+/]) ([a-z\d+/]{43}=)
      | ["']?\ {0,20}[:=]\ {0,20}["']? ((?=[a-z+/]{0,99}\d)[a-z\d+/]{40,}+=*)
      | -(?:pq-)?(1(?:(?:\n?[a-z\d]){58}|[a-z\d]{20,}))""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_ARMOUR_WORDS = ("PRIVATE", "SECRET KEY", "BEGIN OpenVPN", "END OpenVPN", "Private-")
_PUTTY_MAC = re.compile(r"Private-MAC: ([a-f\d]{40,})")
_JWK = re.compile("kty")  # quicker than `in`, for so short a word
_JWK_PART = re.compile(r"""\b(?:[dpqk]|d[pq]|qi)\\*+["']?\s?:\s{0,9}\\*+["']?([\w+/-]{20,}+=*)""")
# An escaped line end comes first, so that its letters do not count as part of the key.
_TOKEN = re.compile(
    r"\\[rnt]|</?\w{1,4} ?/?>|&#?\w{2,4};|%0[AD]"
    r"|((?:[A-Za-z\d+/]++|\\/|%2[BF])++(?:=|%3D){0,2})",
    re.ASCII,
)
_SYLLABLES = re.compile(r"[A-Z]?[a-z]{3,}")
_WORD = re.compile(r"[A-Z\d]+|[A-Z]?[a-z]+\d*|(?:/?[A-Z]?[a-z]{3,}+)++=?")
_NUMBER = re.compile(r"[+/]*(?:(?=[a-f]*\d)[a-f\d]+|[\d/TZ+]*)")
_HEX_LINE = re.compile(r"[+/]*[a-fA-F\d]{32}")
_BASE64 = string.ascii_letters + string.digits + "+/"
_NO_DIGITS = str.maketrans("", "", "0123456789+/")


def without_private_keys(text: str) -> str:
    spans: list[Span] = []
    mentions = [it.end() for it in _MENTION.finditer(text.encode("ascii", "replace").lower())]
    done = 0
    for at in mentions:
        if at >= done and (found := _LABELLED.match(text, at)):
            spans.append(found.span(found.lastindex or 0))
            done = found.end()
    if mentions and any(word in text for word in _ARMOUR_WORDS):
        spans += _armoured(text)
        spans += (found.span(1) for found in _PUTTY_MAC.finditer(text))
    if _JWK.search(text):
        spans += (found.span(1) for found in _JWK_PART.finditer(text))
    for sign in _ENCODED:
        if sign in text:
            spans += _encoded(text, sign)
    if not spans:
        return text
    kept, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            kept.append(text[done:start])
        done = max(done, end)
    return " ".join([*kept, text[done:]])


def _armoured(text: str) -> Iterator[Span]:
    """Either marker will do: a key may be cut short, or go on from the page before."""
    for before, after in pairwise([None, *_MARKER.finditer(text), None]):
        first, last = before[0] if before else "", after[0] if after else ""
        opens = first.startswith(("BEGIN", "Private-L")) and first != "BEGIN"
        closes = last.startswith(("END", "Private-M")) and last != "END"
        start, end = before.end() if before else 0, after.start() if after else len(text)
        in_hex = "OpenVPN" in first + last
        if opens and (lines := _chain(_lines(text, start, end, in_hex), start)):
            closes = closes and end - lines[-1][1] <= _MAX_GAP
            yield from _key(text, start, lines, end, closed=closes)
        elif closes:
            lines = list(_lines(text, max(start, end - _MAX_KEY), end, in_hex))
            lines = _chain(reversed(lines), end)[::-1]
            if _size(lines) >= _FULL_LINE:
                yield from _key(text, lines[0][0], lines, end, closed=True)


def _encoded(text: str, sign: str) -> Iterator[Span]:
    done = 0
    while (at := text.find(sign, done)) >= 0:
        start = max(done, at - _MAX_KEY)
        start += len(text[start:at].rstrip(_BASE64))
        token = _TOKEN.match(text, start)
        done = max(at + len(sign), token.end() if token else 0)
        if token and _is_random(token[0]):
            lines = _chain(_lines(text, start, len(text)), start)
            yield from _key(text, start, lines, len(text), closed=False)
            done = max(done, lines[-1][1])


def _lines(text: str, start: int, end: int, in_hex: bool = False) -> Iterator[Span]:
    for token in _TOKEN.finditer(text, start, end):
        if token[1] and (_is_random(token[1]) or (in_hex and _HEX_LINE.fullmatch(token[1]))):
            yield token.span()


def _is_random(token: str) -> bool:
    if len(token) < 16 or _NUMBER.fullmatch(token):
        return False
    if len(token) >= 60 and token.count("/") < 4:
        return True
    mixed = token not in (token.lower(), token.upper())
    in_words = sum(map(len, _SYLLABLES.findall(token)))
    return (mixed or len(token) >= _FULL_LINE) and in_words < 0.55 * len(token)


def _chain(lines: Iterable[Span], at: int) -> list[Span]:
    """The lines that follow closely on one another, from `at` in either direction."""
    chain: list[Span] = []
    last = (at, at)
    for line in lines:
        if max(line[0] - last[1], last[0] - line[1]) > _MAX_GAP:
            break
        chain.append(last := line)
    return chain


def _size(lines: list[Span]) -> int:
    return sum(end - start for start, end in lines)


def _key(text: str, start: int, lines: list[Span], end: int, closed: bool) -> Iterator[Span]:
    """The lines, and the pieces between and after them that are too short to look random."""
    if not closed:  # what is much shorter than the key's lines is an id in the text after it
        least = min(_FULL_LINE, max(b - a for a, b in lines))
        while lines[-1][1] - lines[-1][0] < least:
            lines = lines[:-1]
        # Only the next line can still be the key's, at the spacing that its lines have.
        spacing = text.count("\n", lines[0][1], lines[1][0]) if len(lines) > 1 else 1
        rest = text[lines[-1][1] : min(end, lines[-1][1] + _MAX_GAP)]
        end = lines[-1][1] + len("\n".join(rest.split("\n")[: spacing + 1]))
    stops = [a for a, _ in lines[1:]] + [end]
    gaps = [_tokens(text, b, stop) for (_, b), stop in zip(lines, stops, strict=True)]
    lead = _tokens(text, max(0, start - 100), lines[0][0])
    # What comes back line after line, counters aside, is a prefix or a suffix.
    seen = Counter(shape for gap in [lead, *gaps] for shape in set(map(_shape, gap)))
    yield from lines
    for gap in gaps:
        loose = [token for token in gap if seen[_shape(token)] < 2 or _is_padded(token)]
        words = sum(map(_is_word, loose))
        if closed and words <= 1 + sum(text[token.start() - 1] == "=" for token in loose):
            yield from (token.span() for token in loose)
        else:  # prose, such as a footer, or the text after a key with no end
            yield from (token.span() for token in takewhile(lambda it: not _is_word(it), loose))


def _tokens(text: str, start: int, end: int) -> list[re.Match[str]]:
    tokens = _TOKEN.finditer(text, start, end)
    return [token for token in tokens if token[1] and not _NUMBER.fullmatch(token[1])]


def _shape(token: re.Match[str]) -> str:
    return token[0].translate(_NO_DIGITS)


def _is_padded(token: re.Match[str]) -> bool:
    return token[0].endswith("==")


def _is_word(token: re.Match[str]) -> bool:
    return bool(_WORD.fullmatch(token[0].lstrip("+/")))
