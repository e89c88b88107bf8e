"""Starts the window, or says what this machine lacks for one. Qt itself would abort."""

import ctypes
import os
import sys

from fuzzydesk.gui.libraries import ALWAYS, FOR_WAYLAND, FOR_X11
from fuzzydesk.userdata.home import Home

_COMMANDS = "The commands work without a window: see `fuzzydesk --help`."


def launch(home: Home, background: bool, quick: bool, query: str) -> int:
    if sys.platform == "linux" and (obstacle := _obstacle()):
        print(f"fuzzydesk: {obstacle}\n{_COMMANDS}", file=sys.stderr)
        return 2
    try:
        from fuzzydesk.gui.instance import TOKEN, Wish, pass_on

        wish = Wish(background, quick, query, os.environ.get(TOKEN, ""))
        if pass_on(home, wish):
            return 0
        from fuzzydesk.gui.application import run
    except ImportError as error:
        print(f"fuzzydesk: The window cannot start: {error}\n{_COMMANDS}", file=sys.stderr)
        return 2
    return run(home, wish)


def _obstacle() -> str | None:
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    platform = os.environ.get("QT_QPA_PLATFORM") or usual
    needed = ALWAYS | {"xcb": FOR_X11, "wayland": FOR_WAYLAND}.get(platform, {})
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        packages = " ".join(missing)
        return (
            f"The window needs more libraries. On Debian or Ubuntu:\n  sudo apt install {packages}"
        )
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        return "There is no display to open a window on."
    return None


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
