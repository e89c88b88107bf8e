"""Gets the index ready for a command that reads it."""

from argparse import Namespace
from collections.abc import Callable
from functools import wraps

from fuzzydesk.app.indexing import REPAIR, Request, incompleteness, index_is_gone
from fuzzydesk.app.searcher import Searcher, Trouble, UnusableIndexError
from fuzzydesk.cli import terminal
from fuzzydesk.cli.progress import with_progress
from fuzzydesk.system.printable import counted
from fuzzydesk.userdata.home import Home

Command = Callable[[Home, Namespace], int]

_ATTEMPTS = 3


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


def despite_damage(searcher: Searcher, command: str, work: Callable[[], int]) -> int:
    """Damage shows only when a block is read. The work is then done again, after the repair."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return work()
        except UnusableIndexError:
            repair(searcher, command)
    return work()


def reading_the_index(command: Command) -> Command:
    @wraps(command)
    def run(home: Home, arguments: Namespace) -> int:
        return despite_damage(Searcher(home), arguments.command, lambda: command(home, arguments))

    return run
