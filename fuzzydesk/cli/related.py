"""`related`."""

from argparse import Namespace
from dataclasses import asdict

from fuzzydesk.cli import terminal
from fuzzydesk.cli.opening import open_searcher
from fuzzydesk.cli.terminal import SUCCESS
from fuzzydesk.results.wording import number
from fuzzydesk.system.printable import printable
from fuzzydesk.userdata.home import Home


def related(home: Home, arguments: Namespace) -> int:
    searcher = open_searcher(home, arguments)
    changes = dict.fromkeys(arguments.link, arguments.strength) | dict.fromkeys(arguments.unlink, 0)
    for other, strength in changes.items():
        searcher.link(arguments.word, other, strength)
    words = searcher.related(arguments.word)
    if arguments.json:
        rows = list(map(asdict, words))
        terminal.print_json({"word": arguments.word, "related": rows})
        return SUCCESS
    for found in words:
        remark = "  (yours)" if found.taught else ""
        print(printable(f"{number(found.strength):<7} {found.word}{remark}"))
    if not words:
        terminal.note(f"No word goes with “{arguments.word}” in two or more of your files.")
    return SUCCESS
