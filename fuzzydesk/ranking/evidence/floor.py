"""The floor: one missing word of several lowers a component, and does not zero it."""

from fuzzydesk.ranking.evidence import Evidence, Slot
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.parameters import Parameters
from fuzzydesk.ranking.plan import Plan, Role
from fuzzydesk.ranking.selection import Selection


class Floor:
    def __init__(self, plan: Plan, matches: list[Matches], parameters: Parameters) -> None:
        self._plan, self._matches, self._floor = plan, matches, parameters.floor

    def evidence(self, slot: Slot, selection: Selection) -> Evidence | None:
        role = self._plan.terms[slot.term].role
        if slot.negated or role is Role.FILTER or not (slot.major_terms > 1 or slot.incidental):
            return None
        if role is Role.REQUIRED:  # a document without the word must get 0
            return Evidence(
                "floor", self._floor, selection.places_of(self._matches[slot.term].docs)
            )
        return Evidence("floor", self._floor)
