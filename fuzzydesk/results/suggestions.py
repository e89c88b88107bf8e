"""Completions and spelling suggestions, from the words of the user's own files."""

from collections import Counter
from collections.abc import Iterator
from string import ascii_lowercase

import numpy as np

from fuzzydesk.analysis.analyser import Analyser, is_topical, stem_ids
from fuzzydesk.analysis.tokens import TOKEN, fold, is_unspaced, spelling
from fuzzydesk.arrays import largest
from fuzzydesk.index.patterns import Phrase
from fuzzydesk.index.postings import InvertedField
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.index.spellings import usual_spelling
from fuzzydesk.query.lexer import TokenType, tokenize
from fuzzydesk.query.tree import Prefix
from fuzzydesk.schema import NAME, PROMINENT_FIELDS, TEXT

_MAX_CORRECTED = 8


class Vocabulary:
    def __init__(self, snapshot: Snapshot, analyser: Analyser) -> None:
        self._snapshot, self._analyser = snapshot, analyser

    def knows(self, word: str) -> bool:
        return self._files_with(fold(spelling(word))) > 0

    def completions(self, start: str, limit: int = 8) -> list[str]:
        """The commonest words that begin so."""
        counts: Counter[str] = Counter()
        for field in self._fields():
            words = field.starting_with(fold(spelling(start)))
            frequencies = field.frequencies(words)
            for best in largest(frequencies.astype(float), 2 * limit).tolist():
                counts[field.spellings[words[best]]] += int(frequencies[best])
        longer = (word for word, _ in counts.most_common(3 * limit) if len(word) > len(start))
        return [word for word in longer if self.knows(word)][:limit]

    def corrected(self, query: str) -> str | None:
        """The query with a likely word for each that no file has; None if there is none."""
        pieces, position, tries = [], 0, 0
        for start, stop in _words_of(query):
            word = fold(spelling(query[start:stop]))
            if tries < _MAX_CORRECTED and _could_be_mistyped(word) and not self._files_with(word):
                tries += 1
                if better := self._nearest(word):
                    pieces += [query[position:start], better]
                    position = stop
        return "".join([*pieces, query[position:]]) if pieces else None

    def _fields(self) -> Iterator[InvertedField]:
        segments = self._snapshot.segments
        return filter(None, (segment.field(it) for segment in segments for it in (TEXT, NAME)))

    def _nearest(self, word: str) -> str | None:
        from rapidfuzz import distance, process  # few searches need it

        reach = 1 if len(word) < 7 else 2
        # Words with the same first letter, and then those that differ only there.
        candidates = set(self._with_other_start(word))
        for field in self._fields():
            words = field.starting_with(word[0])
            sizes, size = field.spellings.sizes(words), len(word.encode())
            like = words[(sizes >= size - 2 * reach) & (sizes <= size + 2 * reach)]
            candidates.update(field.spellings.take(like))
        scorer = distance.OSA.distance
        near = process.extract(
            word, list(candidates), scorer=scorer, processor=fold, score_cutoff=reach, limit=None
        )
        # Of two forms of a word, the longer: a letter is more often left out than mistaken.
        ranked = [(edits, -self._files_with(fold(it)), -len(it), it) for it, edits, _ in near]
        return next((it for _, files, _, it in sorted(ranked) if files and it.isalpha()), None)

    def _with_other_start(self, word: str) -> Iterator[str]:
        words = [word[1:], word[1] + word[0] + word[2:]]
        words += (letter + rest for letter in ascii_lowercase for rest in (word, word[1:]))
        stems = stem_ids(self._analyser.stems(words))
        for stem in stems[self._snapshot.doc_freqs(stems) > 0].tolist():
            yield usual_spelling(self._snapshot, stem)

    def _files_with(self, folded: str) -> int:
        stems = stem_ids(self._analyser.stems([folded]))
        if doc_freq := int(self._snapshot.doc_freqs(stems)[0]):
            return doc_freq
        pattern = Phrase(tuple(stems.tolist()))
        found = (self._snapshot.spans(pattern, field).docs for field in PROMINENT_FIELDS)
        return max(len(np.unique(docs)) for docs in found)


def _could_be_mistyped(word: str) -> bool:
    return len(word) > 3 and is_topical(word) and not is_unspaced(word)


def _words_of(query: str) -> Iterator[tuple[int, int]]:
    for token in tokenize(query):
        if token.kind is TokenType.TEXT and not isinstance(token.value, Prefix):
            yield from (found.span() for found in TOKEN.finditer(query, token.start, token.end))
