"""Starts other programs on a file, and says for which files that is safe."""

import os
import sys
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QMimeDatabase
from PySide6.QtGui import QDesktopServices, QGuiApplication

from fuzzydesk.app.opening import file_of
from fuzzydesk.desktop import gio
from fuzzydesk.desktop.viewers import command_for_page
from fuzzydesk.filetypes import EXTENSIONS, extension
from fuzzydesk.gui.opening.urls import file_url
from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.system.file_access import path_for_programs, system_path
from fuzzydesk.system.processes import outside_environment, start_outside
from fuzzydesk.userdata.home import Home

_MORE_DOCUMENTS = """dot dotx xlt xltx pptm potx ott odg fodt fods fodp ics vcf mbx srt ini cfg conf
    bib jsonl geojson gpx kml kmz opml rss atom tbz2 txz psd aac mpg mpeg vsd"""
# Some systems run these, and others show them in an editor.
_SCRIPTS = {"py", "js", "ts", "rb", "php", "sh"}
# To "open" anything else could be to run it, which nobody means by pressing Enter on a result.
_DOCUMENTS = {*" ".join([*EXTENSIONS.values(), _MORE_DOCUMENTS]).split()} - _SCRIPTS
_LAUNCHERS = {"url", "desktop"}  # not every list of types knows that these are more than text
_PLAIN_TEXT = ("text/plain", "message/rfc822", "application/mbox")


class Target(NamedTuple):
    path: str
    safe: bool


def prepare(home: Home, document: DocumentInfo) -> Target:
    path, protected = file_of(home, document)
    if document.is_folder:  # on macOS, one with an extension may be a program
        return Target(path, sys.platform != "darwin" or not os.path.splitext(path)[1])
    harmless = _is_document(path) or (not document.member and _opens_in_an_editor(path))
    return Target(path, protected and harmless)


def open_at_page(path: str, page: int | None) -> bool:
    """False if there is nothing to turn to, or the viewer cannot."""
    if page and page > 1 and extension(path) == "pdf" and (command := command_for_page(path, page)):
        with suppress(OSError):
            start_outside(command)
            return True
    return False


def select_in_folder(paths: list[str]) -> bool:
    """False if there is no file manager that can. It may wait for one to start."""
    if sys.platform == "linux":
        from fuzzydesk.desktop.bus import select_in_file_manager

        return select_in_file_manager(paths)
    start_outside(
        ["explorer.exe", "/select,", path_for_programs(paths[0])]
        if sys.platform == "win32"
        else ["open", "-R", *paths]
    )
    return True


def programs_for(document: DocumentInfo) -> list[gio.Program]:
    """Empty where the system has a chooser of its own."""
    if sys.platform != "linux":
        return []
    kind = QMimeDatabase().mimeTypeForFile(document.name, QMimeDatabase.MatchMode.MatchExtension)
    name = "text/plain" if kind.isDefault() else kind.name()
    return gio.programs_for("inode/directory" if document.is_folder else name)


def open_with(program: gio.Program | str, paths: list[str]) -> None:
    """`program` may be the path of one. On Windows, an empty one has the system ask."""
    if isinstance(program, gio.Program):
        gio.launch(program, paths)
    elif program:
        start_outside([*(["open", "-a"] if sys.platform == "darwin" else []), program, *paths])
    else:
        for path in paths:
            start_outside(["OpenWith.exe", path])


def hand_over(path: str) -> bool:
    """To the default program. For the GUI thread, if there is one."""
    # On Wayland, Qt would start it only later, with the libraries of a frozen fuzzydesk.
    if sys.platform == "linux" and (
        not QGuiApplication.instance() or getattr(sys, "frozen", False)
    ):
        with suppress(OSError):
            start_outside(["xdg-open", path])
            return True
        return False
    path = path_for_programs(path)
    if sys.platform == "win32" and system_path(path) != path:  # no URL can say this form
        with suppress(OSError):
            os.startfile(system_path(path))
            return True
        return False
    # Qt starts the other program with this process's environment, and takes no other.
    outside = outside_environment()
    own = {name: value for name, value in os.environ.items() if outside.get(name) != value}
    for name in own:
        del os.environ[name]
    os.environ.update(outside)
    try:
        return QDesktopServices.openUrl(file_url(path))
    finally:
        os.environ.update(own)


def _is_document(path: str) -> bool:
    return os.path.splitext(path)[1][1:].lower() in _DOCUMENTS


def _opens_in_an_editor(path: str) -> bool:
    """Linux goes by a file's type, so notes, Maildir mail and source code need no extension."""
    if sys.platform != "linux" or os.stat(path).st_mode & 0o111 or extension(path) in _LAUNCHERS:
        return False
    kind = QMimeDatabase().mimeTypeForFile(path).name()
    return kind in _PLAIN_TEXT or kind.startswith("text/x-") or extension(path) in _SCRIPTS
