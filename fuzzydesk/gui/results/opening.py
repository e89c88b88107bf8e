"""Hands a result to other programs."""

import os
import sys
from pathlib import Path
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QMimeDatabase, QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from fuzzydesk.app.opening import file_of
from fuzzydesk.filetypes import EXTENSIONS, extension
from fuzzydesk.gui.session import Session
from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.system.processes import outside_environment

_MORE_DOCUMENTS = """dot dotx xlt xltx pptm potx ott odg fodt fods fodp pages numbers key xps oxps
    djvu mobi azw3 fb2 vsdx ics vcf mbx srt ini cfg conf bib jsonl geojson gpx kml opml rss atom
    tbz2 txz avif heif psd aac opus aiff wma wmv m4v mpg mpeg"""
# Some systems run these, and others show them in an editor.
_SCRIPTS = {"py", "js", "ts", "rb", "php", "sh"}
# To "open" anything else could be to run it, which nobody means by pressing Enter on a result.
_DOCUMENTS = {*" ".join([*EXTENSIONS.values(), _MORE_DOCUMENTS]).split()} - _SCRIPTS
_PLAIN_TEXT = ("text/plain", "message/rfc822", "application/mbox")


def file_url(path: str) -> QUrl:
    # By way of bytes, which keeps a name that is not UTF-8.
    return QUrl.fromEncoded(Path(path).as_uri().encode())


def url_path(url: QUrl) -> str:
    if sys.platform == "win32":
        return url.toLocalFile()
    return os.fsdecode(unquote_to_bytes(url.path(QUrl.ComponentFormattingOption.FullyEncoded)))


def open_result(session: Session, document: DocumentInfo) -> None:
    def work() -> tuple[str, bool]:
        path, protected = file_of(session.home, document)
        if document.is_folder:  # on macOS, one with an extension may be a program
            return path, sys.platform != "darwin" or not os.path.splitext(path)[1]
        harmless = _is_document(path) or (not document.member and _opens_in_an_editor(path))
        return path, protected and harmless

    def done(outcome: tuple[str, bool]) -> None:
        target, safe = outcome
        if not safe:
            session.message.emit("This file could run as a program, so it is shown and not opened.")
            show_in_folder(target)
        elif not _hand_over(target):
            session.message.emit(f"No program is set up to open {os.path.basename(target)}.")

    session.file_lane.run(None, work, done)


def show_in_folder(path: str) -> None:
    if sys.platform == "win32":
        QProcess.startDetached("explorer.exe", ["/select,", path])
    elif sys.platform == "darwin":
        QProcess.startDetached("open", ["-R", path])
    else:
        _hand_over(os.path.dirname(path))


def _hand_over(path: str) -> bool:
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
    if sys.platform != "linux" or os.stat(path).st_mode & 0o111:
        return False
    kind = QMimeDatabase().mimeTypeForFile(path).name()
    return kind in _PLAIN_TEXT or kind.startswith("text/x-") or extension(path) in _SCRIPTS
