"""Splits a query into tokens, and decides what is syntax and what only looks like it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from fuzzydesk.analysis.tokens import EMOJI
from fuzzydesk.query.filters import HINTS, parse_filter
from fuzzydesk.query.tree import Extension, Filter, Phrase, Prefix, QueryError, Text, Wildcard, Word
from fuzzydesk.schema import BY_PREFIX, TAGS

DEFAULT_DISTANCE = 10
MAX_DISTANCE = 10_000


class TokenType(Enum):
    TEXT = auto()
    FILTER = auto()
    AND = auto()
    OR = auto()
    NOT = auto()
    NEAR = auto()
    REQUIRED = auto()
    FIELD = auto()
    OPEN = auto()
    CLOSE = auto()


@dataclass(frozen=True, slots=True)
class Token:
    kind: TokenType
    start: int
    end: int
    value: Text | Filter | int | str | None = None


QUOTES = '"“”„‟＂'
_ALNUM = r"[^\W_]"
_EMOJI = re.compile(EMOJI)
_OPERAND = rf"(?=[!~¬]*[+-]?(?:[\w({QUOTES}#@$£€¥]|\*+[\w.]|{_EMOJI.pattern}))"
_SIGNS = [
    (TokenType.OPEN, re.compile(r"\(")),
    (TokenType.CLOSE, re.compile(r"\)")),
    (TokenType.AND, re.compile(r"&+|∧")),
    (TokenType.OR, re.compile(r"\|+|∨")),
    # `--force` and `~/notes` are text, and so is a dash that stands alone.
    (TokenType.NOT, re.compile(rf"¬|(?:-(?!-)|[!~]){_OPERAND}")),
    (TokenType.REQUIRED, re.compile(rf"\+(?!\+){_OPERAND}")),
]
_KEYWORDS = {"AND": TokenType.AND, "OR": TokenType.OR, "NOT": TokenType.NOT}
_SPACE = re.compile(r"\s*")
PREFIXES = (*BY_PREFIX, *HINTS)
_PROSE_TOO = set(PREFIXES) - {"name", "ext", "dir", "size", "date"}  # as in "how to: fix"
_LIKE_A_FIELD = re.compile(r"(?!mailto|tel|urn|doi)[a-z]{2,12}:(?=[^\s/\\:])")
_TAG = re.compile(r"#(?=[^\W\d_])")
_ANY_NAME = re.compile(r"\*\.([\w+#~-]+(?:\.\w+)?)")
_FIELD = re.compile(f"({'|'.join(PREFIXES)}):", re.IGNORECASE | re.ASCII)
_QUOTED = re.compile(rf"[{QUOTES}]([^{QUOTES}]*)[{QUOTES}]")
_VALUE = re.compile(rf"[^\s()|∧∨{QUOTES}]*")
_URL = re.compile(rf"[a-zA-Z]{{2,10}}://(?:[^\s(){QUOTES}]|\([^\s(){QUOTES}]*\))+")
_WORD = re.compile(
    rf"""(?: [^\s()|&∧∨¬{QUOTES}]
           | (?<=\w)\(\)                                  # printf()
           | (?<=\w)[{QUOTES}]                            # a 5" disk
           | (?<={_ALNUM})(?<!{_ALNUM}{{3}})&(?={_ALNUM})  # Q&A, AT&T
           | (?<={_ALNUM})&(?={_ALNUM}{{1,2}}\b)           # Smith&Co
         )+""",
    re.VERBOSE,
)


def tokenize(query: str) -> Iterator[Token]:
    """Punctuation that stands alone gives no token."""
    position = 0
    previous: Token | None = None
    while (position := _end(_SPACE, query, position)) < len(query):
        attached = (
            previous is not None
            and previous.end == position
            and previous.kind in (TokenType.NOT, TokenType.REQUIRED, TokenType.FIELD)
        )
        previous, position = _read(query, position, attached)
        if previous:
            yield previous


def has_words(text: str) -> bool:
    return any(char.isalpha() or char.isdecimal() for char in text) or bool(_EMOJI.search(text))


def unknown_prefix(query: str) -> str | None:
    """A hint, if the query has a word such as `sender:bob` that looks like a filter and is none."""
    for token in tokenize(query):
        if isinstance(token.value, Word | Prefix) and (
            found := _LIKE_A_FIELD.match(token.value.text)
        ):
            known = ", ".join(f"{it}:" for it in PREFIXES)
            return f"“{found[0]}” is no filter, so it was searched as text (filters are {known})."
    return None


def _end(pattern: re.Pattern[str], query: str, start: int) -> int:
    match = pattern.match(query, start)
    return match.end() if match else start


def _read(query: str, start: int, attached: bool) -> tuple[Token | None, int]:
    for kind, sign in _SIGNS:
        if (end := _end(sign, query, start)) > start:
            return Token(kind, start, end), end
    if query[start] in QUOTES:
        text, end = _read_quoted(query, start)
        return _text(Phrase(" ".join(text.split())), start, end), end
    if (field := _FIELD.match(query, start)) and (token := _read_field(query, field)):
        return token, token.end
    if _TAG.match(query, start):
        return Token(TokenType.FIELD, start, start + 1, TAGS.prefix), start + 1
    end = max(_end(_URL, query, start), _end(_WORD, query, start))
    return _read_word(query[start:end], start, end, attached), end


def _read_quoted(query: str, start: int) -> tuple[str, int]:
    match = _QUOTED.match(query, start)
    if not match:
        raise QueryError("This quotation mark is never closed", start)
    return match[1], match.end()


def _read_field(query: str, field: re.Match[str]) -> Token | None:
    name, (start, end) = field[1].lower(), field.span()
    if not query[end : end + 1].strip():
        if not field[1].islower() or (name in _PROSE_TOO and query[end:].strip()):
            return None  # "Date: 3 May", pasted from a letter
        hint = HINTS.get(name, f"{name}: needs a word, such as {name}:invoice")
        raise QueryError(hint, end)
    if name in BY_PREFIX:
        return Token(TokenType.FIELD, start, end, name)
    if query[end] in QUOTES:
        value, stop = _read_quoted(query, end)
    else:
        stop = _end(_VALUE, query, end)
        value = query[end:stop]
    try:
        return Token(TokenType.FILTER, start, stop, parse_filter(name, value))
    except ValueError as error:
        raise QueryError(str(error), end, max(1, stop - end)) from None


def _read_word(word: str, start: int, end: int, attached: bool) -> Token | None:
    is_near = word == "NEAR" or word.startswith("NEAR/")
    if attached and (is_near or word in _KEYWORDS) and has_words(word):
        return _text(Phrase(re.sub(f"[{QUOTES}]", "", word)), start, end)  # as in `-OR`
    if word in _KEYWORDS:
        return Token(_KEYWORDS[word], start, end)
    if is_near:
        number = word[5:] if "/" in word else str(DEFAULT_DISTANCE)
        if not (number.isdecimal() and len(number) < 9 and 1 <= int(number) <= MAX_DISTANCE):
            message = f"NEAR needs a distance from 1 to {MAX_DISTANCE:,}, such as NEAR/5"
            raise QueryError(message, start, end - start)
        return Token(TokenType.NEAR, start, end, int(number))
    if any_name := _ANY_NAME.fullmatch(word):
        return Token(TokenType.FILTER, start, end, Extension((any_name[1].lower(),)))
    if "*" in word.rstrip("*"):
        return _text(Wildcard(word), start, end)
    if word.endswith("*"):
        return _text(Prefix(word.rstrip("*")), start, end)
    return _text(Word(word), start, end)


def _text(term: Text, start: int, end: int) -> Token | None:
    return Token(TokenType.TEXT, start, end, term) if has_words(term.text) else None
