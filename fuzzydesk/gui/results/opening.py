"""Hands a result to other programs."""

import os
import re
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from fuzzydesk.gui.session import Session
from fuzzydesk.kinds import extension
from fuzzydesk.processes import outside_environment

# To "open" one of these can be to run it, which nobody means by pressing Enter on a result.
_PROGRAMS = re.compile(
    r"desktop|appimage|run|command|terminal|jar|exe|com|bat|cmd|msi|scr|pif|lnk|hta|vb[es]|ws[fh]|cpl|reg"
)
_SCRIPTS_ON_WINDOWS = re.compile(r"jse?|py[wzc]?|sh|rb|pl")
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]')


def file_url(path: str) -> QUrl:
    # By way of bytes, which keeps a name that is not UTF-8.
    return QUrl.fromEncoded(Path(path).as_uri().encode())


def url_path(url: QUrl) -> str:
    if sys.platform == "win32":
        return url.toLocalFile()
    return os.fsdecode(unquote_to_bytes(url.path(QUrl.ComponentFormattingOption.FullyEncoded)))


def open_result(session: Session, path: str, member: str = "") -> None:
    def work() -> str:
        if not os.path.exists(path):
            raise FileNotFoundError(f"{path} is offline, or no longer there.")
        return _take_out(session, path, member) if member else path

    def done(target: str) -> None:
        if _is_program(target):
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


def _is_program(path: str) -> bool:
    kind = extension(path)
    return bool(
        _PROGRAMS.fullmatch(kind)
        or (sys.platform == "win32" and _SCRIPTS_ON_WINDOWS.fullmatch(kind))
    )


def _take_out(session: Session, path: str, member: str) -> str:
    from fuzzydesk.extract.members import copy_member

    session.home.opened.mkdir(exist_ok=True)
    name = _NOT_IN_NAMES.sub("_", member.rpartition("/")[2]).rstrip(". ")
    name = name.encode()[-200:].decode(errors="ignore") or "unnamed"
    target = Path(tempfile.mkdtemp(dir=session.home.opened), name)
    try:
        copy_member(path, member, target)
    except Exception as error:  # it has changed since it was indexed, or was never readable
        raise OSError(f"{member} could not be taken out of {path}.") from error
    if os.name == "posix":
        target.chmod(0o400)  # edits to this copy would be lost
    return str(target)
