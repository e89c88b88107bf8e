"""One app for each home: starting another passes its wish on to the first."""

import ctypes
import hashlib
import json
import os
import sys
import time
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from fuzzydesk.userdata.home import Home

TOKEN = "XDG_ACTIVATION_TOKEN"
_PATIENCE = 5.0  # seconds, for a window that is just starting or quitting
_AT_ONCE = 1000  # ms; a caller writes as soon as it is connected
_ANY_PROCESS = -1


class Wish(NamedTuple):
    background: bool = False
    quick: bool = False
    query: str = ""
    token: str = ""  # on Wayland, the right to take the focus


def _name(home: Home) -> str:
    return "fuzzydesk-" + hashlib.sha256(os.fsencode(home.cache)).hexdigest()[:16]


def pass_on(home: Home, wish: Wish) -> bool:
    """False if no app is running. It needs no `QApplication`, which takes long to start."""
    call = QLocalSocket()
    call.connectToServer(_name(home))
    if not call.waitForConnected(2000):
        return False
    if sys.platform == "win32":  # only the process that the user has just started may do so
        ctypes.WinDLL("user32").AllowSetForegroundWindow(_ANY_PROCESS)
    call.write(json.dumps(wish).encode() + b"\n")
    call.waitForBytesWritten(2000)
    return True


class SingleInstance(QObject):
    summoned = Signal(object)  # a Wish

    def __init__(self, home: Home) -> None:
        from filelock import FileLock  # slow to import, and a second start never gets here

        super().__init__()
        # The system's own lock ends with its process. QLockFile trusts what the file says.
        self._home, self._lock = home, FileLock(home.lock("window"), blocking=False)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self, wish: Wish) -> bool:
        """False once the other app has the wish. Raises OSError if it does not answer."""
        deadline = time.monotonic() + _PATIENCE
        while time.monotonic() < deadline:
            try:
                self._lock.acquire()
            except TimeoutError:
                if pass_on(self._home, wish):
                    return False
                time.sleep(0.1)
            else:
                QLocalServer.removeServer(_name(self._home))
                self._server.listen(_name(self._home))
                return True
        raise TimeoutError("Another window is open, but does not answer. Quit it first.")

    def _answer(self) -> None:
        call = self._server.nextPendingConnection()
        while not call.canReadLine() and call.waitForReadyRead(_AT_ONCE):
            continue
        line = bytes(call.readLine().data())
        call.deleteLater()
        with suppress(ValueError, TypeError):
            self.summoned.emit(Wish(*json.loads(line)))
