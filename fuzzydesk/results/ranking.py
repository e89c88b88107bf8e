"""One query's answer: the order of all listed files, and any of them in detail on demand."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from fuzzydesk.arrays import Floats, Ints, locate
from fuzzydesk.index.spellings import spellings_in
from fuzzydesk.query.printer import as_term
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.matches import find_matches, recent_matches, satisfying
from fuzzydesk.ranking.near_words import NearWordFinder
from fuzzydesk.ranking.overrides import Overrides
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.passes import graded_scores
from fuzzydesk.ranking.plan import Plan, Role
from fuzzydesk.ranking.scorer import MembershipModel, score
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.ranking.strength import Strength
from fuzzydesk.ranking.textbook import Textbook
from fuzzydesk.ranking.topics import prepare_topics
from fuzzydesk.results.breakdown import Breakdowns
from fuzzydesk.results.closeness import CloseChunk, close_chunks
from fuzzydesk.results.envelope import envelope_of
from fuzzydesk.results.folders import asks_for_folders
from fuzzydesk.results.highlights import Highlights, find_highlights
from fuzzydesk.results.hits import ComponentScore, DocumentInfo, Hit, Model, expansion_terms
from fuzzydesk.results.preview import Preview
from fuzzydesk.results.snippets import make_snippet
from fuzzydesk.results.suggestions import missing_words
from fuzzydesk.schema import NAME
from fuzzydesk.userdata.corrections import Judgement
from fuzzydesk.userdata.searches import Opening

_LIKE_WORDS = 8


class Ranking:
    def __init__(
        self,
        corpus: Corpus,
        plan: Plan,
        overrides: Overrides,
        model: Model,
        parameters: Parameters,
        exact_only: bool,
        openings: Sequence[Opening] = (),
    ) -> None:
        self.snapshot = snapshot = corpus.snapshot
        self.corpus, self.plan, self.model = corpus, plan, model
        self.memberships: MembershipModel
        graded = None
        if model is Model.TEXTBOOK:
            self.matches = [find_matches(corpus, term, text_only=True) for term in plan.terms]
            self.memberships = Textbook(snapshot, plan, self.matches)
            scores = score(plan.components, self.memberships, Selection(None, snapshot.size))
            self.exact = satisfying(
                plan.components, [it.docs for it in self.matches], snapshot.live
            )
        else:
            prepare_topics(corpus, plan, parameters)
            self.matches = [recent_matches(corpus, term) for term in plan.terms]
            graded, scores = graded_scores(
                corpus, plan, self.matches, overrides, parameters, openings
            )
            self.memberships, self.exact = graded, graded.literal.copy()
        self._scored, self._logs = scores.selection.numbers, scores.logs
        if snapshot.has_folders and not asks_for_folders(plan):
            # Then a folder is a result only if its own name has a wanted term.
            named = snapshot.files.copy()
            for spans in filter(None, (self.matches[n].in_fields.get(NAME) for n in plan.wanted)):
                named[spans.docs] = True
            self.exact &= named
        self.listed = self.exact.copy()
        if not exact_only:
            self.listed[self._scored[self.memberships.listed(scores)]] = True
        self.total = int(np.count_nonzero(self.listed))
        self._finder = NearWordFinder(corpus, plan, overrides)
        self._graded = graded
        self._verdicts = graded.marks.verdicts if graded else {}
        self._opened = graded.opened if graded else []
        self.strong = self.listed  # the textbook model tells no guesses apart
        if graded and (inexact := self.listed & ~self.exact).any():
            strength = Strength(corpus, plan, self.matches, graded, self._finder, parameters)
            self.strong = self.exact | strength.strong(scores, inexact)

    def log_scores(self, docs: Ints) -> Floats:
        """Of any ascending documents, candidates or not."""
        places, found = locate(self._scored, docs)
        if found.all():
            return self._logs[places]
        return score(self.plan.components, self.memberships, Selection.of(docs)).logs

    def is_candidate(self, doc: int) -> bool:
        return bool(locate(self._scored, np.array([doc]))[1][0])

    @cached_property
    def strong_count(self) -> int:
        return int(np.count_nonzero(self.strong))

    def leading_guess(self) -> str | None:
        """The name of a guess that outscores all strong results, which are then poor too."""
        best = self.order(1).tolist()
        is_hidden = best and self.strong_count and not self.strong[best[0]]
        return self.snapshot.entry(best[0]).name if is_hidden else None

    @property
    def has_any_word(self) -> bool:
        """Whether some file has one of the wanted words."""
        words = (n for n in self.plan.wanted if self.plan.terms[n].role is not Role.FILTER)
        return any(len(self.matches[number].docs) for number in words)

    @cached_property
    def missing(self) -> list[str]:
        return missing_words(self.corpus, self.plan, self.matches)

    @property
    def exact_count(self) -> int:
        return int(np.count_nonzero(self.exact))

    @property
    def words(self) -> list[str]:
        """The wanted terms that related words can stand in for."""
        return self.plan.words

    @property
    def components(self) -> list[str]:
        return list(map(self.plan.describe, self.plan.components))

    def best(self, limit: int | None, weak: bool = True) -> list[Hit]:
        return self.hits(self.order(limit, weak))

    def paths(self, limit: int | None, weak: bool = True) -> list[str]:
        """Of the best documents, each path once."""
        return list(dict.fromkeys(map(self.snapshot.path, self.order(limit, weak).tolist())))

    def order(self, limit: int | None = None, weak: bool = True) -> Ints:
        """The listed documents, best first. Of equals: opened, marked, literal, real, newer."""
        places = (self.listed if weak else self.strong).take(self._scored).nonzero()[0]
        scores = self._logs[places]
        if limit and limit < len(places):
            places = places[scores >= np.partition(scores, -limit)[-limit]]
        places = places[(-self._logs[places]).argsort()]
        docs, scores = self._scored[places], self._logs[places]
        keys = np.zeros(len(docs), np.int64)
        (scores[1:] != scores[:-1]).cumsum(out=keys[1:])
        tied = (np.bincount(keys).take(keys) > 1).nonzero()[0]
        if len(tied):
            docs[tied] = self._untied(docs[tied], keys[tied])
        return docs[:limit]

    def _untied(self, docs: Ints, keys: Ints) -> Ints:
        """With one key for all that counts, as sorting by several takes many times as long."""
        size = self.snapshot.size
        if verdicts := dict.fromkeys(self._opened, True) | self._verdicts:
            marks = np.full(size, len(verdicts))
            for age, (doc, relevant) in enumerate(verdicts.items()):
                marks[doc] = age if relevant else len(verdicts) + 1
            keys = keys * (len(verdicts) + 2) + marks[docs]
        keys = (2 * keys + ~self.exact[docs]) * size + self.snapshot.ordering.for_ties(docs)
        return docs[keys.argsort()]

    def rank(self, doc: int, weak: bool = True) -> int | None:
        """Counted from 1; None if the document is not listed."""
        places = np.flatnonzero(self.order(weak=weak) == doc)
        return int(places[0]) + 1 if len(places) else None

    def judgements_of(self, doc: int) -> list[Judgement]:
        """For this query, also in another wording or under an earlier name of the file."""
        return (
            [it for own, it in self._graded.marks.judgements if own == doc] if self._graded else []
        )

    def best_in(self, path: str, member: str | None = None) -> int | None:
        """A file's best document, or the member named."""
        docs = self.snapshot.docs_of([path])
        if member is not None:
            docs = docs[np.array([it == member for it in self.snapshot.members(docs)], bool)]
        return int(docs[::-1][self.log_scores(docs)[::-1].argmax()]) if len(docs) else None

    def preview(self, hit: Hit) -> Preview:
        snapshot, doc = self.snapshot, hit.doc
        highlights = self._highlights({doc: hit.components})[0][doc]
        envelope = envelope_of(snapshot, doc, highlights)
        return Preview(snapshot.entry(doc), snapshot.text_of(doc), highlights, envelope)

    def more_like(self, hit: Hit) -> str:
        """A query of its most telling words; empty if it shares none with other documents."""
        stems, _ = self.corpus.thesaurus.top_terms(hit.doc, _LIKE_WORDS)
        return " ".join(map(as_term, spellings_in(self.snapshot, hit.doc, stems)))

    def hits(self, docs: Iterable[int] | Ints) -> list[Hit]:
        """Any live documents, listed or not, in the order given."""
        wanted = [int(doc) for doc in docs]
        ascending, snapshot = sorted(set(wanted)), self.snapshot
        breakdowns = Breakdowns(
            snapshot, self.plan, self.matches, self.memberships, np.array(ascending, np.int64)
        )
        components = dict(zip(ascending, breakdowns.by_document(), strict=True))
        logs = dict(
            zip(ascending, self.log_scores(np.array(ascending, np.int64)).tolist(), strict=True)
        )
        snapshot.limit_memory()
        highlights, chunks = self._highlights(components)
        snapshot.limit_memory()
        return [
            Hit(
                *DocumentInfo.fields_of(snapshot.entry(doc)),
                doc=doc,
                score=math.exp(logs[doc]),
                exact=bool(self.exact[doc]),
                weak=not self.strong[doc],
                verdict=self._verdicts.get(doc),
                opened=doc in self._opened,
                close_words=chunks[doc].words if doc in chunks else None,
                components=components[doc],
                snippet=make_snippet(snapshot.text_of(doc), highlights[doc]),
            )
            for doc in wanted
        ]

    def _highlights(
        self, scores: dict[int, tuple[ComponentScore, ...]]
    ) -> tuple[dict[int, Highlights], dict[int, CloseChunk]]:
        """For ascending documents."""
        inexact = {doc: parts for doc, parts in scores.items() if not self.exact[doc]}
        topics = self._graded.topics if self._graded else {}
        chunks = close_chunks(self.plan, topics, self._finder, inexact)
        related = {
            doc: expansion_terms(parts) if doc in inexact and doc not in chunks else []
            for doc, parts in scores.items()
        }
        return find_highlights(self.snapshot, self.plan, self.matches, related, chunks), chunks
