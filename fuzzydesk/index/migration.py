"""Reads the stored documents of index formats 2 and 3.

There a segment was one file, with the same stored arrays beside its postings. A message's headers
were the first lines of its text, and any other document's author was its last passage.
"""

import json
from typing import Any

from fuzzydesk.document import Section
from fuzzydesk.filetypes import FileType, extension, file_type
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.stored import StoredDocuments
from fuzzydesk.schema import AUTHOR, RECIPIENTS, SENDER, SUBJECT, TITLE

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
    document = entry.text()
    first, last = document.sections[0], document.sections[-1]
    header, blank_line, body = first.text.partition("\n\n")
    lines = header.split("\n")
    known = [(field, it) for field, it in ((SUBJECT, entry.title), (SENDER, entry.author)) if it]
    may_be_mail = file_type(extension(entry.name)) in (FileType.MAIL, FileType.OTHER)
    if may_be_mail and blank_line and lines[: len(known)] == [value for _, value in known]:
        document.fields.pop(AUTHOR, None)
        document.fields |= {**dict(known), RECIPIENTS: "\n".join(lines[len(known) :])}
        document.sections[0] = Section(body)
    elif entry.author and f"\n{last.text}".endswith(byline := f"\n{entry.author}\n"):
        document.sections[-1] = Section(f"\n{last.text}".removesuffix(byline)[1:], last.page)
    entry.set_text(document)
