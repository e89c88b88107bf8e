"""Checks the index: every checksum, and sample queries against Whoosh's own searcher."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fuzzydesk.analysis.analyser import Analyser, stem_ids
from fuzzydesk.analysis.tokens import TOKEN, fold, spelling
from fuzzydesk.index.checking import verify_files, whoosh_matches
from fuzzydesk.index.reader import IndexReader
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.query.parser import parse
from fuzzydesk.ranking.matches import find_matches, satisfying
from fuzzydesk.ranking.plan import make_plan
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
    analyser = Analyser(snapshot.language)
    samples = list(_samples(snapshot, analyser))
    answers = whoosh_matches(home.index, [query for query, _ in samples])
    # Only we read a word that is broken at a line's end as a phrase of its parts.
    with_breaks = {
        base + doc
        for base, reader in snapshot.with_bases()
        for doc in reader.segment.text.docs_at(reader.segment.text.breaks).tolist()
    }
    for (query, source), theirs in zip(samples, answers, strict=True):
        plan = make_plan(parse(query), analyser)
        matches = [find_matches(snapshot, term, text_only=False) for term in plan.terms]
        ours = set(np.flatnonzero(satisfying(plan.components, matches, snapshot.live)).tolist())
        if theirs - ours or ours - theirs - (with_breaks if '"' in query else set()):
            faults.append(f"{query} finds {len(ours):,} documents, and {len(theirs):,} in Whoosh")
        elif source is not None and source not in ours:
            faults.append(f"{query} does not find {snapshot.path(source)}, whose text has it")
    return Findings(len(files), len(samples), faults)


def _samples(snapshot: Snapshot, analyser: Analyser) -> Iterator[tuple[str, int | None]]:
    """Queries that mean the same to Whoosh, from stored text, and the document each must find."""
    chance, docs = random.Random(0), snapshot.docs_with(snapshot.columns.text_size).tolist()
    budget = _SAMPLED_OCCURRENCES
    for doc in chance.sample(docs, min(len(docs), _SAMPLED_DOCUMENTS)):
        text = snapshot.text_of(doc)
        # Only within a body are all neighbouring words phrases.
        passage = text.passage(chance.choice(text.body)) if text.body else ""
        words = list(map(spelling, TOKEN.findall(passage)))
        pairs = [
            it
            for it in pairwise(words)
            if all(analyser.words(w) == [fold(w)] and w.isalpha() for w in it)
        ]
        if not pairs:
            continue
        # Whoosh takes time for each occurrence.
        stems = stem_ids(analyser.stems([fold(word) for pair in pairs for word in pair]))
        costs = snapshot.collection_freqs(stems).reshape(-1, 2).sum(axis=1)
        one, other = pairs[int(costs.argmin())]
        if (budget := budget - int(costs.min())) < 0:
            return
        yield from ((query, doc) for query in (one, f"{one} AND {other}", f"{one} OR {other}"))
        if len({*analyser.stems([fold(one), fold(other)])}) == 2:
            yield f'"{one} {other}"', doc
            yield f"{one} AND NOT {other}", None
        if len(one) > 4:
            yield f"{one}*", doc
