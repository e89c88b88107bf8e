"""The window's process, from start to end."""

import gc
import os
import signal
import sys

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from fuzzydesk import __version__
from fuzzydesk.gui import theme
from fuzzydesk.gui.icons import app_icon
from fuzzydesk.gui.instance import SingleInstance
from fuzzydesk.system import memory
from fuzzydesk.userdata.home import Home


def run(home: Home, hidden: bool) -> int:
    memory.set_up(keep_freed=False)
    qInstallMessageHandler(_exit_on_fatal)
    app = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    app.setApplicationName("fuzzydesk")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("app.fuzzydesk.fuzzydesk")
    app.setWindowIcon(app_icon())
    app.setQuitOnLastWindowClosed(False)
    try:
        home.create()
        instance = SingleInstance(home)
        if not instance.claim():
            return 0
    except OSError as error:
        print(f"fuzzydesk: {error}", file=sys.stderr)
        return 2

    from fuzzydesk.gui.session import Session
    from fuzzydesk.gui.window import Window

    theme.follow_system(app)
    session = Session(home)
    window = Window(session)
    instance.summoned.connect(window.bring_forward)
    window.finished.connect(app.exit)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: window.quit())
    if not hidden:
        window.show()
    elif not QSystemTrayIcon.isSystemTrayAvailable():
        window.showMinimized()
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
