"""Learns from a judgement, as Ogawa does: one gradient step on the links behind the score.

A term's membership grows with its link to a word in proportion to the term's weight and the
word's presence. Memberships near their ceiling would make that step vanish, so it keeps this
direction and has a fixed length. It moves only the links to the file's most telling words.
"""

import numpy as np

from fuzzydesk.corrections import Judgement, Link
from fuzzydesk.fuzzy.membership import Role
from fuzzydesk.index.spellings import spelling_in
from fuzzydesk.index.thesaurus import Thesaurus
from fuzzydesk.search.ranking import Ranking
from fuzzydesk.search.results import Hit

TOWARD = 0.4
AWAY = 0.1  # a file can be wrong for many reasons, and right for few
WORDS = 20
_TERMS = 30


def judge(query: str, ranking: Ranking, hit: Hit, relevant: bool) -> Judgement:
    doc, snapshot = hit.doc, ranking.snapshot
    pull: dict[str, float] = {}
    for component in hit.components:
        for term in component.terms:
            if term.role is Role.WORD and term.grading and component.score:
                share = term.grading.weight * component.score / hit.score
                pull[term.term] = max(pull.get(term.term, 0), share)
    stems, present = Thesaurus(snapshot).telling_words(doc, WORDS)
    direction = present / np.linalg.norm(present)
    own = {term.text: term.stems.tolist() for term in ranking.plan.terms}
    rate = TOWARD if relevant else -AWAY
    steps = (
        Link(term, spelling_in(snapshot, stem, doc), round(rate * pull[term] * value, 4))
        for term in sorted(pull, key=lambda term: -pull[term])[:_TERMS]
        for stem, value in zip(stems.tolist(), direction.tolist(), strict=True)
        if stem not in own[term]
    )
    return Judgement(query, hit.path, hit.member, relevant, tuple(steps), hit.message)
