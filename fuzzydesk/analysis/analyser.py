"""The one analyser, for documents and queries alike: text to words to stems."""

import unicodedata
from collections.abc import Iterable

import numpy as np
import regex
import Stemmer
import stop_words
from xxhash import xxh3_64_intdigest

from fuzzydesk.analysis.tokens import TOKEN, fold, spelling
from fuzzydesk.arrays import Ints
from fuzzydesk.system.resources import resource

# Raise the number when tokens, folding, stemming or stop words change. The index is then analysed
# again from its stored text.
VERSION = f"1 stemmer-{Stemmer.version()} unicode-{unicodedata.unidata_version}"

_TOPICAL = regex.compile(r"[\p{L}\p{M}]{2,30}|[a-z](?:\+\+|#)|\p{Han}")


def stem_ids(stems: Iterable[str]) -> Ints:
    """A stem's id is its hash, so all segments agree on it without a shared dictionary."""
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, stems)), np.uint64)


def is_topical(word: str) -> bool:
    """Whether a folded word could be a related word; numbers and codes cannot."""
    if word.isascii() and word.isalnum():
        return word.isalpha() and 2 <= len(word) <= 30
    return _TOPICAL.fullmatch(word) is not None


class Analyser:
    """Not thread-safe, as a Snowball stemmer is not."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._stemmer = Stemmer.Stemmer(language, 0)
        self.stop_words = frozenset(self.words(" ".join(_stop_list(language))))
        self.stop_stems = np.unique(stem_ids(self.stems(list(self.stop_words))))
        # Searched for like any other word, but they say nothing of a subject.
        vague = resource("stopwords", f"{language}-vague.txt")
        vague_words = vague.read_text("utf-8").split() if vague.exists() else []
        self.vague_stems = np.unique(stem_ids(self.stems(vague_words)))

    @staticmethod
    def words(text: str) -> list[str]:
        """The folded words of a text."""
        return [fold(spelling(token)) for token in TOKEN.findall(text)]

    def stems(self, words: list[str]) -> list[str]:
        return self._stemmer.stemWords(words)


def _stop_list(language: str) -> list[str]:
    # The library's English list has 1,300 words, many of which people do search for.
    own = resource("stopwords", f"{language}.txt")
    if own.exists():
        return own.read_text("utf-8").split()
    return stop_words.safe_get_stop_words(language)
