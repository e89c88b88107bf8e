"""From folded words to stems, in any language.

A stem is known by a hash of its text and its language, so all segments agree on it without a shared
dictionary, and the German "die" is not the stem of the English "dying". Words without a stemmer,
such as numbers and Chinese characters, are the same in all languages.
"""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from functools import cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
import regex
import Stemmer
import stop_words
from xxhash import xxh3_64_intdigest

from fuzzydesk.analysis.tokens import folded_words
from fuzzydesk.arrays import Ints
from fuzzydesk.system.resources import resource

# Raise the number when tokens, folding, stemming, stop words or the telling of languages change.
# The index is then analysed again from its stored text.
VERSION = f"3 stemmer-{Stemmer.version()} unicode-{unicodedata.unidata_version}"

LANGUAGES: tuple[str, ...] = tuple(Stemmer.algorithms())  # the index knows each by its place here
# These write compounds as one word.
COMPOUNDING = {
    "german",
    "dutch",
    "swedish",
    "danish",
    "norwegian",
    "finnish",
    "estonian",
    "hungarian",
}

# From each code point on: the languages of that script. The first is for a word in a document of
# another script. Latin is for all languages that are not listed.
_LATIN = ("english",)
_SCRIPTS: dict[int, tuple[str | None, ...]] = {
    0: _LATIN,
    0x370: ("greek",),
    0x400: ("russian", "serbian"),
    0x530: ("armenian",),
    0x590: (None, "yiddish"),
    0x600: ("arabic", "persian"),
    0x700: (None,),
    0x900: ("hindi", "nepali"),
    0x980: (None,),
    0xB80: ("tamil",),
    0xC00: (None,),
    0x1E00: _LATIN,
    0x1F00: (None,),
}
_SCRIPT_STARTS = list(_SCRIPTS)
_NOT_LATIN = {it for script in _SCRIPTS.values() for it in script} - {"english", "serbian"}
_NOT_STEMMED = re.compile(r"[\d+#]")
_TOPICAL = regex.compile(r"[\p{L}\p{M}]{2,30}|[a-z](?:\+\+|#)|\p{Han}")


def stemming_language(word: str, language: str) -> str | None:
    """For a folded word in a document of this language; None if it is not stemmed."""
    if _NOT_STEMMED.search(word):
        return None
    script = _SCRIPTS[_SCRIPT_STARTS[bisect_right(_SCRIPT_STARTS, ord(word[:1] or "a")) - 1]]
    fits = language not in _NOT_LATIN if script is _LATIN else language in script
    return language if fits else script[0]


def stems(words: list[str], language: str) -> list[str]:
    """The words must be in the language's script."""
    return Stemmer.Stemmer(language, 0).stemWords(words)


def stem_id(word: str, language: str) -> int:
    """`stem_ids` for one word, without the cost of an array."""
    own = stemming_language(word, language)
    return xxh3_64_intdigest((stems([word], own)[0] if own else word).encode(), _seed(own))


def _seed(language: str | None) -> int:
    # With small seeds, XXH3 gives short words of different languages the same hash.
    return xxh3_64_intdigest(language.encode()) if language else 0


def stem_ids(words: list[str], language: str) -> Ints:
    """Of folded words in a document of this language."""
    groups, latin = defaultdict(list), stemming_language("a", language)
    for number, word in enumerate(words):
        if word.isascii():  # nearly all, and quicker so
            groups[latin if word.isalpha() else None].append(number)
        else:
            groups[stemming_language(word, language)].append(number)
    ids = np.empty(len(words), np.uint64)
    for own, numbers in groups.items():
        texts = words if len(groups) == 1 else [words[number] for number in numbers]
        encoded = map(str.encode, stems(texts, own) if own else texts)
        ids[numbers] = np.fromiter(map(xxh3_64_intdigest, encoded, repeat(_seed(own))), np.uint64)
    return ids


def unstemmed_id(word: str) -> int:
    """What `stem_ids` gives for a word with a digit."""
    return xxh3_64_intdigest(word.encode())


def is_topical(word: str) -> bool:
    """Whether a folded word could be a related word; numbers and codes cannot."""
    if word.isascii() and word.isalnum():
        return word.isalpha() and 2 <= len(word) <= 30
    return _TOPICAL.fullmatch(word) is not None


@cache
def stop_words_of(language: str) -> frozenset[str]:
    # The library's English list has 1,300 words, many of which people do search for.
    words = _own_list(f"{language}.txt") or stop_words.safe_get_stop_words(language)
    return frozenset(folded_words(" ".join(words)))


class Unimportant(NamedTuple):
    """Ascending stem ids."""

    stop: Ints
    vague: Ints  # searched for like any other word, but they say nothing of a subject


@cache
def unimportant_stems(languages: frozenset[str]) -> Unimportant:
    """For documents in these languages, which may have words of any other script too."""
    every = languages | {script[0] for script in _SCRIPTS.values() if script[0]}
    stop = [stem_ids(list(stop_words_of(it)), it) for it in every]
    vague = [stem_ids(_own_list(f"{it}-vague.txt"), it) for it in every]
    return Unimportant(np.sort(np.concatenate(stop)), np.sort(np.concatenate(vague)))


def _own_list(name: str) -> list[str]:
    file = resource("stopwords", name)
    return file.read_text("utf-8").split() if file.exists() else []
