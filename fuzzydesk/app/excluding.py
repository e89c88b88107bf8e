"""Changes what is left out of the index, and says which documents that takes out.

The caller then sends the worker `Request.FORGET`.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from fuzzydesk.index.blocks import UnusableIndexError
from fuzzydesk.index.reader import IndexReader
from fuzzydesk.system.paths import is_within, real_path, spelled_as_watched
from fuzzydesk.system.printable import counted
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.searches import Searches, edit_searches, load_searches
from fuzzydesk.userdata.settings import Settings, edit_settings, load_settings
from fuzzydesk.userdata.store import StoreError
from fuzzydesk.worker.scan.exclusions import as_stored, as_typed, check_exclusion
from fuzzydesk.worker.scan.scope import Scope
from fuzzydesk.worker.scan.volumes import check_volumes

__all__ = ["check_exclusion"]


@dataclass(frozen=True, slots=True)
class Departures:
    count: int
    idle: list[str]  # the new exclusions that take nothing out

    @property
    def summary(self) -> str:
        return f"{counted(self.count, 'document')} left the index."

    @property
    def warnings(self) -> list[str]:
        return [f"“{line}” matches no document in the index." for line in self.idle]


def forget(home: Home, given: str) -> tuple[str, Departures | None]:
    """Also returns the folder's real path. Raises ValueError with a message for the user."""
    watched = [real_path(path) for path in load_settings(home).folders]
    folder = spelled_as_watched(real_path(given), watched)
    inside = [path for path in watched if is_within(path, folder)]
    if not inside and not any(is_within(folder, path) for path in watched):
        raise ValueError(f"{folder} is not watched. `fuzzydesk status` lists those that are.")
    paths = _indexed_paths(home)
    known = inside or os.path.lexists(folder) or check_volumes(home, watched).holds(folder)
    if not known and not any(is_within(path, folder) for path in paths or ()):
        raise ValueError(f"{folder} does not exist, so no documents left the index.")
    return folder, _change(home, paths, lambda settings: settings.forget_folder(folder), [])


def exclude(
    home: Home, patterns: list[str], remove: bool, working_folder: str
) -> Departures | None:
    """Adds or removes some. Raises ValueError with a message for the user."""
    roots = [real_path(path) for path in load_settings(home).folders]
    lines = [as_stored(given, roots, working_folder) for given in patterns]

    def edit(settings: Settings) -> None:
        for given, line in zip(patterns, lines, strict=True):
            same = {as_typed(given), as_typed(line)}
            others = [it for it in settings.exclusions if as_typed(it) not in same]
            if remove and others == settings.exclusions:
                hint = f"To undo a built-in one, add “!{given}”."
                raise ValueError(f"“{given}” is not one of your exclusions. {hint}")
            settings.exclusions = others
            if not remove:
                check_exclusion(line)
                settings.exclusions.append(line)

    return _change(home, _indexed_paths(home), edit, [] if remove else lines)


def set_exclusions(home: Home, typed: list[str]) -> Departures | None:
    """Replaces them all. Each has passed `check_exclusion`."""
    before = load_settings(home)
    lines = [it if it in before.exclusions else as_stored(it, before.folders) for it in typed]
    new = [line for line in lines if line not in before.exclusions]
    return _change(home, _indexed_paths(home), lambda it: setattr(it, "exclusions", lines), new)


def forget_openings(home: Home) -> None:
    """Of the files that are no longer searched."""

    def prune(searches: Searches) -> None:
        searches.opened = [it for it in searches.opened if scope.includes(it.path, False)]

    with suppress(StoreError):  # it must not stand in the way of forgetting the text
        if load_searches(home).opened:
            scope = Scope(load_settings(home), home)
            edit_searches(home, prune)


def _indexed_paths(home: Home) -> list[str] | None:
    """One for each document. None if the index is about to be rebuilt."""
    try:
        snapshot = IndexReader(home.index).snapshot()
        return snapshot.paths(np.flatnonzero(snapshot.live))
    except UnusableIndexError:
        return None


def _change(
    home: Home, paths: list[str] | None, edit: Callable[[Settings], object], new: list[str]
) -> Departures | None:
    """`paths` are from before the change, as a running worker may act on it at once."""
    edit_settings(home, edit)
    forget_openings(home)
    if paths is None:
        return None
    settings = load_settings(home)

    def leaving(exclusions: list[str], among: list[str]) -> list[str]:
        scope = Scope(replace(settings, exclusions=exclusions), home)
        out = {path for path in set(among) if not scope.includes(path, False)}
        return [path for path in among if path in out]

    gone = leaving(settings.exclusions, paths)
    others = [line for line in settings.exclusions if line.startswith("!")]
    excluding = (line for line in new if line[:1] not in "!#")
    return Departures(len(gone), [line for line in excluding if not leaving([*others, line], gone)])
