"""What a term looks for in a field: words, phrases, codes and nearness, as plain data."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Neighbour(NamedTuple):
    """A number that would make the one before it part of a larger one."""

    marks: str
    digits: int | None = None


@dataclass(frozen=True, slots=True)
class Word:
    """Any word of the `stems`, of which a typed word has one for each language."""

    stems: tuple[int, ...] = ()
    only: frozenset[str] = frozenset()  # if given: just these folded forms
    marks: str = ""  # if given: just with these marks
    glob: str = ""  # in place of stems; `*` stands for any characters
    glued: tuple[str, ...] = ()  # also these, where `*` is a currency or unit: "*89", "90*"
    # The rest is for a word as it was typed, and does not make it another term.
    typed: str = field(default="", compare=False)  # folded
    spellings: tuple[tuple[str, int], ...] = field(default=(), compare=False)  # others, with stems
    umlaut_stems: tuple[int, ...] = field(default=(), compare=False)  # for words that have one
    # If it may be part of a longer word: the texts of its stems in languages with compounds.
    as_part: tuple[str, ...] | None = field(default=None, compare=False)
    unfinished: bool = field(default=False, compare=False)  # it is part of all that begin so


@dataclass(frozen=True, slots=True)
class Phrase:
    words: tuple[Word, ...]
    not_before: Neighbour | None = None


@dataclass(frozen=True, slots=True)
class Code:
    """Letters and digits, cut into tokens in any way: a phone, account or reference number."""

    text: str
    marks: str  # that a token after the first may have
    letters: tuple[tuple[str, Word], ...]  # for each stretch of `text` without digits


@dataclass(frozen=True, slots=True)
class AnyOf:
    """Ways to write one thing. The first is as it was typed."""

    options: tuple[Word | Phrase | Code, ...]


@dataclass(frozen=True, slots=True)
class Proximity:
    """Two patterns in either order, at most `distance` positions apart."""

    left: "Pattern"
    right: "Pattern"
    distance: int


Pattern = Word | Phrase | Code | AnyOf | Proximity


def words_in(pattern: Pattern) -> list[Word]:
    """As it was typed."""
    match pattern:
        case Word():
            return [pattern]
        case Phrase(words):
            return list(words)
        case AnyOf(options):
            return words_in(options[0])
        case Proximity(left, right):
            return words_in(left) + words_in(right)
    return []


def single_word(pattern: Pattern | None) -> Word | None:
    """If it is just one word, in all its forms."""
    if isinstance(pattern, Word) and not (
        pattern.only or pattern.marks or pattern.glob or pattern.glued
    ):
        return pattern
    return None
