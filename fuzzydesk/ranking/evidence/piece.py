"""A short piece of a name, which may be there by chance: `port` in "passport.pdf"."""

from fuzzydesk.ranking.evidence import Evidence, Slot
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Plan, Role
from fuzzydesk.ranking.selection import Selection


class Piece:
    def __init__(self, plan: Plan, matches: list[Matches], parameters: Parameters) -> None:
        self._plan, self._matches, self._degree = plan, matches, parameters.piece_degree

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        possible = self._matches[slot.term].possible
        if (
            slot.negated
            or self._plan.terms[slot.term].role is not Role.WORD
            or not len(possible.docs)
        ):
            return None
        places, shares = selection.restrict(possible)
        return Evidence("name", self._degree * (1 + shares) / 2, places)
