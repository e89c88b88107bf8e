"""Decides which segments to merge.

A search costs some time for each segment, so they grow until they are *full*. A segment is merged
with the smaller ones once there are several, and they make it grow by half. So each token is
rewritten only a few times. A segment with many deletions is rewritten alone.
"""

from fuzzydesk.index.snapshot import SegmentReader

# A full segment. These bound the memory of a merge, and what the deletion of one file rewrites.
MAX_DOCS = 65_535  # and two bytes number them
_MAX_TOKENS = 26_000_000
_MAX_WORDS = 800_000  # distinct in each of the segments that are merged, and added up
_MAX_TEXT = 120_000_000  # compressed bytes

QUICK = 0.04  # of a full segment: such a merge takes no longer than a commit or two
_SMALLEST = 0.001  # smaller segments count as this
_SEVERAL = 4
_GROWTH = 1.5
_MAX_DELETED = 0.25


def next_merge(
    readers: list[SegmentReader], purge: bool = False, limit: float = 1
) -> list[SegmentReader]:
    """With `purge`, any segment that still holds a deleted document is due.

    The result is to be no fuller than the `limit`, or else the merge is left for later.
    """
    sizes = {it: max(fullness(it), _SMALLEST) for it in readers if not it.segment.is_outsize}
    for reader, size in sizes.items():
        deleted = 1 - reader.live_share
        if deleted > (0 if purge else _MAX_DELETED) and min(size, 1) <= limit:
            return [reader]
    rest = sorted((it for it in sizes if sizes[it] <= limit / 2), key=sizes.__getitem__)
    while len(rest) >= _SEVERAL:
        group, room = [], limit
        for reader in reversed(rest):
            if sizes[reader] <= room:
                group.append(reader)
                room -= sizes[reader]
        if limit - room >= _GROWTH * sizes[rest[-1]]:
            return sorted(group, key=readers.index)
        rest.pop()
    return []


def fullness(reader: SegmentReader) -> float:
    """Of its live documents, from 0 to 1."""
    it = reader.segment
    size = max(
        it.text.tokens / _MAX_TOKENS, it.words / _MAX_WORDS, it.stored.text_bytes / _MAX_TEXT
    )
    return max(size * reader.live_share, reader.count / MAX_DOCS)
