"""Which words of a dictionary a pattern's word stands for."""

import numpy as np

from fuzzydesk.analysis import variants
from fuzzydesk.analysis.variants import Distance
from fuzzydesk.arrays import NO_INTS, Bools, Ints
from fuzzydesk.index.dictionary import Dictionary
from fuzzydesk.index.patterns import (
    Neighbour,
    Word,
)


def words_of(dictionary: Dictionary, word: Word) -> Ints:
    if word.glob:
        found = dictionary.matching(word.glob)
    else:
        numbers = [number for stem_id in word.stems for number in dictionary.words_of(stem_id)]
        if word.only:
            numbers = [number for number in numbers if dictionary.folded[number] in word.only]
        numbers += (it for words in other_words(dictionary, word).values() for it in words)
        numbers += (it for glob in word.glued for it in dictionary.glued(glob).tolist())
        found = np.array(numbers) if numbers else NO_INTS
    return found[_has_mark(dictionary, word.marks, found)] if word.marks and len(found) else found


def _has_mark(dictionary: Dictionary, marks: str, words: Ints | slice) -> Bools:
    wanted = np.zeros(256, bool)
    wanted[list(marks.encode())] = True
    return wanted[dictionary.marks[words]]


def other_words(dictionary: Dictionary, word: Word) -> dict[Distance, list[int]]:
    """Those of other stems: other spellings of the word, and longer words that it is a part of."""
    spelled = [
        number
        for text, stem_id in word.spellings
        for number in dictionary.words_of(stem_id)
        if variants.distance(text, dictionary.folded[number]) < Distance.FAR
    ]
    for stem_id in word.umlaut_stems:
        spelled += (
            it
            for it in dictionary.words_of(stem_id)
            if variants.has_umlaut(dictionary.spellings[it])
        )
    longer = [] if word.as_part is None else dictionary.with_part(word.typed, word.as_part).tolist()
    if word.unfinished:
        longer += dictionary.starting_with(word.typed).tolist()
    if not spelled and not longer:
        return {}
    own = {number for stem_id in word.stems for number in dictionary.words_of(stem_id)}
    found = {Distance.SPELLING: set(spelled) - own, Distance.PART: set(longer) - own - set(spelled)}
    return {distance: sorted(words) for distance, words in found.items() if words}


def neighbours(dictionary: Dictionary, kind: Neighbour) -> Ints:
    words = np.flatnonzero(_has_mark(dictionary, kind.marks, slice(None)))
    return words[dictionary.folded.sizes(words) == kind.digits] if kind.digits else words
