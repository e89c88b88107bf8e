"""Gets the index ready for a command that reads it."""

from argparse import Namespace

from fuzzydesk.cli import terminal
from fuzzydesk.completeness import is_complete
from fuzzydesk.home import Home
from fuzzydesk.index.arrayfile import DamagedIndexError
from fuzzydesk.index.reader import index_exists
from fuzzydesk.index.storage import OutdatedIndexError
from fuzzydesk.search.searcher import Searcher
from fuzzydesk.settings import load_settings
from fuzzydesk.worker.control import Request, State, running_status


def open_searcher(home: Home, arguments: Namespace) -> Searcher:
    """The index is a cache: if it has been cleared away, it is built again."""
    if not index_exists(home.index) and load_settings(home).folders and not running_status(home):
        _rebuild(home, arguments)
    searcher = Searcher(home)
    repair(searcher, home, arguments)
    if arguments.command != "status" and (warning := incompleteness(home)):
        terminal.note(warning)
    return searcher


def incompleteness(home: Home) -> str | None:
    if is_complete(home.index, load_settings(home).folders):
        return None
    writer = running_status(home)
    if writer and writer.state not in (State.PAUSED, State.ON_BATTERY, State.FAILED):
        return "The index is incomplete, as indexing is under way. Results may be missing."
    return "The index is incomplete, so results may be missing. `fuzzydesk index` finishes it."


def repair(searcher: Searcher, home: Home, arguments: Namespace) -> None:
    try:
        searcher.snapshot()
    except OutdatedIndexError:
        terminal.note("The index has an older format, and is rebuilt from your files.")
        _rebuild(home, arguments)
    except DamagedIndexError:
        _rebuild(home, arguments)  # the writer reports it


def _rebuild(home: Home, arguments: Namespace) -> None:
    from fuzzydesk.cli.indexing import carry_out

    carry_out(home, [Request.CHECK, Request.SCAN], arguments.command)
