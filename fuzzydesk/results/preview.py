"""A document's stored text with its highlights, a part at a time, however large it is."""

import re
from bisect import bisect_right
from copy import copy
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fuzzydesk.analysis import tokens
from fuzzydesk.document import LINE_END_HYPHEN
from fuzzydesk.filetypes import FileType, extension, file_type
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.passages import DocumentText
from fuzzydesk.results.envelope import Envelope
from fuzzydesk.results.finding import find_in
from fuzzydesk.results.highlights import Highlights
from fuzzydesk.results.hits import DocumentInfo, Highlight

_PASSAGES_PER_EXCERPT = 3
_PROSE = (FileType.TEXT, FileType.WEB, FileType.MAIL, FileType.PDF, FileType.BOOK)
_WRAPPED_LINE = re.compile(r"\n(?<=[^\n]{60}\n)(?=[a-zà-ÿ])")  # in the middle of a sentence
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A page, or a few passages of a long one."""

    number: int
    page: int | None
    text: str
    highlights: list[Highlight]  # one for each of the document's from `first_highlight` on
    words: list[tuple[int, int]]  # the first and last word of each, counted within the page
    first_highlight: int


class Preview:
    """What it shows never changes, so any thread may use it."""

    def __init__(
        self, entry: Entry, text: DocumentText, highlighted: Highlights, envelope: Envelope | None
    ) -> None:
        self.entry, self._text, self.envelope = entry, text, envelope
        skipped = 1 if envelope else 0  # the header, which the envelope shows
        self._first_word = [*text.first_positions, text.tokens][skipped]
        self.highlighted = highlighted.after(self._first_word)
        self._pages = np.array(list(map(text.page, range(len(text)))))
        turns = [skipped, *(np.flatnonzero(np.diff(self._pages)) + 1).tolist(), len(text)]
        self._starts = [
            at
            for start, stop in pairwise(turns)
            for at in range(start, stop, _PASSAGES_PER_EXCERPT)
        ]
        self._first_words = [text.first_positions[start] for start in self._starts]
        self.excerpt_count = len(self._starts)

    @property
    def document(self) -> DocumentInfo:
        return DocumentInfo.of(self.entry)

    @property
    def has_pages(self) -> bool:
        """Whether its pages can be shown as pictures."""
        return not self.entry.member and self.entry.path.lower().endswith(".pdf")

    def finding(self, wanted: str, excerpt: int) -> "Preview":
        """With this text highlighted in place of the query's words, from that excerpt on."""
        other = copy(self)
        found = find_in(self._text, wanted, self._first_words[excerpt])
        other.highlighted = found.after(self._first_word)
        return other

    def excerpt_of(self, highlight: int) -> int:
        return self.excerpt_at(self.highlighted.first.item(highlight))

    def excerpt_at(self, position: int) -> int:
        return bisect_right(self._first_words, position) - 1

    def excerpt(self, number: int) -> Excerpt:
        if not self.excerpt_count:  # a scan that nobody has read still has a page to show
            return Excerpt(0, 1 if self.has_pages else None, "", [], [], 0)
        start, stop = [*self._starts, len(self._text)][number : number + 2]
        text = "".join(map(self._text.passage, range(start, stop)))
        text = _CONTROL.sub(" ", text.replace(LINE_END_HYPHEN, "\u00ad"))
        if file_type(extension(self.entry.name)) in _PROSE:
            text = _WRAPPED_LINE.sub(" ", text)
        first_word, spans = self._first_words[number], tokens.spans(text)
        highlighted = self.highlighted.between(first_word, first_word + len(spans))
        highlights = self.highlighted.in_text(first_word, spans)
        page = int(self._pages[start])
        page_word = self._text.first_positions[int(np.argmax(self._pages == page))]
        words = [(first - page_word, last - page_word) for first, last, _ in highlighted]
        first_highlight = int(self.highlighted.first.searchsorted(first_word))
        return Excerpt(number, page or None, text, highlights, words, first_highlight)

    def read_from(self, newer: "Preview") -> None:
        """Takes the same text from a newer index, so that the old one can leave the disk."""
        old, new = self._text, newer._text
        if (old.numbers, old.first_positions) == (new.numbers, new.first_positions):
            self._text = new

    def shows_the_same_as(self, other: "Preview") -> bool:
        return self.entry == other.entry and all(
            np.array_equal(getattr(self.highlighted, name), getattr(other.highlighted, name))
            for name in ("first", "last", "related", "start")
        )
