"""Background tasks: all the work that the worker does between looking at settings and folders."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Protocol

from fuzzydesk.worker.control import State

TICK = 0.05  # seconds


class Effort(IntEnum):
    """What a task has to do just now. The scheduler's rule for pause and battery goes by this."""

    NONE = 0
    ESSENTIAL = auto()  # goes on even while indexing is paused
    LIGHT = auto()  # goes on with a low battery
    HEAVY = auto()


@dataclass(frozen=True, slots=True)
class Turn:
    following: bool  # the worker runs until it is stopped
    requested: bool  # someone waits for any request
    asked: bool  # someone waits to hear that everything is up to date
    quiet: float  # seconds since files were last read
    wants_vectors: bool = False  # someone waits for those too
    first: bool = True  # no task of higher priority has work
    patience: float = TICK  # seconds for which it may wait; 0 once another task is running

    @property
    def finishing(self) -> bool:
        """Whether someone waits, and it is this task's turn to leave nothing for later."""
        return self.requested and self.first


class Task(Protocol):
    @property
    def state(self) -> State:
        """What the status says while it has work."""

    @property
    def progress(self) -> tuple[int, int]:
        """Files done and files remaining; zeros for work that is not counted in files."""

    def effort(self, turn: Turn) -> Effort: ...

    def step(self, turn: Turn) -> None:
        """Does a short stretch of what is due, if anything."""

    def suspend(self) -> None:
        """In place of `step` while it is held. It must lose no finished work."""
