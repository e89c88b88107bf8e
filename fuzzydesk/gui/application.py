"""The window's process, from start to end."""

import gc
import os
import signal
import sys

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from fuzzydesk import __version__
from fuzzydesk.desktop import APP_ID
from fuzzydesk.gui.icons import app_icon
from fuzzydesk.gui.instance import SingleInstance, Wish
from fuzzydesk.system import memory
from fuzzydesk.userdata.home import Home


def run(home: Home, wish: Wish) -> int:
    memory.set_up()
    qInstallMessageHandler(_exit_on_fatal)
    app = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    app.setApplicationName("fuzzydesk")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName(APP_ID)
    app.setWindowIcon(app_icon())
    app.setQuitOnLastWindowClosed(False)
    try:
        home.create()
        instance = SingleInstance(home)
        if not instance.claim(wish):
            return 0
    except OSError as error:
        print(f"fuzzydesk: {error}", file=sys.stderr)
        return 2

    from fuzzydesk.gui.session import Session
    from fuzzydesk.gui.window import Window

    session = Session(home)
    window = Window(session)
    instance.summoned.connect(window.presence.obey)
    window.finished.connect(app.exit)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: window.quit())
    if sys.platform == "darwin":
        app.applicationStateChanged.connect(window.presence.follow_dock)
    window.presence.start(wish)
    favour_painting()
    try:
        return app.exec()
    finally:
        session.close()


def favour_painting() -> None:
    """It is Python code too, and should not wait long for the search thread or a collection."""
    sys.setswitchinterval(0.0005)
    gc.freeze()


def _exit_on_fatal(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
    print(f"fuzzydesk: {message}", file=sys.stderr, flush=True)
    if kind == QtMsgType.QtFatalMsg:
        os._exit(2)
