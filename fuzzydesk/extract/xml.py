"""XML of any kind. Expat fetches no external entities, and refuses runaway internal ones."""

from xml.parsers import expat

from fuzzydesk.document import Document, Section
from fuzzydesk.extract.html import parse_html
from fuzzydesk.extract.source import Source
from fuzzydesk.extract.text import decode

_NOT_WORDS = {"script", "style", "binary"}
_MARKUP_ATTRIBUTES = ("xml", "xsi:", "class", "style", "id", "version", "type")


def local_name(tag: str) -> str:
    return tag.rpartition(":")[2].rpartition("}")[2]


def read_xml(source: Source) -> Document:
    markup = decode(source.stream.read())
    pieces: list[str] = []
    open_tags: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        open_tags.append(local_name(tag))
        # Exports keep their data in attributes; a drawing's are only geometry.
        if open_tags[0] != "svg":
            values = (v for key, v in attributes.items() if not key.startswith(_MARKUP_ATTRIBUTES))
            pieces.extend(f"\n{value}" for value in values)
        pieces.append("\n")

    def end(_: str) -> None:
        open_tags.pop()
        pieces.append("\n")

    def characters(text: str) -> None:
        if open_tags[-1] not in _NOT_WORDS:
            pieces.append(parse_html(text).text if "</" in text else text)  # as in a news feed

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = characters
    parser.CommentHandler = lambda text: pieces.append(f"\n{text}\n")
    try:
        parser.Parse(markup.lstrip(), True)
    except expat.ExpatError:
        return parse_html(markup)  # that parser takes anything
    lines = (line.strip() for line in "".join(pieces).split("\n"))
    return Document([Section("\n".join(filter(None, lines)))])
