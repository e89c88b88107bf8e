"""Runs a command, and turns what can go wrong into a message and an exit status."""

import os
import sys
import traceback
from argparse import Namespace
from collections.abc import Callable

from fuzzydesk.cli import terminal
from fuzzydesk.cli.terminal import FAILURE, CommandError
from fuzzydesk.home import Home
from fuzzydesk.query.tree import QueryError
from fuzzydesk.store import StoreError
from fuzzydesk.worker.control import IndexingError


def run_command(home: Home, arguments: Namespace) -> int:
    try:
        status = _command(arguments.command)(home, arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # As in `| head`. Python would complain when it flushes again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (CommandError, StoreError, IndexingError, QueryError, OSError) as error:
        terminal.complain(str(error))
        return FAILURE
    except Exception:  # Python would exit with 1, which says that nothing was found
        traceback.print_exc()
        return FAILURE
    return status


def _command(name: str) -> Callable[[Home, Namespace], int]:
    # Imported on demand, so that a search does not wait for the indexer's libraries.
    if name in ("search", "explain"):
        from fuzzydesk.cli.searching import explain, search

        return search if name == "search" else explain
    if name == "related":
        from fuzzydesk.cli.related import related

        return related
    if name == "status":
        from fuzzydesk.cli.status import status

        return status
    from fuzzydesk.cli.indexing import exclude, forget, index, watch

    return {"index": index, "watch": watch, "forget": forget, "exclude": exclude}[name]
