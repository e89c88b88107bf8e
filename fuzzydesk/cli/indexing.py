"""`index`, `watch`, `forget` and `exclude`."""

import os
import time
from argparse import Namespace
from contextlib import closing, suppress

from fuzzydesk.bundled import built_in_exclusions
from fuzzydesk.cli import terminal
from fuzzydesk.cli.progress import Progress
from fuzzydesk.cli.terminal import SUCCESS, CommandError
from fuzzydesk.extract.ocr import advice, tesseract
from fuzzydesk.files import is_within
from fuzzydesk.home import Home
from fuzzydesk.printable import counted, printable
from fuzzydesk.settings import Settings, edit_settings, load_settings, real_path
from fuzzydesk.worker import control, running
from fuzzydesk.worker.control import Request, Status
from fuzzydesk.worker.scope import check_exclusion


def index(home: Home, arguments: Namespace) -> int:
    started = time.monotonic()
    _remember(home, arguments)
    status = carry_out(home, [*_extra_requests(arguments), Request.SCAN], "index")
    took = time.monotonic() - started
    print(f"{counted(status.documents, 'document')} in the index, up to date after {took:.1f} s.")
    if status.problems:
        print(f"{status.problems:,} could not be read: `fuzzydesk status` says why.")
    for folder, reason in status.unreadable.items():
        print(printable(f"{folder} could not be read: {reason}."))
    for folder in status.offline:
        print(printable(f"{folder} is offline. Its files stay in the index."))
    return SUCCESS


def watch(home: Home, arguments: Namespace) -> int:
    _remember(home, arguments)
    for request in _extra_requests(arguments):
        control.submit(home, request)
    # Being stopped is how it ends.
    with closing(Progress(following=True)) as progress, suppress(KeyboardInterrupt, SystemExit):
        running.follow(home, "`fuzzydesk watch`", progress)
    return SUCCESS


def forget(home: Home, arguments: Namespace) -> int:
    folder = real_path(arguments.folder)
    watched = [real_path(path) for path in load_settings(home).folders]
    around = [path for path in watched if path != folder and is_within(folder, path)]
    if not around and not any(is_within(path, folder) for path in watched):
        raise CommandError(f"{folder} is not watched. `fuzzydesk status` lists those that are.")
    edit_settings(home, lambda settings: settings.forget_folder(folder))
    carry_out(home, [Request.FORGET], "forget")
    print(printable(f"Forgot {folder}. Your files are untouched."))
    return SUCCESS


def exclude(home: Home, arguments: Namespace) -> int:
    if not arguments.patterns:
        own = map(printable, load_settings(home).exclusions)
        print(built_in_exclusions(), "# Your own", *own, sep="\n")
        return SUCCESS

    def change(settings: Settings) -> None:
        for pattern in arguments.patterns:
            if pattern in settings.exclusions:
                settings.exclusions.remove(pattern)
            elif arguments.remove:
                hint = f"To undo a built-in one, add “!{pattern}”."
                raise CommandError(f"“{pattern}” is not one of your exclusions. {hint}")
            if not arguments.remove:
                check_exclusion(pattern)
                settings.exclusions.append(pattern)

    try:
        edit_settings(home, change)
    except ValueError as error:
        raise CommandError(str(error)) from None
    carry_out(home, [Request.FORGET, Request.SCAN], "exclude")
    return SUCCESS


def carry_out(home: Home, requests: list[Request], command: str) -> Status:
    with closing(Progress()) as progress:
        running.carry_out(home, requests, f"`fuzzydesk {command}`", progress)
    return progress.last


def _extra_requests(arguments: Namespace) -> list[Request]:
    return [Request.CLEAR] * arguments.rebuild + [Request.RETRY] * arguments.retry


def _remember(home: Home, arguments: Namespace) -> None:
    folders = [real_path(folder) for folder in arguments.folders]
    known = load_settings(home).folders
    for given, folder in zip(arguments.folders, folders, strict=True):
        if not given or (folder not in known and not os.path.isdir(folder)):
            cause = "is not a folder" if given and os.path.exists(folder) else "does not exist"
            raise CommandError(f"“{given}” {cause}.")
    if not folders and not known:
        raise CommandError(f"Name a folder, as in `fuzzydesk {arguments.command} ~/Documents`.")
    if arguments.ocr_images is not None and not folders:
        raise CommandError("Name the folders whose pictures this is about.")
    if (arguments.ocr_images or arguments.ocr_scans) and not tesseract():
        terminal.note(f"Tesseract is missing. {advice()}")

    def change(settings: Settings) -> None:
        settings.language = arguments.language or settings.language
        for folder in folders:
            settings.add_folder(folder)
            if arguments.ocr_images is not None:
                settings.read_images(folder, arguments.ocr_images)
        if arguments.ocr_scans is not None:
            settings.recognise_scans = arguments.ocr_scans

    edit_settings(home, change)
