"""Finds the words to highlight in some documents."""

from collections import defaultdict

import numpy as np

from fuzzydesk.fuzzy import weights
from fuzzydesk.fuzzy.arrays import Ints
from fuzzydesk.fuzzy.membership import Role
from fuzzydesk.index.patterns import Nearby, Pattern, Sequence
from fuzzydesk.index.segment import TEXT
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.search.matches import Matches
from fuzzydesk.search.plan import Plan
from fuzzydesk.search.results import Via
from fuzzydesk.search.snippets import Mark

_STAND_INS = 4


def find_marks(
    snapshot: Snapshot, plan: Plan, matches: list[Matches], stand_ins: dict[int, list[Via]]
) -> dict[int, list[Mark]]:
    """`stand_ins` has, for each document in ascending order, the related words to mark too."""
    marks: dict[int, list[Mark]] = {doc: [] for doc in stand_ins}

    def add(pattern: Pattern, docs: Ints, term: int, weight: float, related: bool) -> None:
        found = snapshot.spans(pattern, TEXT, docs)
        rows = zip(found.docs.tolist(), found.first.tolist(), found.last.tolist(), strict=True)
        for doc, first, last in rows:
            marks[doc].append(Mark(first, last, term, weight, related))

    docs = np.array(list(stand_ins), np.int64)
    wanted = [number for number in plan.wanted if plan.terms[number].role is not Role.FILTER]
    major = [number for number in wanted if plan.terms[number].role is not Role.STOP_WORD]
    for number in major or wanted:
        pattern, counts = plan.terms[number].pattern, matches[number].counts
        holders = docs[counts.at(docs) > 0]
        if not pattern or not len(holders):
            continue
        weight = 1 + float(weights.rarity(np.array(len(counts.docs)), snapshot.with_text))
        add(pattern, holders, number, weight, False)
        if isinstance(pattern, Nearby):
            add(
                Nearby(pattern.right, pattern.left, pattern.distance),
                holders,
                number,
                weight,
                False,
            )

    docs_by_stem = defaultdict(list)
    for doc, found in stand_ins.items():
        for stem in list(dict.fromkeys(via.stem for via in found))[:_STAND_INS]:
            docs_by_stem[stem].append(doc)
    for stem, holding in docs_by_stem.items():
        add(Sequence((stem,)), np.array(holding), stem, 0.3, True)
    return marks
