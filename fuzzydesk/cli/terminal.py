"""Writing to a terminal or a pipe."""

import io
import json
import os
import sys
from enum import Enum

from fuzzydesk.system.printable import printable

SUCCESS, NOTHING_FOUND, FAILURE = 0, 1, 2


class CommandError(Exception):
    """A message for the user."""


class Style(Enum):
    BOLD = "1"
    DIM = "2"
    MATCH = "1;33"
    RELATED = "4;36"


def prepare_streams() -> None:
    # UTF-8 also in a Windows pipe, where Python would take a code page.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if sys.platform == "win32" and sys.stdout and sys.stdout.isatty():
        import colorama

        colorama.just_fix_windows_console()


def styled(text: str, style: Style | None) -> str:
    plain = (
        not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    )
    return printable(text) if plain or not style else f"\x1b[{style.value}m{printable(text)}\x1b[0m"


def complain(message: str) -> None:
    print(f"fuzzydesk: {printable(message)}", file=sys.stderr)


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, check_circular=False), flush=True)
