"""Other spellings of a word, and how far one form of it is from another."""

import re
from enum import IntEnum
from functools import cache, lru_cache
from itertools import accumulate, product
from os.path import commonprefix

from fuzzydesk.analysis.tokens import fold, parts, shown
from fuzzydesk.system.resources import resource

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_DIGRAPH = re.compile(r"(ae|oe|aa|(?<![aeq])ue)")
_MAX_DIGRAPHS = 3
_HEBREW_PREFIXES = "ה ו ב ל מ ש כ וה וב ול ומ מה שה שב של וש כש"
_MIN_PART = 3


class Distance(IntEnum):
    """Of a word in a document from the word as it was typed."""

    TYPED = 0
    NEAR = 1  # such as a plural
    FAR = 2  # another word of the stem, such as "wed" for "wedding"
    SPELLING = 3  # from here on it has another stem: "colour" for "color"
    PART = 4  # "Hausratversicherung" for "Versicherung"


@lru_cache(maxsize=10_000)
def distance(typed: str, form: str) -> Distance:
    """For two folded words of one stem."""
    if typed == form:
        return Distance.TYPED
    start = len(commonprefix([typed, form]))
    end = len(commonprefix([typed[start:][::-1], form[start:][::-1]]))
    differing = len(typed) + len(form) - 2 * (start + end)
    plural = {typed[start:], form[start:]} == {"y", "ies"}
    return Distance.NEAR if differing <= 2 or plural else Distance.FAR


def other_spellings(word: str) -> list[str]:
    """Folded, for a spelling: British and American, with "ue" for "ü", and with Hebrew prefixes."""
    folded = fold(word)
    found = [fold(shown(word).translate(_UMLAUTS))]
    if folded.isascii():
        found += (rule.sub(new, folded, 1) for old, rule, new in _english_rules() if old in folded)
    elif "א" <= folded[0] <= "ת":
        found += (prefix + folded for prefix in _HEBREW_PREFIXES.split())
    return [it for it in dict.fromkeys(found) if it != folded]


def with_umlauts(word: str) -> list[str]:
    """What a folded word with "ue" and the like would fold to if those stood for umlauts."""
    pieces = _DIGRAPH.split(word, _MAX_DIGRAPHS)
    choices = [(it, it[0]) if number % 2 else (it,) for number, it in enumerate(pieces)]
    return ["".join(chosen) for chosen in product(*choices)][1:]


def has_umlaut(word: str) -> bool:
    return not word.isascii() and shown(word).translate(_UMLAUTS) != shown(word)


@lru_cache(maxsize=1000)
def search_text(typed: str) -> str:
    """What every word that `has_part` contains; empty if it is too short to be a part."""
    if len(typed) < _MIN_PART:  # only at the end, as in iPhone15 and 256GB
        return f"{typed}\0" if len(typed) > 1 else ""
    return commonprefix(list(_inflections(typed))) if typed.isalpha() else typed


@lru_cache(maxsize=20_000)  # each segment asks about the same words
def has_part(word: str, typed: str) -> bool:
    """Whether a spelling has the folded word between its humps, or beside its digits."""
    pieces = list(map(fold, parts(word[1:] if word < " " else word)))
    if len(pieces) == 1:
        return False
    if typed.isalpha() and any(it in _inflections(typed) for it in pieces):
        return True
    whole, edges = "".join(pieces), {0, *accumulate(map(len, pieces))}
    return any(whole.startswith(typed, it) and it + len(typed) in edges for it in edges)


def is_compound_of(word: str, typed: str, stem: str) -> bool:
    """For folded words of a language that writes compounds closed.

    A short word must open or close the other, and leave enough for a second word.
    """
    if len(typed) < _MIN_PART:
        return False
    inner = stem if len(stem) >= 5 else typed
    if len(typed) >= 6 and inner in word and len(word) - len(inner) >= 3:
        return True
    ends = (stem + ending for ending in ("", "e", "n", "s", "en", "er", "es", "ern"))
    closes = any(word.endswith(it) and len(word) - len(it) >= 4 for it in (typed, *ends))
    starts = (it for it in (typed, stem) if len(it) > _MIN_PART)
    return closes or any(word.startswith(it) and len(word) - len(typed) >= 4 for it in starts)


def singulars(word: str) -> list[str]:
    """Guesses, for where no language is known."""
    endings = {"s": "", "es": "", "ies": "y", "n": "", "en": ""}
    return [word[: -len(old)] + new for old, new in endings.items() if word[4:].endswith(old)]


@lru_cache(maxsize=1000)
def _inflections(word: str) -> set[str]:
    plural = word[:-1] + "ies" if word.endswith("y") else word + "es"
    return {word, word + "s", plural, *(it for it in singulars(word) if word.endswith("s"))}


@cache
def _english_rules() -> list[tuple[str, re.Pattern[str], str]]:
    rules = []
    for line in resource("spellings.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            before, *pair, after = ("" if it == "-" else it for it in line.split())
            for old, new in (pair, pair[::-1]):
                rules.append(
                    (old, re.compile(f"(?P<before>{before}){old}(?={after})"), rf"\g<before>{new}")
                )
    return rules
