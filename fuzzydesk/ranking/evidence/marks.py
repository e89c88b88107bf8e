"""Results that the user has marked, for this query or for one like it."""

import numpy as np

from fuzzydesk.arrays import Ints, Sparse
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.evidence import Evidence, Slot
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.overrides import Mark, Overrides, gist
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Plan, Role
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.ranking.topics import Topic
from fuzzydesk.userdata.corrections import Judgement

_COMPARED_BY_MEANING = 30  # the latest marks; each costs a run of the model, once


class Marks:
    def __init__(
        self,
        corpus: Corpus,
        plan: Plan,
        matches: list[Matches],
        topics: list[Topic],
        overrides: Overrides,
        parameters: Parameters,
    ) -> None:
        self._plan, self._matches = plan, matches
        self.verdicts: dict[int, bool] = {}  # by document, for this very query; the latest first
        self.judgements: list[tuple[int, Judgement]] = []  # those behind the verdicts
        likeness: dict[int, float] = {}
        own = gist(plan)
        for age, mark in enumerate(reversed(overrides.marks)):
            is_same, alike = mark.gist == own, 0.0
            if mark.judgement.relevant and not is_same:
                alike = _overlap(mark, own)
                if age < _COMPARED_BY_MEANING:
                    alike = max(alike, _likeness(corpus, mark, topics, parameters))
            if (is_same or alike) and (doc := _marked(corpus.snapshot, mark.judgement)) is not None:
                if is_same:
                    self.verdicts.setdefault(doc, mark.judgement.relevant)
                    self.judgements.append((doc, mark.judgement))
                likeness[doc] = max(likeness.get(doc, 0), parameters.similar_mark * alike)
        likeness |= {doc: float(relevant) for doc, relevant in self.verdicts.items()}
        self.degrees = Sparse.highest(
            np.array([*likeness], np.int64), np.array([*likeness.values()])
        )
        self.rejected: Ints = np.array(
            sorted(d for d, it in self.verdicts.items() if not it), np.int64
        )

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        role = self._plan.terms[slot.term].role
        if slot.negated or role is Role.FILTER or not len(self.degrees.docs):
            return None
        places, degrees = selection.restrict(self.degrees)
        if role is Role.REQUIRED:
            degrees = degrees * np.isin(places, selection.places_of(self._matches[slot.term].docs))
        return Evidence("mark", degrees, places)


def _overlap(mark: Mark, own: frozenset[object]) -> float:
    """Only if one has all the words of the other: `car insurance` is not like `pet insurance`."""
    shorter, longer = sorted((mark.gist, own), key=len)
    return len(shorter) / len(longer) if shorter <= longer else 0


def _likeness(corpus: Corpus, mark: Mark, topics: list[Topic], parameters: Parameters) -> float:
    if not topics or not mark.prose or not (space := corpus.space()):
        return 0
    cosine = max(float(space.encoder.query(mark.prose) @ topic.vector) for topic in topics)
    return min(max(0, (cosine - parameters.similar_query) / (1 - parameters.similar_query) * 2), 1)


def _marked(snapshot: Snapshot, judgement: Judgement) -> int | None:
    """The document; if it is no longer at its path, one with the same text."""
    docs, columns = snapshot.docs_of([judgement.path]), snapshot.columns
    if judgement.message:
        docs = docs[columns.message[docs] == judgement.message]
    for doc, member in zip(docs.tolist(), snapshot.members(docs), strict=True):
        if judgement.is_about(judgement.query, judgement.path, member, columns.message.item(doc)):
            return doc
    same = np.flatnonzero((columns.digest == judgement.digest) & snapshot.live)
    return int(same[0]) if judgement.digest and len(same) else None
