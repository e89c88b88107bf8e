"""What each component of a query is about, and which documents are nearest to that."""

from dataclasses import dataclass

import numpy as np

from fuzzydesk.analysis.tokens import fold, folded_words
from fuzzydesk.arrays import Bools, Floats, Ints, Sparse
from fuzzydesk.meaning.chunk_vectors import Nearest
from fuzzydesk.meaning.space import Space
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.matches import Matches, satisfying
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Component, Plan, Role
from fuzzydesk.ranking.rarity import is_rare

MAX_TOPICS = 12  # each costs a few milliseconds


@dataclass(frozen=True, eq=False)
class Topic:
    """The wanted words of a component, read as one text."""

    component: Component
    text: str
    vector: Floats
    known: dict[int, list[str]]  # the folded words of each term that meaning may stand in for
    rare: frozenset[int]  # those of them that need no vouching; see `is_rare`
    nearest: Nearest
    closeness: Sparse  # from 0 to 1, for the same documents

    def cosines_at(self, docs: Ints) -> Floats:
        """Of ascending documents; 0 for one that is not among the nearest."""
        return Sparse(self.nearest.docs, self.nearest.cosines).at(docs)

    def vouches_for(self, term: int) -> bool:
        return term in self.known and term not in self.rare


def prepare_topics(corpus: Corpus, plan: Plan, parameters: Parameters) -> None:
    """Sets the model to work on what `find_topics` and the general links will most likely need."""
    prose = _prose(plan, {})
    if prose and (space := corpus.space()):
        texts = [" ".join(_texts(component, prose).values()) for component in plan.components]
        if len(plan.words) <= parameters.general_words:
            plain = (plan.terms[n] for n in plan.wanted if plan.terms[n].role is Role.WORD)
            texts += filter(space.encoder.knows, (fold(it.spelling) for it in plain))
        space.encoder.prepare(texts)


def _prose(plan: Plan, meant: dict[int, str]) -> dict[int, str]:
    """By wanted term; empty if the query is to have no topics."""
    terms = ((n, plan.terms[n]) for n in plan.wanted if len(plan.components) <= MAX_TOPICS)
    return {n: meant.get(n, it.prose) for n, it in terms if it.prose and it.role is not Role.FILTER}


def _texts(component: Component, prose: dict[int, str]) -> dict[int, str]:
    return {it.term: prose[it.term] for it in component if not it.negated and it.term in prose}


def find_topics(
    corpus: Corpus,
    plan: Plan,
    matches: list[Matches],
    meant: dict[int, str],
    rejected: Ints,
    parameters: Parameters,
) -> dict[Component, Topic]:
    """`meant` has the likeliest word for each mistyped term. `rejected` documents are left out."""
    prose = _prose(plan, meant)
    if not prose or not (space := corpus.space()):
        return {}
    usable = corpus.snapshot.files.copy()
    usable[rejected] = False
    found = (
        _topic(corpus, space, plan, matches, it, prose, usable, parameters)
        for it in plan.components
    )
    return {topic.component: topic for topic in found if topic}


def _topic(
    corpus: Corpus,
    space: Space,
    plan: Plan,
    matches: list[Matches],
    component: Component,
    prose: dict[int, str],
    usable: Bools,
    parameters: Parameters,
) -> Topic | None:
    terms = _texts(component, prose)
    words = {n: folded_words(prose[n]) for n in terms if plan.terms[n].role is not Role.STOP_WORD}
    known = {n: own for n, own in words.items() if all(map(space.encoder.knows, own))}
    spelled = sum(any(map(str.isalpha, own)) for own in words.values())
    if not known or 2 * len(known) < spelled:  # names, or another language
        return None
    text = " ".join(terms.values())
    vector = space.encoder.query(text)
    allowed = satisfying([plan.conditions(component)], [it.docs for it in matches], usable)
    nearest = space.chunks.nearest(vector, allowed, parameters.candidates, parameters.chunk_penalty)
    scantness = np.maximum(1 - nearest.sizes / parameters.scant_tokens, 0)
    nearest = nearest.less(parameters.scant_penalty * scantness * (nearest.first == 0))
    closeness = _closeness(nearest, parameters)
    known = {n: own for n, own in known.items() if plan.terms[n].role is Role.WORD}
    rare = frozenset(
        n
        for n in (known if len(known) <= parameters.general_words else ())
        if plan.terms[n].text.startswith('"')  # whoever quotes remembers the very words
        or is_rare(corpus.snapshot, space.encoder, plan.terms[n], matches[n], parameters.rare_docs)
    )
    return Topic(component, text, vector, known, rare, nearest, Sparse(nearest.docs, closeness))


def _closeness(nearest: Nearest, it: Parameters) -> Floats:
    """Relative to the best, as a short query has low cosines with everything."""
    # What a document is about shows in its opening too.
    behind = nearest.cosines - nearest.opening_cosines
    cosines = nearest.cosines - np.minimum(it.opening_share * behind, it.opening_loss)
    return np.maximum(cosines - it.least_cosine, 0) / (cosines.max(initial=0) + it.cosine_headroom)
