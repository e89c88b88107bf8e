"""The default model's two passes: one to find the feedback terms, and the one that counts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fuzzydesk.ranking.candidates import Candidates
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.evidence.opened import Opened
from fuzzydesk.ranking.feedback import feedback_terms
from fuzzydesk.ranking.graded import Graded
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.overrides import Overrides
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Plan, Role
from fuzzydesk.ranking.scorer import Scores, score
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.userdata.searches import Opening


def graded_scores(
    corpus: Corpus,
    plan: Plan,
    matches: list[Matches],
    overrides: Overrides,
    parameters: Parameters,
    openings: Sequence[Opening],
) -> tuple[Graded, Scores]:
    model = Graded(corpus, plan, matches, overrides, parameters)
    candidates = Candidates(corpus.snapshot, plan, model, parameters)

    def scored(select: Callable[[], Selection], dtype: type[np.floating[Any]]) -> Scores:
        while True:  # twice at most
            scores = score(plan.components, model, replace(select(), dtype=dtype))
            if not candidates.widen_if_misled(scores):
                return scores

    words = [n for n in plan.wanted if plan.terms[n].role is Role.WORD]
    if in_text := [n for n in words if len(matches[n].in_text.docs)]:
        # These scores only choose the best documents, so single precision does.
        first, sample = scored(candidates.for_feedback, np.float32), candidates.sample
        found = feedback_terms(corpus.thesaurus, plan, matches, in_text, first, sample, parameters)
        model.take_context(found)
    # After the feedback, so that opening one file leaves the order of the others alone.
    model.take_opened(Opened(corpus, plan, matches, openings, model.marks.rejected))
    return model, scored(candidates.final, np.float64)
