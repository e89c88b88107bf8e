"""OpenDocument text, spreadsheets, presentations and drawings."""

import re
from typing import IO
from zipfile import ZipFile

from fuzzydesk.document import Document, Problem, Section
from fuzzydesk.extract.embedded import in_object
from fuzzydesk.extract.errors import locked
from fuzzydesk.extract.source import Parts, Source
from fuzzydesk.extract.xml import PARTLY_READ, Outcome, parse
from fuzzydesk.schema import AUTHOR, TAGS, TITLE

_PARAGRAPHS = {
    "text:p",
    "text:h",
    "svg:title",
    "svg:desc",
    "presentation:footer-decl",
    "presentation:header-decl",
}
_SPACES = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}
_SKIPPED = {
    "dc:date",
    "office:binary-data",
    "office:scripts",
    "text:note-citation",
    "text:ruby-text",
    "text:tracked-changes",
    "text:page-number",
}
_AUTHORS = ("meta:initial-creator", "dc:creator")
_KEYWORD = "meta:keyword"
_ABOUT = ("dc:subject", "dc:description")
_FOREIGN_OBJECT = re.compile(r"Object \d+")  # its own objects are folders
_FORM_VALUES = ("form:current-value", "form:label")


def read_package(source: Source, package: ZipFile) -> Parts:
    if b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise locked()
    walker = _Walker()
    names = package.namelist()
    embedded = [name for name in names if name.endswith("/content.xml")]
    for name in ["content.xml", "styles.xml", "meta.xml", *embedded]:
        if name in names:
            with package.open(name) as part:
                walker.walk(part, paged=name == "content.xml")
    yield walker.document()
    for name in filter(_FOREIGN_OBJECT.fullmatch, names):
        source.budget.spend(package.getinfo(name).file_size)
        yield from in_object(name, package.read(name))


def read_flat(source: Source) -> Document:
    walker = _Walker()
    walker.walk(source.stream, paged=True)
    return walker.document()


class _Walker:
    """A paragraph inside another, such as a footnote's, comes out whole and apart from it."""

    def __init__(self) -> None:
        self._pages: dict[int, list[str]] = {}
        self._labels: dict[str, str] = {}
        self._tags = [""]
        self._open: list[list[str]] = []
        self._skipping = 0
        self._page = 0
        self._paged = False
        self._problem: Problem | None = None

    def walk(self, part: IO[bytes], paged: bool) -> None:
        self._page, self._paged = 0, paged
        # Only text inside a paragraph is read, so a misplaced tag can cost some.
        if parse(part, self._start, self._end, self._characters) is not Outcome.INTACT:
            self._problem = PARTLY_READ

    def document(self) -> Document:
        pages = sorted(self._pages, key=lambda page: (page == 0, page))
        author = next(filter(None, map(self._labels.get, _AUTHORS)), "")
        sections = [Section("\n".join(self._pages[page]), page) for page in pages]
        sections += map(Section, filter(None, map(self._labels.get, _ABOUT)))
        fields = {
            TITLE: self._labels.get("dc:title", ""),
            AUTHOR: author,
            TAGS: self._labels.get(_KEYWORD, ""),
        }
        return Document(sections, fields, self._problem)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        is_sheet = tag == "table:table" and self._tags[-1] == "office:spreadsheet"
        self._tags.append(tag)
        self._skipping += tag in _SKIPPED
        has_pages = tag == "office:text" and attributes.get("text:use-soft-page-breaks") == "true"
        turns = tag == "draw:page" or (tag == "text:soft-page-break" and self._page > 0)
        self._page += self._paged and (is_sheet or has_pages or turns)
        if tag in _PARAGRAPHS:
            self._open.append([])
        elif tag in _SPACES:
            self._characters(_SPACES[tag])
        elif is_sheet:
            self._add(attributes.get("table:name", ""))
        elif tag.startswith("form:"):
            self._add(" ".join(attributes.get(key, "") for key in _FORM_VALUES).strip())

    def _end(self, tag: str) -> None:
        self._tags.pop()
        self._skipping -= tag in _SKIPPED
        if tag in _PARAGRAPHS:
            self._add("".join(self._open.pop()))

    def _characters(self, text: str) -> None:
        if self._tags[-2:-1] == ["office:meta"]:
            tag = self._tags[-1]
            self._labels[tag] = (
                f"{self._labels[tag]}, {text}" if tag == _KEYWORD and tag in self._labels else text
            )
        elif self._tags[-1] == "dc:creator":
            self._add(text)  # of a comment
        elif self._open and not self._skipping:
            self._open[-1].append(text)

    def _add(self, text: str) -> None:
        if text and not self._skipping:
            self._pages.setdefault(self._page, []).append(text)
