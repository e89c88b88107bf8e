"""The way in for the command line and the window."""

from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from fuzzydesk.corrections import Correction, Judgement, Link, edit_corrections, load_corrections
from fuzzydesk.fuzzy.arrays import largest, locate
from fuzzydesk.home import Home
from fuzzydesk.index.analysis import Analyser
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.patterns import Pattern
from fuzzydesk.index.reader import IndexReader
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.index.spellings import usual_spelling
from fuzzydesk.index.thesaurus import Thesaurus
from fuzzydesk.query.parser import parse
from fuzzydesk.query.printer import as_term
from fuzzydesk.query.tree import QueryError
from fuzzydesk.search import feedback
from fuzzydesk.search.plan import make_plan
from fuzzydesk.search.ranking import Ranking
from fuzzydesk.search.results import Hit, Model
from fuzzydesk.search.suggestions import Vocabulary
from fuzzydesk.search.taught import Taught, only_stem, pattern_of, same_pair
from fuzzydesk.settings import load_settings


@dataclass(frozen=True, slots=True)
class RelatedWord:
    word: str
    strength: float
    taught: bool  # the user has set or moved it


class Searcher:
    """Always answers from the latest commit and corrections. For one thread at a time."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._reader = IndexReader(home.index)
        self._analysers: dict[str, Analyser] = {}
        self._known: tuple[object, Taught] | None = None

    def snapshot(self) -> Snapshot:
        return self._reader.snapshot()

    def search(self, query: str, model: Model = Model.DEFAULT, exact_only: bool = False) -> Ranking:
        snapshot = self.snapshot()
        plan = make_plan(parse(query), self._analyser(snapshot.language))
        return Ranking(snapshot, plan, model, exact_only, self.taught(snapshot))

    def vocabulary(self) -> Vocabulary:
        snapshot = self.snapshot()
        return Vocabulary(snapshot, self._analyser(snapshot.language))

    def suggestion(self, query: str, ranking: Ranking) -> str | None:
        if all(len(found.docs) for found in ranking.matches):
            return None
        return self.vocabulary().corrected(query)

    def related(self, word: str) -> list[RelatedWord]:
        """A word's or a phrase's row of the thesaurus."""
        snapshot = self.snapshot()
        pattern, taught = self._pattern(word, snapshot.language), self.taught(snapshot)
        lesson = taught.lesson(pattern)
        links = lesson.links(Thesaurus(snapshot).links(pattern, snapshot.counts(pattern)))
        found = (
            RelatedWord(
                usual_spelling(snapshot, stem) or taught.spellings.get(stem, ""),
                strength,
                stem in lesson.fixed or stem in lesson.steps,
            )
            for stem, strength in zip(links.words.tolist(), links.strengths.tolist(), strict=True)
        )
        return [related for related in found if related.word]

    def support(self, word: str, other: str, limit: int) -> tuple[int, list[Entry]]:
        """How many documents hold both, and those that are most about both."""
        snapshot = self.snapshot()
        one, two = (
            snapshot.counts(self._pattern(text, snapshot.language)) for text in (word, other)
        )
        docs = one.docs[locate(two.docs, one.docs)[1]]
        both = np.minimum(one.at(docs), two.at(docs)) / snapshot.half_counts[docs]
        return len(docs), list(map(snapshot.entry, docs[largest(both, limit)].tolist()))

    def link(self, word: str, other: str, strength: float) -> None:
        """Like `judge`, it opens no index, so it works while that is damaged or being rebuilt."""
        language = load_settings(self._home).language
        one, two = self._pattern(word, language), self._pattern(other, language)
        if one == two:
            raise QueryError(f"“{word}” and “{other}” are the same word already")
        if only_stem(one) is None and only_stem(two) is None:
            raise QueryError("One end of a link must be a single word")
        link, analyser = Link(as_term(word), as_term(other), strength), self._analyser(language)
        edit_corrections(
            self._home, lambda old: [*(it for it in old if not same_pair(it, link, analyser)), link]
        )

    def judge(self, query: str, ranking: Ranking, hit: Hit, relevant: bool | None) -> None:
        """Replaces an earlier judgement of the same result. None only takes that back."""
        new = feedback.judge(query, ranking, hit, bool(relevant))
        subject = (query, hit.path, hit.member, hit.message)

        def change(old: list[Correction]) -> list[Correction]:
            kept = [it for it in old if not (isinstance(it, Judgement) and it.is_about(*subject))]
            return kept if relevant is None else [*kept, new]

        edit_corrections(self._home, change)

    def problems(self) -> list[Entry]:
        snapshot = self.snapshot()
        docs = snapshot.problem_docs
        return sorted(map(snapshot.entry, docs.tolist()), key=attrgetter("path", "member"))

    def taught(self, snapshot: Snapshot) -> Taught:
        """The same object for as long as the corrections stay the same."""
        try:
            status = self._home.corrections.stat()
            state: object = (snapshot.language, status.st_mtime_ns, status.st_size, status.st_ino)
        except FileNotFoundError:
            state = None
        if not self._known or self._known[0] != state:
            self._known = (
                state,
                Taught(load_corrections(self._home), self._analyser(snapshot.language)),
            )
        return self._known[1]

    def _pattern(self, word: str, language: str) -> Pattern:
        pattern = pattern_of(as_term(word), self._analyser(language))
        if pattern is None:
            raise QueryError("There is no word to look up")
        return pattern

    def _analyser(self, language: str) -> Analyser:
        if language not in self._analysers:
            self._analysers[language] = Analyser(language)
        return self._analysers[language]
