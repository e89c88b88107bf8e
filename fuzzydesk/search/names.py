"""How much a term counts for being in a file's name or title."""

import numpy as np

from fuzzydesk.fuzzy.arrays import NO_INTS, Floats, Ints, Sparse, run_lengths
from fuzzydesk.index.snapshot import Located, Snapshot
from fuzzydesk.search.matches import Matches

IN_EXTENSION = 0.1
IN_PART = 0.6


def name_presence(snapshot: Snapshot, matches: list[Matches], wanted: list[int]) -> list[Sparse]:
    """By term. It grows with the share of the name that the query covers, up to 1 for all."""
    if not any(len(found.in_name.docs) or len(found.in_title.docs) for found in matches):
        return [Sparse.empty()] * len(matches)
    name_words = snapshot.column("words_before_extension")
    by_name = _presence([matches[number].in_name for number in wanted], name_words)
    by_title = _presence([matches[number].in_title for number in wanted], snapshot.title_words)
    result = []
    for found in matches:
        name, title = found.in_name, found.in_title
        if not len(name.docs) and not len(title.docs):
            result.append(Sparse.empty())
            continue
        presence = np.zeros(snapshot.size)
        presence[name.docs] = IN_EXTENSION
        proper = name.docs[name.first < name_words[name.docs]]
        presence[proper] = by_name[proper]
        presence[title.docs] = np.maximum(presence[title.docs], by_title[title.docs])
        result.append(Sparse.of(presence))
    return result


def _presence(matches: list[Located], lengths: Ints) -> Floats:
    covered = [NO_INTS]
    for found in matches:
        last = np.minimum(found.last, lengths[found.docs].astype(np.int64) - 1)
        for offset in range(int((last - found.first).max(initial=-1)) + 1):
            inside = found.first + offset <= last
            covered.append((found.docs[inside] << 32) + found.first[inside] + offset)
    words = run_lengths(np.sort(np.concatenate(covered)))[0]
    coverage = np.bincount(words >> 32, minlength=len(lengths)) / np.maximum(lengths, 1)
    return IN_PART + (1 - IN_PART) * coverage**2
