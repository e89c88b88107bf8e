"""Rich Text Format, through striprtf."""

import re

from striprtf.striprtf import rtf_to_text

from fuzzydesk.document import Document, Section
from fuzzydesk.extract.source import Source
from fuzzydesk.schema import AUTHOR, TITLE

# striprtf drops these groups, so they are copied to the end of the body as ordinary ones.
_ASIDE = re.compile(
    r"\{(?:\\\*)?\s*\\(header[lrf]?|footer[lrf]?|footnote|annotation|shptxt|title|author)(?![a-z])"
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_BREAK = "\ue000"  # a private character, to tell the copies apart afterwards
_BREAK_IN_RTF = r"{\uc0\u-8192 }"


def read_rtf(source: Source) -> Document:
    return parse_rtf(source.stream.read())


def parse_rtf(data: bytes) -> Document:
    markup = data.decode("latin-1")
    markup = re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):x}", markup[markup.index("{") :])
    asides: list[tuple[str, str]] = []
    ends = _group_ends(markup)
    for found in _ASIDE.finditer(markup):
        asides.append((found[1], markup[found.end() : ends.get(found.start(), found.end())]))
    copies = "".join(f"{_BREAK_IN_RTF}{{{group}}}" for _, group in asides)
    end = ends.get(0, len(markup))
    text: str = rtf_to_text(markup[:end] + copies + "}", errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    body, *texts = text.rsplit(_BREAK, len(asides))
    found_texts = [(kind, text) for (kind, _), text in zip(asides, texts, strict=False)]
    labels = dict(found_texts)
    others = dict.fromkeys(text for kind, text in found_texts if kind not in ("title", "author"))
    sections = [Section("\n".join([body, *others]))]
    return Document(sections, {TITLE: labels.get("title", ""), AUTHOR: labels.get("author", "")})


def _group_ends(markup: str) -> dict[int, int]:
    """Where the group that opens at each brace closes."""
    ends, opened = {}, []
    for brace in _BRACE.finditer(markup):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            ends[opened.pop()] = brace.start()
    return ends
