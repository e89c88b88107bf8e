"""The best passage of a file, with the words that matched marked in it."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from operator import attrgetter

from fuzzydesk.analysis import tokens
from fuzzydesk.document import LINE_END_HYPHEN
from fuzzydesk.index.passages import DocumentText
from fuzzydesk.results.highlights import Highlights
from fuzzydesk.results.hits import Highlight, Snippet
from fuzzydesk.schema import SUBJECT

WORDS = 32
_LEAD = 6
_MAX_CHARACTERS = 400
# Control characters, rules such as `=====`, and runs of white space.
_CLUTTER = re.compile(
    r"(?=[\s\x00-\x1f\x7f-\x9f\-=_*~#+|.^])(?! [^\W_])"  # only for speed
    r"(?:[\s\x00-\x1f\x7f-\x9f]|([-=_*~#+|.^])(?: ?\1){3,})+"
)
_CLOSERS = frozenset(')]"”’.!?%。')
_AFTER_HEADING = re.compile(r"(?<![\W_])\n\n(?=\w|$)")
_HIDDEN = re.compile(f"[{LINE_END_HYPHEN}\u00ad\ufeff\u202a-\u202e\u2066-\u2069]")


def make_snippet(source: DocumentText, highlighted: Highlights) -> Snippet:
    if not source:
        return Snippet()
    highlighted = _past_subject(source, highlighted)
    anchor, opening, firsts = highlighted.start, highlighted.opening, source.first_positions
    number = bisect_right(firsts, anchor) - 1
    start = anchor if opening is None else max(firsts[number], anchor - _LEAD)
    stop = max(start + WORDS, 0 if opening is None else int(highlighted.last[opening]) + 1)
    text, offset = source.text_around(start, stop)
    spans = tokens.spans(text, start - offset, stop - offset)
    if not spans:
        return Snippet()
    anchor_end = spans[min(anchor - start, len(spans) - 1)][1]
    while len(spans) > 1 and spans[-1][1] - anchor_end > _MAX_CHARACTERS * 4:
        spans.pop()
    begin = _word_start(text, spans[0][0])
    end = _word_end(text, spans[-1][1])
    pieces = _pieces(text, begin, end, merged(highlighted.in_text(start, spans)))
    opens = not start or (start == firsts[number] and source.numbers[number] == 0)
    lead, tail = "" if opens else "…", "…" if start + len(spans) < source.tokens else ""
    return _assemble(lead, pieces, tail, source.page(number) or None)


def _past_subject(source: DocumentText, highlighted: Highlights) -> Highlights:
    """A mail's heading is its subject already, so its body has more to show, if it matches."""
    if source.numbers[0] >= 0 or not (body := source.body):
        return highlighted
    subject, start = source.stored.entry(source.doc).value(SUBJECT), source.first_positions[body[0]]
    in_body, in_addresses = (
        highlighted.after(start),
        highlighted.between(len(tokens.spans(subject)), start),
    )
    return (
        in_body
        if len(in_body.first) and not in_body.related[0] and not in_addresses
        else highlighted
    )


def merged(highlights: Iterable[Highlight]) -> list[Highlight]:
    """In order and without overlaps. Where they meet, a literal match wins."""
    result: list[Highlight] = []
    for new in sorted(highlights, key=attrgetter("start", "related")):
        if result and new.start < result[-1].stop:
            old = result.pop()
            new = Highlight(old.start, max(old.stop, new.stop), old.related and new.related)  # noqa: PLW2901
        result.append(new)
    return result


def tidy(text: str) -> str:
    if not text.isalnum():
        text = _CLUTTER.sub(" ", _AFTER_HEADING.sub(" · ", text) if "\n\n" in text else text)
        text = text if text.isascii() else _HIDDEN.sub("", text)
    return text if len(text) <= _MAX_CHARACTERS else text[:_MAX_CHARACTERS] + "…"


def _word_start(text: str, index: int) -> int:
    """Takes in an opening bracket or quotation mark."""
    return index - 1 if index and text[index - 1] in '(["“‘„#$€£@' else index


def _word_end(text: str, index: int) -> int:
    return index + 1 if text[index : index + 1] in _CLOSERS else index


def _pieces(
    text: str, begin: int, end: int, highlights: list[Highlight]
) -> Iterable[tuple[str, Highlight | None]]:
    for highlight in highlights:
        yield text[begin : highlight.start], None
        yield text[highlight.start : highlight.stop], highlight
        begin = highlight.stop
    yield text[begin:end], None


def _assemble(
    text: str, pieces: Iterable[tuple[str, Highlight | None]], tail: str, page: int | None
) -> Snippet:
    highlights = []
    for piece, highlight in pieces:
        start = len(text)
        text += tidy(piece)
        if highlight:
            highlights.append(Highlight(start, len(text), highlight.related))
    return Snippet(text + tail, tuple(highlights), page)
