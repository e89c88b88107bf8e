"""Visio's drawings since 2013: the text and the data of their shapes."""

from zipfile import ZipFile

from fuzzydesk.document import Document, Section
from fuzzydesk.extract import opc
from fuzzydesk.extract.source import Source
from fuzzydesk.extract.xml import PARTLY_READ, Outcome, local_name, parse, parse_tree

_PAGES, _MASTERS, _COMMENTS = (
    "visio/pages/pages.xml",
    "visio/masters/masters.xml",
    "visio/comments.xml",
)


def read_visio(source: Source, package: ZipFile) -> Document:
    document = Document()
    # A stencil has no pages, only shapes to draw with.
    for listing, tag in ((_PAGES, "Page"), (_MASTERS, "Master")):
        if document.sections or listing not in package.NameToInfo:
            continue
        parts = opc.links(package, listing)
        for number, page in enumerate(parse_tree(package, listing)[0].iter(tag), 1):
            source.options.progress()
            link = next((it.get("r:id", "") for it in page.iter("Rel")), "")
            text = _text(package, parts[link][1], document) if link in parts else ""
            name = page.get("Name", "")
            text = text if name.startswith("Page-") else f"{name}\n{text}"
            document.sections.append(Section(text, number))
    if _COMMENTS in package.NameToInfo:
        document.sections.append(Section(_text(package, _COMMENTS, document)))
    opc.add_properties(document, package)
    return document


def _text(package: ZipFile, name: str, document: Document) -> str:
    pieces: list[str] = []
    in_text, section = False, ""

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal in_text, section
        tag, kind = local_name(tag), attributes.get("N", "")
        in_text |= tag in ("Text", "CommentEntry")
        section = kind if tag == "Section" else section
        if (section, kind, attributes.get("U")) == ("Property", "Value", "STR"):
            pieces.append(f"{attributes.get('V', '')}\n")

    def end(tag: str) -> None:
        nonlocal in_text
        if local_name(tag) in ("Text", "CommentEntry"):
            in_text = False
            pieces.append("\n")

    def characters(text: str) -> None:
        if in_text:
            pieces.append(text)

    with package.open(name) as part:
        if parse(part, start, end, characters) is Outcome.TEXT_LOST:
            document.problem = PARTLY_READ
    return "\n".join(filter(str.strip, "".join(pieces).splitlines()))
