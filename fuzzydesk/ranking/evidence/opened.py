"""Files that the user has opened for this very query."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from fuzzydesk.arrays import Ints
from fuzzydesk.index.columns import place_id
from fuzzydesk.query.parser import parse
from fuzzydesk.query.printer import to_text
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
        self.docs: list[int] = []  # the latest first
        if not openings or not plan.written:
            return
        shape, text = shape_of(plan.written, corpus.analyser), to_text(plan.written).casefold()
        for opening in openings:
            is_same = _shape(opening.query, languages) == shape
            if is_same or _completes(text, opening.query.casefold()):
                doc = snapshot.doc_of(place_id(opening.path, opening.member))
                is_new = doc not in self.docs and doc not in rejected
                if doc is not None and is_new and (is_same or self._has_all_words(doc)):
                    self.docs.append(doc)
            if len(self.docs) == _LATEST:
                break

    def _has_all_words(self, doc: int) -> bool:
        return all(doc in self._matches[number].docs for number in self._plan.wanted)

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        role = self._plan.terms[slot.term].role
        if not self.docs or slot.negated or role is Role.FILTER:
            return None
        docs = np.sort(self.docs)
        if role is Role.REQUIRED:
            docs = np.intersect1d(docs, self._matches[slot.term].docs)
        return Evidence("opened", 1.0, selection.places_of(docs))


def _completes(one: str, other: str) -> bool:
    """As `mor*` and `mortgage` do, either way round: people seldom stop at the same letter."""
    short, long = sorted((one, other), key=lambda it: len(it.removesuffix("*")))
    return short.endswith("*") and long.startswith(short[:-1]) and " " not in long[len(short) - 1 :]


@lru_cache(maxsize=1000)
def _shape(query: str, languages: tuple[str, ...]) -> frozenset[object] | None:
    with suppress(QueryError):
        return shape_of(parse(query), QueryAnalyser(languages))
    return None
