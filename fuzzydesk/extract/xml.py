"""XML of any kind, well-formed or not. The only module that uses lxml.

libxml2 goes on after an error, but drops the words around it. So whatever cannot be markup is
escaped on its way to the parser, and comes out as text.
"""

import html
import re
from collections.abc import Callable, Container, Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache
from html.entities import html5
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder
from zipfile import ZipFile

from lxml import etree

from fuzzydesk.document import Problem, Reason
from fuzzydesk.extract.text import decode_in_pieces

PARTLY_READ = Problem(Reason.DAMAGED, "Its XML is damaged or cut off, so text may be missing.")

_PIECE = 1 << 18
# The parser stops where the root ends, and takes any end tag for that of the innermost element.
# Elements around the whole document make room for further roots, and use up stray end tags.
_WRAPPER, _MAX_WRAPPERS = "fuzzydesk-wrapper", 10_000
_LAST = "fuzzydesk-last"  # an element that shows whether the parser got to the end
# Stands for ":" inside the parser, which would drop a prefix that was not declared.
_COLON = "._-_."

_PARTS = {
    # In UTF-8. The lead bytes left out are those of punctuation and symbols.
    b"name": rb"[A-Za-z_\xc3-\xe1\xe3-\xf3][\w.:\x80-\xc1\xc3-\xe1\xe3-\xf3-]*+",
    b"quoted": rb"""(?:"[^"]*+"|'[^']*+')""",
}
_DOCTYPE = (
    rb"""<!(?i:DOCTYPE)(?:[^<>\["']|%(quoted)b)*+"""
    rb"""(?:\[(?:<!--.*?-->|[^\]"']|%(quoted)b)*+\]\s*)?>""" % _PARTS
)
# References by number are taken in runs, because two may make one character.
_REFERENCE = rb"&(?:%(number)b(?:&%(number)b)*+|[\w.-]{1,64};)?" % {
    b"number": rb"\#(?:\d{1,8}|[xX][\da-fA-F]{1,8});"
}
_ENTITY = re.compile(rb"<!ENTITY\s+([A-Za-z_][\w.-]*)\s+%(quoted)b\s*>" % _PARTS)
# All but plain text and proper tags. Each branch starts with a literal, which speeds the search.
_TO_REPAIR = re.compile(
    rb"""<(?!/%(name)b\s*+>|%(name)b(?:\s++%(name)b\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*+\s*+/?>)
         (?: !\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)
           | !--(?P<comment>.*?)(?:-->|\Z)
           | (?P<declaration>\?[^<]*?\?>|%(doctype)b)
           | (?P<tag>%(name)b(?:\s++%(name)b\s*+=\s*+%(quoted)b)++\s*+/?>)
         )?
      | \]\]> | %(reference)b"""
    % {**_PARTS, b"doctype": _DOCTYPE[1:], b"reference": _REFERENCE},
    re.VERBOSE | re.DOTALL,
)
_IN_TAG = re.compile(b"<|" + _REFERENCE)
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# The older libxml2 in lxml for Windows calls an unfinished tag ERR_DOCUMENT_END.
_NESTING_ERRORS = {"ERR_TAG_NAME_MISMATCH", "ERR_TAG_NOT_FINISHED", "ERR_DOCUMENT_END"}


class Outcome(Enum):
    INTACT = auto()
    UNBALANCED = auto()  # all text was passed on, but tags are missing or out of place
    TEXT_LOST = auto()


def parse_tree(package: ZipFile, name: str) -> tuple[Element, bool]:
    """A small part under an added root, with no prefixes on its tags, and whether it is intact."""
    with package.open(name) as part:
        return tree_of(part)


def tree_of(stream: IO[bytes]) -> tuple[Element, bool]:
    builder = TreeBuilder()
    builder.start("", {})
    outcome = parse(
        stream,
        lambda tag, attributes: builder.start(local_name(tag), attributes),
        lambda tag: builder.end(local_name(tag)),
        builder.data,
    )
    return builder.end(""), outcome is Outcome.INTACT


def parse(
    stream: IO[bytes],
    start: Callable[[str, dict[str, str]], object],
    end: Callable[[str], object],
    characters: Callable[[str], object],
    comment: Callable[[str], object] | None = None,
) -> Outcome:
    """Names keep their prefixes, each start gets its end, and text is split only if it is huge."""
    markup = _as_utf8(stream.read())
    # The parser sees no more of the DTD than this, and limits how far the entities may expand.
    doctype = re.search(_DOCTYPE, markup[:_PIECE], re.DOTALL)
    entities = {it[1]: it[0] for it in _ENTITY.finditer(bytes(doctype[0]) if doctype else b"")}
    wrappers = min(markup.count(b"</"), _MAX_WRAPPERS) + 1
    target = _Target(start, end, characters, comment)
    parser = etree.XMLParser(  # type: ignore[call-overload]  # the stubs want every callback
        target=target, recover=True, huge_tree=True, no_network=True, resolve_entities="internal"
    )
    pending = bytearray(b"<!DOCTYPE a [%b]>" % b"".join(entities.values()))
    pending += f"<{_WRAPPER}>".encode() * wrappers
    for piece in _repaired(markup, entities):
        pending += piece
        if len(pending) >= _PIECE:
            parser.feed(bytes(pending).replace(b":", _COLON.encode()))
            pending.clear()
            target.pass_on_long_text()
    parser.feed(bytes(pending).replace(b":", _COLON.encode()) + f"<{_LAST}/>".encode())
    del markup
    parser.close()
    errors = {error.type_name for error in parser.feed_error_log.filter_from_fatals()}
    mismatched = "ERR_TAG_NAME_MISMATCH" in errors  # after which entities are not expanded
    if not target.finished or errors - _NESTING_ERRORS or (mismatched and entities):
        return Outcome.TEXT_LOST
    return Outcome.INTACT if target.balanced and not mismatched else Outcome.UNBALANCED


