"""Decides which segments to merge."""

from fuzzydesk.index.snapshot import Part

MAX_WEIGHT = 3_500_000  # tokens; bounds the memory of a merge
_SMALLEST_TIER = 20_000
_PER_TIER = 4
_MAX_DELETED = 0.25


def live_weight(part: Part) -> float:
    return part.segment.weight if part.live.all() else part.segment.weight_of(part.live)


def next_merge(parts: list[Part], purge: bool = False) -> list[Part]:
    """Segments of like size, so that each token is merged only a few times.

    With `purge`, any segment that still holds a deleted document is due.
    """
    tiers: dict[int, list[Part]] = {}
    for part in sorted(parts, key=live_weight):
        weight = live_weight(part)
        if not part.live.all() and (purge or weight < part.segment.weight * (1 - _MAX_DELETED)):
            return [part]
        if weight > MAX_WEIGHT / 2:
            continue
        tier = tiers.setdefault(int(weight // _SMALLEST_TIER).bit_length() // 2, [])
        if sum(map(live_weight, tier)) + weight > MAX_WEIGHT:
            return tier
        tier.append(part)
        if len(tier) == _PER_TIER:
            return tier
    return []
