"""Checks the index: every checksum, and sample queries against Whoosh's own searcher."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fuzzydesk.analysis.tokens import folded_words
from fuzzydesk.arrays import offsets_of
from fuzzydesk.index.checking import verify_files, whoosh_matches
from fuzzydesk.index.reader import IndexReader
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.query.parser import parse
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.matches import find_matches, satisfying
from fuzzydesk.ranking.plan import make_plan
from fuzzydesk.ranking.query_analyser import QueryAnalyser
from fuzzydesk.userdata.home import Home
from fuzzydesk.worker.control import IndexingError

_SAMPLED_DOCUMENTS = 12
_SAMPLED_OCCURRENCES = 300_000
_ATTEMPTS = 8


@dataclass(frozen=True, slots=True)
class Findings:
    files: int
    queries: int
    faults: list[str]


def check(home: Home) -> Findings:
    """It changes nothing. Raises UnusableIndexError for an index of another version."""
    if not home.index.is_dir():
        return Findings(0, 0, [])
    for _ in range(_ATTEMPTS):
        commit = set(home.index.glob("*.toc"))
        with suppress(FileNotFoundError):
            findings = _check(home)
            if set(home.index.glob("*.toc")) == commit:  # or the parts saw different commits
                return findings
    raise IndexingError("The index keeps changing. Check it when indexing is done, or paused.")


def _check(home: Home) -> Findings:
    files, faults = verify_files(home.index)
    if faults or not files:
        return Findings(len(files), 0, faults)
    snapshot = IndexReader(home.index).snapshot()
    analyser = QueryAnalyser(snapshot.languages, literal=True)
    corpus = Corpus(snapshot, [])
    samples = list(_samples(snapshot, analyser))
    answers = whoosh_matches(home.index, [query for query, _ in samples])
    for (query, source), theirs in zip(samples, answers, strict=True):
        plan = make_plan(parse(query), analyser)
        docs = [find_matches(corpus, term, text_only=True).docs for term in plan.terms]
        ours = set(np.flatnonzero(satisfying(plan.components, docs, snapshot.live)).tolist())
        # Only our phrases go through closed forms, and words that a line's end has broken.
        if theirs - ours or (ours - theirs and '"' not in query):
            faults.append(f"{query} finds {len(ours):,} documents, and {len(theirs):,} in Whoosh")
        elif source is not None and source not in ours:
            faults.append(f"{query} does not find {snapshot.path(source)}, whose text has it")
    return Findings(len(files), len(samples), faults)


def _samples(snapshot: Snapshot, analyser: QueryAnalyser) -> Iterator[tuple[str, int | None]]:
    """Queries that mean the same to Whoosh, from stored text, and the document each must find."""
    chance, docs = random.Random(0), snapshot.docs_with(snapshot.columns.text_size).tolist()
    budget = _SAMPLED_OCCURRENCES
    for doc in chance.sample(docs, min(len(docs), _SAMPLED_DOCUMENTS)):
        text = snapshot.text_of(doc)
        # Only within a body are all neighbouring words phrases.
        passage = text.passage(chance.choice(text.body)) if text.body else ""
        words = folded_words(passage)
        pairs = [
            it
            for it in pairwise(words)
            if all(word.isalnum() and folded_words(word) == [word] for word in it)
        ]
        if not pairs:
            continue
        # Whoosh takes time for each occurrence.
        stems = analyser.stems([word for pair in pairs for word in pair])
        each = snapshot.collection_freqs(np.array([it for own in stems for it in own], np.uint64))
        costs = np.add.reduceat(each, offsets_of(np.array(list(map(len, stems))))[:-1:2])
        best = int(costs.argmin())
        if costs[best] > budget:
            continue
        budget, (one, other) = budget - int(costs[best]), pairs[best]
        yield from ((query, doc) for query in (one, f"{one} AND {other}", f"{one} OR {other}"))
        if not set(stems[2 * best]) & set(stems[2 * best + 1]):
            yield f'"{one} {other}"', doc
            yield f"{one} AND NOT {other}", None
        if len(one) > 4:
            yield f"{one}*", doc
