"""Runs a command, and turns what can go wrong into a message and an exit status."""

import os
import sys
import traceback
from argparse import Namespace
from collections.abc import Callable

from fuzzydesk.app.indexing import IndexingError
from fuzzydesk.cli import terminal
from fuzzydesk.cli.terminal import FAILURE, CommandError
from fuzzydesk.query.tree import QueryError
from fuzzydesk.system import memory
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.store import StoreError

# Each command is a function of its own name. Those not listed are in a module of that name too.
_MODULES = {
    "search": "searching",
    "index": "indexing",
    "watch": "indexing",
    "forget": "excluding",
    "exclude": "excluding",
}


def run_command(home: Home, arguments: Namespace) -> int:
    memory.set_up()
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
    return getattr(memory.load(f"fuzzydesk.cli.{_MODULES.get(name, name)}"), name)
