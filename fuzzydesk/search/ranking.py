"""One query's answer: the order of all listed files, and any of them in detail on demand."""

import math
from collections.abc import Iterable

import numpy as np

from fuzzydesk.fuzzy.arrays import Bools, Ints
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.search.breakdown import Breakdowns, Scoring
from fuzzydesk.search.graded import GradedScoring
from fuzzydesk.search.marks import find_marks
from fuzzydesk.search.matches import find_matches, satisfying
from fuzzydesk.search.plan import Plan
from fuzzydesk.search.preview import Preview
from fuzzydesk.search.results import Hit, Model, stand_ins
from fuzzydesk.search.snippets import make_snippet
from fuzzydesk.search.taught import Taught
from fuzzydesk.search.textbook import TextbookScoring


class Ranking:
    def __init__(
        self, snapshot: Snapshot, plan: Plan, model: Model, exact_only: bool, taught: Taught
    ) -> None:
        self.snapshot, self.plan, self.model = snapshot, plan, model
        textbook = model is Model.TEXTBOOK
        self.matches = [find_matches(snapshot, term, text_only=textbook) for term in plan.terms]
        self.scoring: Scoring = (
            TextbookScoring(snapshot, plan, self.matches)
            if textbook
            else GradedScoring(snapshot, plan, self.matches, taught)
        )
        self.exact: Bools = satisfying(plan.products, self.matches, snapshot.live)
        self.listed: Bools = self.exact if exact_only else self.scoring.listed(self.exact)
        self.total = int(np.count_nonzero(self.listed))

    def order(self, limit: int | None = None) -> Ints:
        """The listed documents, best first. Of equals, literal matches and newer files go first."""
        docs = np.flatnonzero(self.listed)
        scores = self.scoring.log_scores[docs]
        if limit and limit < len(docs):
            docs = docs[scores >= np.partition(scores, -limit)[-limit]]
        column = self.snapshot.column
        keys = (column("entry_id"), -column("modified_ns"), ~self.exact, -self.scoring.log_scores)
        return docs[np.lexsort([key[docs] for key in keys])][:limit]

    def rank(self, doc: int) -> int | None:
        """Counted from 1; None if the document is not listed."""
        return int(np.flatnonzero(self.order() == doc)[0]) + 1 if self.listed[doc] else None

    def best_in(self, path: str, member: str | None = None) -> int | None:
        """A file's best document, or the member named."""
        docs = self.snapshot.docs_of([path]).tolist()
        if member is not None:
            docs = [doc for doc in docs if self.snapshot.entry(doc).member == member]
        return max(reversed(docs), key=self.scoring.log_scores.item, default=None)

    def preview(self, hit: Hit) -> Preview:
        related = {hit.doc: [] if hit.exact else stand_ins(hit.components)}
        marks = find_marks(self.snapshot, self.plan, self.matches, related)
        return Preview(*self.snapshot.place(hit.doc), marks[hit.doc])

    def hits(self, docs: Iterable[int] | Ints) -> list[Hit]:
        """Any live documents, listed or not, in the order given."""
        wanted = [int(doc) for doc in docs]
        ascending = np.unique(np.array(wanted, np.int64))
        snapshot = self.snapshot
        breakdowns = Breakdowns(snapshot, self.plan, self.matches, self.scoring, ascending)
        components = dict(zip(ascending.tolist(), breakdowns.by_document(), strict=True))
        related = {
            doc: [] if self.exact[doc] else stand_ins(parts) for doc, parts in components.items()
        }
        marks = find_marks(snapshot, self.plan, self.matches, related)
        hits = []
        for doc in wanted:
            entry = snapshot.entry(doc)
            hits.append(
                Hit(
                    doc=doc,
                    path=entry.path,
                    member=entry.member,
                    message=entry.message,
                    name=entry.name,
                    author=entry.author,
                    title=entry.title,
                    size=entry.size,
                    modified=entry.modified_ns / 1e9,
                    problem=entry.problem,
                    score=math.exp(self.scoring.log_scores[doc]),
                    exact=bool(self.exact[doc]),
                    components=components[doc],
                    snippet=make_snippet(*snapshot.place(doc), marks[doc]),
                )
            )
        snapshot.trim()
        return hits
