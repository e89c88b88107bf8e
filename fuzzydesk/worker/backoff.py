"""Holds back large files that keep changing, such as logs, and spaces out second tries."""

import time
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

from fuzzydesk.index.entry import Stamp

Key = TypeVar("Key", bound=Hashable)

_RESTS = (0, 2, 8, 20)  # seconds to wait for each MB of text, by the number of readings in a row
_LONGEST_REST = 300.0
_CHEAP = 50_000  # bytes of text
_CALM = 120.0  # after so long without a change, a file starts afresh
_LONGEST_RETRY = 900.0


@dataclass(slots=True)
class _History:
    readings: int = 0
    rest_until: float = 0.0
    last_change: float = 0.0
    gap: float = _LONGEST_REST  # between its last two changes


class Backoff:
    def __init__(self) -> None:
        self.held: dict[str, Stamp] = {}  # each at its latest version
        self._histories: dict[str, _History] = {}

    def note_reading(self, path: str, text_size: int) -> None:
        if text_size > _CHEAP and (history := self._histories.get(path)):
            history.readings += 1
            rest = _RESTS[min(history.readings, len(_RESTS) - 1)] * text_size / 1e6
            history.rest_until = time.monotonic() + min(rest, _LONGEST_REST)

    def hold(self, path: str, stamp: Stamp) -> None:
        now, history = time.monotonic(), self._histories.setdefault(path, _History())
        history.gap, history.last_change = now - history.last_change, now
        self.held[path] = stamp

    def release(self, busy: set[str]) -> dict[str, Stamp]:
        """Takes the files that have rested, or that seem to have stopped changing."""
        now, due = time.monotonic(), {}
        for path, it in list(self._histories.items()):
            if path not in self.held:
                if now > max(it.rest_until, it.last_change) + _CALM:
                    del self._histories[path]
            elif path not in busy and now >= min(it.rest_until, it.last_change + 1 + 3 * it.gap):
                due[path] = self.held.pop(path)
        return due

    def reset(self) -> None:
        self._histories = {path: _History() for path in self.held}


class Retries(Generic[Key]):
    """Each failure doubles the time until the next try."""

    def __init__(self, first_delay: float) -> None:
        self._first_delay = first_delay
        self._delays: dict[Key, float] = {}
        self._times: dict[Key, float] = {}

    def due(self, failing: set[Key]) -> set[Key]:
        """Of all that are failing now. Those returned count as tried."""
        now, due = time.monotonic(), set()
        for key in self._times.keys() - failing:
            del self._times[key], self._delays[key]
        for key in failing:
            if key not in self._times:
                self._delays[key], self._times[key] = self._first_delay, now + self._first_delay
            elif now >= self._times[key]:
                due.add(key)
                self._delays[key] = min(2 * self._delays[key], _LONGEST_RETRY)
                self._times[key] = now + self._delays[key]
        return due
