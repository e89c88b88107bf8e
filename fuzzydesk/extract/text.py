"""Plain text in any encoding, and Markdown."""

import re
from io import BytesIO, TextIOWrapper

import chardet
import chardet.pipeline.language

from fuzzydesk.document import Document, Section
from fuzzydesk.extract.errors import NotTextError
from fuzzydesk.extract.source import Source

# chardet also guesses each text's language, which nothing here uses, and which takes twenty times
# as long as finding the encoding of a short file. It has no public switch for that.
chardet.pipeline.language._LANG_SCORE_MAX_BYTES = 0

_TERMINAL_COLOUR = re.compile(rb"\x1b\[[0-9;]*[mK]")
_HEADING = re.compile(r"#{1,6} +(.*)")
_MARKDOWN_MARKS = re.compile(r"^#{1,6} +|^```.*|\*\*|`|data:[\w/+]+;base64,[\w+/=]+", re.MULTILINE)


def encoding_of(data: bytes) -> str | None:
    return chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]


def is_text(data: bytes) -> bool:
    return encoding_of(_TERMINAL_COLOUR.sub(b"", data)) is not None


def decode(data: bytes) -> str:
    data = _TERMINAL_COLOUR.sub(b"", data)
    encoding = encoding_of(data)
    if encoding is None:
        raise NotTextError
    return TextIOWrapper(BytesIO(data), encoding, "replace").read()  # with all line ends as \n


def read_text(source: Source) -> Document:
    return Document([Section(decode(source.stream.read()))])


def read_markdown(source: Source) -> Document:
    return parse_markdown(decode(source.stream.read()))


def parse_markdown(text: str) -> Document:
    heading = _HEADING.match(text.lstrip())
    title = _MARKDOWN_MARKS.sub("", heading[1]).strip() if heading else ""
    return Document([Section(_MARKDOWN_MARKS.sub("", text))], title)
