"""Stand-ins: words that count almost as the term itself would.

They are the near spellings of a word that no file has, and the words that the user has linked.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from fuzzydesk.analysis.tokens import fold
from fuzzydesk.arrays import Floats, Ints, concatenate
from fuzzydesk.index.patterns import Word as WordPattern
from fuzzydesk.ranking.algebra import algebraic_sum, apportion
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.evidence import Evidence, Expansions, Slot
from fuzzydesk.ranking.evidence.word import Word
from fuzzydesk.ranking.matches import Matches, find_matches
from fuzzydesk.ranking.overrides import Overrides
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Factor, Plan, Role, Term
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.ranking.speller import MAX_CORRECTED


class _StandIn(NamedTuple):
    word: str
    stem: int
    weight: float
    matches: Matches
    source: Word


class StandIns:
    def __init__(self, name: str, corpus: Corpus, parameters: Parameters) -> None:
        self._name, self._corpus, self._parameters = name, corpus, parameters
        self._by_term: dict[int, list[_StandIn]] = {}

    def add(self, number: int, word: str, stem: int, weight: float) -> None:
        term = Term(Role.WORD, WordPattern((stem,), typed=fold(word)))
        if len((found := find_matches(self._corpus, term)).docs):
            plan = Plan([term], [(Factor(0),)])
            source = Word(self._corpus.snapshot, plan, [found], self._parameters)
            self._by_term.setdefault(number, []).append(_StandIn(word, stem, weight, found, source))

    def first(self) -> dict[int, _StandIn]:
        """By term, the word that was added first, in the language where most files have it."""
        return {
            term: max(
                (it for it in own if it.word == own[0].word), key=lambda it: len(it.matches.docs)
            )
            for term, own in self._by_term.items()
        }

    def docs(self, term: int, least_weight: float) -> Ints:
        own = self._by_term.get(term, [])
        return concatenate([it.matches.docs for it in own if it.weight >= least_weight])

    def mentions(self, slot: Slot, selection: Selection) -> Iterator[Evidence]:
        """What each stand-in gives."""
        for stand_in in self._by_term.get(slot.term, []):
            found = stand_in.source.evidence(slot._replace(term=0), selection)
            yield replace(found, degrees=stand_in.weight * found.degrees)

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        if slot.negated or not (stand_ins := self._by_term.get(slot.term)):
            return None
        degrees = np.zeros((len(stand_ins), selection.size), selection.dtype)
        for row, found in zip(degrees, self.mentions(slot, selection), strict=True):
            row[found.places] = found.degrees
        by_word = partial(self._by_word, stand_ins, degrees)
        return Evidence(self._name, reduce(algebraic_sum, degrees), expansions=by_word)

    def _by_word(
        self, stand_ins: list[_StandIn], degrees: Floats, total: Floats
    ) -> list[Expansions]:
        stems, words = (
            np.array([it.stem for it in stand_ins], np.uint64),
            {it.stem: it.word for it in stand_ins},
        )
        return [Expansions(self._name, total, stems, apportion(total, degrees), words)]


def near_spellings(
    corpus: Corpus, plan: Plan, matches: list[Matches], parameters: Parameters
) -> StandIns:
    """The likeliest first."""
    found = StandIns("spelling", corpus, parameters)
    absent = [n for n in plan.wanted if plan.terms[n].spelling and not len(matches[n].docs)]
    for number in absent[:MAX_CORRECTED]:
        corrections = corpus.speller.corrections(plan.terms[number].spelling)
        for rank, (word, stems) in enumerate(corrections):
            weight = parameters.other_spelling_weight if rank else parameters.spelling_weight
            for stem in stems:
                found.add(number, word, stem, weight)
    return found


def linked_words(
    corpus: Corpus, plan: Plan, overrides: Overrides, parameters: Parameters
) -> StandIns:
    found = StandIns("related", corpus, parameters)
    for number in plan.wanted:
        if plan.terms[number].role is Role.WORD:
            for stem, strength in overrides.of(plan.terms[number].pattern).fixed.items():
                if strength > 0:
                    weight = parameters.taught_weight * strength
                    found.add(number, overrides.spellings[stem], stem, weight)
    return found
