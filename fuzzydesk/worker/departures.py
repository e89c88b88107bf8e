"""Which documents a change of settings takes out of the index, so that the user can be told."""

from dataclasses import dataclass, replace

import numpy as np

from fuzzydesk.home import Home
from fuzzydesk.index.arrayfile import DamagedIndexError
from fuzzydesk.index.reader import IndexReader
from fuzzydesk.index.storage import OutdatedIndexError
from fuzzydesk.printable import counted
from fuzzydesk.settings import Settings
from fuzzydesk.worker.scope import Scope


def indexed_paths(home: Home) -> list[str] | None:
    """One for each document. None if the index is about to be rebuilt."""
    try:
        snapshot = IndexReader(home.index).snapshot()
    except (DamagedIndexError, OutdatedIndexError):
        return None
    return snapshot.strings("paths", np.flatnonzero(snapshot.live))


@dataclass(frozen=True, slots=True)
class Departures:
    count: int
    idle: list[str]  # the new exclusions that take nothing out

    @classmethod
    def of(cls, paths: list[str], home: Home, settings: Settings, new: list[str]) -> "Departures":
        """`paths` are from before the change, and `settings` from after it."""

        def leaving(exclusions: list[str], among: list[str]) -> list[str]:
            scope = Scope(replace(settings, exclusions=exclusions), home)
            out = {path for path in set(among) if not scope.includes(path, False)}
            return [path for path in among if path in out]

        gone = leaving(settings.exclusions, paths)
        others = [line for line in settings.exclusions if line.startswith("!")]
        excluding = (line for line in new if line[:1] not in "!#")
        idle = [line for line in excluding if not leaving([*others, line], gone)]
        return cls(len(gone), idle)

    @property
    def summary(self) -> str:
        return f"{counted(self.count, 'document')} left the index."

    @property
    def warnings(self) -> list[str]:
        return [f"“{line}” matches no document in the index." for line in self.idle]
