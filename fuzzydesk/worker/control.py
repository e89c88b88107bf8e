"""How other processes ask the one writer for work, and learn what it is doing.

All of it goes through files in the cache, so it works the same whoever the writer is.
"""

import json
import os
import secrets
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from functools import cache
from pathlib import Path

import psutil

from fuzzydesk.userdata.home import Home

_STATUS_SIZE = 4096


class IndexingError(Exception):
    """The work could not be done. The index is as it was at the last commit."""


class Request(StrEnum):
    SCAN = "scan"  # bring everything up to date
    CLEAR = "clear"  # empty the index
    FORGET = "forget"  # remove what the settings no longer include, from the disk too
    RETRY = "retry"  # read the files with problems again
    CHECK = "check"  # a reader has found damage
    EMBED = "embed"  # finish the vectors, or remove them if meaning is off


class State(StrEnum):
    SCANNING = "scanning"
    READING = "reading"
    LEARNING = "learning"
    RECOGNISING = "recognising"
    EMBEDDING = "embedding"
    IDLE = "idle"
    PAUSED = "paused"
    ON_BATTERY = "on_battery"
    FAILED = "failed"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    State.SCANNING: "Looking for changes",
    State.READING: "Reading",
    State.LEARNING: "Learning which words go together",
    State.RECOGNISING: "Recognising text in scans",
    State.EMBEDDING: "Learning what files are about",
    State.IDLE: "Up to date",
    State.PAUSED: "Paused",
    State.ON_BATTERY: "Waiting for mains power",
    State.FAILED: "Indexing has stopped",
}


@dataclass(frozen=True, slots=True)
class Status:
    state: State = State.SCANNING
    done: int = 0
    total: int = 0
    documents: int = 0
    problems: int = 0
    error: str = ""
    notice: str = ""  # something that happened once, and needs no action
    writer: str = ""  # who it is, such as "the window"
    pid: int = 0
    identity: int | None = 0  # tells the process from a later one with the same id
    no_meaning: str = ""  # why there are no vectors although meaning is on
    unwatched: str = ""  # why changes in some folders are found late
    offline: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # watched folders that were deleted
    unreadable: dict[str, str] = field(default_factory=dict)  # folders, with the reason


def submit(home: Home, request: Request) -> Path:
    """The writer removes the returned file when the work is done."""
    home.create()
    ticket = home.requests / f"{secrets.token_hex(8)}.{request}"
    ticket.touch()
    return ticket


def tickets(home: Home) -> dict[Path, Request]:
    kinds = {f".{request}": request for request in Request}
    return {path: kinds[path.suffix] for path in home.requests.iterdir() if path.suffix in kinds}


def write_status(home: Home, status: Status) -> None:
    # In place and padded, so that it can still tell of a full disk.
    with open(os.open(home.status, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        file.write(json.dumps(asdict(status)).encode().ljust(_STATUS_SIZE))
        file.truncate()


def read_status(home: Home) -> Status | None:
    """The last that any writer said. None if there is none, or it is being written."""
    try:
        fields = json.loads(home.status.read_bytes())
        return Status(**{**fields, "state": State(fields["state"])})
    except (OSError, ValueError, TypeError, KeyError):
        return None


def running_status(home: Home) -> Status | None:
    """What the writer is doing, if there is one."""
    status = read_status(home)
    return status if status and status.pid and _identity(status.pid) == status.identity else None


def signed(status: Status, who: str) -> Status:
    return replace(status, writer=who, pid=os.getpid(), identity=_own_identity())


@cache
def _own_identity() -> int | None:
    return _identity(os.getpid())


def _identity(pid: int) -> int | None:
    """psutil hashes the id and the start since boot. `create_time` moves when the clock is set."""
    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else hash(process)
    except psutil.Error:
        return None
