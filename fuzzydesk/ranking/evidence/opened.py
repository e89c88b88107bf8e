"""Files that the user has opened for this very query."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from fuzzydesk.arrays import Ints
from fuzzydesk.index.columns import place_id
from fuzzydesk.query.parser import parse
from fuzzydesk.query.tree import QueryError
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.evidence import Evidence, Slot
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.overrides import shape_of
from fuzzydesk.ranking.plan import Plan, Role
from fuzzydesk.ranking.query_analyser import QueryAnalyser
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.userdata.searches import Opening

_LATEST = 3  # for one query; whoever opened more was still looking


class Opened:
    def __init__(
        self,
        corpus: Corpus,
        plan: Plan,
        matches: list[Matches],
        openings: Sequence[Opening],
        rejected: Ints,
    ) -> None:
        self._plan, self._matches = plan, matches
        snapshot, languages = corpus.snapshot, tuple(corpus.snapshot.languages)
        shape = shape_of(plan.written, corpus.analyser) if openings and plan.written else None
        own = (it for it in openings if shape and _shape(it.query, languages) == shape)
        ids = list(dict.fromkeys(place_id(it.path, it.member) for it in own))[:_LATEST]
        docs = map(snapshot.doc_of, ids)
        self.docs = [doc for doc in docs if doc is not None and doc not in rejected]  # latest first

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        role = self._plan.terms[slot.term].role
        if not self.docs or slot.negated or role is Role.FILTER:
            return None
        docs = np.sort(self.docs)
        if role is Role.REQUIRED:
            docs = np.intersect1d(docs, self._matches[slot.term].docs)
        return Evidence("opened", 1.0, selection.places_of(docs))


@lru_cache(maxsize=1000)
def _shape(query: str, languages: tuple[str, ...]) -> frozenset[object] | None:
    with suppress(QueryError):
        return shape_of(parse(query), QueryAnalyser(languages))
    return None
