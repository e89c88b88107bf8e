"""Gets the index ready for a command that reads it."""

from argparse import Namespace

from fuzzydesk.app.indexing import REPAIR, Request, incompleteness, index_is_gone
from fuzzydesk.app.searcher import Searcher, Trouble
from fuzzydesk.cli import terminal
from fuzzydesk.cli.progress import with_progress
from fuzzydesk.system.printable import counted
from fuzzydesk.userdata.home import Home


def open_searcher(home: Home, arguments: Namespace) -> Searcher:
    """The index is a cache: if it has been cleared away, it is built again."""
    if index_is_gone(home):
        vectors = [Request.EMBED] if arguments.sample else []  # for real files, they take long
        with_progress(home, [*REPAIR, *vectors], arguments.command)
    searcher = Searcher(home)
    if arguments.command == "search":
        searcher.warm_up()
    repair(searcher, arguments.command)
    if arguments.command != "status" and (warning := incompleteness(home)):
        terminal.note(warning)
    if arguments.command == "search" and (pending := searcher.without_vectors()):
        what = counted(pending, "document")
        terminal.note(f"{what} cannot be found by meaning yet. `fuzzydesk status` says more.")
    return searcher


def repair(searcher: Searcher, command: str) -> None:
    if trouble := searcher.trouble():
        if trouble is Trouble.OUTDATED:  # the worker itself reports damage
            terminal.note("The index has an older format, and is rebuilt.")
        with_progress(searcher.home, REPAIR, command)
