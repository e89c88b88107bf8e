"""Finds each term's context: the words that the query's best documents share."""

import numpy as np

from fuzzydesk.fuzzy import context, correlation
from fuzzydesk.fuzzy.arrays import Bools, Floats, largest
from fuzzydesk.fuzzy.correlation import Links
from fuzzydesk.fuzzy.membership import Evidence, Role
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.index.thesaurus import Thesaurus
from fuzzydesk.search.matches import Matches
from fuzzydesk.search.plan import Plan


def find_context(
    snapshot: Snapshot,
    plan: Plan,
    matches: list[Matches],
    terms: dict[int, Evidence],
    log_scores: Floats,
    has_evidence: Bools,
) -> dict[int, Links]:
    """For the given terms, from the scores that they have without it."""
    if not has_evidence.any():
        return {}
    if sum(plan.terms[number].role in (Role.WORD, Role.REQUIRED) for number in plan.wanted) == 1:
        standing = np.exp(log_scores)
    else:
        finite = np.sort(log_scores[np.isfinite(log_scores)])  # with many ties, `median` is slower
        standing = log_scores - (finite[len(finite) // 2] + finite[(len(finite) - 1) // 2]) / 2
    best = np.sort(largest(np.where(has_evidence, standing, 0), context.BEST_DOCUMENTS))
    if len(best) < 2:
        return {}
    thesaurus = Thesaurus(snapshot)
    keys = thesaurus.key_words(best)
    mentions = np.sum([matches[number].counts.at(best) for number in terms], axis=0)
    support = correlation.support_of(np.maximum(mentions, 1), snapshot.lengths[best])
    say = context.votes(standing[best]) * support
    shared, has = context.shared_words(
        keys.owners, keys.stems, keys.shares * keys.rarities, say, support
    )
    # In `hadoop OR flour`, what the Hadoop notes share says nothing about flour.
    holds = {number: term.presence.at(best) > 0 for number, term in terms.items()}
    speaks_for = {number: np.zeros(len(best), bool) for number in terms}
    for product in plan.products:
        own = [factor.term for factor in product if not factor.negated and factor.term in terms]
        holds_any = np.any([holds[number] for number in own], axis=0)
        for number in own:
            speaks_for[number] |= holds_any
    found = {}
    for number, speakers in speaks_for.items():
        pattern = plan.terms[number].pattern
        assert pattern
        usable = has[speakers].any(axis=0) & ~np.isin(shared.words, thesaurus.own_stems(pattern))
        found[number] = Links(shared.words[usable], shared.strengths[usable])
    return found
