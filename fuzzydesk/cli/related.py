"""`related`."""

from argparse import Namespace

from fuzzydesk.cli import terminal
from fuzzydesk.cli.opening import open_searcher
from fuzzydesk.cli.terminal import SUCCESS
from fuzzydesk.home import Home
from fuzzydesk.printable import printable
from fuzzydesk.search.wording import number


def related(home: Home, arguments: Namespace) -> int:
    words = open_searcher(home, arguments).related(arguments.word)
    if arguments.json:
        rows = [{"word": found.word, "strength": found.strength} for found in words]
        terminal.print_json({"word": arguments.word, "related": rows})
        return SUCCESS
    for found in words:
        print(printable(f"{number(found.strength):<7} {found.word}"))
    if not words:
        terminal.note(f"No word goes with “{arguments.word}” in two or more of your files.")
    return SUCCESS
