"""Where a query's terms occur literally."""

from dataclasses import dataclass, field

import numpy as np

from fuzzydesk.analysis.variants import Distance
from fuzzydesk.arrays import Bools, Floats, Ints, Sparse, intersect, locate, run_lengths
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


@dataclass
class Matches:
    # Those with the term anywhere, or that pass it if it is a filter. Counts are of the text.
    anywhere: Postings
    in_text: Postings = NO_POSTINGS
    in_fields: dict[Field, Located] = field(default_factory=dict)  # only those with a match
    shares: dict[Field, Floats] = field(default_factory=dict)  # see `InNames`
    in_folder: Sparse = field(default_factory=Sparse.empty)  # see `InFolders`
    # Not matches: pieces of a name or a folder's name that may be there by chance.
    possible: Sparse = field(default_factory=Sparse.empty)

    @property
    def docs(self) -> Ints:
        return self.anywhere.docs

    def term_freqs(self, docs: Ints) -> Ints:
        """In these ascending documents."""
        places, rows = intersect(docs, self.in_text.docs)
        counts = np.zeros(len(docs), np.int64)
        counts[places] = self.in_text.counts[rows]
        return counts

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
        return Matches(_outside_text(passing(snapshot, term.filter, corpus.roots).nonzero()[0]))
    assert pattern
    in_text = term.in_text if term.in_field else pattern
    postings = snapshot.postings_of(in_text) if in_text else NO_POSTINGS
    if term.in_cells:
        cells = snapshot.postings_of(term.in_cells)
        postings = union([postings, cells.where(snapshot.spreadsheets[cells.docs])])
    found = Matches(postings, postings)
    if text_only and not term.in_field:
        return found
    elsewhere, possible = [], []
    for own in (term.in_field, *term.in_field.also) if term.in_field else PROMINENT_FIELDS:
        if own.is_name:
            spans, found.shares[own], maybe = in_names(snapshot, own, pattern, term.pieces)
            possible.append(maybe)
        else:
            spans = snapshot.spans(pattern, own)
        if len(spans.docs):
            found.in_fields[own] = spans
            elsewhere.append(here := _outside_text(run_lengths(spans.docs)[0]))
            if single_word(pattern):
                words = snapshot.postings_of(pattern, own)
                places, rows = intersect(here.docs, words.docs)
                here.distances[places] = np.minimum(words.distances[rows], Distance.SPELLING)
    if not term.in_field:
        found.in_folder, maybe = in_folders(snapshot, pattern, term.pieces, corpus.roots)
        possible.append(maybe)
        elsewhere.append(_outside_text(found.in_folder.docs))
    found.anywhere = union([postings, *elsewhere])
    if possible := [it for it in possible if len(it.docs)]:
        docs, shares = (
            np.concatenate([it.docs for it in possible]),
            np.concatenate([it.values for it in possible]),
        )
        others = ~locate(found.docs, docs)[1]
        found.possible = Sparse.highest(docs[others], shares[others])
    return found


def _outside_text(docs: Ints) -> Postings:
    counts, opens, distances = np.zeros((3, len(docs)), np.uint8)
    return Postings(docs, counts, opens.view(bool), distances)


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
            true &= ~masks[factor.term] if factor.negated else masks[factor.term]
        result |= true
    return result
