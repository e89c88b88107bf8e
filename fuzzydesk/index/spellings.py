"""From stems back to words as the user's files spell them."""

from collections import Counter

import numpy as np

from fuzzydesk.analysis.tokens import shown
from fuzzydesk.index.snapshot import Snapshot


def spelling_in(snapshot: Snapshot, stem_id: int, doc: int) -> str:
    """The form that this document uses most."""
    reader, local = snapshot.place(doc)
    return _commonest(reader.segment.text.forms_in(stem_id, local))


def usual_spelling(snapshot: Snapshot, stem_id: int) -> str:
    """The form that all files use most; empty if none has the word any more."""
    counts: Counter[str] = Counter()
    for reader in snapshot.readers:
        text, intact = reader.segment.text, reader.live.all()
        for word in text.dictionary.words_of(stem_id):
            positions = text.positions(np.array([word]))
            count = len(positions) if intact else reader.live[text.docs_at(positions)].sum()
            counts[shown(text.dictionary.spellings[word])] += int(count)
    return _commonest(+counts)


def _commonest(counts: dict[str, int]) -> str:
    if len(counts) == 1:
        return next(iter(counts))
    return min(counts, key=lambda word: (-counts[word], len(word), word), default="")
