"""Searches the latest commit, and reads and corrects its thesaurus."""

from dataclasses import dataclass
from enum import Enum, auto
from operator import attrgetter

import numpy as np

from fuzzydesk.analysis.analyser import Analyser
from fuzzydesk.arrays import largest, locate
from fuzzydesk.index.arrayfile import DamagedIndexError, UnusableIndexError
from fuzzydesk.index.patterns import Pattern
from fuzzydesk.index.reader import IndexReader
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.index.spellings import usual_spelling
from fuzzydesk.query.parser import parse
from fuzzydesk.query.printer import as_term
from fuzzydesk.query.tree import QueryError
from fuzzydesk.ranking.overrides import Overrides, only_stem, pattern_of, same_pair
from fuzzydesk.ranking.parameters import DEFAULTS, Parameters
from fuzzydesk.ranking.plan import make_plan
from fuzzydesk.results import judging
from fuzzydesk.results.hits import DocumentInfo, Hit, Model
from fuzzydesk.results.ranking import Ranking
from fuzzydesk.results.suggestions import Vocabulary
from fuzzydesk.thesaurus.lookup import Thesaurus
from fuzzydesk.userdata.corrections import (
    Correction,
    Judgement,
    Link,
    edit_corrections,
    load_corrections,
)
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import load_settings

__all__ = ["RelatedWord", "Searcher", "Trouble", "UnusableIndexError"]


@dataclass(frozen=True, slots=True)
class RelatedWord:
    word: str
    strength: float
    taught: bool  # the user has set or moved it


class Trouble(Enum):
    """Why the index cannot be searched until the worker has seen to it."""

    OUTDATED = auto()
    DAMAGED = auto()


class Searcher:
    """Always answers from the latest commit and corrections. For one thread at a time."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self._reader = IndexReader(home.index)
        self._analysers: dict[str, Analyser] = {}
        self._thesaurus = Thesaurus(Snapshot([], "english"))
        self._known: tuple[object, Overrides] | None = None

    def snapshot(self) -> Snapshot:
        if (snapshot := self._reader.snapshot()) is not self._thesaurus.snapshot:
            self._thesaurus = Thesaurus(snapshot)
        return snapshot

    def trouble(self) -> Trouble | None:
        try:
            self.snapshot()
        except UnusableIndexError as error:
            return Trouble.DAMAGED if isinstance(error, DamagedIndexError) else Trouble.OUTDATED
        return None

    def document_count(self) -> int:
        return self.snapshot().count

    def search(
        self,
        query: str,
        model: Model = Model.DEFAULT,
        exact_only: bool = False,
        parameters: Parameters = DEFAULTS,
    ) -> Ranking:
        snapshot = self.snapshot()
        plan = make_plan(parse(query), self._analyser(snapshot.language))
        return Ranking(
            self._thesaurus, plan, self.overrides(snapshot), model, parameters, exact_only
        )

    def vocabulary(self) -> Vocabulary:
        snapshot = self.snapshot()
        return Vocabulary(snapshot, self._analyser(snapshot.language))

    def completions(self, start: str) -> list[str]:
        return self.vocabulary().completions(start)

    def suggestion(self, query: str, ranking: Ranking) -> str | None:
        if all(len(found.docs) for found in ranking.matches):
            return None
        return self.vocabulary().corrected(query)

    def related(self, word: str) -> list[RelatedWord]:
        """A word's or a phrase's row of the thesaurus."""
        snapshot = self.snapshot()
        pattern, overrides = self._pattern(word, snapshot.language), self.overrides(snapshot)
        own = overrides.of(pattern)
        links = own.links(self._thesaurus.links(pattern, snapshot.term_freqs(pattern)[0]))
        found = (
            RelatedWord(
                usual_spelling(snapshot, stem) or overrides.spellings.get(stem, ""),
                strength,
                stem in own.fixed or stem in own.steps,
            )
            for stem, strength in zip(links.stems.tolist(), links.strengths.tolist(), strict=True)
        )
        return [related for related in found if related.word]

    def support(self, word: str, other: str, limit: int) -> tuple[int, list[DocumentInfo]]:
        """How many documents hold both, and those that are most about both."""
        snapshot = self.snapshot()
        one, two = (
            snapshot.term_freqs(self._pattern(text, snapshot.language))[0] for text in (word, other)
        )
        docs = one.docs[locate(two.docs, one.docs)[1]]
        both = np.minimum(one.at(docs), two.at(docs)) / snapshot.length_norms[docs]
        return len(docs), [
            DocumentInfo.of(snapshot.entry(it)) for it in docs[largest(both, limit)].tolist()
        ]

    def link(self, word: str, other: str, strength: float) -> None:
        """Like `judge`, it opens no index, so it works while that is damaged or being rebuilt."""
        language = load_settings(self.home).language
        one, two = self._pattern(word, language), self._pattern(other, language)
        if one == two:
            raise QueryError(f"“{word}” and “{other}” are the same word already")
        if only_stem(one) is None and only_stem(two) is None:
            raise QueryError("One end of a link must be a single word")
        link, analyser = Link(as_term(word), as_term(other), strength), self._analyser(language)
        edit_corrections(
            self.home, lambda old: [*(it for it in old if not same_pair(it, link, analyser)), link]
        )

    def judge(self, query: str, ranking: Ranking, hit: Hit, relevant: bool | None) -> None:
        """Replaces an earlier judgement of the same result. None only takes that back."""
        new = judging.judge(query, ranking, hit, bool(relevant))
        subject = (query, hit.path, hit.member, hit.message)

        def change(old: list[Correction]) -> list[Correction]:
            kept = [it for it in old if not (isinstance(it, Judgement) and it.is_about(*subject))]
            return kept if relevant is None else [*kept, new]

        edit_corrections(self.home, change)

    def problems(self) -> list[DocumentInfo]:
        snapshot = self.snapshot()
        entries = map(snapshot.entry, snapshot.problem_docs.tolist())
        return sorted(map(DocumentInfo.of, entries), key=attrgetter("path", "member"))

    def overrides(self, snapshot: Snapshot) -> Overrides:
        """The same object for as long as the corrections stay the same."""
        try:
            status = self.home.corrections.stat()
            state: object = (snapshot.language, status.st_mtime_ns, status.st_size, status.st_ino)
        except FileNotFoundError:
            state = None
        if not self._known or self._known[0] != state:
            self._known = (
                state,
                Overrides(load_corrections(self.home), self._analyser(snapshot.language)),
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
