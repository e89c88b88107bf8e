"""Tells a folder whose drive is away from one that was deleted."""

import json
import os
import stat
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from fuzzydesk.system.durable import replace_bytes
from fuzzydesk.system.paths import is_within
from fuzzydesk.userdata.home import Home

_BY_UUID = "/dev/disk/by-uuid"
_LEFT_BY_WINDOWS = ("desktop.ini", "thumbs.db")
_REMOTE = ("nfs", "cifs", "smb", "afp", "webdav", "davfs", "9p", "ceph", "afs", "fuse.", "vboxsf")


def mount_table() -> dict[str, bool]:
    """Each mount point, and whether it may change without this machine hearing of it."""
    table = {}
    for mount in psutil.disk_partitions(all=True):
        point, remote = mount.mountpoint, "remote" in mount.opts.split(",")
        if mount.fstype != "autofs":  # which only waits there for the real one
            table[point] = remote or mount.fstype.startswith(_REMOTE)
        if mount.fstype == "fuse.gvfsd-fuse":  # GNOME's shares are folders in one lasting mount
            with suppress(OSError):
                table |= {os.path.join(point, share): True for share in os.listdir(point)}
    return table


class _Volume(NamedTuple):
    mount_point: str
    serial: str  # tells it from another that is mounted at the same place


_UNKNOWN = _Volume("", "")


class Volumes:
    """Remembers the volume of each watched folder, and of each mount point below them."""

    def __init__(self, home: Home) -> None:
        self._file = home.cache / "volumes.json"
        self._seen: dict[str, _Volume] = {}
        self.offline: set[str] = set()
        self.missing: set[str] = set()  # gone from a volume that is still there
        self.remote: list[str] = []
        # Changes whenever a watch set on these folders would have stopped reporting.
        self.identity: dict[str, tuple[int, int]] = {}
        # Whether a folder holds the files that the index has of it. Only the worker can tell.
        self.recognises: Callable[[str], bool] = lambda _: False
        self._foreign: set[tuple[str, _Volume]] = set()
        self._saved = "{}"
        with suppress(OSError, ValueError, TypeError, AttributeError):
            self._saved = self._file.read_text("utf-8")
            saved = json.loads(self._saved)
            self._seen = {place: _stored_volume(place, *it) for place, it in saved.items()}

    def check(self, roots: Iterable[str]) -> "Volumes":
        roots, mounts = list(roots), mount_table()
        places = {*roots, *mounts, *self._seen}
        places = {place for place in places if any(is_within(place, root) for root in roots)}
        self._seen = {place: seen for place, seen in self._seen.items() if place in places}
        self.offline, self.missing, self.identity = set(), set(), {}
        for place in places:
            try:
                self._check(place, mounts)
            except OSError:  # as from a share that has stopped answering
                self.offline.add(place)
        for place in places - {*roots, *mounts, *self.offline}:  # an ordinary folder again
            self._seen.pop(place, None)
        self.missing &= {*roots}
        self.remote = [place for place in self.identity if _is_remote(place, mounts)]
        return self

    def _check(self, place: str, mounts: dict[str, bool]) -> None:
        before, now = self._seen.get(place), _volume_of(place, mounts)
        try:
            status = os.stat(place)
        except (FileNotFoundError, NotADirectoryError):
            (self.missing if before == now else self.offline).add(place)
            return
        except PermissionError:
            return  # the scan reports it, and keeps what it held
        # Unmounting uncovers another folder at the same path. Files show that it is now in use.
        unmounted = before and len(before.mount_point) > len(now.mount_point)
        is_stand_in = (unmounted or before == _UNKNOWN) and not _holds_files(place)
        if is_stand_in or (before and self._is_another(place, before, now, mounts)):
            self.offline.add(place)
        else:
            self._seen[place] = now
            self.identity[place] = (status.st_dev, status.st_ino)

    def _is_another(
        self, place: str, before: _Volume, now: _Volume, mounts: dict[str, bool]
    ) -> bool:
        """Another stick gets the same letter or name. A copy of ours takes its place, though."""
        serials = [it.serial.rpartition(" ")[2] for it in (before, now)]  # the part that lasts
        if not all(serials) or serials[0] == serials[1] or _is_remote(place, mounts):
            return False
        if (place, now) not in self._foreign and self.recognises(place):
            return False
        self._foreign.add((place, now))
        return True

    def holds(self, path: str) -> bool:
        """Whether the path is in a folder that is offline."""
        return any(is_within(path, folder) for folder in self.offline)

    def forget_offline(self) -> None:
        self._seen = {it: seen for it, seen in self._seen.items() if it not in self.offline}

    def save(self) -> None:
        if (text := json.dumps(self._seen, sort_keys=True)) != self._saved:
            replace_bytes(self._file, text.encode())
            self._saved = text


def check_volumes(home: Home, folders: Iterable[str]) -> Volumes:
    return Volumes(home).check(map(os.path.realpath, folders))


def _stored_volume(place: str, first: str | int, second: object) -> _Volume:
    if isinstance(first, str):
        return _Volume(first, str(second))
    # Index format 2 has the folder's inode, and whether it was a mount point.
    with suppress(OSError):
        if not second and os.stat(place).st_ino == first:
            return _volume_of(place, mount_table())
    return _Volume(place, "") if second else _UNKNOWN


def _mount_point(place: str, mounts: dict[str, bool]) -> str:
    above = (mount for mount in mounts if is_within(place, mount))
    return max(above, key=len, default=Path(place).anchor)


def _volume_of(place: str, mounts: dict[str, bool]) -> _Volume:
    point = _mount_point(place, mounts)
    return _Volume(point, "" if point == "/" else serial_of(point))


def serial_of(mount_point: str) -> str:
    device = os.stat(mount_point).st_dev
    if sys.platform == "win32":
        return str(device & 0xFFFFFFFF)  # Python gives more bits since 3.12
    # For FAT, `f_fsid` is only the device's number, which the next stick gets too.
    with suppress(OSError), os.scandir(_BY_UUID) as disks:
        for disk in disks:
            if disk.stat().st_rdev == device:
                return disk.name
    about = os.statvfs(mount_point)
    size = about.f_blocks if mount_point.startswith("/Volumes/") else ""  # macOS has no such list
    return f"{about.f_fsid} {size}"


def _holds_files(folder: str) -> bool:
    """Hidden or empty ones and links do not count: those get left in a mount point."""
    for place, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "."]
        for name in names:
            if name[0] != "." and name.lower() not in _LEFT_BY_WINDOWS:
                status = os.lstat(os.path.join(place, name))
                if stat.S_ISREG(status.st_mode) and status.st_size:
                    return True
    return False


def _is_remote(place: str, mounts: dict[str, bool]) -> bool:
    return mounts.get(_mount_point(place, mounts), False) or place.startswith("\\\\")
