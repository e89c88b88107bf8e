"""What is left out of the watched folders and why, and how to bring each thing in."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from fuzzydesk.system.file_access import system_path
from fuzzydesk.system.paths import is_within, real_path
from fuzzydesk.system.printable import counted
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import Settings, load_settings
from fuzzydesk.worker.scan.clutter import HIDDEN
from fuzzydesk.worker.scan.exclusions import as_stored
from fuzzydesk.worker.scan.scope import Cause, Scope, Skip
from fuzzydesk.worker.scan.walk import scan


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    is_folder: bool
    skip: Skip

    @property
    def target(self) -> str:
        """Where it leads, if it is a link."""
        return self.skip.detail if self.skip.cause is Cause.LINK else ""

    @property
    def can_be_included(self) -> bool:
        """Not a link to a file: only its whole folder could be, and that may be any."""
        return self.is_folder or not self.target

    def include(self, settings: Settings) -> None:
        if self.skip.cause is Cause.FORGOTTEN:
            settings.forgotten = [it for it in settings.forgotten if it != self.path]
        elif self.skip.cause is Cause.LINK:
            settings.add_folder(self.target)
        else:
            settings.exclusions.append(as_stored(f"!{self.path}", settings.folders))


@dataclass(frozen=True, slots=True)
class Group:
    why: str
    items: list[Skipped]

    @property
    def amount(self) -> str:
        folders = sum(it.is_folder for it in self.items)
        counts = {"folder": folders, "file": len(self.items) - folders}
        return ", ".join(counted(count, noun) for noun, count in counts.items() if count)

    def include(self, settings: Settings) -> None:
        skip = self.items[0].skip
        if skip.cause is not Cause.PATTERN:
            for item in self.items:
                item.include(settings)
        elif skip.detail in settings.exclusions:
            settings.exclusions.remove(skip.detail)
        elif f"!{skip.detail}" not in settings.exclusions:
            settings.exclusions.append(f"!{skip.detail}")


def skipped(home: Home) -> list[Group]:
    """It walks the folders. Links come first, as they are the least expected; then the largest."""
    settings = load_settings(home)
    groups = defaultdict[str, list[Skipped]](list)
    for item in _items(home, Scope(settings, home)):
        groups[_reason(item, settings)].append(item)
    found = [Group(why, sorted(items, key=lambda it: it.path)) for why, items in groups.items()]
    return sorted(found, key=lambda it: (not it.items[0].target, -len(it.items), it.why))


def _items(home: Home, scope: Scope) -> Iterator[Skipped]:
    for path in dict.fromkeys(scan(scope.roots, scope, set(), noting=True).passed_over or ()):
        is_folder, target = os.path.isdir(system_path(path)), real_path(path)
        if path in scope.roots or any(is_within(target, str(it)) for it in (home.data, home.cache)):
            continue
        if target != path:
            if (
                os.path.exists(path)
                and not scope.root_of(target)
                and scope.includes(path, is_folder)
            ):
                yield Skipped(path, is_folder, Skip(path, Cause.LINK, target))
        elif skip := scope.skip_of(path, is_folder):
            yield Skipped(path, is_folder, skip)
        elif is_folder or os.path.isfile(system_path(path)):
            yield Skipped(path, is_folder, Skip(path, Cause.MARKED_HIDDEN))


def _reason(item: Skipped, settings: Settings) -> str:
    skip = item.skip
    if not item.can_be_included:
        return "Links to files outside: add the folders that hold them"
    if skip.cause is not Cause.PATTERN:
        return {
            Cause.LINK: "Links to folders outside",
            Cause.FORGOTTEN: "Folders that you removed",
            Cause.MARKED_HIDDEN: "Marked as hidden",
        }.get(skip.cause, f"What looks like {skip.detail}")
    if skip.detail in settings.exclusions:
        return f"Your exclusion “{skip.detail}”"
    return (
        "Hidden: the name starts with a dot"
        if skip.detail == HIDDEN
        else f"Built in: “{skip.detail}”"
    )
