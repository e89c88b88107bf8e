"""Gets the stored text out of an index that is being replaced.

The text of an offline drive cannot be read again, so the old segments stay on disk, named in a
list, until the new index has all that it wants of them. A kill in between loses nothing.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from whoosh.index import EmptyIndexError

from fuzzydesk.files import replace_text
from fuzzydesk.index.arrayfile import DamagedIndexError
from fuzzydesk.index.segment import Segment
from fuzzydesk.index.storage import OutdatedIndexError, SealedStorage


class Salvage:
    def __init__(self, folder: Path) -> None:
        self._folder, self._list = folder, folder / "salvage.json"
        self.files: dict[str, list[int]] = {}  # each old segment's deleted documents
        with suppress(FileNotFoundError, ValueError):
            self.files = json.loads(self._list.read_bytes())

    def begin(self) -> None:
        """Before the table of contents is replaced. An interrupted salvage starts over."""
        with suppress(EmptyIndexError, OutdatedIndexError, DamagedIndexError):
            contents = SealedStorage(self._folder, for_stored_text=True).read_contents()
            if not self.files:
                self.files = {
                    listed.file(self._folder).name: list(listed.deleted_docs())
                    for listed in contents.segments
                }
                replace_text(self._list, json.dumps(self.files))

    def documents(self) -> Iterator[tuple[Segment, int]]:
        """Of the segments that are intact."""
        for name, deleted in self.files.items():
            try:
                segment = Segment(self._folder / name)
            except (DamagedIndexError, FileNotFoundError):
                continue
            yield from ((segment, doc) for doc in sorted(set(range(segment.size)) - set(deleted)))

    def end(self) -> None:
        self._list.unlink(missing_ok=True)
        self.files = {}
