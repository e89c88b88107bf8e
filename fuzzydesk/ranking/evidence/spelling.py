"""Near spellings, which stand in for a word that no file has."""

from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from fuzzydesk.analysis.tokens import fold
from fuzzydesk.arrays import Floats
from fuzzydesk.index.patterns import Word as WordPattern
from fuzzydesk.ranking.algebra import algebraic_sum
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.evidence import Evidence, Expansions, Slot
from fuzzydesk.ranking.evidence.word import Word
from fuzzydesk.ranking.matches import Matches, find_matches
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


class Spelling:
    def __init__(
        self, corpus: Corpus, plan: Plan, matches: list[Matches], parameters: Parameters
    ) -> None:
        self._stand_ins: dict[int, list[_StandIn]] = {}
        absent = [n for n in plan.wanted if plan.terms[n].spelling and not len(matches[n].docs)]
        for number in absent[:MAX_CORRECTED]:
            for rank, (word, stems) in enumerate(
                corpus.speller.corrections(plan.terms[number].spelling)
            ):
                weight = parameters.other_spelling_weight if rank else parameters.spelling_weight
                for stem in stems:
                    term = Term(Role.WORD, WordPattern((stem,), typed=fold(word)))
                    if len((found := find_matches(corpus, term)).docs):
                        source = Word(
                            corpus.snapshot, Plan([term], [[Factor(0)]]), [found], parameters
                        )
                        self._stand_ins.setdefault(number, []).append(
                            _StandIn(word, stem, weight, found, source)
                        )

    def likeliest(self) -> dict[int, Matches]:
        """By mistyped term, the matches of the word that was most likely meant."""
        return {
            term: max(
                (it.matches for it in own if it.word == own[0].word), key=lambda it: len(it.docs)
            )
            for term, own in self._stand_ins.items()
        }

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        if slot.negated or not (stand_ins := self._stand_ins.get(slot.term)):
            return None
        degrees = np.zeros((len(stand_ins), selection.size), selection.dtype)
        for row, stand_in in zip(degrees, stand_ins, strict=True):
            found = stand_in.source.evidence(slot._replace(term=0), selection)
            row[found.places] = stand_in.weight * found.degrees
        total = reduce(algebraic_sum, degrees)
        return Evidence("spelling", total, expansions=partial(_by_word, stand_ins, total, degrees))


def _by_word(stand_ins: list[_StandIn], total: Floats, degrees: Floats) -> list[Expansions]:
    stems = np.array([it.stem for it in stand_ins], np.uint64)
    return [Expansions("spelling", total, stems, degrees, {it.stem: it.word for it in stand_ins})]
