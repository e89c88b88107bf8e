"""Results that the user has marked, for this query or for one like it."""

from collections.abc import Set
from typing import NamedTuple

import numpy as np

from fuzzydesk.arrays import Ints, Sparse
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.evidence import Evidence, Slot
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.overrides import Overrides, gist_of, key_of, shape_of
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Plan, Role
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.ranking.topics import Topic
from fuzzydesk.userdata.corrections import Judgement

_COMPARED_BY_MEANING = 30  # the latest marks; each costs a run of the model, once


class _Boost(NamedTuple):
    doc: int
    degree: float
    terms: Set[object] | None = None  # by `key_of`; None for all


class Marks:
    def __init__(
        self,
        corpus: Corpus,
        plan: Plan,
        matches: list[Matches],
        overrides: Overrides,
        parameters: Parameters,
    ) -> None:
        """It has those for this very query, until `add_similar`."""
        self._corpus, self._plan, self._matches = corpus, plan, matches
        self._marks, self._parameters = overrides.marks[::-1], parameters
        shape = shape_of(plan.written, corpus.analyser) if self._marks and plan.written else None
        own = (it.judgement for it in self._marks if it.shape == shape)
        self.judgements = [
            (doc, it) for it in own if (doc := _marked(corpus.snapshot, it)) is not None
        ]
        self.verdicts: dict[int, bool] = {}  # by document, the latest first
        for doc, judgement in self.judgements:
            self.verdicts.setdefault(doc, judgement.relevant)
        self.rejected = np.array(
            sorted(doc for doc, it in self.verdicts.items() if not it), np.int64
        )
        self._boosts = [_Boost(doc, 1) for doc, relevant in self.verdicts.items() if relevant]

    def add_similar(self, topics: list[Topic]) -> None:
        own = gist_of(self._plan)
        for age, mark in enumerate(self._marks if own else ()):
            if not mark.judgement.relevant or not mark.gist:
                continue
            terms, likeness = None, 0.0
            if own <= mark.gist:
                likeness = len(own) / len(mark.gist)
            elif mark.gist < own:  # a mark for `insurance` says nothing about `pet`
                terms, likeness = mark.gist, 1
            elif age < _COMPARED_BY_MEANING:
                likeness = self._likeness(mark.prose, topics)
            doc = _marked(self._corpus.snapshot, mark.judgement) if likeness else None
            if doc is not None and doc not in self.verdicts:
                self._boosts.append(_Boost(doc, self._parameters.similar_mark * likeness, terms))

    def docs(self, least: float = 0) -> Ints:
        """Those with any mark; or with `least`, those that get so much for all terms."""
        found = (
            it.doc for it in self._boosts if not least or (it.degree >= least and not it.terms)
        )
        return np.fromiter(found, np.int64)

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        term = self._plan.terms[slot.term]
        if slot.negated or term.role is Role.FILTER:
            return None
        if not (own := [it for it in self._boosts if not it.terms or key_of(term) in it.terms]):
            return None
        docs, degrees, _ = zip(*own, strict=True)
        places, found = selection.restrict(Sparse.highest(np.array(docs), np.array(degrees)))
        if term.role is Role.REQUIRED:
            found = found * np.isin(places, selection.places_of(self._matches[slot.term].docs))
        return Evidence("mark", found, places)

    def _likeness(self, query: str, topics: list[Topic]) -> float:
        if not topics or not query or not (space := self._corpus.space()):
            return 0
        it, cosine = (
            self._parameters,
            max(space.encoder.query(query) @ own.vector for own in topics),
        )
        return float(np.interp(cosine, [it.similar_query, it.same_query], [0, 1]))


def _marked(snapshot: Snapshot, judgement: Judgement) -> int | None:
    """The document; if it is no longer at its path, the only one with the same text."""
    docs, columns = snapshot.docs_of([judgement.path]), snapshot.columns
    if judgement.message:
        docs = docs[columns.message[docs] == judgement.message]
    for doc, member in zip(docs.tolist(), snapshot.members(docs), strict=True):
        if judgement.is_about(judgement.query, judgement.path, member, columns.message.item(doc)):
            return doc
    same = np.flatnonzero((columns.digest == judgement.digest) & snapshot.live)
    return int(same[0]) if judgement.digest and len(same) == 1 else None
