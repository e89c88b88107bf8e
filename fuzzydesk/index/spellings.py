"""From stems back to words as the user's files spell them."""

from collections import Counter

import numpy as np

from fuzzydesk.analysis.tokens import shown
from fuzzydesk.arrays import Ints, intersect, run_lengths, take_rows
from fuzzydesk.index.postings import InvertedField
from fuzzydesk.index.snapshot import Snapshot


def spellings_in(snapshot: Snapshot, doc: int, stem_ids: Ints) -> list[str]:
    """For each stem, the form that this document uses most."""
    (found,) = spellings(snapshot, np.array([doc]), stem_ids)
    return [found.get(stem, "") for stem in stem_ids.tolist()]


def spellings(snapshot: Snapshot, docs: Ints, stem_ids: Ints) -> list[dict[int, str]]:
    """The same for each of these ascending documents, by those of the stems that it has."""
    stem_ids = run_lengths(np.sort(stem_ids))[0]
    return [
        it for _, r, own in snapshot.split(docs) for it in _forms(r.segment.text, own, stem_ids)
    ]


def _forms(text: InvertedField, docs: Ints, stem_ids: Ints) -> list[dict[int, str]]:
    found: list[dict[int, str]] = [{} for _ in range(len(docs))]
    known, stems = intersect(stem_ids, text.stems)
    if not len(known):
        return found
    words, sizes = take_rows(text.dictionary.stem_words, stems)
    owners, positions = text.by_word.within(words, edges := text.edges(docs))
    keys, counts = run_lengths(owners << 32 | edges.searchsorted(positions, "right") >> 1)
    owners, forms = keys >> 32, text.dictionary.spellings.take(words)
    lengths = text.dictionary.spellings.sizes(words)
    # The best comes last, and so stays: the commonest, and of equals the shortest and first.
    order = np.lexsort([-owners, -lengths[owners], counts])
    owners = owners[order]
    columns = (keys[order] & 0xFFFFFFFF, stem_ids[known].repeat(sizes)[owners], owners)
    for place, stem, word in zip(*(column.tolist() for column in columns), strict=True):
        found[place][stem] = shown(forms[word])
    return found


def usual_spelling(snapshot: Snapshot, stem_id: int) -> str:
    """The form that all files use most; empty if none has the word any more."""
    counts: Counter[str] = Counter()
    for reader in snapshot.readers:
        text, intact = reader.segment.text, reader.count == reader.segment.size
        for word in text.dictionary.words_of(stem_id):
            own = np.array([word])
            times = (
                text.frequencies(own) if intact else reader.live[text.docs_at(text.positions(own))]
            )
            counts[shown(text.dictionary.spellings[word])] += int(times.sum())
    return min(+counts, key=lambda word: (-counts[word], len(word), word), default="")
