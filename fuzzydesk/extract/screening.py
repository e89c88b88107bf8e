"""Keeps passwords and keys out of a document's text."""

from fuzzydesk.document import Document, Problem, Reason, Section
from fuzzydesk.extract.credentials import secret_kind
from fuzzydesk.extract.private_keys import without_private_keys
from fuzzydesk.schema import HEADER_FIELDS

_START = 64_000  # characters, by which a file of secrets is known


def screen(document: Document, name: str) -> None:
    """Takes private keys out. A file of other secrets is only marked: the user may want it."""
    header = "\n".join(filter(None, map(document.fields.get, HEADER_FIELDS)))
    start = f"{header[: _START // 2]}\n\n" if header else ""
    for section in document.sections:
        if len(start := start + section.text[: _START - len(start)] + "\n") > _START:
            break
    document.secret = secret_kind(name, start) or secret_kind(name, document.structure)
    # A key can be in a field too: in Markdown, `#` starts the title.
    document.fields = {it: without_private_keys(value) for it, value in document.fields.items()}
    cleaned = (Section(without_private_keys(it.text), it.page) for it in document.sections)
    document.sections = [it for it in cleaned if it.text and not it.text.isspace()]
    if start.strip() and not (header or document.sections):
        document.secret = ""  # nothing is left that a `!pattern` could bring back
        document.problem = Problem(Reason.SECRET, "It holds nothing but a private key.")
