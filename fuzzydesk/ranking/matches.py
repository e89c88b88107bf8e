"""Where a query's terms occur literally."""

from dataclasses import dataclass, field

import numpy as np

from fuzzydesk.analysis.variants import Distance
from fuzzydesk.arrays import NO_INTS, Bools, Floats, Ints, Sparse, locate, run_lengths
from fuzzydesk.index.counting import NO_POSTINGS, Postings, union
from fuzzydesk.index.patterns import single_word
from fuzzydesk.index.snapshot import Located
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.filters import passing
from fuzzydesk.ranking.names import in_folders, in_names
from fuzzydesk.ranking.plan import Component, Term
from fuzzydesk.schema import PROMINENT_FIELDS, Field

_CACHED_CELLS = 20_000_000
_RECENT_TERMS = 8


@dataclass(slots=True)
class Matches:
    docs: Ints  # that have the term anywhere, or pass it if it is a filter
    in_text: Postings = NO_POSTINGS
    in_fields: dict[Field, Located] = field(default_factory=dict)  # only those with a match
    shares: dict[Field, Floats] = field(default_factory=dict)  # see `InNames`
    in_folder: Sparse = field(default_factory=Sparse.empty)  # see `InFolders`
    distances: Ints = field(default_factory=lambda: NO_INTS)  # of each of `docs`; see `Distance`
    # Not matches: pieces of a name or a folder's name that may be there by chance.
    possible: Sparse = field(default_factory=Sparse.empty)
    term_freqs: Sparse = field(init=False)
    in_opening: Ints = field(init=False)

    def __post_init__(self) -> None:
        self.term_freqs = Sparse(self.in_text.docs, self.in_text.counts.astype(float))
        self.in_opening = self.in_text.docs[np.flatnonzero(self.in_text.opens)]

    def named(self) -> Ints:
        """The documents with the term in their name, title or folder."""
        docs = [self.in_folder.docs, *(spans.docs for spans in self.in_fields.values())]
        return np.unique(np.concatenate(docs))


def recent_matches(corpus: Corpus, term: Term) -> Matches:
    """While a query is typed, all its words but the last stay the same."""
    key, known = (term, term.text, term.is_unfinished), corpus.recent
    known[key] = found = known.pop(key, None) or find_matches(corpus, term)
    if len(known) > _RECENT_TERMS:
        del known[next(iter(known))]
    return found


def find_matches(corpus: Corpus, term: Term, text_only: bool = False) -> Matches:
    snapshot, pattern = corpus.snapshot, term.pattern
    if term.filter:
        return Matches(np.flatnonzero(passing(snapshot, term.filter, corpus.roots)))
    assert pattern
    in_text = term.in_text if term.in_field else pattern
    postings = snapshot.postings_of(in_text) if in_text else NO_POSTINGS
    if term.in_cells:
        cells = snapshot.postings_of(term.in_cells)
        postings = union([postings, cells.where(snapshot.spreadsheets[cells.docs])])
    found = Matches(postings.docs, postings, distances=postings.distances)
    if text_only and not term.in_field:
        return found
    elsewhere, possible = [], []  # documents with a distance, and with a share
    for own in (term.in_field, *term.in_field.also) if term.in_field else PROMINENT_FIELDS:
        if own.is_name:
            spans, found.shares[own], maybe = in_names(snapshot, own, pattern, term.pieces)
            possible.append(maybe)
        else:
            spans = snapshot.spans(pattern, own)
        if len(spans.docs):
            found.in_fields[own] = spans
            distances = np.full(len(spans.docs), Distance.TYPED, np.uint8)
            if single_word(pattern):
                words = snapshot.postings_of(pattern, own)
                places, as_word = locate(words.docs, spans.docs)
                distances[as_word] = np.minimum(words.distances[places[as_word]], Distance.SPELLING)
            elsewhere.append((spans.docs, distances))
    if not term.in_field:
        found.in_folder, maybe = in_folders(snapshot, pattern, term.pieces, corpus.roots)
        possible.append(maybe)
        if size := len(found.in_folder.docs):
            elsewhere.append((found.in_folder.docs, np.full(size, Distance.TYPED, np.uint8)))
    if elsewhere:
        docs, distances = map(
            np.concatenate, zip((found.docs, found.distances), *elsewhere, strict=True)
        )
        keys = np.sort(docs << 8 | distances)
        found.docs, sizes = run_lengths(keys >> 8)
        found.distances = keys[np.cumsum(sizes) - sizes].astype(np.uint8)
    if possible := [it for it in possible if len(it.docs)]:
        docs, shares = (
            np.concatenate([it.docs for it in possible]),
            np.concatenate([it.values for it in possible]),
        )
        others = ~locate(found.docs, docs)[1]
        found.possible = Sparse.highest(docs[others], shares[others])
    return found


def satisfying(components: list[Component], docs: list[Ints], live: Bools) -> Bools:
    """Where the query is true in plain Boolean logic, given the `docs` of each term."""
    result = np.zeros(len(live), bool)
    masks: dict[int, Bools] = {}
    for component in components:
        true = live.copy()
        for factor in component:
            if factor.term not in masks:
                if len(masks) * len(live) > _CACHED_CELLS:
                    masks.clear()
                masks[factor.term] = np.zeros(len(live), bool)
                masks[factor.term][docs[factor.term]] = True
            true &= masks[factor.term] != factor.negated
        result |= true
    return result
