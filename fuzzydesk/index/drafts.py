"""Writes the two files of new segments. No commit names them as yet, so any thread may do that."""

import errno
import mmap
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from fuzzydesk.analysis.chunks import TooManyWordsError
from fuzzydesk.index.arrayfile import Writable, write_arrays
from fuzzydesk.index.building import invert_entries, invert_large_entry, merge_inverted
from fuzzydesk.index.codec import PackedCodec, PackedSegment
from fuzzydesk.index.entry import Entry
from fuzzydesk.index.large import Spool
from fuzzydesk.index.snapshot import SegmentReader
from fuzzydesk.index.storage import INDEX_NAME
from fuzzydesk.index.stored import StoredDocuments
from fuzzydesk.system import memory

# Kept free while a huge segment is added: one that only just fits would fail every later search.
_HEADROOM = 128_000_000


@dataclass(eq=False)
class Draft:
    folder: Path
    language: str
    listed: PackedSegment = field(
        default_factory=lambda: PackedCodec().new_segment(None, INDEX_NAME)
    )

    def merge(self, readers: list[SegmentReader]) -> None:
        """Of their live documents."""
        self._write(
            lambda: merge_inverted([(it.segment, it.live) for it in readers], self.language),
            lambda: StoredDocuments.merge([(it.segment.stored, it.live) for it in readers]),
        )

    def invert(self, entries: list[Entry], first_serial: int) -> bool:
        """Returns False if they do not fit into memory at once."""
        with _if_memory_allows():
            self._write(
                lambda: invert_entries(entries, self.language),
                lambda: StoredDocuments.pack(entries, first_serial),
            )
            return True
        return False

    def invert_on_disk(self, entry: Entry, serial: int) -> bool:
        """Returns False if memory does not allow even that."""
        with (
            _if_memory_allows(),
            memory.peak(),
            mmap.mmap(-1, _HEADROOM),
            tempfile.TemporaryFile(dir=self.folder) as file,
        ):
            self._write(
                lambda: invert_large_entry(entry, self.language, Spool(file)),
                lambda: StoredDocuments.pack([entry], serial),
            )
            return True
        return False

    def discard(self) -> None:
        for name in self.listed.files:
            (self.folder / name).unlink(missing_ok=True)

    def _write(self, inverted: Callable[[], Writable], stored: Callable[[], Writable]) -> None:
        """The arrays come from functions, so that only one file's are in memory at a time."""
        write_arrays(self.folder / self.listed.inverted_file, inverted())
        write_arrays(self.folder / self.listed.stored_file, stored())


@contextmanager
def _if_memory_allows() -> Iterator[None]:
    try:
        yield
    except (TooManyWordsError, MemoryError):
        pass
    except OSError as error:
        if error.errno != errno.ENOMEM:  # as from mapping a file
            raise
