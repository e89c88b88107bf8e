"""`related`."""

from argparse import Namespace
from dataclasses import asdict

from fuzzydesk.cli import terminal
from fuzzydesk.cli.opening import open_searcher, reading_the_index
from fuzzydesk.cli.terminal import SUCCESS, Style, styled
from fuzzydesk.results.wording import number
from fuzzydesk.system.printable import printable
from fuzzydesk.userdata.home import Home


@reading_the_index
def related(home: Home, arguments: Namespace) -> int:
    searcher = open_searcher(home, arguments)
    changes = dict.fromkeys(arguments.link, arguments.strength) | dict.fromkeys(arguments.unlink, 0)
    for other, strength in changes.items():
        searcher.link(arguments.word, other, strength)
    words = searcher.related(arguments.word)
    if arguments.json:
        rows = [asdict(it) | {"taught": it.taught} for it in words]
        terminal.print_json({"word": arguments.word, "related": rows})
        return SUCCESS
    width = max((len(found.word) for found in words), default=0)
    for found in words:
        origin = "(yours)" if found.taught else f"({found.origin.label})"
        line = printable(f"{number(found.strength):<7} {found.word:<{width}}")
        print(f"{line}  {styled(origin, Style.DIM)}")
    if not words:
        terminal.note(f"No word goes with “{arguments.word}” in your files.")
    return SUCCESS
