"""Which documents pass `ext:`, `dir:`, `size:` and `date:`."""

import os
import unicodedata
from collections.abc import Callable
from datetime import date, datetime, time

from fuzzydesk.arrays import Bools, Ints
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.query import tree
from fuzzydesk.system.paths import real_path

# Days outside these years cannot be turned into a time on every system, and no file is there.
_EARLIEST, _LATEST = date(1970, 1, 3), date(2261, 1, 1)


def passing(snapshot: Snapshot, rule: tree.Filter) -> Bools:
    match rule:
        case tree.Extension(values):
            endings = tuple(f".{value}" for value in values)
            return snapshot.where(
                lambda it: it.extensions.where(lambda e: f".{e}".endswith(endings))
            )
        case tree.Folder(path):
            test = _folder_test(path)
            return snapshot.where(lambda stored: stored.folders.where(test))
        case tree.Size(start, stop):
            return _between(snapshot, snapshot.columns.size, start, stop)
        case tree.Modified(start, stop):
            times = snapshot.columns.modified_ns
            return _between(snapshot, times, _midnight(start), _midnight(stop))


def _between(snapshot: Snapshot, values: Ints, start: int | None, stop: int | None) -> Bools:
    passed = snapshot.live
    if start is not None:
        passed = passed & (values >= start)
    return passed if stop is None else passed & (values < stop)


def _midnight(day: date | None) -> int | None:
    if day is None:
        return None
    if day < _EARLIEST:
        return (day - date(1970, 1, 1)).days * 86_400 * 10**9
    return int(datetime.combine(min(day, _LATEST), time()).timestamp()) * 10**9


def _comparable(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold().replace("\\", "/").rstrip("/") + "/"


def _folder_test(path: str) -> Callable[[str], bool]:
    """A whole path names one folder; anything else names folders wherever they are."""
    if os.path.isabs(os.path.expanduser(path)) or path.split("/")[0] in (".", ".."):
        top = _comparable(real_path(path))
        return lambda folder: _comparable(folder).startswith(top)
    names = "/" + _comparable(path)
    return lambda folder: names in _comparable(folder)
