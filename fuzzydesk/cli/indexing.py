"""`index` and `watch`."""

import os
import time
from argparse import Namespace
from contextlib import closing, suppress

from fuzzydesk.app.advice import exclusions_of_all, ocr_advice
from fuzzydesk.app.indexing import Request, follow, submit
from fuzzydesk.app.meaning import DOWNLOAD, is_on, offer_once, without_meaning
from fuzzydesk.cli import terminal
from fuzzydesk.cli.progress import Progress, with_progress
from fuzzydesk.cli.terminal import SUCCESS, CommandError
from fuzzydesk.system.paths import real_path, spelled_as_watched
from fuzzydesk.system.printable import counted, printable
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import Settings, edit_settings, load_settings


def index(home: Home, arguments: Namespace) -> int:
    started = time.monotonic()
    _remember(home, arguments)
    requests, settings = [*_extra_requests(arguments), Request.SCAN], load_settings(home)
    if is_on(settings):
        requests.insert(
            0, Request.EMBED
        )  # first, so that a running worker cannot finish without it
    status = with_progress(home, requests, "index")
    took = time.monotonic() - started
    print(f"{counted(status.documents, 'document')} in the index, up to date after {took:.1f} s.")
    if status.problems:
        print(f"{status.problems:,} could not be read: `fuzzydesk status` says why.")
    if status.no_meaning:
        terminal.note(without_meaning(status.no_meaning))
    elif offer_once(home, settings):
        terminal.note(
            f"To find files by what they are about too: `fuzzydesk meaning on` ({DOWNLOAD})."
        )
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
        submit(home, request)
    # Being stopped is how it ends.
    with closing(Progress(following=True)) as progress, suppress(KeyboardInterrupt, SystemExit):
        follow(home, "`fuzzydesk watch`", progress)
    return SUCCESS


def _extra_requests(arguments: Namespace) -> list[Request]:
    wanted = {Request.CLEAR: arguments.rebuild, Request.RETRY: arguments.retry}
    return [request for request in wanted if wanted[request]]


def _remember(home: Home, arguments: Namespace) -> None:
    known = load_settings(home).folders
    folders = [spelled_as_watched(real_path(folder), known) for folder in arguments.folders]
    for given, folder in zip(arguments.folders, folders, strict=True):
        if not given or (folder not in known and not os.path.isdir(folder)):
            cause = "is not a folder" if given and os.path.exists(folder) else "does not exist"
            raise CommandError(f"“{given}” {cause}.")
    if not folders and not known:
        raise CommandError(f"Name a folder, as in `fuzzydesk {arguments.command} ~/Documents`.")
    if arguments.ocr_images is not None and not folders:
        raise CommandError("Name the folders whose pictures this is about.")
    if (arguments.ocr_images or arguments.ocr_scans) and (advice := ocr_advice()):
        terminal.note(f"Tesseract is missing. {advice}")
    for folder in folders:
        for line in exclusions_of_all(home, folder):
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
