"""Rich Text Format, through striprtf."""

import re
from contextlib import suppress

from striprtf.striprtf import rtf_to_text

from fuzzydesk.document import Document, Section
from fuzzydesk.extract import formats
from fuzzydesk.extract.source import Parts, Source
from fuzzydesk.schema import AUTHOR, TAGS, TITLE

# striprtf drops these groups, so they are copied to the end of the body as ordinary ones.
_ASIDE = re.compile(
    r"\{(?:\\\*)?\s*\\(header[lrf]?|footer[lrf]?|footnote|annotation|shptxt|title|author"
    r"|keywords|subject|doccomm)(?![a-z])"
)
_FIELDS = {"title": TITLE, "author": AUTHOR, "keywords": TAGS}
# `\*` at a group's start lets a reader skip the group. Further on, it is only about the next word.
_STAR = re.compile(r"(\{\s*\\\*(?!\s*\\cs\d)|\\\\)|\\\*")
_OBJECT = re.compile(rb"\\objdata\s([0-9A-Fa-f\s]+)")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_BREAK = "\ue000"  # a private character, to tell the copies apart afterwards
_BREAK_IN_RTF = r"{\uc0\u-8192 }"


def read_rtf(source: Source) -> Parts:
    data = source.stream.read()
    yield parse_rtf(data)
    for number, found in enumerate(_OBJECT.finditer(data), 1):
        content = b""
        with suppress(ValueError):
            content = _native(bytes.fromhex("".join(found[1].decode().split())))
        yield from formats.load("embedded.in_object")(f"object {number}", content)


def _native(data: bytes) -> bytes:
    """What follows the three names of an object."""
    position = 8
    for _ in range(3):
        position += 4 + int.from_bytes(data[position : position + 4], "little")
    return data[position + 4 :][: int.from_bytes(data[position : position + 4], "little")]


def parse_rtf(data: bytes) -> Document:
    markup = data.decode("latin-1")
    markup = re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):x}", markup[markup.index("{") :])
    markup = _STAR.sub(r"\1", markup)
    asides: list[tuple[str, str]] = []
    ends = _group_ends(markup)
    for found in _ASIDE.finditer(markup):
        asides.append((found[1], markup[found.end() : ends.get(found.start(), found.end())]))
    copies = "".join(f"{_BREAK_IN_RTF}{{{group}}}" for _, group in asides)
    end = ends.get(0, len(markup))
    text: str = rtf_to_text(markup[:end] + copies + "}", errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    body, *texts = text.rsplit(_BREAK, len(asides))
    found_texts = [(kind, text) for (kind, _), text in zip(asides, texts, strict=False)]
    fields = {_FIELDS[kind]: text for kind, text in found_texts if kind in _FIELDS}
    others = dict.fromkeys(text for kind, text in found_texts if kind not in _FIELDS)
    sections = [Section("\n".join([body, *others]))]
    return Document(sections, fields)


def _group_ends(markup: str) -> dict[int, int]:
    """Where the group that opens at each brace closes."""
    ends, opened = {}, []
    for brace in _BRACE.finditer(markup):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            ends[opened.pop()] = brace.start()
    return ends
