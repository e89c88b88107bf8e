"""Pictures of PDF pages."""

import os
from contextlib import suppress

from fuzzydesk.extract.page_image import PagePixels, render
from fuzzydesk.index.entry import Entry, Stamp
from fuzzydesk.results.preview import Excerpt, Preview
from fuzzydesk.system.file_access import is_placeholder, system_path
from fuzzydesk.system.isolated import Isolated

__all__ = ["PagePixels", "PageRenderer"]


class PageRenderer:
    def __init__(self) -> None:
        self._child = Isolated(render)
        self.close = self._child.close

    def render(self, preview: Preview, excerpt: Excerpt, width: int) -> PagePixels | None:
        """None if the file is away, no longer the one that was indexed, or cannot be rendered."""
        entry, page = preview.entry, excerpt.page
        if not page or not _is_unchanged(entry):
            return None
        subject = (entry.path, entry.stamp, page)
        return self._child.call(subject, entry.path, page, width, excerpt.words)


def _is_unchanged(entry: Entry) -> bool:
    with suppress(OSError):
        status = os.stat(system_path(entry.path))
        return not is_placeholder(entry.path, status) and entry.stamp.same_version(Stamp.of(status))
    return False
