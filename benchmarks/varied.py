"""A large folder with a realistic vocabulary, in which no text repeats.

Each file takes its subject from one real document, and is made of runs of up to four words from
that. Among them are rare words, names and numbers, which keep the vocabulary growing as in real
text. Lengths are log-normal, and files have names of their own words, in a tree of folders.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from spellchecker import SpellChecker

from benchmarks.datasets import SHARED, Collection
from benchmarks.measuring import made
from fuzzydesk.arrays import ranges

_SOURCES = ("linux-doc", "nfcorpus", "cisi", "cranfield", "medline", "qmsum")
_MEDIAN_WORDS, _SPREAD = 230, 1.0  # the mean is as in the excerpts
_RARE = 0.03  # of the words
_FILES_PER_FOLDER = 40
_EXTENSIONS = (".txt", ".txt", ".txt", ".rst", ".log")
_YEARS = 10


def varied_texts(count: int) -> Iterator[str]:
    chance = np.random.default_rng(0)
    texts = (text for name in _SOURCES for _, text in Collection(SHARED / name).documents())
    sources = [np.array(it, object) for it in map(str.split, texts) if len(it) > 40]
    rare = sorted(SpellChecker().word_frequency.dictionary)
    chance.shuffle(rare)
    for _ in range(count):
        source = sources[chance.integers(len(sources))]
        sizes = chance.integers(
            1, 5, int(chance.lognormal(np.log(_MEDIAN_WORDS), _SPREAD) / 2.5) + 4
        )
        words = source[ranges(chance.integers(0, len(source) - 4, len(sizes)), sizes)]
        places = np.flatnonzero(chance.random(len(words)) < _RARE)
        # Ranks after Zipf's law. Past the word list come made-up words, and then numbers.
        ranks = (len(rare) * 40.0) ** (0.4 + 0.6 * chance.random(len(places)))
        words[places] = [_rare_word(int(rank), rare) for rank in ranks]
        words[12::12] += "\n"
        yield " ".join(words).replace("\n ", "\n")


def _rare_word(rank: int, words: list[str]) -> str:
    times, number = divmod(rank, len(words))
    if times < 4:
        return words[number] + ("", "son", "ix", "berg")[times]
    return str(rank)


def name_words(text: str) -> list[str]:
    """Those that a file is named after."""
    return list(dict.fromkeys(re.findall(r"\b[a-z]{6,12}\b", text[:1500])))[:3]


def varied_in(work: Path, count: int) -> Path:
    return made(work / f"varied-{count}", lambda target: _write(target, count))


def _write(target: Path, count: int) -> None:
    chance, folders = np.random.default_rng(1), [target]
    target.mkdir(parents=True)
    for number, text in enumerate(varied_texts(count)):
        words = name_words(text) or ["notes"]
        if number % _FILES_PER_FOLDER == 0:
            folders.append(
                folders[chance.integers(len(folders)) // 4] / f"{words[0]} {len(folders)}"
            )
            folders[-1].mkdir()
        name = "".join(map(str.title, words)) if number % 2 else " ".join(words)
        file = folders[-1] / f"{name}_{number}{_EXTENSIONS[number % len(_EXTENSIONS)]}"
        file.write_text(text, "utf-8")
        modified = file.stat().st_mtime - chance.random() * _YEARS * 365 * 86_400
        os.utime(file, (modified, modified))
