"""Searches the latest commit, and reads and corrects its thesaurus."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from itertools import filterfalse
from operator import attrgetter
from typing import cast

import numpy as np

from fuzzydesk.arrays import largest, locate
from fuzzydesk.index.blocks import DamagedIndexError, UnusableIndexError
from fuzzydesk.index.patterns import Pattern
from fuzzydesk.index.reader import IndexReader
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.meaning.encoder import LazyEncoder
from fuzzydesk.meaning.model import NAME, folder_of, is_on
from fuzzydesk.query.parser import parse
from fuzzydesk.query.printer import as_term
from fuzzydesk.query.tree import QueryError
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.overrides import Overrides, linkable_word, same_pair, term_of
from fuzzydesk.ranking.parameters import DEFAULTS, Parameters
from fuzzydesk.ranking.plan import Term
from fuzzydesk.ranking.query_analyser import QueryAnalyser
from fuzzydesk.ranking.rewriting import plan_for
from fuzzydesk.results import judging
from fuzzydesk.results.folders import FolderSegment, asks_for_folders
from fuzzydesk.results.hits import DocumentInfo, Hit, Model
from fuzzydesk.results.ranking import Ranking
from fuzzydesk.results.related import RelatedWord, related_words
from fuzzydesk.results.suggestions import corrected
from fuzzydesk.system import memory
from fuzzydesk.system.paths import file_state, real_path
from fuzzydesk.userdata.corrections import (
    Correction,
    Judgement,
    Link,
    edit_corrections,
    load_corrections,
    undo,
)
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.searches import Opening, Searches, load_searches
from fuzzydesk.userdata.settings import load_settings
from fuzzydesk.userdata.store import StoreError

__all__ = ["Searcher", "Trouble", "UnusableIndexError"]


@dataclass(frozen=True, slots=True)
class MeaningState:
    model: str
    pending: int  # documents without vectors
    problem: str | None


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
        self._settings_state: object = None
        self._roots: list[str] = []
        self._encoder: LazyEncoder | None = None
        self._known: tuple[object, Overrides] | None = None
        self._searches: tuple[object, Searches] = (None, Searches())

    def snapshot(self) -> Snapshot:
        return self.corpus().snapshot

    def warm_up(self) -> None:
        """Starts loading the model, if meaning is on. Call it before the index is opened."""
        self._read_settings()
        if self._encoder:
            self._encoder.warm_up()

    def _read_settings(self) -> None:
        folder = folder_of(self.home)
        if (state := (file_state(self.home.settings), folder)) == self._settings_state:
            return
        self._settings_state = state
        with suppress(StoreError):  # whoever needs the rest of them reports it
            settings = load_settings(self.home)
            self._roots = list(map(real_path, settings.folders))
            if not is_on(settings):
                self._encoder = None
            elif not self._encoder or self._encoder.folder != folder:
                self._encoder = LazyEncoder(folder)

    def corpus(self, with_folders: bool = False) -> Corpus:
        self._read_settings()
        snapshot, roots, encoder, old = (
            self._reader.snapshot(),
            self._roots,
            self._encoder,
            self._corpus,
        )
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

    def rest(self) -> None:
        """Gives back the memory that searches have left in use."""
        for corpus in filter(None, (self._corpus, self._with_folders)):
            corpus.recent.clear()
        self._corpus.snapshot.release()
        memory.trim()

    def document(self, entry_id: int) -> DocumentInfo | None:
        snapshot = self.corpus(with_folders=True).snapshot
        doc = snapshot.doc_of(entry_id)
        return None if doc is None else DocumentInfo.of(snapshot.entry(doc))

    def document_count(self) -> int:
        return self.snapshot().count

    def search(
        self,
        query: str,
        model: Model = Model.DEFAULT,
        exact_only: bool = False,
        parameters: Parameters = DEFAULTS,
        with_folders: bool = False,
        unfinished: str | None = None,
        openings: Sequence[Opening] | None = None,
    ) -> Ranking:
        """Without `with_folders`, folders are results only for `type:folder`.

        While the query is being typed, `unfinished` is its open last word, or empty.
        `openings` replace the stored ones.
        """
        corpus = self.corpus(with_folders)
        plan = plan_for(parse(query), corpus, self.overrides(corpus), unfinished or "")
        if asks_for_folders(plan):
            corpus = self.corpus(with_folders=True)
        if unfinished is None:
            corpus.recent.clear()
        opened = self.searches().opened if openings is None else openings
        return Ranking(corpus, plan, self.overrides(corpus), model, parameters, exact_only, opened)

    def searches(self) -> Searches:
        """The same object for as long as they stay the same."""
        if (state := file_state(self.home.searches)) != self._searches[0]:
            with suppress(StoreError):  # whoever changes them reports it
                self._searches = (state, load_searches(self.home))
        return self._searches[1]

    def suggestion(self, query: str, ranking: Ranking) -> str | None:
        if all(len(found.docs) for found in ranking.matches):
            return None
        return corrected(ranking.corpus, query)

    def related(self, word: str) -> list[RelatedWord]:
        """A word's or a phrase's row of the thesaurus."""
        corpus = self.corpus()
        term, overrides = _term(word, corpus.analyser), self.overrides(corpus)
        return related_words(corpus, term, overrides)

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
        new = [] if relevant is None else [judging.judge(query, ranking, hit, relevant)]
        earlier = ranking.judgements_of(hit.doc)

        def is_replaced(it: Correction) -> bool:
            # The second, if the ranking is older than that judgement.
            return it in earlier or (
                isinstance(it, Judgement) and it.is_about(query, hit.path, hit.member, hit.message)
            )

        edit_corrections(self.home, lambda old: [*filterfalse(is_replaced, old), *new])

    def unmark(self, query: str, path: str, member: str | None) -> bool:
        """For a file that is no longer indexed. Returns whether it was marked."""
        judgements = (it for it in load_corrections(self.home) if isinstance(it, Judgement))
        found = [it for it in judgements if it.is_about(query, path, member or "", 0)]
        for judgement in found:
            undo(self.home, judgement)
        return bool(found)

    def meaning(self) -> MeaningState | None:
        """None while it is off. It loads the model, to see whether that works."""
        corpus = self.corpus()
        if not corpus.encoder:
            return None
        corpus.encoder.get()
        return MeaningState(NAME, self.without_vectors(), corpus.encoder.problem or None)

    def without_vectors(self) -> int:
        """How many documents the model has yet to read; 0 while meaning is off."""
        corpus = self.corpus()
        return int(np.count_nonzero(corpus.chunk_vectors.pending()[0])) if corpus.encoder else 0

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


def _term(word: str, analyser: QueryAnalyser) -> Term:
    term = term_of(as_term(word), analyser)
    if not term or term.pattern is None:
        raise QueryError("There is no word to look up")
    return term


def _pattern(word: str, analyser: QueryAnalyser) -> Pattern:
    return cast(Pattern, _term(word, analyser).pattern)
