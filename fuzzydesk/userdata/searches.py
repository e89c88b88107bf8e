"""Saved searches, and the history of recent ones with the files that were opened."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from fuzzydesk.userdata import store
from fuzzydesk.userdata.home import Home

_HISTORY = 200


@dataclass(frozen=True, slots=True)
class Opening:
    query: str  # empty if the file was opened without one
    path: str
    member: str = ""


@dataclass(slots=True)
class Searches:
    saved: list[str] = field(default_factory=list)
    history: list[str] = field(default_factory=list)  # this and the next: newest first
    opened: list[Opening] = field(default_factory=list)

    @property
    def finished(self) -> list[str]:
        """The history without the fragments that were searched with a star."""
        return [query for query in self.history if not query.endswith("*")]

    def remember(self, opening: Opening) -> None:
        self.history = list(dict.fromkeys(filter(None, [opening.query, *self.history])))[:_HISTORY]
        self.opened = list(dict.fromkeys([opening, *self.opened]))[:_HISTORY]

    def clear_history(self) -> None:
        self.history, self.opened = [], []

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
    try:
        saved, history = _texts(data.get("saved", [])), _texts(data.get("history", []))
        opened = [
            Opening(*_texts([it["query"], it["path"], it["member"]]))
            for it in data.get("opened", [])
        ]
    except (TypeError, KeyError):
        raise store.StoreError(home.searches, "does not hold lists of queries") from None
    return Searches(saved, history, opened)


def _texts(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(it, str) for it in value):
        raise TypeError
    return list(value)
