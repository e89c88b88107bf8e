"""What stands around a mail's text: who sent it, to whom and when, and what came with it."""

from dataclasses import dataclass

import numpy as np

from fuzzydesk.analysis import tokens
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.results.highlights import Highlights
from fuzzydesk.results.hits import DocumentInfo, Snippet
from fuzzydesk.results.snippets import merged
from fuzzydesk.results.wording import local_time
from fuzzydesk.schema import HEADER_FIELDS, RECIPIENTS, SENDER, SUBJECT


@dataclass(frozen=True, slots=True)
class Envelope:
    lines: dict[str, Snippet]  # by label
    attachments: list[DocumentInfo]


def envelope_of(snapshot: Snapshot, doc: int, highlighted: Highlights) -> Envelope | None:
    entry, values, position = snapshot.entry(doc), {}, 0
    if not entry.value(SENDER) and not entry.value(RECIPIENTS):
        return None
    for field in HEADER_FIELDS:
        spans = tokens.spans(text := entry.value(field))
        marks = merged(highlighted.in_text(position, spans))
        values[field], position = Snippet(text, tuple(marks)), position + len(spans)
    date = Snippet(local_time(entry.modified_ns / 1e9, "%a %d %b %Y, %H:%M"))
    to = "To, Cc" if "\n" in values[RECIPIENTS].text else "To"  # they are stored as one
    lines = {SENDER.label: values[SENDER], to: values[RECIPIENTS]}
    lines |= {"Date": date, SUBJECT.label: values[SUBJECT]}
    docs = snapshot.docs_of([entry.path])
    docs = docs[snapshot.columns.message[docs] == np.uint64(entry.message)]
    attached = (
        DocumentInfo.of(snapshot.entry(other))
        for other, member in zip(docs.tolist(), snapshot.members(docs), strict=True)
        if member and member.rpartition("/")[0] == entry.member
    )
    return Envelope({label: it for label, it in lines.items() if it.text}, list(attached))
