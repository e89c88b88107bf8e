"""A field's words: written in the order of their stems, so that all forms are one slice."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import ne

import numpy as np

from fuzzydesk.analysis import variants
from fuzzydesk.analysis.analyser import (
    COMPOUNDING,
    LANGUAGES,
    is_topical,
    stem_ids,
    unimportant_stems,
)
from fuzzydesk.analysis.tokens import JOINERS, fold
from fuzzydesk.arrays import Bools, Ints, locate, offsets_of
from fuzzydesk.index.arrayfile import Arrays, narrow, nested, section
from fuzzydesk.index.strings import Strings

FORM_BITS = 7  # a posting tells so many forms of its stem apart; more share their bits
_SHORTEST_COMPOUND = 7
_REMEMBERED = 32
_MAX_RUNS = 4  # of letters and of digits in a word with parts; a hash has more
_LETTER, _DIGIT, _JOINER = 1, 4, 16  # no two pairs of these have the same sum
_JOINER_SIGN = re.compile(f"[{re.escape(JOINERS)}]")
_KINDS = np.zeros(256, np.uint8)
_KINDS[ord("A") :], _KINDS[ord("0") : ord("9") + 1] = _LETTER, _DIGIT
_KINDS[list(JOINERS.encode())] = _JOINER


@dataclass(frozen=True, slots=True)
class PackedDictionary:
    arrays: Arrays
    used: Ints  # the numbers in the input of the words that occur
    renumber: Ints  # by a word's number in the input: its number in `arrays`
    stem_of: Ints  # likewise: its stem
    form_of: Ints  # likewise: which of its stem's `FORM_BITS` it has
    stop: Bools  # by stem
    closed_content: Ints  # closed forms that are no stop words; they add nothing to a length


def pack_dictionary(
    spellings: list[str], languages: Ints, frequency: Ints, at_breaks: Ints
) -> PackedDictionary:
    """The arrays go by spelling. `at_breaks` counts it in words that a line's end has broken."""
    used = np.flatnonzero(frequency)
    spellings, languages = [spellings[number] for number in used.tolist()], languages[used]
    folded = list(map(fold, spellings))
    ids, names = np.empty(len(used), np.uint64), set()
    texts = np.array(folded, object)
    for language in np.unique(languages).tolist():
        own = np.flatnonzero(languages == language)
        ids[own] = stem_ids(texts[own].tolist(), LANGUAGES[language])
        names.add(LANGUAGES[language])
    stems, word_stems = np.unique(ids, return_inverse=True)
    alphabetical = np.array(sorted(range(len(used)), key=folded.__getitem__), np.int64)
    topical = np.fromiter(map(is_topical, folded), bool)  # before the shuffle, which slows it
    order = alphabetical[np.argsort(word_stems[alphabetical], kind="stable")]
    spellings, folded = np.array(spellings, object)[order].tolist(), texts[order].tolist()
    word_stems, languages = word_stems[order], languages[order]
    used, topical = used[order], topical[order]
    stem_words = offsets_of(np.bincount(word_stems))
    # Equal folded words are neighbours now, and count as one form.
    forms = np.cumsum(np.fromiter(map(ne, folded, ["", *folded]), bool, len(folded)))
    renumber, stem_of, form_of = np.zeros((3, len(frequency)), np.uint32)
    renumber[used], stem_of[used] = np.arange(len(used)), word_stems
    form_of[used] = (forms - forms[stem_words[word_stems]]) % FORM_BITS
    packed = Strings.pack(spellings)
    marks, extents, has_parts = _describe(spellings, packed)
    compounding = np.isin(languages, [LANGUAGES.index(it) for it in COMPOUNDING])
    if compounding.any():
        compounding &= np.fromiter(map(len, folded), np.int64) >= _SHORTEST_COMPOUND
    compounds = np.flatnonzero((has_parts | compounding) & (extents == 0))
    stop, vague = (locate(it, stems)[1] for it in unimportant_stems(frozenset(names)))
    topical &= (frequency > at_breaks)[used]
    broken = np.flatnonzero(at_breaks[used])
    arrays = {
        **nested("spellings", packed),
        **nested("folded", Strings.pack(folded)),
        **nested("compound_texts", Strings.pack(folded[number] for number in compounds.tolist())),
        "compounds": compounds.astype(np.uint32),
        "compounding": compounding[compounds],
        "marks": marks,
        # These three are only for merging.
        "word_languages": languages.astype(np.uint8),
        "broken": broken.astype(np.uint32),
        "broken_counts": at_breaks[used[broken]].astype(np.uint32),
        "extents": extents,
        "stems": stems,
        "topical": (np.bincount(word_stems, topical & (extents == 0), len(stems)) > 0)
        & ~stop
        & ~vague,
        "stem_words": narrow(stem_words),
        "alphabetical": np.argsort(order).astype(np.uint32)[alphabetical],
        "word_positions": narrow(offsets_of(frequency[used])),
    }
    closed = np.flatnonzero((extents > 0) & ~stop[word_stems])
    return PackedDictionary(arrays, used, renumber, stem_of, form_of, stop, closed)


def _describe(spellings: list[str], packed: Arrays) -> tuple[Ints, Ints, Bools]:
    """Each one's mark, its further tokens if it is a closed form, and whether it has parts."""
    data, starts = packed["data"], packed["bounds"][:-1]
    marks = data[starts] * (data[starts] < ord(" "))
    kinds = _KINDS[data]

    def counts(flags: Bools) -> Ints:
        return np.diff(np.flatnonzero(flags).searchsorted(packed["bounds"]))

    extents = np.minimum(counts(kinds == _JOINER), 255).astype(np.uint8)
    changes = counts(kinds[:-1] + kinds[1:] == _DIGIT + _LETTER)
    has_humps = counts((data >= ord("A")) & (data <= ord("Z"))) > 0  # only those keep their case
    for number in np.flatnonzero(counts(data > 127)).tolist():
        has_humps[number] = spellings[number] != spellings[number].lower()
    return marks, extents, has_humps | ((changes > 0) & (changes < _MAX_RUNS))


