"""Brings a window to the front, which desktops allow only with proof that the user asked."""

import os
from contextlib import closing, suppress

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from fuzzydesk.desktop.xcb import Connection
from fuzzydesk.gui.instance import TOKEN

_TOKEN_LIFE = 1000  # ms; it is good for one use, and other programs must not inherit it


def present(window: QWidget, token: str = "") -> None:
    """`token` is Wayland's proof, from the portal or from a second start."""
    if token:
        os.environ[TOKEN] = token  # where Qt looks for it
        QTimer.singleShot(_TOKEN_LIFE, lambda: os.environ.pop(TOKEN, None))
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()
    if QGuiApplication.platformName() == "xcb":
        # Qt's own request bears the time of its last key, so it counts as stealing the focus.
        QGuiApplication.sync()
        with suppress(OSError), closing(Connection()) as server:
            server.activate(window.winId())
