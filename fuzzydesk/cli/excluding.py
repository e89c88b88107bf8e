"""`forget` and `exclude`."""

import os
from argparse import Namespace

from fuzzydesk.app import excluding
from fuzzydesk.app.indexing import Request
from fuzzydesk.cli import terminal
from fuzzydesk.cli.progress import with_progress
from fuzzydesk.cli.terminal import SUCCESS, CommandError
from fuzzydesk.system.printable import counted, printable
from fuzzydesk.system.resources import built_in_exclusions
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import load_settings


def forget(home: Home, arguments: Namespace) -> int:
    if not arguments.folder:
        raise CommandError("Name the folder to forget.")
    try:
        folder, left = excluding.forget(home, arguments.folder)
    except ValueError as error:
        raise CommandError(str(error)) from None
    with_progress(home, [Request.FORGET], "forget")
    if left and not left.count:
        print(left.summary)
        terminal.complain(
            f"warning: The index had nothing from {folder}. It is left out from now on."
        )
    else:
        summary = f"{left.summary} " if left else ""
        print(printable(f"Forgot {folder}. {summary}Your files are untouched."))
    return SUCCESS


def exclude(home: Home, arguments: Namespace) -> int:
    if not arguments.patterns:
        own = map(printable, load_settings(home).exclusions)
        print(built_in_exclusions(), "# Your own", *own, sep="\n")
        return SUCCESS
    try:
        left = excluding.exclude(home, arguments.patterns, arguments.remove, os.getcwd())
    except ValueError as error:
        raise CommandError(str(error)) from None
    status = with_progress(home, [Request.FORGET, Request.SCAN], "exclude")
    excludes = not arguments.remove and any(it[:1] != "!" for it in arguments.patterns)
    if left and (left.count or excludes):
        print(f"{left.summary} It now has {status.documents:,}.")
    else:
        print(f"The index has {counted(status.documents, 'document')}.")
    for warning in left.warnings if left else ():
        terminal.complain(f"warning: {warning}")
    return SUCCESS
