"""What to offer before anything is typed."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from fuzzydesk.app.searcher import Searcher
from fuzzydesk.filetypes import FileType
from fuzzydesk.index.columns import place_id
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.userdata.searches import Opening

_CLOCK_SKEW = 86_400  # seconds; a date further ahead is wrong, and would stay on top for good


@dataclass(frozen=True, slots=True)
class Recents:
    opened: list[DocumentInfo]
    changed: list[DocumentInfo]


def recents(searcher: Searcher, openings: Sequence[Opening], limit: int) -> Recents:
    """Only what is in the index, so that an excluded file leaves these lists too."""
    snapshot = searcher.corpus(with_folders=True).snapshot
    ids = dict.fromkeys(place_id(it.path, it.member) for it in openings)
    opened = list(islice((doc for doc in map(snapshot.doc_of, ids) if doc is not None), limit))
    changed = islice((doc for doc in _newest(snapshot, 2 * limit) if doc not in opened), limit)
    return Recents(
        *([DocumentInfo.of(snapshot.entry(doc)) for doc in it] for it in (opened, changed))
    )


def _newest(snapshot: Snapshot, limit: int) -> Iterator[int]:
    """Real files. A mailbox changes with every message, and says nothing about the user's work."""
    columns = snapshot.columns
    mail = snapshot.of_type(FileType.MAIL)
    plausible = columns.modified_ns < (time.time() + _CLOCK_SKEW) * 1e9
    docs = np.flatnonzero(snapshot.files & ~columns.is_member & ~mail & plausible)
    ages = -columns.modified_ns[docs]
    newest = np.argpartition(ages, limit)[:limit] if limit < len(docs) else np.arange(len(docs))
    return iter(docs[newest[np.argsort(ages[newest], kind="stable")]].tolist())
