"""Which documents pass `ext:`, `type:`, `dir:`, `size:` and `date:`."""

import os
from collections.abc import Callable
from datetime import date, datetime, time
from fnmatch import fnmatchcase
from functools import cache, lru_cache, partial
from operator import call

from fuzzydesk.analysis.tokens import folded_words
from fuzzydesk.arrays import Bools, Ints
from fuzzydesk.index.pieces import split_into_words
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.query import tree
from fuzzydesk.system.paths import composed, is_within, real_path

# Days outside these years cannot be turned into a time on every system, and no file is there.
_EARLIEST, _LATEST = date(1970, 1, 3), date(2261, 1, 1)


def passing(snapshot: Snapshot, rule: tree.Filter, roots: list[str]) -> Bools:
    match rule:
        case tree.Extension(values):
            endings = tuple(f".{value}" for value in values)
            return snapshot.where(
                lambda it: it.extensions.where(lambda e: f".{e}".endswith(endings))
            )
        case tree.Folder(path):
            test = _folder_test(path, roots)
            return snapshot.where(lambda it: it.folders.labels.where(test))
        case tree.OfType(types):
            return snapshot.where(lambda it: it.types.where(types.__contains__))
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
    return composed(path).casefold().replace("\\", "/").rstrip("/") + "/"


def _folder_test(path: str, roots: list[str]) -> Callable[[str], bool]:
    """A whole path names one folder; anything else names folders wherever they are.

    Each step of that is a folder's whole name, or some words of it. Above the watched folders,
    which every file shares, only whole names count.
    """
    if os.path.isabs(os.path.expanduser(path)) or path.split("/")[0] in (".", ".."):
        top = _comparable(real_path(path))
        return lambda folder: (
            _comparable(folder).startswith(top)
            or ("*" in top and fnmatchcase(_comparable(folder), top.replace("[", "[[]") + "*"))
        )
    steps = [_Step(step) for step in _comparable(path).strip("/").split("/")]
    could_be_first = cache(partial(steps[0], whole=False))

    def test(folder: str) -> bool:
        names = folder.replace("\\", "/").split("/")
        if not any(map(could_be_first, names)):
            return False
        tops = (it.rstrip(os.sep) for it in roots if is_within(folder, it))
        depth = min((it.count(os.sep) for it in tops), default=0)
        above = [level < depth for level in range(len(names))]
        starts = range(len(names) - len(steps) + 1)
        return any(all(map(call, steps, names[it:], above[it:])) for it in starts)

    return test


class _Step:
    """Whether a folder's name fits one step of a path."""

    def __init__(self, wanted: str) -> None:
        self._wanted = f"{wanted}/"
        self._pieces = ["".join(folded_words(it)) for it in wanted.split("*")]

    def __call__(self, name: str, whole: bool) -> bool:
        comparable, words, together = _readings(name)
        if (same := comparable == self._wanted) or whole:
            return same
        if not all(map(together.__contains__, self._pieces)):
            return False
        runs = ("".join(words[a:b]) for b in range(len(words) + 1) for a in range(b))
        return any(fnmatchcase(run, "*".join(self._pieces)) for run in runs)


@lru_cache(maxsize=50_000)  # each query with `dir:` asks about all folders
def _readings(name: str) -> tuple[str, list[str], str]:
    words = folded_words(split_into_words(name))
    return _comparable(name), words, "".join(words)
