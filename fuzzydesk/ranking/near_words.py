"""The words of a document's best chunk, and how near each is to the words of the query.

They say a match by meaning in words, and show whether it covers all of the query or only a part.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fuzzydesk.analysis import tokens
from fuzzydesk.analysis.analyser import stem_ids
from fuzzydesk.arrays import Floats, Ints, offsets_of
from fuzzydesk.index.passages import DocumentText
from fuzzydesk.meaning import model
from fuzzydesk.meaning.chunking import LONGEST
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.overrides import Overrides
from fuzzydesk.ranking.plan import Plan
from fuzzydesk.ranking.topics import Topic

_COMPARED_TERMS = 8  # a longer query is compared only as a whole


@dataclass(frozen=True, slots=True)
class NearWords:
    """The arrays go by the chunk's tokens."""

    first: int  # the chunk's position
    words: list[str]
    stems: Ints
    to_topic: Floats  # cosines; 0 for a word without a vector, of the query, or cut by the user
    to_terms: dict[int, Floats]


class NearWordFinder:
    """For one query. It remembers what it has found."""

    def __init__(self, corpus: Corpus, plan: Plan, overrides: Overrides) -> None:
        self._corpus, self._plan, self._overrides = corpus, plan, overrides
        self._found: dict[tuple[Topic, int], NearWords] = {}

    def of(self, topic: Topic, docs: Iterable[int]) -> list[NearWords]:
        """For documents among the topic's nearest."""
        docs = list(docs)
        if new := [doc for doc in docs if (topic, doc) not in self._found]:
            self._found.update(
                zip(((topic, doc) for doc in new), self._find(topic, new), strict=True)
            )
        return [self._found[topic, doc] for doc in docs]

    def _find(self, topic: Topic, docs: list[int]) -> list[NearWords]:
        snapshot, space, nearest = self._corpus.snapshot, self._corpus.space(), topic.nearest
        assert space
        places = nearest.docs.searchsorted(docs)
        firsts, sizes = nearest.first[places].tolist(), nearest.sizes[places].tolist()
        chunks = list(map(_words_at, map(snapshot.text_of, docs), firsts, sizes))
        distinct = {
            word: number for number, word in enumerate({it for own in chunks for it in own})
        }
        stems = stem_ids(list(distinct), model.LANGUAGE)
        vectors, has_vector = space.words.of(stems)
        terms = list(topic.known) if len(topic.known) <= _COMPARED_TERMS else []
        targets = [topic.text, *(" ".join(topic.known[term]) for term in terms)]
        cosines = np.zeros((len(targets), len(stems)))
        cosines[:, has_vector] = np.array(list(map(space.near_to, targets))) @ vectors.T
        cosines[:, np.isin(stems, self._barred(topic))] = 0
        rows = np.array([distinct[word] for own in chunks for word in own], np.int64)
        spans = pairwise(offsets_of(np.array(list(map(len, chunks)))).tolist())
        return [
            NearWords(
                first,
                words,
                stems[own],
                cosines[0, own],
                dict(zip(terms, cosines[1:, own], strict=True)),
            )
            for first, words, own in zip(firsts, chunks, (rows[a:b] for a, b in spans), strict=True)
        ]

    def _barred(self, topic: Topic) -> Ints:
        stems: list[int] = []
        for term in (self._plan.terms[factor.term] for factor in topic.component):
            fixed = self._overrides.of(term.pattern).fixed
            stems += [*term.stems.tolist(), *(stem for stem in fixed if not fixed[stem])]
        return np.array(stems, np.uint64)


def _words_at(source: DocumentText, first: int, size: int) -> list[str]:
    if not size:
        return []
    text, start = source.text_around(first, first + size)
    if first == start:
        text = text[:LONGEST]  # quicker, and no chunk is longer
    return list(map(str.lower, tokens.texts(text)[first - start : first - start + size]))
