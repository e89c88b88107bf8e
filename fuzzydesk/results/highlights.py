"""Finds the words to highlight in some documents, and the window of each that shows most."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fuzzydesk.arrays import Bools, Floats, Ints, locate, offsets_of
from fuzzydesk.index.mentions import Mentions, mentions
from fuzzydesk.index.patterns import Pattern, Proximity, Word
from fuzzydesk.index.snapshot import Snapshot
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


class _Wanted(NamedTuple):
    pattern: Pattern
    weight: float
    docs: Ints | None  # None for a word, which is looked for in all documents with the others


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
    docs, shown = np.array(list(expansion_terms), np.int64), set[tuple[int, int]]()
    for doc, own_terms in expansion_terms.items():
        stems = list(dict.fromkeys(via.stem for via in own_terms))[:_EXPANSION_TERMS]
        shown.update((stem, doc) for stem in stems)
    terms = _literal(snapshot, plan, matches, docs)
    found = _find(snapshot, terms, shown, docs)
    for doc, it in chunks.items():
        group, docs_of = (np.full(len(it.positions), value) for value in (len(terms), doc))
        found.append(Mentions(group, docs_of, it.positions, it.positions))
    groups, own, first, last = map(np.concatenate, zip(*found, strict=True))
    # One line of positions for all documents, far enough apart never to share a window.
    order = np.lexsort([-last, groups, line := (own << 32) + first])
    line, groups = line[order], groups[order]
    is_new = np.ones(len(line), bool)  # of a term's matches at one place, the longest counts
    is_new[1:] = (line[1:] != line[:-1]) | (groups[1:] != groups[:-1])
    line, groups, order = line[is_new], groups[is_new], order[is_new]
    first, last, is_related = first[order], last[order], groups >= len(terms)
    scores = _window_scores(line, groups, [it.weight for it in terms], is_related)
    cuts = pairwise([*line.searchsorted(docs << 32).tolist(), len(line)])
    return {
        doc: Highlights(
            first[a:b], last[a:b], is_related[a:b], *_best(first[a:b], scores[a:b], chunks.get(doc))
        )
        for doc, (a, b) in zip(expansion_terms, cuts, strict=True)
    }


def _find(
    snapshot: Snapshot, terms: list[_Wanted], related: set[tuple[int, int]], docs: Ints
) -> list[Mentions]:
    """Each with its place among the terms, or one past them. `related` are stems with documents."""
    found, plain = [], {}
    for number, term in enumerate(terms):
        if isinstance(term.pattern, Word) and term.docs is None:
            plain[number] = term.pattern
        else:
            spans = snapshot.spans(term.pattern, TEXT, term.docs)
            found.append(
                Mentions(np.full(len(spans.docs), number), spans.docs, spans.first, spans.last)
            )
    stems = {stem: row for row, stem in enumerate({it for it, _ in related}, len(plain))}
    words = mentions(snapshot, [*plain.values(), *(Word((it,)) for it in stems)], docs)
    groups = np.array([*plain, *range(len(terms), len(terms) + len(stems))], np.int64)
    words, kept = words._replace(patterns=groups[words.patterns]), words.patterns < len(plain)
    if related:
        pairs = np.array(
            sorted(stems[stem] - len(plain) + len(terms) << 32 | doc for stem, doc in related)
        )
        kept |= locate(pairs, words.patterns << 32 | words.docs)[1]
        words = Mentions._make(column[kept] for column in words)
    return [*found, words]


def _best(first: Ints, scores: Floats, chunk: CloseChunk | None) -> tuple[int, int]:
    start, stop = (
        first.searchsorted([chunk.first, chunk.stop]).tolist() if chunk else (0, len(first))
    )
    if start == stop:
        return 0, chunk.first if chunk else 0
    best = start + int(scores[start:stop].argmax())
    return best, first.item(best)


def _literal(snapshot: Snapshot, plan: Plan, matches: list[Matches], docs: Ints) -> list[_Wanted]:
    wanted = [
        n for n in plan.wanted if plan.terms[n].role is not Role.FILTER or plan.terms[n].in_text
    ]
    major = [number for number in wanted if plan.terms[number].role is not Role.STOP_WORD]
    terms = []
    for number in major or wanted:
        term, having = plan.terms[number], matches[number].in_text.docs
        pattern, with_term = term.in_text or term.pattern, docs[locate(having, docs)[1]]
        if not pattern or not len(with_term):
            continue
        weight = 1 + snapshot.idf(len(having))
        terms.append(_Wanted(pattern, weight, None if isinstance(pattern, Word) else with_term))
        if isinstance(pattern, Proximity):
            mirrored = Proximity(pattern.right, pattern.left, pattern.distance)
            terms.append(_Wanted(mirrored, weight, with_term))
        if term.in_cells and len(sheets := with_term[snapshot.spreadsheets[with_term]]):
            terms.append(_Wanted(term.in_cells, weight, sheets))
    return terms


def _window_scores(line: Ints, groups: Ints, weights: list[float], related: Bools) -> Floats:
    """Scores the window that each highlight opens: distinct rare terms most, repeats a little."""
    starts, ends = line.searchsorted(line), line.searchsorted(line + _WINDOW)
    related_so_far = offsets_of(related)
    scores = _EXPANSION_WEIGHT * np.minimum(related_so_far[ends] - related_so_far[:-1], 3)
    for number in sorted(range(len(weights)), key=weights.__getitem__)[::-1][:_WEIGHED_TERMS]:
        so_far = offsets_of(groups == number)
        inside = so_far[ends] - so_far[starts]
        scores += weights[number] * ((inside > 0) + 0.01 * inside)
    scores[related] *= 0.4  # better to open with a word of the query
    return scores
