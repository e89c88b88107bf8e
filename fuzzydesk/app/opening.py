"""Gets a document ready for another program to open."""

import os

from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.userdata.home import Home


def file_of(home: Home, document: DocumentInfo) -> tuple[str, bool]:
    """Its path, or that of a copy if it is inside another file.

    Also returns False for a copy that the system could not be told to distrust.
    """
    if not os.path.exists(document.path):
        raise FileNotFoundError(f"{document.path} is offline, or no longer there.")
    if not document.member:
        return document.path, True
    from fuzzydesk.extract.attachments import take_out  # it loads the parsers

    copy, marked = take_out(document.path, document.member, document.message, home.opened)
    return str(copy), marked
