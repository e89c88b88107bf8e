"""`index`, `watch`, `forget` and `exclude`."""

import os
import time
from argparse import Namespace
from contextlib import closing, suppress
from itertools import product

from fuzzydesk.bundled import built_in_exclusions
from fuzzydesk.cli import terminal
from fuzzydesk.cli.progress import Progress
from fuzzydesk.cli.terminal import SUCCESS, CommandError
from fuzzydesk.extract.ocr import advice, tesseract
from fuzzydesk.files import is_within, spelled_as_on_disk
from fuzzydesk.home import Home
from fuzzydesk.printable import counted, printable
from fuzzydesk.settings import Settings, edit_settings, load_settings, real_path
from fuzzydesk.worker import control, running
from fuzzydesk.worker.control import Request, Status
from fuzzydesk.worker.exclusions import as_stored, as_typed, check_exclusion, patterns_of
from fuzzydesk.worker.volumes import check_volumes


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
    for folder in status.missing:
        print(printable(f"{folder} is missing. Its files have left the index."))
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
    from fuzzydesk.worker.departures import Departures, indexed_paths

    if not arguments.folder:
        raise CommandError("Name the folder to forget.")
    folder = spelled_as_on_disk(real_path(arguments.folder))
    watched = [real_path(path) for path in load_settings(home).folders]
    for root, on_disk in zip(watched, map(spelled_as_on_disk, watched), strict=True):
        if is_within(folder, on_disk):  # paths in the index start as the folder was typed
            folder = root + folder[len(on_disk) :]
    inside = [path for path in watched if is_within(path, folder)]
    if not inside and not any(is_within(folder, path) for path in watched):
        raise CommandError(f"{folder} is not watched. `fuzzydesk status` lists those that are.")
    paths = indexed_paths(home)
    known = inside or os.path.lexists(folder) or check_volumes(home, watched).holds(folder)
    if not known and not any(is_within(path, folder) for path in paths or ()):
        raise CommandError(f"{folder} does not exist, so no documents left the index.")
    edit_settings(home, lambda settings: settings.forget_folder(folder))
    left = None if paths is None else Departures.of(paths, home, load_settings(home), [])
    carry_out(home, [Request.FORGET], "forget")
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
    from fuzzydesk.worker.departures import Departures, indexed_paths

    roots = [real_path(path) for path in load_settings(home).folders]
    lines = [as_stored(given, roots, os.getcwd()) for given in arguments.patterns]

    def change(settings: Settings) -> None:
        for given, line in zip(arguments.patterns, lines, strict=True):
            same = {as_typed(given), as_typed(line)}
            others = [it for it in settings.exclusions if as_typed(it) not in same]
            if arguments.remove and others == settings.exclusions:
                hint = f"To undo a built-in one, add “!{given}”."
                raise CommandError(f"“{given}” is not one of your exclusions. {hint}")
            settings.exclusions = others
            if not arguments.remove:
                check_exclusion(line)
                settings.exclusions.append(line)

    paths = indexed_paths(home)
    try:
        edit_settings(home, change)
    except ValueError as error:
        raise CommandError(str(error)) from None
    added = [] if arguments.remove else lines
    left = None if paths is None else Departures.of(paths, home, load_settings(home), added)
    status = carry_out(home, [Request.FORGET, Request.SCAN], "exclude")
    now = f"The index has {counted(status.documents, 'document')}."
    excludes = any(not line.startswith("!") for line in added)
    print(
        f"{left.summary} It now has {status.documents:,}."
        if left and (left.count or excludes)
        else now
    )
    for warning in left.warnings if left else ():
        terminal.complain(f"warning: {warning}")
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
    for line, folder in product(load_settings(home).exclusions, folders):
        if "/*" in patterns_of(line, folder):
            terminal.complain(f"warning: The exclusion “{line}” leaves out all of {folder}.")

    def change(settings: Settings) -> None:
        settings.language = arguments.language or settings.language
        for folder in folders:
            settings.add_folder(folder)
            if arguments.ocr_images is not None:
                settings.read_images(folder, arguments.ocr_images)
        if arguments.ocr_scans is not None:
            settings.recognise_scans = arguments.ocr_scans

    edit_settings(home, change)
