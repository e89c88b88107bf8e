"""Finds out what is on disk. Events are only hints; this is the truth."""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from fuzzydesk.document import IN_THE_CLOUD
from fuzzydesk.index.entry import bare_stamp
from fuzzydesk.system.bundles import main_part
from fuzzydesk.system.file_access import is_in_the_cloud, is_junction, system_path
from fuzzydesk.system.paths import is_within
from fuzzydesk.worker.catalog import Catalog, Files
from fuzzydesk.worker.scan.scope import Scope

CAN_HIDE = sys.platform != "linux"  # asking about each file would slow a rescan for nothing


@dataclass(slots=True)
class Scan:
    files: Catalog = field(default_factory=Catalog)
    # Paths that could not be looked into, with the reason. What they held is kept.
    unreadable: dict[str, str] = field(default_factory=dict)
    passed_over: list[str] | None = None  # if it is a list, it gets all that a walk leaves out
    known: Catalog | None = None  # what is likely to be found
    _listings: dict[str, set[str]] = field(default_factory=dict)

    def names_in(self, folder: str) -> set[str]:
        if folder not in self._listings:
            self._listings[folder] = set(os.listdir(system_path(folder)))
        return self._listings[folder]


def scan(
    paths: Iterable[str],
    scope: Scope,
    offline: set[str],
    noting: bool = False,
    known: Catalog | None = None,
) -> Scan:
    """All regular files at or below the paths. Symbolic links are not followed."""
    found = Scan(passed_over=[] if noting else None, known=known)
    for path in paths:
        for root in scope.roots:
            if root != path and is_within(root, path) and root not in offline:
                _walk(root, root, scope, offline, found)
        if not any(is_within(path, folder) for folder in offline):
            _look_at(path, scope, offline, found)
    return found


def _look_at(path: str, scope: Scope, offline: set[str], found: Scan) -> None:
    try:
        status = os.lstat(system_path(path))
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        found.unreadable[path] = error.strerror or str(error)
        return
    root, is_folder = scope.root_of(path), stat.S_ISDIR(status.st_mode)
    if root is None or not scope.includes(path, is_folder) or hidden_step(path, root, scope):
        return
    if sys.platform != "linux" and not _is_listed(path, root, found):
        return
    if is_folder:
        _walk(root, path, scope, offline, found)
    elif stat.S_ISREG(status.st_mode):
        found.files.put(path, bare_stamp(status))


def hidden_step(path: str, root: str, scope: Scope) -> str | None:
    """The file, or a folder around it, that is marked as hidden or is a junction."""
    with suppress(OSError):
        for place in map(str, _steps(path, root) if CAN_HIDE else ()):
            status = os.lstat(system_path(place))
            if is_junction(status) or scope.hides(root, place, status):
                return place
    return None


def _is_listed(path: str, root: str, found: Scan) -> bool:
    """After a rename to `A.txt`, `a.txt` still opens."""
    with suppress(OSError):
        return all(it.name in found.names_in(str(it.parent)) for it in _steps(path, root))
    return True


def _steps(path: str, root: str) -> Iterable[Path]:
    return takewhile(lambda it: len(str(it)) > len(root), [Path(path), *Path(path).parents])


def _walk(root: str, start: str, scope: Scope, offline: set[str], found: Scan) -> None:
    folders = [start]
    while folders:
        folder = folders.pop()
        try:
            if is_in_the_cloud(folder):
                found.unreadable[folder] = IN_THE_CLOUD
            elif folder != root and (status := main_part(folder)):
                found.files.put(folder, bare_stamp(status))
            else:
                with os.scandir(system_path(folder)) as listing:
                    folders += _take_stock(root, folder, listing, scope, offline, found)
        except FileNotFoundError:
            continue
        except OSError as error:
            found.unreadable[folder] = error.strerror or str(error)


def _take_stock(
    root: str,
    folder: str,
    listing: Iterable[os.DirEntry[str]],
    scope: Scope,
    offline: set[str],
    found: Scan,
) -> list[str]:
    """Notes a folder's files, and returns the folders in it. A rescan's time is spent here."""
    prefix, files, folders = os.path.join(folder, ""), Files(), []
    suspect = scope.sieve(root, folder)
    for entry in listing:
        name = entry.name
        try:
            if entry.is_file(follow_symlinks=False):
                if not (suspect(name) and scope.skips(root, prefix + name, False)):
                    status = entry.stat(follow_symlinks=False)
                    if not (CAN_HIDE and scope.hides(root, prefix + name, status)):
                        files[name] = bare_stamp(status)
                        continue
            elif (
                entry.is_dir(follow_symlinks=False)
                and prefix + name not in offline
                and not scope.skips(root, prefix + name, True)
                and not is_junction(status := entry.stat(follow_symlinks=False))
                and not scope.hides(root, prefix + name, status)
            ):
                folders.append(prefix + name)
                continue
            if found.passed_over is not None:
                found.passed_over.append(prefix + name)
        except FileNotFoundError:
            continue
        except OSError as error:
            found.unreadable[prefix + name] = error.strerror or str(error)
    found.files.add(folder.rstrip(os.sep), files, found.known)
    return folders
