"""Tells a text layer whose fonts give other characters than they show."""

import re
from collections import Counter

_NOT_DECODED = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_LATIN_PAIR = re.compile(r"(?=([a-z][a-z]))")
_FIRST_SYMBOLS = re.compile("[!-/:-@]")
_WORD = re.compile("[a-z]{4,}")
_PROSE = 700  # of CLD2's score
_VOWELS, _COMMON = frozenset("aeiouy"), frozenset("aeilnorst")


def is_garbled(text: str) -> bool:
    sample = text[len(text) // 4 :][:600] if len(text) > 800 else text
    if " the " in sample:
        return False
    marks = "".join(sample.split())
    if len(marks) < 40:
        return False
    if len(_NOT_DECODED.findall(marks)) > 0.25 * len(marks):
        return len(set(marks)) > 12 or "\ufffd" in marks  # and not only bullets or rules
    if not marks.isascii() and sum("\xc0" <= it <= "\xff" for it in marks) > 0.55 * len(marks):
        return True  # Cyrillic or Greek, taken for Western letters
    return all(_is_shuffled(it) or _is_symbols(it) for it in dict.fromkeys((sample, text)))


def _is_shuffled(text: str) -> bool:
    """In Latin script, vowels and consonants mostly take turns, and nine letters do most work."""
    pairs = _LATIN_PAIR.findall(text.lower())
    if len(set(pairs)) < 35 or len(pairs) < 0.3 * len(text):
        return False
    turns = sum((first in _VOWELS) != (second in _VOWELS) for first, second in pairs)
    common = sum(first in _COMMON for first, _ in pairs)
    return min(turns, common) < 0.48 * len(pairs) and not _is_in_a_language(text)


def _is_in_a_language(text: str) -> bool:
    """Welsh, for one, fails those tests."""
    import pycld2  # few pages get this far

    reliable, _, ((*_, score), *_) = pycld2.detect(
        "".join(it if it.isprintable() else " " for it in text), isPlainText=True
    )
    return reliable and score > _PROSE


def _is_symbols(text: str) -> bool:
    """A font whose characters were numbered as they came up gives mostly the first of ASCII."""
    symbols = Counter(_FIRST_SYMBOLS.findall(text))
    varied = symbols.total() - sum(count for _, count in symbols.most_common(4))
    return (
        len(symbols) >= 14
        and varied > 0.18 * len(text)
        and len(_WORD.findall(text)) < len(text) / 100
    )
