"""Decides which segments to merge, after Lucene's `TieredMergePolicy`.

Segments fall into tiers by size, each four times the last. A full tier is merged into one segment,
so each token is rewritten only a few times. A segment with many deletions is rewritten alone.
"""

from fuzzydesk.index.snapshot import SegmentReader

MAX_COST = 3_500_000  # tokens; bounds the memory of a merge
_SMALLEST_TIER = 20_000
_PER_TIER = 4
_MAX_DELETED = 0.25


def next_merge(readers: list[SegmentReader], purge: bool = False) -> list[SegmentReader]:
    """With `purge`, any segment that still holds a deleted document is due."""
    tiers: dict[int, list[SegmentReader]] = {}
    for reader in sorted(readers, key=_live_cost):
        cost = _live_cost(reader)
        wasteful = cost < reader.segment.merge_cost * (1 - _MAX_DELETED)
        if not reader.live.all() and (purge or wasteful):
            return [reader]
        if cost > MAX_COST / 2:
            continue
        tier = tiers.setdefault((cost // _SMALLEST_TIER).bit_length() // 2, [])
        if sum(map(_live_cost, tier)) + cost > MAX_COST:
            return tier
        tier.append(reader)
        if len(tier) == _PER_TIER:
            return tier
    return []


def _live_cost(reader: SegmentReader) -> int:
    return reader.segment.live_merge_cost(reader.live)