class Dictionary:
    """A *word* is an index into its spellings, and a *stem* one into `stems`."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self.stems: Ints = arrays["stems"]  # ids, ascending
        self.stem_words: Ints = arrays["stem_words"]
        self.marks: Ints = arrays["marks"]
        self.extents: Ints = arrays["extents"]
        self.spellings = Strings(section("spellings", arrays))
        self.folded = Strings(section("folded", arrays))
        self._ids = self.stems.data
        self._recent: dict[object, Ints] = {}

    @cached_property
    def _alphabetical(self) -> Ints:
        return self._arrays["alphabetical"]

    def stem(self, stem_id: int) -> int | None:
        stem = bisect_left(self._ids, stem_id)
        return stem if stem < len(self._ids) and self._ids[stem] == stem_id else None

    def words_of(self, stem_id: int) -> range:
        stem, offsets = self.stem(stem_id), self.stem_words.item
        return range(0) if stem is None else range(offsets(stem), offsets(stem + 1))

    def forms(self, stem: int) -> list[str]:
        """Of its words, in the order of a posting's bits."""
        offsets = self.stem_words.item
        return list(dict.fromkeys(self.folded.between(offsets(stem), offsets(stem + 1))))

    def stem_numbers(self, words: Ints) -> Ints:
        return self.stem_words.searchsorted(words.astype(self.stem_words.dtype), "right") - 1

    def stems_of(self, words: Ints) -> Ints:
        """Their ids."""
        return self.stems[self.stem_numbers(words)]

    def starting_with(self, prefix: str) -> Ints:
        def place(text: str) -> int:
            return bisect_left(self._alphabetical.data, text, key=self.folded.__getitem__)

        def find() -> Ints:
            return self._alphabetical[place(prefix) : place(prefix + "\U0010ffff")].astype(np.int64)

        return self._remembered((prefix,), find)

    def beginning_at_distinct_places(self, prefix: str) -> Ints:
        """`starting_with`, less the closed forms whose first token is among them already."""
        words = self.starting_with(prefix)
        if not len(closed := np.flatnonzero(self.extents[words])):
            return words
        firsts = (
            _JOINER_SIGN.split(it, maxsplit=1)[0] for it in self.spellings.take(words[closed])
        )
        return np.delete(words, closed[[fold(it).startswith(prefix) for it in firsts]])

    def matching(self, glob: str) -> Ints:
        """The words whose folded form fits, where `*` stands for any characters."""
        return self._remembered(glob, lambda: self._matching(glob))

    def _matching(self, glob: str) -> Ints:
        first, *middle, last = glob.split("*")
        needles = [*filter(None, middle), *([f"{last}\0"] if last else [])]
        if first or not needles:
            words = self.starting_with(first)
        else:
            words = self.folded.containing(needles.pop(needles.index(max(needles, key=len))))
        if not needles:
            return words
        # Atomic groups: backtracking would take exponential time on `*a*a*a*…`.
        inner = "".join(f"(?>.*?{re.escape(it)})" for it in middle)
        fits = re.compile(f"{re.escape(first)}{inner}.*{re.escape(last)}").fullmatch
        return self._fitting(words, fits)

    def glued(self, glob: str) -> Ints:
        """Like `matching`, for digits with a `*` at one end that stands for a few letters."""
        fits = re.compile(glob.replace("*", r"[^\W\d]{1,4}")).fullmatch
        return self._fitting(self.matching(glob), fits)

    def _fitting(self, words: Ints, fits: Callable[[str], object]) -> Ints:
        if not len(words):
            return words
        return words[np.fromiter(map(bool, map(fits, self.folded.take(words))), bool, len(words))]

    def with_part(self, typed: str, stems: tuple[str, ...]) -> Ints:
        """Longer words that a folded word is part of. `stems` are for languages with compounds."""
        return self._remembered(
            (typed, stems), lambda: np.fromiter(self._compounds(typed, stems), np.int64)
        )

    def _remembered(self, key: object, find: Callable[[], Ints]) -> Ints:
        """One query asks several times: to match, for related words and to highlight."""
        if (found := self._recent.get(key)) is None:
            if len(self._recent) > _REMEMBERED:
                self._recent.clear()
            found = self._recent[key] = find()
        return found

    def _compounds(self, typed: str, stems: tuple[str, ...]) -> Iterator[int]:
        needle = variants.search_text(typed)
        for stem in stems:
            needle = (
                stem
                if self._has_compounds and len(typed) > 2 and needle.startswith(stem)
                else needle
            )
        if not needle or not len(found := self._compound_texts.containing(needle)):
            return
        words, compounding = (column[found] for column in self._compound_columns)
        for word, spelling, closed in zip(
            words.tolist(),
            self.spellings.take(words.astype(np.int64)),
            compounding.tolist(),
            strict=True,
        ):
            if variants.has_part(spelling, typed) or (
                closed
                and any(variants.is_compound_of(self.folded[word], typed, it) for it in stems)
            ):
                yield word

    @cached_property
    def _compound_texts(self) -> Strings:
        return Strings(section("compound_texts", self._arrays))

    @cached_property
    def _compound_columns(self) -> tuple[Ints, Bools]:
        return self._arrays["compounds"], self._arrays["compounding"]

    @cached_property
    def _has_compounds(self) -> bool:
        return bool(self._arrays["compounding"].any())
