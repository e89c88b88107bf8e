"""JSON, notebooks, calendars and contact cards: text whose escapes would break up words."""

import json
import re
from collections.abc import Iterator
from typing import Any

from fuzzydesk.document import Document, Section
from fuzzydesk.extract.html import parse_html
from fuzzydesk.extract.source import Source
from fuzzydesk.extract.text import decode_in_sections, parse_markdown
from fuzzydesk.schema import TITLE

_JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+')
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_FOLDED_LINE = re.compile(r"\n[ \t]")
_CARD_CLUTTER = re.compile(
    r"^(?:BEGIN|END|PHOTO|ATTACH|UID|PRODID)\b.*\n|^[\w.-]+(?:;[^:\n]*?)?(?=:|;CN=)", re.M
)
_CARD_ESCAPE = re.compile(r"\\([nN,;\\])")


def read_json(source: Source) -> Document:
    texts = decode_in_sections(source.stream.read())
    return Document(
        [Section(_JSON_ESCAPES.sub(lambda it: json.loads(f'"{it[0]}"'), text)) for text in texts]
    )


def read_cards(source: Source) -> Document:
    texts = decode_in_sections(source.stream.read(), lambda text: text.rfind("\nBEGIN:") + 1)
    return Document([Section(_card_text(text)) for text in texts])


def _card_text(text: str) -> str:
    text = _CARD_CLUTTER.sub("", _FOLDED_LINE.sub("", text))
    return _CARD_ESCAPE.sub(lambda found: "\n" if found[1] in "nN" else found[1], text)


def read_notebook(source: Source) -> Document:
    notebook = json.loads(source.stream.read())
    document = Document()
    for sheet in notebook.get("worksheets") or [notebook]:
        for cell in sheet["cells"]:
            text = "".join(cell.get("source") or cell.get("input") or "")
            if cell.get("cell_type") == "markdown":
                prose = parse_markdown(text)
                document.fields[TITLE] = document.title or prose.title
                text = prose.text
            outputs = (part for output in cell.get("outputs", ()) for part in _output(output))
            document.sections.append(Section("\n".join([text, *outputs])))
    return Document(
        [Section("\n\n".join(part.text for part in document.sections))], document.fields
    )


def _output(output: dict[str, Any]) -> Iterator[str]:
    data = output.get("data", {})
    yield _COLOUR.sub("", "".join(output.get("text", "")) + "\n".join(output.get("traceback", ())))
    if "text/html" in data:
        yield parse_html("".join(data["text/html"])).text
    else:
        yield "".join(data.get("text/markdown") or data.get("text/plain", ""))
