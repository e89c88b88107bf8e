"""Relevance feedback, as Ogawa gives it: one gradient step on the links behind the score.

A term's membership grows with its link to a word in proportion to the term's weight and the
word's saturated tf. Memberships near their ceiling would make that step vanish, so it keeps this
direction and has a fixed length. It moves only the links to the file's most telling words.
"""

import numpy as np

from fuzzydesk.index.spellings import spellings_in
from fuzzydesk.results.hits import Hit, Model
from fuzzydesk.results.ranking import Ranking
from fuzzydesk.userdata.corrections import Judgement, Link

TOWARD = 0.4
AWAY = 0.1  # a file can be wrong for many reasons, and right for few
WORDS = 20
_TERMS = 30


def judge(query: str, ranking: Ranking, hit: Hit, relevant: bool) -> Judgement:
    doc, snapshot = hit.doc, ranking.snapshot
    graded = ranking.model is Model.DEFAULT
    gradients: dict[str, float] = {}
    for component in hit.components:
        for term in component.terms:
            if term.can_be_linked and not term.negated and component.score and graded:
                share = term.weight * component.score / hit.score
                gradients[term.term] = max(gradients.get(term.term, 0), share)
    stems, tfs = ranking.corpus.thesaurus.top_terms(doc, WORDS)
    words, direction = spellings_in(snapshot, doc, stems), tfs / np.linalg.norm(tfs)
    own = {term.text: term.stems.tolist() for term in ranking.plan.terms}
    rate = TOWARD if relevant else -AWAY
    steps = (
        Link(term, word, round(rate * gradients[term] * value, 4))
        for term in sorted(gradients, key=lambda term: -gradients[term])[:_TERMS]
        for stem, word, value in zip(stems.tolist(), words, direction.tolist(), strict=True)
        if stem not in own[term]
    )
    digest = snapshot.columns.digest.item(doc) if snapshot.columns.text_size[doc] else 0
    return Judgement(query, hit.path, hit.member, relevant, tuple(steps), hit.message, digest)
