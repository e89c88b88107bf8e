"""E-books."""

import posixpath
import re
from urllib.parse import unquote
from zipfile import ZipFile

from fuzzydesk.document import Document, Problem, Reason
from fuzzydesk.extract.errors import sold_locked
from fuzzydesk.extract.html import parse_html
from fuzzydesk.extract.source import Source
from fuzzydesk.extract.text import decode
from fuzzydesk.extract.xml import PARTLY_READ, parse_tree
from fuzzydesk.schema import AUTHOR, TITLE

_ENCRYPTED_CHAPTER = re.compile(rb"""URI=["'][^"']*\.x?html?["']""")


def read_epub(_: Source, package: ZipFile) -> Document:
    names = set(package.namelist())
    protection = "META-INF/encryption.xml"  # which also lists fonts that are only obscured
    if protection in names and _ENCRYPTED_CHAPTER.search(package.read(protection)):
        raise sold_locked()
    container = parse_tree(package, "META-INF/container.xml")[0]
    root = next(container.iterfind(".//rootfile")).attrib["full-path"]
    book, intact = parse_tree(package, root)
    chapters = {
        item.get("id"): posixpath.join(posixpath.dirname(root), unquote(item.get("href", "")))
        for item in book.iterfind(".//item")
        if "html" in item.get("media-type", "")
    }
    spine = [item.get("idref") for item in book.iterfind(".//itemref")]
    fields = {TITLE: book.findtext(".//title", ""), AUTHOR: book.findtext(".//creator", "")}
    document = Document([], fields)
    document.problem = None if intact else PARTLY_READ
    for key in filter(chapters.__contains__, dict.fromkeys([*spine, *chapters])):
        if (name := posixpath.normpath(chapters[key])) in names:
            document.sections += parse_html(decode(package.read(name))).sections
        elif key in spine:
            document.problem = Problem(Reason.DAMAGED, "Some of its chapters are missing.")
    return document
