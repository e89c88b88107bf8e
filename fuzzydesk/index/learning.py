"""Learns the membership weights and the correlation matrix from a snapshot."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from fuzzydesk.fuzzy import weights
from fuzzydesk.fuzzy.arrays import NO_INTS, Bools, Floats, Ints, bounds_of, locate, owners_of, runs
from fuzzydesk.fuzzy.copies import Copies, Passages, mostly_copied
from fuzzydesk.fuzzy.correlation import MIN_HOLDERS, Moments, sampled, support_of
from fuzzydesk.index.arrayfile import Arrays, narrow
from fuzzydesk.index.field import Field
from fuzzydesk.index.snapshot import Part, Snapshot
from fuzzydesk.index.thesaurus import Thesaurus

_THREADS = 2


@dataclass(frozen=True, slots=True)
class Learned:
    weights: dict[str, Arrays]  # by the name of the segment's file
    matrix: Arrays


def warm_up() -> None:
    """Loads what `learn` will need."""
    import_module("fuzzydesk.fuzzy.matrix")


def learn(snapshot: Snapshot) -> Learned:
    found = segment_weights(snapshot, list(snapshot.numbered_parts()))
    parts = [
        Part(old.segment, old.live, new) for old, new in zip(snapshot.parts, found, strict=True)
    ]
    by_name = {part.segment.file.name: part.weights for part in parts}
    return Learned(by_name, matrix_arrays(Snapshot(parts, snapshot.language)))


def _shares(snapshot: Snapshot, docs: Ints, counts: Ints) -> Floats:
    present = weights.presence(counts, snapshot.half_counts[docs])
    return weights.share(present, snapshot.distinct_words[docs])


def segment_weights(snapshot: Snapshot, parts: list[tuple[int, Part]]) -> list[Arrays]:
    """Each segment's key words and each stem's sums, by the statistics of the whole index."""
    if not parts:
        return []
    # By content, so that the outcome does not depend on the order in which files were read.
    ranks = np.argsort(np.lexsort([snapshot.column("entry_id"), snapshot.column("digest")]))
    ranks[~snapshot.live] = -1
    teaching = [(base, part) for base, part in parts if not part.segment.is_outsize]
    copies = Copies(sum(int(part.segment.text.starts[-1]) for _, part in teaching))

    def passages(base: int, part: Part) -> Passages:
        text = part.segment.text
        own_ranks = ranks[base : base + part.segment.size]
        found = copies.passages(text.stems[text.stems_in_order()], text.starts, own_ranks)
        part.segment.release()
        return found

    def weigh(number: int) -> Arrays:
        base, part = teaching[number]
        text = part.segment.text
        original = copies.original(number, int(text.starts[-1]))
        eligible = _has_any(text, original & ~text.fragments())
        found = _weights(snapshot, base, part, eligible, mostly_copied(original, text.starts))
        part.segment.release()
        return found

    with ThreadPoolExecutor(_THREADS) as pool:
        if teaching:
            copies.compare(list(pool.map(passages, *zip(*teaching, strict=True))))
        found = pool.map(weigh, range(len(teaching)))
        return [_no_weights(it) if it.segment.is_outsize else next(found) for _, it in parts]


def _no_weights(part: Part) -> Arrays:
    """Learning from so large a document would take much memory, and relate all its words."""
    zeros = np.zeros(len(part.segment.text.stems), np.uint8)
    return {
        "is_copy": np.ones(1, bool),
        **dict.fromkeys(("total", "squares", "rarities"), zeros),
        "key_bounds": np.zeros(2, np.uint8),
        "key_stems": NO_INTS,
        "key_shares": np.empty(0, np.float32),
    }


def rough_weights(snapshot: Snapshot, base: int, part: Part) -> Arrays:
    """Quicker, as it takes copies and fragments of identifiers for words like any other."""
    return _weights(snapshot, base, part, None, np.zeros(part.segment.size, bool))


def _weights(
    snapshot: Snapshot, base: int, part: Part, eligible: Bools | None, is_copy: Bools
) -> Arrays:
    """`eligible` says which postings can be key words."""
    text = part.segment.text
    holders = snapshot.holders(text.stems)
    rarities = weights.rarity(holders, snapshot.with_text).astype(np.float32)
    stems, docs = owners_of(text.stem_postings), text.docs.astype(np.int32)
    kept = text.topical[stems] & (part.live & ~is_copy)[docs]
    stems, docs = stems[kept], docs[kept]
    shares = _shares(snapshot, docs + base, text.counts[kept])
    total = np.bincount(stems, shares, len(text.stems))
    squares = np.bincount(stems, np.square(shares), len(text.stems))
    if eligible is not None:
        own = eligible[kept]
        docs, stems, shares = docs[own], stems[own], shares[own]
    keys = weights.key_words(
        docs, stems, shares.astype(np.float32), rarities, holders >= MIN_HOLDERS, part.segment.size
    )
    return {
        "is_copy": is_copy,
        "total": total,
        "squares": squares,
        "rarities": rarities,
        "key_bounds": narrow(keys.bounds),
        "key_stems": narrow(keys.words),
        "key_shares": keys.shares,
    }


def _has_any(text: Field, wanted: Bools) -> Bools | None:
    """For each posting: whether the word stands at a wanted position. None if all do."""
    if wanted.all():
        return None
    # Sorted by stem and position, the occurrences fall into the postings' runs.
    positions = text.positions_by_stem()
    return np.logical_or.reduceat(wanted[positions], bounds_of(text.counts)[:-1])


def matrix_arrays(snapshot: Snapshot) -> Arrays:
    from fuzzydesk.fuzzy.matrix import Held, correlation_matrix  # SciPy is slow to import

    texts = (part.segment.text for part in snapshot.parts if not part.segment.is_outsize)
    topical = [text.stems[text.topical] for text in texts]
    vocabulary = np.unique(np.concatenate([np.empty(0, np.uint64), *topical]))
    holders = snapshot.holders(vocabulary)
    vocabulary, holders = vocabulary[holders >= MIN_HOLDERS], holders[holders >= MIN_HOLDERS]
    arrays = {
        "stems": vocabulary,
        "holders": narrow(holders),
        "last_serial": np.array([snapshot.column("serial").max(initial=-1)]),
        "documents": np.array([snapshot.count]),
    }
    if not len(vocabulary):
        return arrays

    postings, key_words = [], []
    for base, part in snapshot.numbered_parts():
        text, found = part.segment.text, part.weights
        if part.segment.is_outsize:
            key_words.append((np.zeros(1, np.uint8), np.empty(0, np.int32), found["key_shares"]))
            continue
        rows, known = locate(vocabulary, text.stems)
        known &= text.topical  # as for the sums: a share with no sum would be scaled to 0
        places, sizes = runs(text.stem_postings, np.flatnonzero(known))
        words, docs = np.repeat(rows[known].astype(np.int32), sizes), text.docs[places]
        docs = docs.astype(np.int32) + base
        kept = sampled(snapshot.lots[docs], holders[words]) & snapshot.teaches[docs]
        docs, counts = docs[kept], text.counts[places[kept]]
        support = support_of(counts, snapshot.lengths[docs]).astype(np.float32)
        postings.append((words[kept], docs, _shares(snapshot, docs, counts), support))
        part.segment.release()
        key_words.append(
            (
                np.diff(found["key_bounds"]),
                rows.astype(np.int32)[found["key_stems"]],
                found["key_shares"],
            )
        )
    held = Held(*map(np.concatenate, zip(*postings, strict=True)))
    sizes, key_rows, key_shares = map(np.concatenate, zip(*key_words, strict=True))
    del postings, key_words
    keys = weights.KeyWords(bounds_of(sizes), key_rows, key_shares)
    moments: Moments = Thesaurus(snapshot).moments(vocabulary)
    matrix = correlation_matrix(held, keys, moments, snapshot.teachers)
    links = {"bounds": narrow(matrix.bounds), "words": narrow(matrix.words)}
    return {**arrays, **links, "strengths": matrix.strengths}
