"""Finds what a mistyped word may have been meant as, among the words of the user's files."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from fuzzydesk.analysis.analyser import is_topical
from fuzzydesk.analysis.dictionary import is_real_word
from fuzzydesk.analysis.tokens import fold, is_unspaced, shown
from fuzzydesk.index.dictionary import Dictionary
from fuzzydesk.index.patterns import Word
from fuzzydesk.index.segment import FOLDER_NAMES
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.ranking.names import in_folders
from fuzzydesk.ranking.query_analyser import QueryAnalyser
from fuzzydesk.schema import PROMINENT_FIELDS, TEXT

MAX_CORRECTED = 8  # words of one query
_CANDIDATES = 3
_TWO_EDITS_FROM = 7  # letters
_REMEMBERED = 1000


class Correction(NamedTuple):
    word: str  # as it is shown
    stems: tuple[int, ...]


class Speller:
    def __init__(self, snapshot: Snapshot, analyser: QueryAnalyser, roots: list[str]) -> None:
        self._snapshot, self._analyser, self._roots = snapshot, analyser, roots
        self._known: dict[str, list[Correction]] = {}

    def corrections(self, word: str) -> list[Correction]:
        """For a spelling that no file has, the likeliest first. A real word gets none."""
        if word not in self._known:
            if len(self._known) > _REMEMBERED:
                self._known.clear()
            typed = fold(word)
            found = (
                self._nearest(typed)
                if len(typed) > 3 and is_topical(typed) and not is_unspaced(typed)
                else []
            )
            real = found and is_real_word(shown(word), self._snapshot.languages)
            self._known[word] = [] if real else found
        return self._known[word]

    def files_with(self, folded: str) -> int:
        """In their text; or else in their names or titles."""
        (stems,), snapshot = self._analyser.stems([folded]), self._snapshot
        if doc_freq := int(snapshot.doc_freqs(np.array(stems, np.uint64)).sum()):
            return doc_freq
        return max(len(snapshot.postings_of(Word(stems), it).docs) for it in PROMINENT_FIELDS)

    def dictionaries(self) -> Iterator[Dictionary]:
        fields = (
            it.field(field)
            for it in self._snapshot.segments
            for field in (TEXT, *PROMINENT_FIELDS, FOLDER_NAMES)
        )
        return (field.dictionary for field in fields if field)

    def _nearest(self, typed: str) -> list[Correction]:
        from rapidfuzz import distance, process  # few searches need it

        reach = 1 if len(typed) < _TWO_EDITS_FROM else 2
        candidates = self._candidates(typed, reach)
        near = process.extract(
            typed, list(candidates), scorer=distance.OSA.distance, score_cutoff=reach, limit=None
        )
        found = [
            (edits, self.files_with(word) or self._names_folder(word), word)
            for word, edits, _ in near
            if edits and word.isalpha()
        ]
        # Of two forms of a word, the longer: a letter is more often left out than mistaken.
        ranked = sorted((edits, -files, -len(word), word) for edits, files, word in found if files)
        best = [word for edits, *_, word in ranked if edits == ranked[0][0]]
        by_stems = dict(zip(self._analyser.stems(best)[::-1], best[::-1], strict=True))
        kept = [Correction(self._spelled(word), stems) for stems, word in by_stems.items()]
        kept = sorted(kept, key=lambda it: best.index(fold(it.word)))[: 2 * _CANDIDATES]
        if len(kept) > 1:  # "passport" before the "parport" of many manuals
            kept.sort(key=lambda it: not is_real_word(it.word, self._snapshot.languages))
        return kept[:_CANDIDATES]

    def _candidates(self, typed: str, reach: int) -> set[str]:
        """Words of about its length and with its first letter, or that differ only there."""
        size, found = len(typed.encode()), set[str]()
        for dictionary in self.dictionaries():
            words = dictionary.starting_with(typed[0])
            like = np.abs(dictionary.folded.sizes(words) - size) <= reach * len(typed[0].encode())
            found.update(dictionary.folded.take(words[like]))
        others = [typed[1:], typed[1] + typed[0] + typed[2:]]
        others += (letter + rest for letter in ascii_lowercase for rest in (typed, typed[1:]))
        stems = self._analyser.stems(others)
        ids = np.array([stem for own in stems for stem in own], np.uint64)
        used = set(ids[self._snapshot.doc_freqs(ids) > 0].tolist())
        return found | {
            it
            for it, own in zip(others, stems, strict=True)
            if used.intersection(own) and self._spelled(it)
        }

    def _spelled(self, folded: str) -> str:
        """With its accents; empty if no file has this very form."""
        for dictionary in self.dictionaries():
            words = dictionary.starting_with(folded)[:1].tolist()
            if words and dictionary.folded[words[0]] == folded:
                return shown(dictionary.spellings[words[0]])
        return ""

    def _names_folder(self, folded: str) -> bool:
        word = Word(self._analyser.stems([folded])[0])
        return len(in_folders(self._snapshot, word, (), self._roots).certain.docs) > 0
