"""Starts the window, or says what this machine lacks for one. Qt itself would abort."""

import ctypes
import os
import sys

from fuzzydesk.home import Home

# Libraries that Qt loads, and the Debian packages that hold them.
ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libX11.so.6": "libx11-6",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
}
FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
FOR_WAYLAND = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}
_COMMANDS = "The commands work without a window: see `fuzzydesk --help`."


def launch(home: Home, hidden: bool) -> int:
    if sys.platform == "linux" and (obstacle := _obstacle()):
        print(f"fuzzydesk: {obstacle}\n{_COMMANDS}", file=sys.stderr)
        return 2
    try:
        from fuzzydesk.gui.application import run
    except ImportError as error:
        print(f"fuzzydesk: The window cannot start: {error}\n{_COMMANDS}", file=sys.stderr)
        return 2
    return run(home, hidden)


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
