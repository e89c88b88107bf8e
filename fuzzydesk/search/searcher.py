"""The way in for the command line and the window."""

from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from fuzzydesk.home import Home
from fuzzydesk.index.analysis import Analyser
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.reader import IndexReader
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.index.spellings import usual_spelling
from fuzzydesk.index.thesaurus import Thesaurus
from fuzzydesk.query import tree
from fuzzydesk.query.parser import parse
from fuzzydesk.search.plan import Plan, Term, make_plan
from fuzzydesk.search.ranking import Ranking
from fuzzydesk.search.results import Model


@dataclass(frozen=True, slots=True)
class RelatedWord:
    word: str
    strength: float


class Searcher:
    """Always answers from the latest commit. For one thread at a time."""

    def __init__(self, home: Home) -> None:
        self._reader = IndexReader(home.index)
        self._analyser: Analyser | None = None

    def snapshot(self) -> Snapshot:
        return self._reader.snapshot()

    def search(self, query: str, model: Model = Model.DEFAULT, exact_only: bool = False) -> Ranking:
        snapshot = self.snapshot()
        return Ranking(snapshot, self._plan(parse(query), snapshot), model, exact_only)

    def related(self, word: str) -> list[RelatedWord]:
        """A word's or a phrase's row of the thesaurus."""
        snapshot = self.snapshot()
        pattern = self._term(word, snapshot).pattern
        assert pattern
        links = Thesaurus(snapshot).links(pattern, snapshot.counts(pattern))
        rows = zip(links.words.tolist(), links.strengths.tolist(), strict=True)
        spelled = (RelatedWord(usual_spelling(snapshot, stem), value) for stem, value in rows)
        return [related for related in spelled if related.word]

    def problems(self) -> list[Entry]:
        snapshot = self.snapshot()
        docs = np.flatnonzero(snapshot.column("has_problem") & snapshot.live)
        return sorted(map(snapshot.entry, docs.tolist()), key=attrgetter("path", "member"))

    def _term(self, word: str, snapshot: Snapshot) -> Term:
        node = tree.Prefix(word.rstrip("*")) if word.endswith("*") else tree.Phrase(word)
        if not Analyser.words(word):
            raise tree.QueryError("There is no word to look up")
        return self._plan(node, snapshot).terms[0]

    def _plan(self, query: tree.Node, snapshot: Snapshot) -> Plan:
        if self._analyser is None or self._analyser.language != snapshot.language:
            self._analyser = Analyser(snapshot.language)
        return make_plan(query, self._analyser)
