"""The licences that may be shipped: those whose text is in `licences/`. The GPL is not one."""

import re
from pathlib import Path

TEXTS = Path(__file__).with_name("licences")
_LGPL_3 = ("LGPL-3.0", "terms-that-LGPL-3.0-builds-on")
# These exceptions lift the GPL from whatever is built with the code. PyInstaller's comes with it.
_EXCEPTIONS = {
    ("GPL-3.0", "GCC-exception-3.1"): ("GCC-exception-3.1", _LGPL_3[1]),
    ("GPL-2.0", "Bootloader-exception"): (),
    ("Apache-2.0", "LLVM-exception"): ("Apache-2.0",),  # which only waives conditions
}

Choice = frozenset[str] | None


def texts_for(expression: str) -> Choice:
    """The names of the texts that satisfy an SPDX expression, or None if none may be shipped."""
    words = re.findall(r"[()]|[^\s()]+", re.sub(r"-only|-or-later|\+", "", expression))
    words = ["", *reversed(words)]
    try:
        choice = _any_of(words)
    except IndexError:
        return None
    return choice if words == [""] else None


def _any_of(words: list[str]) -> Choice:
    choices = [_all_of(words)]
    while _takes(words, "OR"):
        choices.append(_all_of(words))
    return next((it for it in choices if it is not None), None)


def _all_of(words: list[str]) -> Choice:
    choice = _one(words)
    while _takes(words, "AND"):
        other = _one(words)
        choice = None if choice is None or other is None else choice | other
    return choice


def _one(words: list[str]) -> Choice:
    if _takes(words, "("):
        choice = _any_of(words)
        return choice if _takes(words, ")") else None
    name = words.pop()
    if _takes(words, "WITH"):
        texts = _EXCEPTIONS.get((name, words.pop()))
        return None if texts is None else frozenset(texts)
    if name == _LGPL_3[0]:
        return frozenset(_LGPL_3)
    return frozenset([name]) if name in {it.stem for it in TEXTS.glob("*.txt")} else None


def _takes(words: list[str], word: str) -> bool:
    return words[-1] == word and bool(words.pop())
