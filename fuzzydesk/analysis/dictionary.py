"""Tells a real word that no file happens to have from a slip of the fingers."""

import gzip
import json
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from fuzzydesk.analysis.tokens import fold
from fuzzydesk.analysis.variants import other_spellings

_LISTS = {
    "arabic": "ar", "basque": "eu", "dutch": "nl", "english": "en", "french": "fr", "german": "de",
    "italian": "it", "persian": "fa", "portuguese": "pt", "russian": "ru", "spanish": "es",
}  # fmt: skip


def is_real_word(word: str, languages: Iterable[str]) -> bool:
    """For a word in lower case."""
    keys = [it.encode() for it in {word, fold(word), *other_spellings(word)}]
    return any(_has(_LISTS[it], key) for it in languages if it in _LISTS for key in keys)


def _has(code: str, word: bytes) -> bool:
    data = _word_list(code)
    if code == "eu":  # the one list that is not sorted
        return b'\n"' + word + b'":' in data

    def word_after(place: int) -> bytes:
        start = data.find(b'\n"', place)
        return b"\xff" if start < 0 else data[start + 2 : data.index(b'":', start + 2)]

    return word_after(bisect_left(range(len(data)), word, key=word_after)) == word


def real_words(language: str) -> list[str]:
    return list(json.loads(_word_list(_LISTS[language])))


@cache  # each typo asks about all languages of the index
def _word_list(code: str) -> bytes:
    """pyspellchecker's JSON, one word a line. Searching that is far quicker than parsing it."""
    return gzip.decompress(files("spellchecker").joinpath(f"resources/{code}.json.gz").read_bytes())
