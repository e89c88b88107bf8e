"""Turns a query's text into patterns, for each language of the index at once."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from fuzzydesk.analysis import variants
from fuzzydesk.analysis.analyser import (
    COMPOUNDING,
    stem_id,
    stemming_language,
    stems,
    stop_words_of,
)
from fuzzydesk.analysis.tokens import TAG, closed_forms, fold, folded_words, is_unspaced, spellings
from fuzzydesk.index.patterns import AnyOf, Pattern, Phrase, Proximity, Word
from fuzzydesk.query import tree
from fuzzydesk.ranking.value_patterns import ValuePatterns

_STAR = "\u156f"  # a letter that nobody types, which keeps a `*` inside its token


class QueryAnalyser:
    def __init__(self, languages: Sequence[str], literal: bool = False) -> None:
        """With `literal`, a word has only the forms of its stems."""
        self.languages, self._literal = languages, literal
        self._values = ValuePatterns(self.word, self.exactly)

    def stems(self, words: list[str]) -> list[tuple[int, ...]]:
        """For each folded word, its stem in each language."""
        return [tuple({stem_id(word, it): 0 for it in self.languages}) for word in words]

    def is_stop_word(self, word: str, language: str) -> bool:
        own = stemming_language(word, language)
        return bool(own) and word in stop_words_of(own)

    def word(self, spelling: str, as_part: bool = False) -> Word:
        typed = fold(spelling)
        others, umlauts = (
            ([], [])
            if self._literal
            else (variants.other_spellings(spelling), variants.with_umlauts(typed))
        )
        own, *rest = self.stems([typed, *others, *umlauts])
        compounding = (
            it for it in self.languages if it in COMPOUNDING and stemming_language(typed, it) == it
        )
        return Word(
            own,
            typed=typed,
            spellings=tuple(
                (text, stem) for text, ids in zip(others, rest, strict=False) for stem in ids
            ),
            umlaut_stems=tuple(stem for ids in rest[len(others) :] for stem in ids),
            as_part=tuple({stems([typed], it)[0] for it in compounding})
            if as_part and not self._literal
            else None,
        )

    def exactly(self, words: Iterable[str]) -> Word:
        """Just these folded forms."""
        forms = sorted(words)
        return Word(tuple({stem: 0 for ids in self.stems(forms) for stem in ids}), frozenset(forms))

    def pattern(self, node: tree.Text | tree.Near) -> Pattern:
        if isinstance(node, tree.Near):
            return Proximity(self.pattern(node.left), self.pattern(node.right), node.distance)
        if isinstance(node, tree.Prefix | tree.Wildcard):
            return self._with_globs(node)
        words, quoted = spellings(node.text), isinstance(node, tree.Phrase)
        if len(words) == 1 and quoted:
            return self.exactly(map(fold, words))
        if not self._literal and any(map(str.isdecimal, node.text)):
            return self._values.pattern(node.text, words)
        if len(words) == 1:
            return self.word(words[0], as_part=True)
        phrase = Phrase(tuple(map(self.word, words)))
        closed = [it for _, it in closed_forms(node.text) if fold(it) == "".join(map(fold, words))]
        return AnyOf((phrase, self.word(closed[0]))) if closed and not self._literal else phrase

    def tag(self, node: tree.Text | tree.Near) -> Pattern:
        """As it stands in a text, after a `#`."""
        if isinstance(node, tree.Near) or not (words := self._tag_words(node)):
            return Phrase(())
        return Phrase((replace(words[0], marks=TAG), *words[1:]))

    def _tag_words(self, node: tree.Text) -> tuple[Word, ...]:
        if isinstance(node, tree.Prefix | tree.Wildcard):
            return self._with_globs(node).words
        return tuple(self.exactly([word]) for word in folded_words(node.text))

    def _with_globs(self, node: tree.Prefix | tree.Wildcard) -> Phrase:
        words = globs(node)
        return Phrase(tuple(Word(glob=it) if "*" in it else self.word(it) for it in words))


def globs(node: tree.Prefix | tree.Wildcard) -> list[str]:
    """Its folded tokens, with their stars. In scripts without spaces, any piece matches anyway."""
    if isinstance(node, tree.Prefix):
        *words, last = folded_words(node.text) or [""]
        return [*words, last if is_unspaced(last) else f"{last}*"] if last else []
    words = folded_words(re.sub(r"\*+", _STAR, node.text))
    return [word.replace(_STAR, "*") for word in words if word != _STAR]


def pieces(node: tree.Text | tree.Near) -> tuple[tuple[str, bool], ...]:
    """What to look for among a name's pieces, and whether each must be whole tokens."""
    if isinstance(node, tree.Near) or re.search(r"\d[.,:]\d", node.text):
        return ()
    if isinstance(node, tree.Prefix | tree.Wildcard):
        return (("".join(globs(node)), True),)
    words = folded_words(node.text)
    if len(text := "".join(words)) < 2:
        return ()
    if len(words) > 1 or isinstance(node, tree.Phrase):
        return ((text, True),)
    return ((text, False), *((it, True) for it in variants.singulars(text)))
