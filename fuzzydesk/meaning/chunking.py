"""Cuts a document into the chunks that get a vector each.

The first is its opening, led by its name. The others end where a hash of the words there says so,
and a sample of them is chosen by hash too. So an edit changes only the chunks around it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from fuzzydesk.analysis import tokens
from fuzzydesk.analysis.detection import may_be_in
from fuzzydesk.document import LINE_END_HYPHEN
from fuzzydesk.filetypes import FileType, extension, file_type
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.passages import DocumentText
from fuzzydesk.meaning import model

PER_DOCUMENT = 16
LONGEST = 900  # characters, or about 200 of the model's tokens
_SHORTEST = 350
_REACH = 500_000  # characters of a document that chunks are taken from
_BREAK = re.compile(r"([.!?]?\r?\n\r?\n)|([.!?]\s)|(\n)")  # the best kind first
_WORD = re.compile(r"[^\W\d_]{2,}")
_RULE = re.compile(r"([^\w\s]|_)(?: ?\1){2,}")  # as under a heading: each sign would be a token
# Addresses and long numbers are found literally, and would only blur the vector.
_NO_PROSE = re.compile(r"(?<!\S)\S*?(?:@|://|\d[\d ,./-]{3,}\d)\S*")
_FEWEST_WORDS = 2
# What scanners, cameras and mail programs call their files.
_EMPTY_NAMES = frozenset(
    [
        "doc",
        "document",
        "dsc",
        "dscf",
        "dscn",
        "file",
        "img",
        "image",
        "msg",
        "pxl",
        "scan",
        "screenshot",
        "untitled",
        "vid",
    ]
)
_KINDS = {FileType.PICTURE: "Photo", FileType.MEDIA: "Recording"} | dict.fromkeys(
    (FileType.PDF, FileType.DOCUMENT, FileType.SHEET, FileType.SLIDES, FileType.BOOK), ""
)


class Chunk(NamedTuple):
    text: str  # as the model reads it
    first: int  # the position of its first token
    size: int  # in tokens

    @property
    def key(self) -> int:
        return _hash(self.text)


def opening(entry: Entry, source: DocumentText) -> list[Chunk]:
    """Empty if the model cannot read it."""
    if not source:
        return _name_alone(entry)
    text = _start_of(source, LONGEST)
    text = text[: _end_of_opening(text)]
    if not _is_readable(text):
        return []
    return [Chunk(_cleaned(_lead(entry, text) + text), 0, len(tokens.texts(text)))]


def all_chunks(entry: Entry, source: DocumentText) -> list[Chunk]:
    """In order."""
    text = _start_of(source, _REACH)
    covered = _end_of_opening(text)
    # Not those that lie mostly within the opening, unless they are all the rest.
    spans = [
        (start, stop)
        for start, stop in (_spans(text) if covered < len(text) else ())
        if stop - covered > min((stop - start) // 2, len(text) - covered - 1)
    ]
    chosen: list[tuple[int, int]] = []
    for start, stop in sorted(spans, key=lambda it: _hash(text[slice(*it)]))[: 4 * PER_DOCUMENT]:
        if len(chosen) < PER_DOCUMENT - 1 and _is_readable(text[start:stop]):
            chosen.append((start, stop))
    chunks, position, counted = opening(entry, source), 0, 0
    for start, stop in sorted(chosen):
        position, counted = position + len(tokens.texts(text[counted:start])), start
        own = text[start:stop]
        chunks.append(Chunk(_cleaned(own), position, len(tokens.texts(own))))
    return chunks


def _name_alone(entry: Entry) -> list[Chunk]:
    """For a photo, a scan or the like that has no text."""
    kind, lead = _KINDS.get(file_type(extension(entry.name))), _lead(entry, "")
    is_telling = kind is not None and lead and may_be_in(model.LANGUAGE, lead)
    return [Chunk(f"{lead}{kind}".strip(), 0, 0)] if is_telling else []


def _start_of(source: DocumentText, least: int) -> str:
    """Its header and body, up to a little more than so many characters."""
    pieces, size = [], 0
    for number in range(max(source.body, default=len(source) - 1) + 1):
        pieces.append(source.passage(number))
        if (size := size + len(pieces[-1])) > least:
            break
    return "".join(pieces)


def _end_of_opening(text: str) -> int:
    return len(text) if len(text) <= LONGEST else _word_end(text, LONGEST)


def _word_end(text: str, index: int) -> int:
    space = max(text.rfind(it, index - 100, index) for it in " \n")
    return space + 1 if space >= 0 else index


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Halves the text at its best break, again and again: a paragraph's end before a sentence's."""
    breaks = list(_BREAK.finditer(text))
    places = [it.end() for it in breaks]
    ranks = [(-(it.lastindex or 0), _hash(text[it.end() : it.end() + 30])) for it in breaks]
    pending = [(0, len(text))]
    while pending:
        start, stop = pending.pop()
        if stop - start <= LONGEST:
            yield start, stop
            continue
        near = range(bisect_left(places, start + _SHORTEST), bisect_right(places, stop - _SHORTEST))
        middle = (start + stop) // 2  # it breaks ties, or repeated text would be cut bit by bit
        best = max(near, key=lambda it: (ranks[it], -abs(places[it] - middle)), default=None)
        cut = _word_end(text, middle) if best is None else places[best]
        pending += [(cut, stop), (start, cut)]


def _lead(entry: Entry, text: str) -> str:
    """The words of its name and title that say something."""
    name = entry.name.rpartition(".")[0] or entry.name
    words = (part for word in _WORD.findall(name) for part in tokens.parts(word))
    lines = [
        " ".join(it for it in words if len(it) > 2 and it.lower() not in _EMPTY_NAMES),
        entry.title[:200],
    ]
    return "".join(f"{line}. " for line in dict.fromkeys(lines) if line and line not in text[:200])


def _is_readable(text: str) -> bool:
    words = _WORD.findall(text)
    is_prose = len(words) >= _FEWEST_WORDS and 3 * sum(map(len, words)) > len("".join(text.split()))
    return is_prose and may_be_in(model.LANGUAGE, text)


def _cleaned(text: str) -> str:
    return " ".join(_RULE.sub(" ", _NO_PROSE.sub(" ", text.replace(LINE_END_HYPHEN, ""))).split())


def _hash(text: str) -> int:
    return xxh3_64_intdigest(text.encode("utf-8", "replace"))
