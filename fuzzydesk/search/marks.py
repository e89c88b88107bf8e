"""Finds the words to highlight in some documents, and the stretch of each that shows most."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from fuzzydesk.fuzzy import weights
from fuzzydesk.fuzzy.arrays import NO_INTS, Bools, Floats, Ints
from fuzzydesk.fuzzy.membership import Role
from fuzzydesk.index.patterns import Nearby, Pattern, Sequence
from fuzzydesk.index.segment import TEXT
from fuzzydesk.index.snapshot import Located, Snapshot
from fuzzydesk.search.matches import Matches
from fuzzydesk.search.plan import Plan
from fuzzydesk.search.results import Via

_STAND_INS = 4
_STAND_IN_WEIGHT = 0.3
_STRETCH = 26  # words
_WEIGHED_TERMS = 24


@dataclass(frozen=True, slots=True)
class Marks:
    """One document's marked words, counted from 0 and in order."""

    first: Ints
    last: Ints
    related: Bools
    best: int  # the mark that opens the best stretch

    def between(self, start: int, stop: int) -> list[tuple[int, int, bool]]:
        part = slice(*self.first.searchsorted([start, stop]).tolist())
        columns = (self.first[part].tolist(), self.last[part].tolist(), self.related[part].tolist())
        return list(zip(*columns, strict=True))


def find_marks(
    snapshot: Snapshot, plan: Plan, matches: list[Matches], stand_ins: dict[int, list[Via]]
) -> dict[int, Marks]:
    """`stand_ins` has, for each document in ascending order, the related words to mark too."""
    docs = np.array(list(stand_ins), np.int64)
    literal = _literal(snapshot, plan, matches, docs)
    docs_by_stem = defaultdict(list)
    for doc, found in stand_ins.items():
        for stem in list(dict.fromkeys(via.stem for via in found))[:_STAND_INS]:
            docs_by_stem[stem].append(doc)
    related = [
        (snapshot.spans(Sequence((stem,)), TEXT, np.array(holders)), _STAND_IN_WEIGHT)
        for stem, holders in docs_by_stem.items()
    ]
    groups = [*literal, *related]
    # One line of positions for all documents, far enough apart never to share a stretch.
    lines = [(found.docs << 32) + found.first for found, _ in groups]
    line = np.concatenate([NO_INTS, *lines])
    order = np.argsort(line, kind="stable")
    last = np.concatenate([NO_INTS, *(found.last for found, _ in groups)])[order]
    line, is_related = line[order], order >= sum(len(found.docs) for found, _ in literal)
    worth = _worth(line, lines[: len(literal)], [weight for _, weight in literal], is_related)
    first, cuts = line & 0xFFFFFFFF, line.searchsorted(np.stack([docs, docs + 1], 1) << 32)
    return {
        doc: Marks(first[a:b], last[a:b], is_related[a:b], int(worth[a:b].argmax()) if a < b else 0)
        for doc, (a, b) in zip(stand_ins, cuts.tolist(), strict=True)
    }


def _literal(
    snapshot: Snapshot, plan: Plan, matches: list[Matches], docs: Ints
) -> list[tuple[Located, float]]:
    wanted = [number for number in plan.wanted if plan.terms[number].role is not Role.FILTER]
    major = [number for number in wanted if plan.terms[number].role is not Role.STOP_WORD]
    groups: list[tuple[Located, float]] = []
    for number in major or wanted:
        pattern, counts = plan.terms[number].pattern, matches[number].counts
        holders = docs[counts.at(docs) > 0]
        if pattern and len(holders):
            sides: list[Pattern] = [pattern]
            if isinstance(pattern, Nearby):
                sides.append(Nearby(pattern.right, pattern.left, pattern.distance))
            weight = 1 + float(weights.rarity(np.array(len(counts.docs)), snapshot.with_text))
            groups += ((snapshot.spans(side, TEXT, holders), weight) for side in sides)
    return groups


def _worth(line: Ints, terms: list[Ints], rarities: list[float], related: Bools) -> Floats:
    """Of the stretch that each mark opens: different rare terms count most, repeats a little."""
    ends = line.searchsorted(line + _STRETCH)
    stand_ins = np.append(0, np.cumsum(related))
    worth = _STAND_IN_WEIGHT * np.minimum(stand_ins[ends] - stand_ins[:-1], 3)
    for number in np.argsort(rarities)[::-1][:_WEIGHED_TERMS].tolist():
        inside = terms[number].searchsorted(line + _STRETCH) - terms[number].searchsorted(line)
        worth = worth + rarities[number] * ((inside > 0) + 0.01 * inside)
    return worth * np.where(related, 0.4, 1)  # better to open with a word of the query
