"""Gets a document ready for another program to open."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.system.durable import remove_tree
from fuzzydesk.system.file_access import is_placeholder, path_for_programs, system_path
from fuzzydesk.userdata.home import Home


def is_at_hand(document: DocumentInfo) -> bool:
    """Whether it can be read without a download."""
    with suppress(OSError):
        return not is_placeholder(document.path, os.stat(system_path(document.path)))
    return False


@contextmanager
def borrowed(home: Home, document: DocumentInfo) -> Iterator[str]:
    """Like `file_of`, but a copy is removed afterwards."""
    path, _ = file_of(home, document)
    try:
        yield path
    finally:
        if document.member:
            remove_tree(Path(path).parent)


def file_of(home: Home, document: DocumentInfo) -> tuple[str, bool]:
    """Its path, or that of a copy if it is inside another file.

    Also returns False for a copy that the system could not be told to distrust.
    """
    if not os.path.exists(system_path(document.path)):
        raise FileNotFoundError(f"{document.path} is offline, or no longer there.")
    if not document.member:
        return path_for_programs(document.path), True
    from fuzzydesk.extract.attachments import take_out  # it loads the parsers

    copy, marked = take_out(document.path, document.member, document.message, home.opened)
    return str(copy), marked
