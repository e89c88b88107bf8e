"""Recognises files that were only renamed, so that their text need not be read again."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from fuzzydesk.extract.fingerprints import fingerprint
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.index.snapshot import SegmentReader, Snapshot
from fuzzydesk.system.file_access import is_dataless, system_path


class Move(NamedTuple):
    reader: SegmentReader
    doc: int
    path: str
    stamp: Stamp


def likely_targets(gone: dict[str, Stamp], changed: Mapping[str, Stamp]) -> dict[str, str]:
    """By old path."""
    sources = {_identity(path, stamp): path for path, stamp in gone.items()}
    found = ((sources.get(_identity(path, stamp)), path) for path, stamp in changed.items())
    return {source: path for source, path in found if source} if sources else {}


def confirmed_moves(
    snapshot: Snapshot, targets: dict[str, str], changed: Mapping[str, Stamp]
) -> Iterator[Move]:
    """Of each document, a container's members before its own entry."""
    docs = snapshot.docs_of(list(targets))
    is_member = snapshot.columns.is_member[docs]
    files = map(snapshot.entry, docs[~is_member].tolist())
    confirmed = {entry.path for entry in files if _is_same_file(entry, targets[entry.path])}
    for path, member in zip(snapshot.paths(docs), snapshot.members(docs), strict=True):
        name = os.path.basename(path)
        # What a `.gz` holds is named after it.
        if member.partition("/")[0] == os.path.splitext(name)[0] and name != os.path.basename(
            targets[path]
        ):
            confirmed.discard(path)
    for doc in docs[np.argsort(~is_member, kind="stable")].tolist():
        if (path := snapshot.path(doc)) in confirmed:
            yield Move(*snapshot.place(doc), targets[path], changed[targets[path]])


def _is_same_file(entry: Entry, path: str) -> bool:
    from fuzzydesk.extract.credentials import name_hint  # slow to import, and most scans need none

    with suppress(OSError):
        if is_dataless(os.lstat(system_path(path))):
            return True  # it cannot be compared, and the text we have is all there is
    if name_hint(entry.name) != name_hint(os.path.basename(path)):
        return False  # the new name may show that it holds secrets
    # A problem may have been with the name, or with where the file was.
    return not entry.problem and 0 != entry.fingerprint == fingerprint(path)


def _identity(path: str, stamp: Stamp) -> tuple[int, int, int, str]:
    # Another extension may mean another format.
    return stamp.inode, stamp.size, stamp.modified_ns, os.path.splitext(path)[1].lower()
