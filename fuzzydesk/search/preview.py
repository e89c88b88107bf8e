"""A document's stored text with its highlights, a part at a time, however large it is."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fuzzydesk.document import LINE_END_HYPHEN
from fuzzydesk.index import tokens
from fuzzydesk.index.segment import Segment
from fuzzydesk.kinds import Kind, extension, kind_of
from fuzzydesk.search.marks import Marks
from fuzzydesk.search.results import Highlight

_PASSAGES_PER_PART = 3
_PROSE = (Kind.TEXT, Kind.WEB, Kind.MAIL, Kind.PDF, Kind.BOOK)
_WRAPPED_LINE = re.compile(r"\n(?<=[^\n]{60}\n)(?=[a-zà-ÿ])")  # in the middle of a sentence
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True, slots=True)
class Part:
    number: int
    page: int | None
    text: str
    highlights: list[Highlight]  # one for each mark from `first_mark` on
    words: list[tuple[int, int]]  # the first and last word of each, counted within the page
    first_mark: int


class Preview:
    """Immutable, so any thread may use it."""

    def __init__(self, segment: Segment, doc: int, marks: Marks) -> None:
        self._segment, self.marks = segment, marks
        self.entry = segment.entry(doc)
        self._passages = segment.passages_of(doc)
        own = slice(self._passages.start, self._passages.stop)
        self._pages = segment.passages["pages"][own]
        turns = [0, *(np.flatnonzero(np.diff(self._pages)) + 1).tolist(), len(self._passages)]
        pages = pairwise(turns)
        self._starts = [
            at for start, stop in pages for at in range(start, stop, _PASSAGES_PER_PART)
        ]
        self._first_words = segment.passages["first_words"][own][self._starts].tolist()
        self.parts = len(self._starts)

    def part_of_mark(self, mark: int) -> int:
        return bisect_right(self._first_words, self.marks.first[mark]) - 1

    def part(self, number: int) -> Part:
        start, stop = [*self._starts, len(self._passages)][number : number + 2]
        text = "".join(map(self._segment.passage_text, self._passages[start:stop]))
        text = _CONTROL.sub(" ", text.replace(LINE_END_HYPHEN, "\u00ad"))
        if kind_of(extension(self.entry.name)) in _PROSE:
            text = _WRAPPED_LINE.sub(" ", text)
        first_word, spans = self._first_words[number], tokens.spans(text)
        marks = self.marks.between(first_word, first_word + len(spans))
        highlights = [
            Highlight(
                spans[first - first_word][0],
                spans[min(last - first_word, len(spans) - 1)][1],
                related,
            )
            for first, last, related in marks
        ]
        page = int(self._pages[start])
        page_word = self._first_words[self._starts.index(int(np.argmax(self._pages == page)))]
        words = [(first - page_word, last - page_word) for first, last, _ in marks]
        first_mark = int(self.marks.first.searchsorted(first_word))
        return Part(number, page or None, text, highlights, words, first_mark)

    def shows_the_same_as(self, other: "Preview") -> bool:
        return self.entry == other.entry and all(
            np.array_equal(getattr(self.marks, name), getattr(other.marks, name))
            for name in ("first", "last", "related")
        )
