"""The text of an XML file that has no reader of its own."""

import re

from fuzzydesk.document import Document, Section
from fuzzydesk.extract.html import parse_html
from fuzzydesk.extract.source import Source
from fuzzydesk.extract.xml import PARTLY_READ, Outcome, local_name, parse
from fuzzydesk.schema import TITLE

_NOT_WORDS = {
    "script",
    "style",
    "stylesheet",
    "binary",
    "binData",
    "binaryData",
    "instrText",
    "delText",
}
_MARKUP_ATTRIBUTES = ("xml", "xsi:", "class", "style", "id", "version", "type")
_HTML_END_TAG = re.compile(r"</\w+>")
_LINE = re.compile(r"\S[^\n]*")
_FIELDS = 400
_BREAKS_IN_WORD = "p|tc|p?tab|br|cr|sym|noBreakHyphen|footnote|endnote|rt|binData|instrText|delText"
_IN_WORD = rf"aml:\w+|w:(?!(?:{_BREAKS_IN_WORD})$)\w+"
_IN_A_BOOK = r"emphasis|hi|italic|bold|sc|underline"
# By the root of a format for prose: its elements that style a run, and may start inside a word.
_INLINE = {
    "FictionBook": r"emphasis|strong|style|strikethrough|sub|code",
    "w:wordDocument": _IN_WORD,
    "w:document": _IN_WORD,
    "pkg:package": _IN_WORD,
    "Workbook": r"(?:html:)?(?:B|I|U|S|Font|Span|Sub)",
    **dict.fromkeys(("TEI", "book", "article", "chapter"), _IN_A_BOOK),
}
_NO_DATA_IN_ATTRIBUTES = ("svg", "FictionBook", "w:wordDocument", "w:document", "pkg:package")
_TITLES = {"FictionBook": "book-title", "w:wordDocument": "Title"}


def read_xml(source: Source) -> Document:
    lines = _Lines()
    outcome = parse(source.stream, lines.start, lines.end, lines.characters, lines.add)
    lines.end_run()
    del lines.output[-1:]
    return Document(
        [Section(lines.output.decode())],
        {TITLE: lines.title},
        PARTLY_READ if outcome is Outcome.TEXT_LOST else None,
        structure="{" + "".join(lines.fields),
    )


class _Lines:
    """Each piece of text on a line of its own."""

    def __init__(self) -> None:
        self.output = bytearray()  # millions of short strings would take ten times the memory
        self.fields: list[str] = []  # the first values with their names, as in JSON
        self.title = self._root = self._leaf = ""
        self._skipping = self._has_text = False
        self._inline: re.Pattern[str] | None = None
        self._run: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._root:
            self._root, self._inline = tag, re.compile(_INLINE[tag]) if tag in _INLINE else None
        if self._inline:
            if self._inline.fullmatch(tag):
                return
            self.end_run()
        self._leaf = name = local_name(tag)
        self._has_text = False
        self._skipping = name in _NOT_WORDS  # up to the next tag, in case its own end is missing
        # Exports keep their data in attributes; those of a drawing or a book are only its looks.
        if self._root not in _NO_DATA_IN_ATTRIBUTES and not self._root.endswith(":svg"):
            for key, value in attributes.items():
                if not key.startswith(_MARKUP_ATTRIBUTES):
                    self.add(value)
                    self._note(local_name(key), value)

    def end(self, tag: str) -> None:
        if self._inline:
            if self._inline.fullmatch(tag):
                return
            self.end_run()
        if self.fields and len(self.fields) < _FIELDS and not (self._leaf and self._has_text):
            self.fields.append("},{")
        self._skipping, self._leaf = False, ""

    def _note(self, name: str, value: str) -> None:
        if len(self.fields) < _FIELDS:
            self.fields.append(f'"{name}": "{value[:500].strip()}",\n')

    def characters(self, text: str) -> None:
        self._has_text = not text.isspace()
        if self._leaf and self._has_text:
            self._note(self._leaf, text)
        if self._skipping:
            return
        if not self._inline:
            self._add_content(text)
        elif self._has_text or "\n" not in text or not self._root.startswith(("w:", "pkg:")):
            self._run.append(text)  # in Word's XML, a line break between runs is only layout
            if not self.title and self._leaf == _TITLES.get(self._root):
                self.title = text

    def end_run(self) -> None:
        if self._run:
            self._add_content("".join(self._run))
            self._run.clear()

    def _add_content(self, text: str) -> None:
        self.add(parse_html(text).text if _HTML_END_TAG.search(text) else text)  # as in a feed

    def add(self, text: str) -> None:
        for line in _LINE.finditer(text):
            self.output += line[0].rstrip().encode()
            self.output += b"\n"
