"""Bounds how much of a large index stays mapped into a process that searches it."""

from collections.abc import Callable

from fuzzydesk.index.segment import Segment
from fuzzydesk.system import memory

LARGE = 10_000_000  # tokens; a smaller index maps too little to matter
RESIDENT = 495_000_000  # bytes, of the whole process
LEAST_ROOM = 150_000_000  # for pages, however much the process holds besides
_WORTH_IT = 15_000_000


class PageLimit:
    def __init__(self) -> None:
        self._is_large: bool | None = None
        self._limit = RESIDENT

    def enforce(self, segments: list[Segment], release_all: Callable[[], None]) -> None:
        """What costs least to get back goes first."""
        if self._is_large is None:
            self._is_large = sum(segment.text.tokens for segment in segments) > LARGE
        if self._is_large and memory.resident() > self._limit:
            for segment in segments:
                segment.release_text()
            if memory.resident() > self._limit - _WORTH_IT:
                release_all()
                memory.trim()
                self._limit = max(RESIDENT, memory.resident() + LEAST_ROOM)
