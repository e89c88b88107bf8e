"""The one way to run work off the GUI thread."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

log = logging.getLogger(__name__)

Result = TypeVar("Result")

# Seconds that other work waits after an urgent answer, or it would hold the interpreter's lock.
_TIME_TO_PAINT = 0.02


@dataclass(frozen=True, slots=True)
class _Request:
    key: Hashable
    number: int
    work: Callable[[], Any]
    done: Callable[[Any], object]
    urgent: bool


class Lane(QObject):
    """A thread that answers numbered requests. A newer one with the same key replaces an older."""

    failed = Signal(Exception)
    _answered = Signal(object, object, bool)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._numbers = count()
        self._latest: dict[Hashable, int] = {}
        self._waiting: OrderedDict[Hashable, _Request] = OrderedDict()
        self._changed = threading.Condition()
        self._closed = False
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)
        self._thread.start()

    @property
    def idle(self) -> bool:
        return not self._latest

    def run(
        self,
        key: Hashable,
        work: Callable[[], Result],
        done: Callable[[Result], object] = lambda _: None,
        urgent: bool = False,
    ) -> None:
        """`done` runs on the GUI thread. With None for a key, nothing replaces the request."""
        number = next(self._numbers)
        key = number if key is None else key
        self._latest[key] = number
        with self._changed:
            self._waiting[key] = _Request(key, number, work, done, urgent)
            if urgent:
                self._waiting.move_to_end(key, last=False)
            self._changed.notify()

    def is_pending(self, key: Hashable) -> bool:
        return key in self._latest

    def cancel(self, key: Hashable) -> None:
        self._latest.pop(key, None)
        with self._changed:
            self._waiting.pop(key, None)

    def close(self, finish: bool = False) -> None:
        """Drops what is waiting, or with `finish` returns once all of it is done."""
        self._latest.clear()
        with self._changed:
            self._closed = True
            if not finish:
                self._waiting.clear()
            self._changed.notify()
        if finish:
            self._thread.join()

    def _serve(self) -> None:
        while request := self._next():
            try:
                outcome, failed = request.work(), False
            except Exception as error:
                outcome, failed = error, True
            with self._changed:
                if not self._closed:
                    self._answered.emit(request, outcome, failed)
                elif failed:
                    log.error("%s", outcome)
                if request.urgent:
                    self._changed.wait_for(self._is_called_for, _TIME_TO_PAINT)
            del request, outcome  # or they would keep an old snapshot's files open

    def _is_called_for(self) -> bool:
        return self._closed or any(it.urgent for it in self._waiting.values())

    def _next(self) -> _Request | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            return self._waiting.pop(next(iter(self._waiting))) if self._waiting else None

    def _deliver(self, request: _Request, outcome: object, failed: bool) -> None:
        if self._latest.get(request.key) == request.number:
            del self._latest[request.key]
            (self.failed.emit if failed else request.done)(outcome)
