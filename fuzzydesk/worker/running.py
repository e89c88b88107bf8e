"""Ways to be, or to find, the one writer."""

import logging
import logging.handlers
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from fuzzydesk.index.completeness import is_complete
from fuzzydesk.system import memory
from fuzzydesk.system.children import lower_priority
from fuzzydesk.system.paths import is_within
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import load_settings
from fuzzydesk.userdata.store import StoreError
from fuzzydesk.worker import control
from fuzzydesk.worker.control import IndexingError, Request, State, Status
from fuzzydesk.worker.readers.pool import ReaderPool

log = logging.getLogger("fuzzydesk")

Report = Callable[[Status], None]

RETRY_AFTER = 5.0
_LOG = "worker.log"
_POLL = 0.1
_MAX_RESTARTS = 5


class _DeletedError(Exception):
    """The cache was deleted under the writer, which has to start over."""


def follow(home: Home, who: str, report: Report = lambda _: None) -> None:
    """Keeps the index current for ever. Waits first, if there is another writer."""
    while True:
        with suppress(_DeletedError), _writer(home, who, report) as tell:
            retry_after = RETRY_AFTER
            while tell:
                started = time.monotonic()
                with suppress(IndexingError):
                    _serve(home, True, tell)
                failed_soon = time.monotonic() - started < 60
                retry_after = min(retry_after * 2, 300) if failed_soon else RETRY_AFTER
                _wait_for_news(home, retry_after)
        if status := control.running_status(home):
            report(status)
        time.sleep(5 * _POLL)


def carry_out(home: Home, requests: list[Request], who: str, report: Report) -> None:
    """Does the work here, or hands it to the writer that is running. Returns when it is done."""
    for _ in range(_MAX_RESTARTS):
        tickets = [control.submit(home, request) for request in requests]
        try:
            _see_through(home, tickets, who, report)
            # Tickets also vanish with the cache.
            if Request.SCAN not in requests or is_complete(home.index, load_settings(home).folders):
                return
        except _DeletedError:
            time.sleep(5 * _POLL)  # until the deleting is over
        finally:
            for ticket in tickets:
                ticket.unlink(missing_ok=True)
        requests = [request for request in requests if request is not Request.CLEAR]
    raise IndexingError("The index stays incomplete. If an older fuzzydesk is running, quit it.")


def _see_through(home: Home, tickets: list[Path], who: str, report: Report) -> None:
    failing_since = time.monotonic()
    while any(ticket.exists() for ticket in tickets):
        with _writer(home, who, report) as tell:
            if tell:
                _serve(home, False, tell)
                return
        time.sleep(_POLL)
        status = control.running_status(home)
        if not status or status.state is not State.FAILED:
            failing_since = time.monotonic()
        elif time.monotonic() - failing_since > 2:  # it tries again on each request
            raise IndexingError(status.error)
        if status:
            report(status)
    if status := control.read_status(home):
        report(status)


def _serve(home: Home, following: bool, tell: Report) -> None:
    pool = ReaderPool(home.cache)
    try:
        if not home.index.exists():
            pool.start(2)  # they get ready while NumPy and Whoosh load
        memory.load("fuzzydesk.worker.service")
        from fuzzydesk.worker.service import serve

        serve(home, pool, following, tell)
    except Exception as error:
        lost = isinstance(error, FileNotFoundError) and str(error.filename)
        if not home.requests.exists() or (lost and is_within(lost, str(home.cache))):
            raise _DeletedError from error
        if isinstance(error, StoreError):
            message = str(error)
        elif isinstance(error, MemoryError):
            message = "There is not enough memory to update the index"
        elif isinstance(error, OSError):
            message = f"Cannot update the index in {home.cache}: {error.strerror or error}"
        else:  # its own message could quote a file, which the log must not
            message = f"Indexing failed with {type(error).__name__}; see {home.cache / _LOG}"
            log.error("%s", "".join(traceback.format_tb(error.__traceback__)))
        log.error("%s", message)
        tell(Status(State.FAILED, error=message))
        raise IndexingError(message) from error
    finally:
        pool.stop()


def _wait_for_news(home: Home, seconds: float) -> None:
    def news() -> object:
        with suppress(OSError):
            return control.tickets(home), home.settings.read_bytes()
        return None

    before, deadline = news(), time.monotonic() + seconds
    while time.monotonic() < deadline and news() == before:
        time.sleep(3 * _POLL)


@contextmanager
def _writer(home: Home, who: str, report: Report) -> Iterator[Report | None]:
    """Gives the way to tell of progress, or None if another process is the writer."""
    home.create()
    locks = ExitStack()
    try:
        # Two, so that deleting either folder lets no second writer in.
        for path in (home.lock("writer"), home.cache / "writer.lock"):
            locks.enter_context(FileLock(path, blocking=False))
    except Timeout:
        locks.close()
        yield None
        return
    last: Status | None = None

    def tell(status: Status) -> None:
        nonlocal last
        if status != last or not home.status.exists():
            last, status = status, control.signed(status, who)
            with suppress(OSError):
                control.write_status(home, status)
            report(status)

    handler = logging.handlers.RotatingFileHandler(
        home.cache / _LOG, "a", 200_000, 2, "utf-8", delay=True, errors="backslashreplace"
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.raiseExceptions = False  # as on a full disk
    logging.getLogger().addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        lower_priority()
        memory.set_up()
        tell(Status())
        yield tell
    finally:
        with suppress(OSError):
            if home.status.exists():
                control.write_status(home, last or Status())  # unsigned: there is no writer now
        logging.getLogger().removeHandler(handler)
        with suppress(OSError):
            handler.close()
        locks.close()
