"""What stays of an index whose files must be read again, after an upgrade or damage."""

import os
from collections.abc import Callable
from dataclasses import replace

from fuzzydesk.document import RECOGNITION_SINCE, OcrNeed
from fuzzydesk.filetypes import FileType, extension, file_type
from fuzzydesk.index.entry import ALL_MEMBERS, Entry
from fuzzydesk.system.file_access import is_dataless, system_path

OUTDATED = -2  # for the time of a stamp's last change, which no file then matches


def rescued(entry: Entry, load: Callable[[], Entry], extraction: int) -> Entry | None:
    """The text that is impossible or slow to get again. Its file is still read when it can be."""
    if not _may_be_recognised(entry) and _is_within_reach(entry.path):
        return None
    entry = _screened_again(load())
    if extraction < RECOGNITION_SINCE and _may_be_recognised(entry) and not entry.awaits:
        is_pdf = extension(entry.name) == "pdf"
        entry.awaits = OcrNeed.SCAN if is_pdf else OcrNeed.IMAGE
    stamp = entry.stamp._replace(changed_ns=OUTDATED)
    return replace(entry, stamp=stamp, fingerprint=0, bookmark=None, unchanged=ALL_MEMBERS)


def _may_be_recognised(entry: Entry) -> bool:
    """Whether Tesseract may have read it. The new reading then keeps that text."""
    kind = extension(entry.name)
    scannable = kind in ("pdf", "djvu", "djv") or file_type(kind) is FileType.PICTURE
    return scannable and entry.text_size > 0 and not entry.message


def _is_within_reach(path: str) -> bool:
    try:
        return not is_dataless(os.lstat(system_path(path)))
    except OSError:
        return False  # if it was deleted, the next scan removes it


def _screened_again(entry: Entry) -> Entry:
    """Stored text may be from a release that knew fewer kinds of secrets."""
    from fuzzydesk.extract.screening import screen  # slow to import, and rarely needed here

    document = entry.text()
    before = (document.sections, document.fields)
    screen(document, entry.name)
    if (document.sections, document.fields) != before:
        entry.set_text(document)
    return replace(
        entry, secret=entry.secret or document.secret, problem=entry.problem or document.problem
    )
