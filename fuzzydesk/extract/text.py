"""Plain text in any encoding, and Markdown."""

import re
from pathlib import Path

import chardet

from fuzzydesk.document import Document, Reason, Section
from fuzzydesk.extract.errors import ExtractionError

_TERMINAL_COLOUR = re.compile(rb"\x1b\[[0-9;]*[mK]")
_HEADING = re.compile(r"^#{1,6} +(.*)", re.MULTILINE)
_MARKDOWN_MARKS = re.compile(r"^#{1,6} +|^```.*|\*\*|`", re.MULTILINE)


class NotTextError(ExtractionError):
    def __init__(self) -> None:
        super().__init__(Reason.DAMAGED, "It holds binary data, not the text its name promises.")


def decode(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise NotTextError
    return data.decode(encoding, "replace")


def read_text(path: Path) -> Document:
    return Document([Section(decode(_TERMINAL_COLOUR.sub(b"", path.read_bytes())))])


def read_markdown(path: Path) -> Document:
    text = decode(path.read_bytes())
    heading = _HEADING.match(text.lstrip())
    title = _MARKDOWN_MARKS.sub("", heading[1]).strip() if heading else ""
    return Document([Section(_MARKDOWN_MARKS.sub("", text))], title)
