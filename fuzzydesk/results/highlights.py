"""Finds the words to highlight in some documents, and the window of each that shows most."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzzydesk.arrays import NO_INTS, Bools, Floats, Ints
from fuzzydesk.index.patterns import Pattern, Proximity, Word
from fuzzydesk.index.snapshot import Located, Snapshot
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.plan import Plan, Role
from fuzzydesk.results.closeness import CloseChunk
from fuzzydesk.results.hits import Highlight, Via
from fuzzydesk.schema import TEXT

_EXPANSION_TERMS = 4
_EXPANSION_WEIGHT = 0.3
_WINDOW = 26  # tokens
_WEIGHED_TERMS = 24


@dataclass(frozen=True, slots=True)
class Highlights:
    """One document's highlights in order, each by its first and last position."""

    first: Ints
    last: Ints
    related: Bools
    best: int  # the highlight that opens the best window
    start: int  # the position to show first: that highlight's, unless the best chunk has none

    @property
    def opening(self) -> int | None:
        """The highlight to show first, if there is one at the `start`."""
        return self.best if len(self.first) and self.first[self.best] == self.start else None

    def between(self, start: int, stop: int) -> list[tuple[int, int, bool]]:
        part = slice(*self.first.searchsorted([start, stop]).tolist())
        columns = (self.first[part].tolist(), self.last[part].tolist(), self.related[part].tolist())
        return list(zip(*columns, strict=True))

    def in_text(self, start: int, spans: Sequence[tuple[int, int]]) -> list[Highlight]:
        """By character, for a text with the `spans` of its tokens, from the position `start` on."""
        return [
            Highlight(spans[first - start][0], spans[min(last - start, len(spans) - 1)][1], related)
            for first, last, related in self.between(start, start + len(spans))
        ]

    def after(self, position: int) -> "Highlights":
        cut = int(self.first.searchsorted(position))
        first, last, related = self.first[cut:], self.last[cut:], self.related[cut:]
        start = self.start if self.start >= position else first.item(0) if len(first) else position
        return Highlights(first, last, related, max(self.best - cut, 0), start)


def find_highlights(
    snapshot: Snapshot,
    plan: Plan,
    matches: list[Matches],
    expansion_terms: dict[int, list[Via]],
    chunks: dict[int, CloseChunk],
) -> dict[int, Highlights]:
    """`expansion_terms` has the related words to show too, by ascending document.

    A document that came up by meaning opens within its chunk, and shows that one's words.
    """
    docs = np.array(list(expansion_terms), np.int64)
    literal = _literal(snapshot, plan, matches, docs)
    docs_by_stem = defaultdict(list)
    for doc, found in expansion_terms.items():
        for stem in list(dict.fromkeys(via.stem for via in found))[:_EXPANSION_TERMS]:
            docs_by_stem[stem].append(doc)
    related = [
        (snapshot.spans(Word((stem,)), TEXT, np.array(with_term)), _EXPANSION_WEIGHT)
        for stem, with_term in docs_by_stem.items()
    ]
    related += (
        (Located(np.full(len(it.positions), doc), it.positions, it.positions), _EXPANSION_WEIGHT)
        for doc, it in chunks.items()
    )
    groups = [*literal, *related]
    # One line of positions for all documents, far enough apart never to share a window.
    lines = [(found.docs << 32) + found.first for found, _ in groups]
    line = np.concatenate([NO_INTS, *lines])
    order = np.argsort(line, kind="stable")
    last = np.concatenate([NO_INTS, *(found.last for found, _ in groups)])[order]
    line, is_related = line[order], order >= sum(len(found.docs) for found, _ in literal)
    scores = _window_scores(
        line, lines[: len(literal)], [weight for _, weight in literal], is_related
    )
    first, cuts = line & 0xFFFFFFFF, line.searchsorted(np.stack([docs, docs + 1], 1) << 32)
    return {
        doc: Highlights(
            first[a:b], last[a:b], is_related[a:b], *_best(first[a:b], scores[a:b], chunks.get(doc))
        )
        for doc, (a, b) in zip(expansion_terms, cuts.tolist(), strict=True)
    }


def _best(first: Ints, scores: Floats, chunk: CloseChunk | None) -> tuple[int, int]:
    start, stop = (
        first.searchsorted([chunk.first, chunk.stop]).tolist() if chunk else (0, len(first))
    )
    if start == stop:
        return 0, chunk.first if chunk else 0
    best = start + int(scores[start:stop].argmax())
    return best, first.item(best)


def _literal(
    snapshot: Snapshot, plan: Plan, matches: list[Matches], docs: Ints
) -> list[tuple[Located, float]]:
    wanted = [
        n for n in plan.wanted if plan.terms[n].role is not Role.FILTER or plan.terms[n].in_text
    ]
    major = [number for number in wanted if plan.terms[number].role is not Role.STOP_WORD]
    groups: list[tuple[Located, float]] = []
    for number in major or wanted:
        term, found = plan.terms[number], matches[number]
        pattern = term.in_text or term.pattern
        with_term = docs[found.term_freqs(docs) > 0]
        if pattern and len(with_term):
            sides: list[Pattern] = [pattern]
            if isinstance(pattern, Proximity):
                sides.append(Proximity(pattern.right, pattern.left, pattern.distance))
            weight = 1 + snapshot.idf(len(found.in_text.docs))
            groups += ((snapshot.spans(side, TEXT, with_term), weight) for side in sides)
            if term.in_cells and len(sheets := with_term[snapshot.spreadsheets[with_term]]):
                groups.append((snapshot.spans(term.in_cells, TEXT, sheets), weight))
    return groups


def _window_scores(line: Ints, terms: list[Ints], weights: list[float], related: Bools) -> Floats:
    """Scores the window that each highlight opens: distinct rare terms most, repeats a little."""
    ends = line.searchsorted(line + _WINDOW)
    related_so_far = np.append(0, np.cumsum(related))
    scores = _EXPANSION_WEIGHT * np.minimum(related_so_far[ends] - related_so_far[:-1], 3)
    for number in np.argsort(weights)[::-1][:_WEIGHED_TERMS].tolist():
        inside = terms[number].searchsorted(line + _WINDOW) - terms[number].searchsorted(line)
        scores = scores + weights[number] * ((inside > 0) + 0.01 * inside)
    return scores * np.where(related, 0.4, 1)  # better to open with a word of the query
