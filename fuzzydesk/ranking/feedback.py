"""Pseudo-relevance feedback: the words that a query's best documents share become expansion terms.

The interface calls them the query's *context*.
"""

from functools import reduce

import numpy as np

from fuzzydesk.arrays import Bools, Floats, Ints, factorize, largest, locate, sums
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Plan, Role
from fuzzydesk.ranking.scorer import Scores
from fuzzydesk.thesaurus.correlation import Links, support_of
from fuzzydesk.thesaurus.lookup import Thesaurus, VectorRows

_FAIR_SAMPLE = 10


def feedback_terms(
    thesaurus: Thesaurus,
    plan: Plan,
    matches: list[Matches],
    terms: list[int],
    scores: Scores,
    sample: Ints,
    parameters: Parameters,
) -> dict[int, Links]:
    """For each of the given terms, from scores without feedback. The `sample` stands for all."""
    snapshot = thesaurus.snapshot
    docs, merits = _best_documents(plan, scores, sample, snapshot.files, parameters.feedback_docs)
    if len(docs) < 2:
        return {}
    mentions = reduce(np.add, (matches[number].term_freqs(docs) for number in terms))
    support = support_of(np.maximum(mentions, 1), snapshot.lengths[docs])
    doc_weights = np.exp(parameters.feedback_sharpness * (merits / merits.max() - 1)) * support
    shared, has_word = _centroid(thesaurus.term_vectors(docs), doc_weights, support, parameters)
    # In `hadoop OR flour`, what the Hadoop notes share says nothing about flour. So a term gets
    # only words from documents with a term of one of its own components.
    has_term = {number: locate(matches[number].docs, docs)[1] for number in terms}
    usable_docs = {number: np.zeros(len(docs), bool) for number in terms}
    for component in plan.components:
        own = [it.term for it in component if not it.negated and it.term in has_term]
        has_any = np.logical_or.reduce([has_term[number] for number in own])
        for number in own:
            usable_docs[number] |= has_any
    found = {}
    for number, usable in usable_docs.items():
        pattern = plan.terms[number].pattern
        assert pattern
        own_stems = np.sort(thesaurus.own_stems(pattern))
        kept = has_word[usable].any(axis=0) & ~locate(own_stems, shared.stems)[1]
        found[number] = Links(shared.stems[kept], shared.strengths[kept])
    return found


def _best_documents(
    plan: Plan, scores: Scores, sample: Ints, files: Bools, limit: int
) -> tuple[Ints, Floats]:
    """Ascending, and each with a positive measure of how good it is."""
    candidates = ((scores.grades > 0) & scores.selection.take(files)).nonzero()[0]
    logs = scores.logs[candidates]
    if sum(plan.terms[n].role in (Role.WORD, Role.REQUIRED) for n in plan.wanted) == 1:
        merits = np.exp(logs)
    elif len(candidates):
        usual = scores.logs[scores.selection.places_of(sample[files[sample]])]
        finite = np.sort(usual[np.isfinite(usual)])  # `median` is slow on ties
        if len(finite) < _FAIR_SAMPLE:  # so few have a score that they are all candidates
            finite = np.sort(scores.logs[np.isfinite(scores.logs) & scores.selection.take(files)])
        merits = logs - (finite[len(finite) // 2] + finite[(len(finite) - 1) // 2]) / 2
    else:
        merits = logs
    best = np.sort(largest(merits, limit))
    return scores.selection.numbers[candidates[best]], merits[best]


def _centroid(
    vectors: VectorRows, doc_weights: Floats, support: Floats, parameters: Parameters
) -> tuple[Links, Bools]:
    """Rocchio's weighted sum of unit tf-idf vectors, cut to its strongest shared words.

    Also returns which document (row) has which of these words (column).
    """
    rows, values = vectors.rows, vectors.tfs * vectors.idfs
    norms = np.sqrt(np.bincount(rows, np.square(values), len(doc_weights)))
    stems, columns = factorize(vectors.stems)
    totals = sums(columns, values * doc_weights[rows] / norms[rows], len(stems))
    is_shared = sums(columns, support[rows], len(stems)) > 1
    best = largest(totals * is_shared, parameters.feedback_terms)
    has_word = np.zeros((len(doc_weights), len(stems)), bool)
    has_word[rows, columns] = True
    strengths = parameters.feedback_total * totals[best] / totals[best].sum()
    return Links(stems[best], np.minimum(parameters.feedback_cap, strengths)), has_word[:, best]
