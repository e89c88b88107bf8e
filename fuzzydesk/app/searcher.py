"""Searches the latest commit, and reads and corrects its thesaurus."""

from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from operator import attrgetter

import numpy as np

from fuzzydesk.arrays import largest, locate
from fuzzydesk.index.arrayfile import DamagedIndexError, UnusableIndexError
from fuzzydesk.index.patterns import Pattern
from fuzzydesk.index.reader import IndexReader
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.index.spellings import usual_spelling
from fuzzydesk.meaning.encoder import LazyEncoder
from fuzzydesk.meaning.model import folder_of, is_on
from fuzzydesk.query.parser import parse
from fuzzydesk.query.printer import as_term
from fuzzydesk.query.tree import QueryError
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.overrides import Overrides, linkable_word, pattern_of, same_pair
from fuzzydesk.ranking.parameters import DEFAULTS, Parameters
from fuzzydesk.ranking.query_analyser import QueryAnalyser
from fuzzydesk.ranking.rewriting import plan_for
from fuzzydesk.results import judging
from fuzzydesk.results.folders import FolderSegment, asks_for_folders
from fuzzydesk.results.hits import DocumentInfo, Hit, Model
from fuzzydesk.results.ranking import Ranking
from fuzzydesk.results.suggestions import corrected
from fuzzydesk.system.paths import file_state, real_path
from fuzzydesk.userdata.corrections import (
    Correction,
    Judgement,
    Link,
    edit_corrections,
    load_corrections,
)
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import load_settings
from fuzzydesk.userdata.store import StoreError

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
        self._reader, self._folders = IndexReader(home.index), FolderSegment()
        self._corpus = Corpus(Snapshot([], "english"), [])
        self._with_folders: Corpus | None = None
        self._settings_state: object = ()
        self._known: tuple[object, Overrides] | None = None

    def snapshot(self) -> Snapshot:
        return self.corpus().snapshot

    def corpus(self, with_folders: bool = False) -> Corpus:
        snapshot, old = self._reader.snapshot(), self._corpus
        roots, encoder = old.roots, old.encoder
        if (state := file_state(self.home.settings)) != self._settings_state:
            with suppress(StoreError):  # whoever needs the rest of them reports it
                settings, folder = load_settings(self.home), folder_of(self.home)
                roots = list(map(real_path, settings.folders))
                if not is_on(settings):
                    encoder = None
                elif not encoder or encoder.folder != folder:
                    encoder = LazyEncoder(folder)
            self._settings_state = state
        if snapshot is not old.snapshot or roots != old.roots or encoder is not old.encoder:
            self._corpus, self._with_folders = Corpus(snapshot, roots, encoder), None
        if not with_folders:
            return self._corpus
        self._with_folders = self._with_folders or Corpus(
            self._folders.added_to(snapshot, roots), roots, encoder
        )
        return self._with_folders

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
        with_folders: bool = False,
    ) -> Ranking:
        """Without `with_folders`, folders are results only for `type:folder`."""
        corpus = self.corpus(with_folders)
        plan = plan_for(parse(query), corpus, self.overrides(corpus))
        if asks_for_folders(plan):
            corpus = self.corpus(with_folders=True)
        return Ranking(corpus, plan, self.overrides(corpus), model, parameters, exact_only)

    def suggestion(self, query: str, ranking: Ranking) -> str | None:
        if all(len(found.docs) for found in ranking.matches):
            return None
        return corrected(ranking.corpus, query)

    def related(self, word: str) -> list[RelatedWord]:
        """A word's or a phrase's row of the thesaurus."""
        corpus = self.corpus()
        pattern, overrides = _pattern(word, corpus.analyser), self.overrides(corpus)
        own = overrides.of(pattern)
        links = own.links(corpus.thesaurus.links(pattern, corpus.snapshot.postings_of(pattern)))
        spelled = {stem: usual_spelling(corpus.snapshot, stem) for stem in links.stems.tolist()}
        # A word that the user has linked has a stem in each language, and files have only some.
        used = {overrides.spellings.get(stem) for stem, word in spelled.items() if word}
        found: dict[str, RelatedWord] = {}
        for stem, strength in links.as_dict().items():
            given = overrides.spellings.get(stem, "")
            if text := spelled[stem] or ("" if given in used else given):
                found.setdefault(
                    text, RelatedWord(text, strength, stem in own.fixed or stem in own.steps)
                )
        return list(found.values())

    def support(self, word: str, other: str, limit: int) -> tuple[int, list[DocumentInfo]]:
        """How many documents hold both, and those that are most about both."""
        corpus = self.corpus()
        snapshot = corpus.snapshot
        one, two = (snapshot.term_freqs(_pattern(text, corpus.analyser)) for text in (word, other))
        docs = one.docs[locate(two.docs, one.docs)[1]]
        both = np.minimum(one.at(docs), two.at(docs)) / snapshot.length_norms[docs]
        best = docs[largest(both, limit)].tolist()
        return len(docs), [DocumentInfo.of(snapshot.entry(doc)) for doc in best]

    def link(self, word: str, other: str, strength: float) -> None:
        """Like `judge`, it opens no index, so it works while that is damaged or being rebuilt."""
        analyser = QueryAnalyser([load_settings(self.home).language])
        one, two = _pattern(word, analyser), _pattern(other, analyser)
        if one == two:
            raise QueryError(f"“{word}” and “{other}” are the same word already")
        if not linkable_word(one) and not linkable_word(two):
            raise QueryError("One end of a link must be a single word")
        link = Link(as_term(word), as_term(other), strength)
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

    def overrides(self, corpus: Corpus) -> Overrides:
        """The same object for as long as the corrections stay the same."""
        state = (set(corpus.snapshot.languages), file_state(self.home.corrections))
        if not self._known or self._known[0] != state:
            self._known = (state, Overrides(load_corrections(self.home), corpus.analyser))
        return self._known[1]


def _pattern(word: str, analyser: QueryAnalyser) -> Pattern:
    pattern = pattern_of(as_term(word), analyser)
    if pattern is None:
        raise QueryError("There is no word to look up")
    return pattern
