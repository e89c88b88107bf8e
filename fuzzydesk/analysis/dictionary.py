"""Tells a real word that no file happens to have from a slip of the fingers."""

import gzip
import json
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files

from fuzzydesk.analysis.tokens import fold
from fuzzydesk.analysis.variants import other_spellings

_LISTS = {
    "arabic": "ar", "basque": "eu", "dutch": "nl", "english": "en", "french": "fr", "german": "de",
    "italian": "it", "persian": "fa", "portuguese": "pt", "russian": "ru", "spanish": "es",
}  # fmt: skip


def is_real_word(word: str, languages: Iterable[str]) -> bool:
    """For a word in lower case."""
    keys = [f'\n"{it}":'.encode() for it in {word, fold(word), *other_spellings(word)}]
    lists = (_word_list(_LISTS[language]) for language in languages if language in _LISTS)
    return any(key in data for data in lists for key in keys)


def real_words(language: str) -> list[str]:
    return list(json.loads(_word_list(_LISTS[language])))


@lru_cache(maxsize=3)
def _word_list(code: str) -> bytes:
    """pyspellchecker's JSON, one word a line. Searching that is far quicker than parsing it."""
    return gzip.decompress(files("spellchecker").joinpath(f"resources/{code}.json.gz").read_bytes())
