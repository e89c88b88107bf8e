"""Web pages."""

import re

from selectolax.lexbor import LexborHTMLParser

from fuzzydesk.document import Document, Section
from fuzzydesk.extract.credentials import mentions_password
from fuzzydesk.extract.source import Source
from fuzzydesk.extract.text import decode_in_sections, joined
from fuzzydesk.schema import AUTHOR, TAGS, TITLE

_BLOCKS = frozenset(
    "address,article,aside,blockquote,br,button,caption,dd,details,div,dl,dt,fieldset,figcaption,"  # noqa: SIM905
    "figure,footer,form,h1,h2,h3,h4,h5,h6,header,hr,label,legend,li,main,nav,ol,option,p,pre,"
    "section,summary,sup,table,td,text,textarea,th,title,tr,ul".split(",")
)
_TEXT_IN_ATTRIBUTES = {
    "img[alt]": "alt",
    "input[value]:not([type=hidden i]):not([type=password i])": "value",
}
# To an HTML parser these never close, and would swallow the page.
_EMPTY_IN_XHTML = re.compile(r"<(?:title|script|style|textarea|iframe)\b[^<>]*/>")
_BLANK_LINES = re.compile(r"\n\s*\n\s*")
_OUTLINE = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|template)\b.*?(?:</\1|\Z)|(?P<block>br|div|li|p|tr)[\s/>])",
    re.IGNORECASE | re.DOTALL,
)
# A section may start inside tables. Outside one, the parser ignores cells and joins their words.
_IN_TABLES = "<table><tr><td>" * 8


def read_html(source: Source) -> Document:
    """A huge page in sections, as its tree would take twenty times its size."""
    sections = enumerate(decode_in_sections(source.stream.read(), _last_block))
    return joined(parse_html(_IN_TABLES + text if later else text) for later, text in sections)


def _last_block(markup: str) -> int:
    """Where the last block starts that is not inside a script, a style or a comment."""
    found = _OUTLINE.finditer(markup)
    return max((it.start() for it in found if it["block"]), default=0)


def parse_html(markup: str) -> Document:
    page = LexborHTMLParser(_EMPTY_IN_XHTML.sub("", markup))
    page.strip_tags(["script", "style", "template", "iframe", "rt", "rp"])
    title = page.css_first("head > title")
    document = Document(fields={TITLE: title.text() if title else ""})
    for field, name in ((AUTHOR, "author"), (TAGS, "keywords")):
        if meta := page.css_first(f"meta[name={name} i]"):
            document.fields[field] = meta.attributes.get("content") or ""
    # Inline markup must not split a word, and a block must not join two.
    nodes = page.root.traverse() if page.root else ()  # thrice as quick as a selector of all
    for block in [it for it in nodes if it.tag in _BLOCKS]:
        block.insert_before("\n")
        block.insert_after("\n")
    for selector, attribute in _TEXT_IN_ATTRIBUTES.items():
        for node in page.css(selector):
            node.insert_after(f" {node.attributes[attribute] or ''} ")
    text = page.root.text() if page.root else ""
    text = _BLANK_LINES.sub("\n\n", text).strip()
    first, _, rest = text.partition("\n\n")  # the title, which a heading often repeats
    document.sections.append(Section(rest if first and rest.startswith(first) else text))
    if mentions_password(text[:2000]):
        rows = (row.css("td,th") for row in page.css("tr")[:200])
        table = "\n".join("\t".join(" ".join(cell.text().split()) for cell in row) for row in rows)
        document.structure = table if 2 * len(table) > min(len(text), 4000) else ""
    return document
