"""Says a match by meaning in words: those of the best chunk that are nearest to the query."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from fuzzydesk.arrays import Ints, largest
from fuzzydesk.ranking.near_words import NearWordFinder, NearWords
from fuzzydesk.ranking.plan import Component, Plan
from fuzzydesk.ranking.topics import Topic
from fuzzydesk.results.hits import ComponentScore

_NAMED = 4
_NEAR = 0.3  # the least cosine of a word that is named…
_NEAREST = 0.2  # …unless it is the only one
_NEAR_BESIDE_LITERAL = 0.4  # where a word of the query explains the match already
_SHORTEST = 3  # letters


class CloseChunk(NamedTuple):
    first: int  # its first position
    stop: int
    words: tuple[str, ...]  # that carry the match, the nearest first
    positions: Ints  # of those words


def close_chunks(
    plan: Plan,
    topics: Mapping[Component, Topic],
    finder: NearWordFinder,
    scores: Mapping[int, tuple[ComponentScore, ...]],
) -> dict[int, CloseChunk]:
    """For those of the documents where meaning, above all, stands in for what they lack."""
    lacking: dict[Topic, dict[int, list[int]]] = defaultdict(dict)  # terms, by document
    for doc, parts in scores.items() if topics else ():
        best = max(range(len(parts)), key=lambda number: parts[number].score)
        component = plan.components[best]
        missing = {
            factor.term: term.evidence
            for factor, term in zip(component, parts[best].terms, strict=True)
            if not term.present and "meaning" in term.evidence
        }
        by_words = (
            max(it.get("related", 0), it.get("spelling", 0), it.get("name", 0))
            for it in missing.values()
        )
        if any(other < it["meaning"] for other, it in zip(by_words, missing.values(), strict=True)):
            lacking[topics[component]][doc] = list(missing)
    return {
        doc: _close_chunk(words, terms, len(terms) < len(topic.known))
        for topic, own in lacking.items()
        for (doc, terms), words in zip(own.items(), finder.of(topic, own), strict=True)
    }


def _close_chunk(near: NearWords, missing: list[int], has_some: bool) -> CloseChunk:
    """The nearest word to each missing term, and then those nearest to the whole query."""
    usable = np.array([len(word) >= _SHORTEST for word in near.words], bool)
    by_term = [near.to_terms[term] * usable for term in missing if term in near.to_terms]
    if has_some and by_term:  # or a word would be named for being like one that it has
        usable &= np.max(by_term, axis=0) >= _NEAR_BESIDE_LITERAL
    places = [int(it.argmax()) for it in by_term if (it * usable).max(initial=0) >= _NEAR]
    nearest = largest(near.to_topic * usable, 3 * _NAMED).tolist()
    places += [place for place in nearest if near.to_topic[place] >= _NEAR]
    places = places or [place for place in nearest[:1] if near.to_topic[place] >= _NEAREST]
    named: dict[int, str] = {}
    for place in places:
        if len(named) < _NAMED:
            named.setdefault(near.stems.item(place), near.words[place])
    positions = (
        np.flatnonzero((near.stems[:, None] == np.array([*named], np.uint64)).any(1)) + near.first
    )
    return CloseChunk(near.first, near.first + len(near.words), tuple(named.values()), positions)
