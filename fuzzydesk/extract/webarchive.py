"""Safari's saved pages."""

import plistlib
from collections.abc import Iterator
from typing import Any

from fuzzydesk.document import Document, Section
from fuzzydesk.extract.html import parse_html
from fuzzydesk.extract.limits import MAX_DEPTH
from fuzzydesk.extract.source import Member, Parts, Source
from fuzzydesk.extract.text import decode_as, joined


def read_webarchive(source: Source) -> Parts:
    archive = plistlib.load(source.stream)
    main = archive["WebMainResource"]
    kind = main.get("WebResourceMIMEType", "text/html")
    if "html" in kind or kind.startswith("text/"):
        yield joined(_pages(archive, source, 0))
    else:  # such as a PDF that was shown in the browser
        name = main.get("WebResourceURL", "").partition("?")[0].rpartition("/")[2]
        yield Member.of(name, main["WebResourceData"])


def _pages(archive: dict[str, Any], source: Source, depth: int) -> Iterator[Document]:
    """The page, and those in its frames."""
    main = archive.get("WebMainResource", {})
    data, kind = main.get("WebResourceData", b""), main.get("WebResourceMIMEType", "text/html")
    source.budget.count_member()  # a property list can name one frame any number of times
    source.budget.spend(len(data))
    if "html" in kind or kind.startswith("text/"):
        text = decode_as(data, main.get("WebResourceTextEncodingName")) if data else ""
        yield parse_html(text) if "html" in kind else Document([Section(text)])
    frames = {id(it): it for it in archive.pop("WebSubframeArchives", ())}
    for frame in frames.values() if depth < MAX_DEPTH else ():
        yield from _pages(frame, source, depth + 1)
