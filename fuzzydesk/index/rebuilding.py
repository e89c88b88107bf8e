"""Gets the documents out of an index whose segments must all be written again."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from fuzzydesk import schema
from fuzzydesk.index.arrayfile import Arrays, read_arrays, verify
from fuzzydesk.index.blocks import DamagedIndexError
from fuzzydesk.index.codec import PackedSegment
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.migration import OLD_FORMATS, OldStoredDocuments
from fuzzydesk.index.sidecars import Origin
from fuzzydesk.index.storage import CommitData
from fuzzydesk.index.stored import StoredDocuments

# For when the stored text is outdated or has holes, so that the files must be read again. It is
# given a document without its text, a way to load that, and the version that extracted it. It
# returns what is to stay, if any.
Rescue = Callable[[Entry, Callable[[], Entry], int], Entry | None]


class OldIndex:
    def __init__(self, folder: Path, segments: list[PackedSegment], data: CommitData) -> None:
        self._folder, self._extraction = folder, data.extraction
        self._segments = segments
        self._stored = OldStoredDocuments if int(data.format) in OLD_FORMATS else StoredDocuments
        is_intact = all(_is_intact(folder / it.stored_file) for it in segments)
        self.needs_reading = not (data.has_current_text and is_intact)

    def entries(self, rescue: Rescue) -> Iterator[Entry]:
        """All live documents, or those that `rescue` keeps if it `needs_reading`."""
        for listed in self._segments:
            with suppress(*(DamagedIndexError, FileNotFoundError) if self.needs_reading else ()):
                yield from self._entries_of(listed, rescue)

    def _entries_of(self, listed: PackedSegment, rescue: Rescue) -> Iterator[Entry]:
        stored = self._stored(read_arrays(self._folder / listed.stored_file))
        origin = Origin(self._sidecars(listed), None)
        for doc in np.flatnonzero(listed.live()).tolist():
            load = partial(_load, stored, origin, doc)
            if not self.needs_reading:
                yield load()
                continue
            with suppress(DamagedIndexError):  # it costs only the documents in its block
                if entry := rescue(stored.entry(doc), load, self._extraction):
                    yield entry

    def _sidecars(self, listed: PackedSegment) -> dict[str, Arrays]:
        found = {}
        for name in listed.sidecars.keys() & set(schema.SIDECARS):
            with suppress(DamagedIndexError, FileNotFoundError):
                verify(self._folder / listed.sidecars[name])
                found[name] = read_arrays(self._folder / listed.sidecars[name])
        return found


def _load(stored: StoredDocuments, origin: Origin, doc: int) -> Entry:
    return replace(stored.entry(doc, with_text=True), origin=(origin, doc))


def _is_intact(file: Path) -> bool:
    with suppress(DamagedIndexError, FileNotFoundError):
        verify(file)
        return True
    return False
