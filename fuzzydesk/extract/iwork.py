"""Pages, Numbers and Keynote. Up to 2009 they are XML, which is read here, and since then IWA."""

import gzip
import re
from io import BytesIO
from zipfile import ZipFile

from fuzzydesk.document import Document, Section
from fuzzydesk.extract import formats
from fuzzydesk.extract.bundles import LOCKS
from fuzzydesk.extract.cells import date_text, number_text
from fuzzydesk.extract.errors import locked
from fuzzydesk.extract.limits import MAX_LOADED, too_large
from fuzzydesk.extract.source import Source
from fuzzydesk.extract.xml import PARTLY_READ, Outcome, local_name, parse
from fuzzydesk.schema import AUTHOR, TAGS, TITLE
from fuzzydesk.system.bundles import main_part_in_zip

_ENCRYPTED = 0x636B  # as the method of packing
_TEMPLATES = {
    "ghost-text",
    "ghost-text-ref",
    "menu-choices",
    "section-prototypes",
    "stylesheet",
    "tabular-prototypes",
    "theme-list",
    "deleted",
}
_BREAKS = {"tab": "\t", "br": "\n", "lnbr": "\n", "crbr": "\n", "pgbr": "\n", "contbr": "\n"}
_FIELDS = {"title": TITLE, "authors": AUTHOR, "keywords": TAGS}
_LISTS = ("chart-column_names", "chart-row_names", "comment")


def read_iwork(source: Source, package: ZipFile) -> Document:
    names = package.namelist()
    if any(name.endswith(LOCKS) for name in names):
        raise locked()
    main = package.getinfo(main_part_in_zip(names) or "")
    if main.filename.endswith(".iwa"):
        return formats.load("iwa.read_iwa")(source, package)
    if main.compress_type == _ENCRYPTED or main.flag_bits & 1:
        raise locked()
    is_packed = main.filename.endswith(".gz")
    with package.open(main) as part, gzip.open(part) if is_packed else part as plain:
        data = plain.read(MAX_LOADED + 1)
    if len(data) > MAX_LOADED:
        raise too_large("It unpacks to", MAX_LOADED)
    if main.filename.endswith(".zip"):
        with ZipFile(BytesIO(data)) as inner:
            return formats.load("iwa.read_iwa")(source, inner)
    walker = _Walker()
    outcome = parse(BytesIO(data), walker.start, walker.end, walker.characters)
    document = walker.document()
    document.problem = PARTLY_READ if outcome is Outcome.TEXT_LOST else None
    return document


class _Walker:
    def __init__(self) -> None:
        self._pages: dict[int, list[str]] = {0: []}
        self._labels: dict[str, list[str]] = {}
        self._tags: list[str] = []
        self._skipping = self._in_paragraph = self._page = 0

    def document(self) -> Document:
        pages = sorted(self._pages, key=lambda page: (page == 0, page))
        texts = (re.sub(r"\s*\n\s*", "\n", "".join(self._pages[page])) for page in pages)
        fields = {field: ", ".join(self._labels.get(name, ())) for name, field in _FIELDS.items()}
        return Document(list(map(Section, texts, pages)), fields)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._tags.append(tag := local_name(tag))
        self._skipping += tag in _TEMPLATES
        self._in_paragraph += tag == "p"
        if self._skipping:
            return
        values = {local_name(key): value for key, value in attributes.items()}
        if tag in ("slide", "workspace"):
            self._page = len(self._pages)
            self._pages[self._page] = [values.get("workspace-name", ""), "\n"]
        elif tag in _BREAKS:
            self._add(_BREAKS[tag])
        elif tag == "ct":
            self._add(values.get("s", "") + "\t")
        elif tag in ("n", "rn") and "v" in values:
            self._add(number_text(float(values["v"])) + "\t")
        elif tag in ("d", "rd") and "cell-date" in values:
            self._add(date_text(float(values["cell-date"])) + "\t")
        elif tag == "tabular-model" and values.get("name-is-visible") != "false":
            self._add(f"\n{values.get('name', '')}\n")
        elif tag == "string" and (value := values.get("string")):
            if self._tags[1:2] == ["metadata"]:
                self._labels.setdefault(self._tags[2], []).append(value)
            if self._tags[-2] in _LISTS:
                self._add(f"{value}\n")

    def end(self, _: str) -> None:
        tag = self._tags.pop()
        if tag in ("p", "datasource"):
            self._add("\n")
        self._skipping -= tag in _TEMPLATES
        self._in_paragraph -= tag == "p"
        self._page = 0 if tag in ("slide", "workspace") else self._page

    def characters(self, text: str) -> None:
        if self._in_paragraph:
            self._add(text)

    def _add(self, text: str) -> None:
        if not self._skipping:
            self._pages[self._page].append(text)