def _as_utf8(data: bytes) -> bytearray:
    """In pieces, since one emoji makes a string take four bytes for each of its characters."""
    markup = bytearray()
    for text in decode_in_pieces(data, _PIECE):
        for character in "\v\f\ufffe\uffff":  # which XML forbids, and decoding leaves in
            text = text.replace(character, " ")  # noqa: PLW2901
        markup += text.encode(errors="replace")
    return markup


def _repaired(markup: bytearray, entities: Container[bytes]) -> Iterator[bytes | bytearray]:
    def escaped(found: re.Match[bytes]) -> bytes:
        token = bytes(found[0])
        return token if token[1:-1] in entities else _escaped(token)

    def unchanged(start: int, stop: int) -> Iterator[bytearray]:
        return (markup[at : min(at + _PIECE, stop)] for at in range(start, stop, _PIECE))

    position = 0
    for found in _TO_REPAIR.finditer(markup):
        kind = found.lastgroup
        yield from unchanged(position, found.start())
        position = found.end()
        if kind == "cdata":  # which the parser would hold whole, and drop if it is cut off
            for text in unchanged(*found.span(kind)):
                yield text.replace(b"&", b"&#38;").replace(b"<", b"&#60;").replace(b">", b"&#62;")
        elif kind == "comment":
            yield b"<!--%b -->" % found[kind].replace(b"--", b"  ")
        elif kind == "declaration":
            yield b" "
        elif kind == "tag":  # with a "<" in a value
            yield b"<" + _IN_TAG.sub(escaped, found[kind])
        else:
            yield escaped(found)
    yield from unchanged(position, len(markup))


@lru_cache(4096)
def _escaped(token: bytes) -> bytes:
    """As references by number: after an error the parser drops those by name, even `&amp;`."""
    text = token.decode()
    if text.startswith("&#"):
        numbers = (it[2:].lower() for it in text.split(";")[:-1])
        text = "".join(_character(int(it[1:], 16) if it[0] == "x" else int(it)) for it in numbers)
        # Phones write an emoji as the two halves that it has in UTF-16.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    elif text.startswith("&"):
        text = html5.get(text[1:], text)
    return b"".join(b"&#%d;" % ord(character) for character in _FORBIDDEN.sub(" ", text))


def _character(number: int) -> str:
    if 0x80 <= number < 0xA0:  # meant as in Windows-1252
        return html.unescape(f"&#{number};")
    return chr(number) if number <= 0x10FFFF else " "


def local_name(tag: str) -> str:
    return tag.rpartition(":")[2]


class _Names(dict[str, str]):
    """From the parser's spelling to the document's."""

    def __missing__(self, name: str) -> str:
        self[name] = name.rpartition("}")[2].replace(_COLON, ":")
        return self[name]


class _Target:
    """Takes the parser's events, and hides what was added to the document for its sake."""

    def __init__(
        self,
        start: Callable[[str, dict[str, str]], object],
        end: Callable[[str], object],
        characters: Callable[[str], object],
        comment: Callable[[str], object] | None,
    ) -> None:
        self._start, self._end, self._characters, self._comment = start, end, characters, comment
        self._names = _Names()
        self._open: list[str] = []
        self._text: list[str] = []
        self.data = self._text.append
        self.finished = self.balanced = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == _WRAPPER:
            return
        if self._text:
            self._flush()
        names = self._names
        if (name := names[tag]) == _LAST:
            has_elements = len(names) > 1
            self.finished, self.balanced = True, has_elements and not self._open
            self.close()
            return
        self._open.append(name)
        restored = {}
        if attributes:
            for key, value in attributes.items():
                restored[names[key]] = value.replace(_COLON, ":")
        self._start(name, restored)

    def end(self, _: str) -> None:
        if self._text:
            self._flush()
        if self._open:
            self._end(self._open.pop())

    def comment(self, text: str) -> None:
        if self._comment:
            self._flush()
            self._comment(text.replace(_COLON, ":"))

    def close(self) -> None:
        self._flush()
        while self._open:
            self._end(self._open.pop())

    def pass_on_long_text(self) -> None:
        """Up to a gap between words, so that a huge text is never in memory as one string."""
        if sum(map(len, self._text)) > 4 * _PIECE:
            last = self._text[-1]
            if cut := last.rfind("\n") + 1 or last.rfind(" ") + 1:
                self._text[-1] = last[:cut]
                self._flush()
                self._text.append(last[cut:])

    def _flush(self) -> None:
        text = "".join(self._text)
        self._text.clear()
        self._characters(text.replace(_COLON, ":"))
