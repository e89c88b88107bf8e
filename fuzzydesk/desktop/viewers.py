"""How to have the user's own PDF viewer open a file at a page."""

import ctypes
import re
import shlex
import sys
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from fuzzydesk.desktop import gio

_BROWSERS = "firefox chrome chromium msedge edge brave vivaldi opera"
# Words in a viewer's name, its options, and how it wants the file.
_WAYS: tuple[tuple[str, list[str], str], ...] = (
    ("evince papers atril xreader", ["--page-index={page}"], "{path}"),
    ("okular", ["-p", "{page}"], "{path}"),
    ("zathura", ["--page={page}"], "{path}"),
    ("qpdfview", [], "{path}#{page}"),
    ("sumatrapdf", ["-page", "{page}"], "{path}"),
    ("acrobat acrord32 foxitreader foxitpdfreader", ["/A", "page={page}"], "{path}"),
    (_BROWSERS, [], "{uri}#page={page}"),
)
_FILE_CODE = re.compile("%[fFuU]")
_EXECUTABLE = 2  # for AssocQueryString


def command_for_page(path: str, page: int) -> list[str] | None:
    """None if the viewer is not known to take a page."""
    if sys.platform == "win32":
        found, size = ctypes.create_unicode_buffer(1000), ctypes.c_ulong(1000)
        ask = ctypes.WinDLL("shlwapi").AssocQueryStringW
        if not ask(0, _EXECUTABLE, ".pdf", None, found, ctypes.byref(size)):
            return at_page(PureWindowsPath(found.value).stem, [found.value, "%f"], path, page)
    elif sys.platform == "linux" and (program := gio.default_for("application/pdf")):
        with suppress(ValueError):
            return at_page(program.id, shlex.split(program.command), path, page)
    return None


def at_page(name: str, command: list[str], path: str, page: int) -> list[str] | None:
    """`command` is as in a desktop entry. Flatpak has its files between two `@@`."""
    words = set(re.findall(r"[a-z\d]+", name.replace("Application", "").lower()))  # as KDE writes
    way = next((it for it in _WAYS if words & set(it[0].split())), None)
    is_enclosed = "@@" in command
    if not way or not any(map(_FILE_CODE.fullmatch, command)) or (is_enclosed and "#" in way[2]):
        return None
    values = {"path": path, "uri": Path(path).as_uri(), "page": page}
    options, result = [it.format(**values) for it in way[1]], list[str]()
    for word in command:
        if word.startswith("@@") or _FILE_CODE.fullmatch(word):
            result, options = result + options, []
        if _FILE_CODE.fullmatch(word):
            result.append(way[2].format(**values))
        elif not re.fullmatch("%[ick]", word):
            result.append(word)
    return result
