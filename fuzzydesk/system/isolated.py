"""Runs a function in a child process, as a stranger's file may crash or hang its parser."""

import threading
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Generic, ParamSpec, TypeVar

from fuzzydesk.system.children import CONTEXT, start_child, stop_child

TIME_LIMIT = 15.0
_IDLE_LIFE = 60.0

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Isolated(Generic[Arguments, Result]):
    """`call` is for one long-lived thread: on Linux, the child ends with it."""

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self._function = function
        self._process: BaseProcess | None = None
        self._last_used = 0.0
        self._failed: set[Hashable] = set()
        self._lock, self._closed = threading.RLock(), False

    def call(
        self, subject: Hashable, *arguments: Arguments.args, **named: Arguments.kwargs
    ) -> Result | None:
        """None if it crashes or hangs, or has done so before for this `subject`."""
        if subject in self._failed:
            return None
        with suppress(EOFError, OSError):
            connection = self._connect()
            connection.send((arguments, named))
            if connection.poll(TIME_LIMIT):
                self._last_used = time.monotonic()
                return connection.recv()
        self._failed.add(subject)
        self._stop()
        return None

    def close(self) -> None:
        """From any thread."""
        self._closed = True
        self._stop()

    def _stop(self) -> None:
        with self._lock:
            if self._process:
                stop_child(self._process)
            self._process = None

    def _connect(self) -> Connection:
        with self._lock:
            if self._closed:
                raise EOFError
            # Half its idle life leaves no moment at which it could end under a request.
            fresh = time.monotonic() - self._last_used < _IDLE_LIFE / 2
            if not (fresh and self._process and self._process.is_alive()):
                self._stop()
                self._connection, theirs = CONTEXT.Pipe()
                with theirs:
                    self._process = start_child(_serve, theirs, self._function)
            return self._connection


def _serve(connection: Connection, function: Callable[..., object]) -> None:
    with suppress(EOFError, OSError):
        while connection.poll(_IDLE_LIFE):
            arguments, named = connection.recv()
            connection.send(function(*arguments, **named))
