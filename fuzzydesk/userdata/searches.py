"""Saved searches, and the history of recent ones."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from fuzzydesk.userdata import store
from fuzzydesk.userdata.home import Home

_HISTORY = 200


@dataclass(slots=True)
class Searches:
    saved: list[str] = field(default_factory=list)
    history: list[str] = field(default_factory=list)  # newest first

    def remember(self, query: str) -> None:
        self.history = list(dict.fromkeys([query, *self.history]))[:_HISTORY]

    def toggle_saved(self, query: str) -> None:
        others = [other for other in self.saved if other != query]
        self.saved = others if query in self.saved else [*others, query]


def load_searches(home: Home) -> Searches:
    return _parse(home, store.read(home.searches))


def edit_searches(home: Home, edit: Callable[[Searches], object]) -> None:
    def change(data: dict[str, Any]) -> dict[str, Any]:
        searches = _parse(home, data)
        edit(searches)
        return asdict(searches)

    store.update(home.searches, change)


def _parse(home: Home, data: dict[str, Any]) -> Searches:
    lists = [data.get("saved", []), data.get("history", [])]
    if not all(isinstance(it, list) and all(isinstance(q, str) for q in it) for it in lists):
        raise store.StoreError(home.searches, "does not hold lists of queries")
    return Searches(*map(list, lists))
