"""Tells a folder that is away from one whose files were deleted."""

import json
import os
from collections.abc import Iterable

import psutil

from fuzzydesk.files import is_within, replace_text
from fuzzydesk.home import Home

_REMOTE = ("nfs", "cifs", "smb", "afp", "webdav", "davfs", "9p", "ceph", "afs", "fuse.", "vboxsf")


def mount_table() -> dict[str, bool]:
    """Each mount point, and whether it may change without this machine hearing of it."""
    return {
        mount.mountpoint: mount.fstype.startswith(_REMOTE) or "remote" in mount.opts.split(",")
        for mount in psutil.disk_partitions(all=True)
    }


class Volumes:
    """Remembers the watched folders and the mount points below them, as last seen online."""

    def __init__(self, home: Home) -> None:
        self._file = home.cache / "volumes.json"
        self._seen: dict[str, tuple[int, bool]] = {}  # inode, and whether it was a mount point
        self.offline: set[str] = set()
        self.remote: list[str] = []
        # Changes whenever a watch set on these folders would have gone deaf.
        self.identity: dict[str, tuple[int, int]] = {}
        try:
            saved = json.loads(self._file.read_bytes())
            self._seen = {path: (int(inode), bool(mount)) for path, (inode, mount) in saved.items()}
        except (OSError, ValueError, TypeError, AttributeError):
            pass
        self._saved = dict(self._seen)

    def check(self, roots: Iterable[str]) -> "Volumes":
        roots, mounts = list(roots), mount_table()
        places = {*roots, *mounts, *self._seen}
        places = {place for place in places if any(is_within(place, root) for root in roots)}
        self._seen = {place: seen for place, seen in self._seen.items() if place in places}
        self.offline, self.identity = set(), {}
        for place in places:
            try:
                status = os.stat(place)
                away = self._is_stand_in(place, status.st_ino, place in mounts)
            except OSError:
                away = True
            if away:
                self.offline.add(place)
            else:
                self._seen[place] = (status.st_ino, place in mounts)
                self.identity[place] = (status.st_dev, status.st_ino)
        self.remote = [place for place in self.identity if _is_remote(place, mounts)]
        return self

    def _is_stand_in(self, place: str, inode: int, mounted: bool) -> bool:
        """Unmounting leaves another folder at the same path, usually an empty one."""
        if not os.path.isdir(place):
            return True
        old_inode, was_mounted = self._seen.get(place, (inode, mounted))
        if was_mounted and not mounted:
            return True
        return inode != old_inode and not mounted and not os.listdir(place)

    def holds(self, path: str) -> bool:
        """Whether the path is in a folder that is offline."""
        return any(is_within(path, folder) for folder in self.offline)

    def forget_offline(self) -> None:
        self._seen = {place: seen for place, seen in self._seen.items() if place in self.identity}

    def save(self) -> None:
        if self._seen != self._saved:
            replace_text(self._file, json.dumps(self._seen))
            self._saved = dict(self._seen)


def offline_folders(home: Home, folders: Iterable[str]) -> list[str]:
    return sorted(Volumes(home).check(map(os.path.realpath, folders)).offline)


def _is_remote(place: str, mounts: dict[str, bool]) -> bool:
    above = max((mount for mount in mounts if is_within(place, mount)), key=len, default="")
    return mounts.get(above, False) or place.startswith("\\\\")
