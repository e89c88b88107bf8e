"""Reads the stored documents of index formats 2 and 3.

There a segment was one file, with the same stored arrays beside its postings. A message's headers
were the first lines of its text, and any other document's author was its last passage.
"""

import json
from typing import Any

import zstandard

from fuzzydesk.document import Section
from fuzzydesk.filetypes import FileType, extension, file_type
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.stored import StoredDocuments
from fuzzydesk.schema import AUTHOR, RECIPIENTS, SENDER, SUBJECT, TITLE, Field

OLD_FORMATS = (2, 3)


class OldStoredDocuments(StoredDocuments):
    def _parse_details(self, text: str) -> list[Any]:
        title, author, problem, *rare = json.loads(text)
        fields = {it.name: value for it, value in ((TITLE, title), (AUTHOR, author)) if value}
        return [fields, problem, *(rare or ("", None))]

    def entry(self, doc: int, with_text: bool = False) -> Entry:
        entry = super().entry(doc, with_text)
        if entry.passages and entry.fields:
            _move_fields_out_of_the_text(entry)
        return entry


def _move_fields_out_of_the_text(entry: Entry) -> None:
    has_byline = zstandard.decompress(entry.passages[-1]).decode() == f"{entry.author}\n"
    if has_byline:
        del entry.passages[-1], entry.pages[-1]
    document = entry.text()
    if not has_byline:
        header, blank_line, body = document.sections[0].text.partition("\n\n")
        if not blank_line or not (fields := _mail_fields(entry, header.split("\n"))):
            return
        document.fields = {TITLE: entry.title, **fields}
        document.sections[0] = Section(body)
    entry.set_text(document)


def _mail_fields(entry: Entry, lines: list[str]) -> dict[Field, str] | None:
    """None unless the lines are a subject, a sender and recipients. Any may be missing."""
    kind = file_type(extension(entry.name))
    if kind in (FileType.MAIL, FileType.OTHER) and entry.author and entry.author in lines[:2]:
        at = lines.index(entry.author)
        return {
            SUBJECT: "".join(lines[:at]),
            SENDER: lines[at],
            RECIPIENTS: "\n".join(lines[at + 1 :]),
        }
    if kind is FileType.MAIL and not entry.author and lines[0] == entry.title:
        return {SUBJECT: lines[0], RECIPIENTS: "\n".join(lines[1:])}
    return None
