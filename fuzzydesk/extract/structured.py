"""JSON, notebooks, calendars and contact cards: text whose escapes would break up words."""

import json
import quopri
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from fuzzydesk.document import Document, Section
from fuzzydesk.extract.html import parse_html
from fuzzydesk.extract.source import Source
from fuzzydesk.extract.text import decode_as, decode_in_sections, parse_markdown, read_text
from fuzzydesk.schema import AUTHOR, TITLE

_JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+')
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_FOLDED_LINE = re.compile(r"\n[ \t]")
_CARD_CLUTTER = re.compile(
    r"^(?:BEGIN|END|PHOTO|ATTACH|UID|PRODID)\b.*\n|^[\w.-]+(?:;[^:\n]*?)?(?=:|;CN=)", re.M
)
_QUOTED_PRINTABLE = re.compile(r"^([^:\n]*QUOTED-PRINTABLE[^:\n]*:)((?:.*=\n)*.*)", re.M | re.I)
_TEX_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdck",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328",
        strict=True,
    )
)
_TEX_NAMED = dict(
    zip(
        ("ss", "ae", "AE", "oe", "OE", "aa", "AA", "o", "O", "l", "L", "i"),
        "ßæÆœŒåÅøØłŁı",
        strict=True,
    )
)
# \"u, \"{u}, {\"u}, \c c, \'{\i} and {\ss}. A command takes the space or `{}` after it along.
_TEX_LETTER = re.compile(
    r"""(\{)?\\(?:(?P<accent>[`'^~=."]|[urHvdck](?![a-zA-Z]))[ ]?
            (?:\{(?P<braced>\\?[a-zA-Z])\}|(?P<bare>\\[ij](?![a-zA-Z])|[a-zA-Z]))
          | (?P<named>ss|ae|AE|oe|OE|aa|AA|[oOlLi])(?![a-zA-Z])(?:\{\}|[ ])?
        )(?(1)\})""",
    re.VERBOSE,
)
_TEX_FIELD = re.compile(r"^\\(title|author)\{((?:[^{}]|\{[^{}]{,300}\}){,300})\}", re.M)
_TEX_MARKUP = re.compile(r"(?:\\[a-zA-Z]+|[\\{}~\s])+")
_CARD_ESCAPE = re.compile(r"\\([nN,;\\])")


def read_json(source: Source) -> Document:
    texts = decode_in_sections(source.stream.read())
    return Document(
        [Section(_JSON_ESCAPES.sub(lambda it: json.loads(f'"{it[0]}"'), text)) for text in texts]
    )


def read_cards(source: Source) -> Document:
    texts = decode_in_sections(source.stream.read(), lambda text: text.rfind("\nBEGIN:") + 1)
    return Document([Section(_card_text(text)) for text in texts])


def _unquoted(line: re.Match[str]) -> str:
    charset = re.search(r"CHARSET=([\w-]+)", line[1], re.IGNORECASE)
    data = quopri.decodestring(line[2].encode("utf-8", "replace"))
    value = decode_as(data, charset[1] if charset else "utf-8")
    return line[1] + value.replace("\r\n", "\n").replace("\n", "\\n")


def _card_text(text: str) -> str:
    text = _CARD_CLUTTER.sub("", _FOLDED_LINE.sub("", _QUOTED_PRINTABLE.sub(_unquoted, text)))
    return _CARD_ESCAPE.sub(lambda found: "\n" if found[1] in "nN" else found[1], text)


def read_tex(source: Source) -> Document:
    texts = [_TEX_LETTER.sub(_tex_letter, it.text) for it in read_text(source).sections]
    fields = {
        TITLE if name == "title" else AUTHOR: _TEX_MARKUP.sub(" ", value).strip()
        for name, value in _TEX_FIELD.findall("".join(texts[:1]))
    }
    return Document(list(map(Section, texts)), fields)


def _tex_letter(found: re.Match[str]) -> str:
    if found["named"]:
        return _TEX_NAMED[found["named"]]
    letter = (found["braced"] or found["bare"]).lstrip("\\")
    return unicodedata.normalize("NFC", letter + _TEX_ACCENTS[found["accent"]])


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
