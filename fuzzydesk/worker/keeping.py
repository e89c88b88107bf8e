"""What stays of an earlier reading: a mailbox's old mail, and the text of a file that fails."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fuzzydesk.document import Earlier, Reason
from fuzzydesk.index.entry import ALL_MEMBERS, Entry
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.worker.rescue import OUTDATED


def earlier_mail(
    snapshot: Snapshot, paths: list[str], redo: set[int], hurry: bool = False
) -> dict[str, Earlier]:
    """For those of the files that are mailboxes. Messages with a key in `redo` are read again."""
    keys, path_ids = snapshot.columns.message, snapshot.columns.path_id
    if not keys.any():
        return {}
    docs, found = snapshot.docs_of(paths), {}
    for path_id in np.unique(path_ids[docs[keys[docs] != 0]]):
        own = docs[path_ids[docs] == path_id]
        members = own[keys[own] != 0]
        names = snapshot.members(members)
        columns = (keys[members].tolist(), names, snapshot.columns.fingerprint[members].tolist())
        rows = [row for row in zip(*columns, strict=True) if "/" not in row[1]]  # no attachments
        digests = {key: digest for key, _, digest in rows if key not in redo}
        # The mailbox's own entry is missing or older than its mail if a reading was broken off.
        file = snapshot.entry(int(own[np.argmin(snapshot.columns.is_member[own])]))
        whole = snapshot.columns.stamp_modified_ns[members].max() <= file.stamp.modified_ns
        bookmark = file.bookmark if whole and len(digests) == len(rows) else None
        found[file.path] = Earlier({key: name for key, name, _ in rows}, digests, bookmark, hurry)
    return found


def with_earlier_text(snapshot: Snapshot, entries: list[Entry]) -> Iterator[Entry]:
    """The entries to write. A failed reading keeps the old text, or is dropped if that is all."""
    yield from (entry for entry in entries if not (entry.problem or entry.awaits))
    failed = [entry for entry in entries if entry.problem or entry.awaits]
    docs = snapshot.docs_replaced_by(failed) if failed else {}
    for number, new in enumerate(failed):
        old = snapshot.full_entry(docs[number]) if number in docs else None
        if new.problem and (new.problem.passing or new.problem.reason is Reason.CLOUD_ONLY):
            if (kept := _while_out_of_reach(old, new) if old else new) != old:
                yield replace(kept, unchanged=ALL_MEMBERS)
        elif old and _has_read_less(old, new):
            # After a mere touch, Tesseract has another look all the same.
            awaits = old.awaits or (0 if _same_content(old, new) else new.awaits)
            problem = new.problem if old.problem else None
            yield replace(
                old,
                stamp=new.stamp,
                modified_ns=new.modified_ns,
                fingerprint=new.fingerprint,
                awaits=awaits,
                problem=problem,
            )
        else:
            yield new


def _while_out_of_reach(old: Entry, new: Entry) -> Entry:
    # A file that the cloud has only evicted is as it was read, so nothing is missing.
    evicted = not new.unfinished and not old.unfinished and _same_content(old, new)
    problem = old.problem if evicted else new.problem
    return replace(old, stamp=new.stamp, problem=problem, bookmark=None)


def _has_read_less(old: Entry, new: Entry) -> bool:
    """As when Tesseract has failed, or has not yet run, on a scan that it read before."""
    looks_the_same = (old.size, old.fingerprint) == (new.size, new.fingerprint)
    if (
        new.secret
        or new.unchanged
        or not (_same_content(old, new) or (looks_the_same and new.awaits))
    ):
        return False
    failed = new.awaits or (new.problem and new.problem.reason is not Reason.NO_TEXT)
    ocr_gave_up = old.awaits and not new.awaits and old.stamp.changed_ns != OUTDATED
    return bool(failed and (old.text_size > new.text_size or ocr_gave_up))


def _same_content(old: Entry, new: Entry) -> bool:
    if new.message:
        return old.fingerprint == new.fingerprint
    return (old.stamp.size, old.stamp.modified_ns) == (new.stamp.size, new.stamp.modified_ns)
