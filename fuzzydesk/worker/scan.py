"""Finds out what is on disk. Events are only hints; this is the truth."""

import os
import stat
from collections.abc import Iterable
from dataclasses import dataclass, field

from fuzzydesk.files import is_within
from fuzzydesk.index.entry import Stamp
from fuzzydesk.worker.scope import Scope


@dataclass(slots=True)
class Scan:
    files: dict[str, Stamp] = field(default_factory=dict)
    # Paths that could not be looked into, with the reason. What they held is kept.
    unreadable: dict[str, str] = field(default_factory=dict)


def scan(paths: Iterable[str], scope: Scope, offline: set[str]) -> Scan:
    """All regular files at or below the paths. Symbolic links are not followed."""
    found = Scan()
    for path in paths:
        for root in scope.roots:
            if root != path and is_within(root, path) and root not in offline:
                _walk(root, root, scope, offline, found)
        if not any(is_within(path, folder) for folder in offline):
            _look_at(path, scope, offline, found)
    return found


def _look_at(path: str, scope: Scope, offline: set[str], found: Scan) -> None:
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        found.unreadable[path] = error.strerror or str(error)
        return
    root, is_folder = scope.root_of(path), stat.S_ISDIR(status.st_mode)
    if root is None or not scope.includes(path, is_folder):
        return
    if is_folder:
        _walk(root, path, scope, offline, found)
    elif stat.S_ISREG(status.st_mode):
        found.files[path] = Stamp.of(status)


def _walk(root: str, start: str, scope: Scope, offline: set[str], found: Scan) -> None:
    folders = [start]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except FileNotFoundError:
            continue
        except OSError as error:
            found.unreadable[folder] = error.strerror or str(error)
            continue
        for entry in entries:
            try:
                if entry.is_dir(follow_symlinks=False):
                    if entry.path not in offline and not scope.skips(root, entry.path, True):
                        folders.append(entry.path)
                elif entry.is_file(follow_symlinks=False):  # noqa: SIM102
                    if not scope.skips(root, entry.path, False):
                        found.files[entry.path] = Stamp.of(entry.stat(follow_symlinks=False))
            except FileNotFoundError:
                continue
            except OSError as error:
                found.unreadable[entry.path] = error.strerror or str(error)
