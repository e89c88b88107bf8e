"""One window for each home: starting another brings the first one forward."""

import hashlib
import os
import time

from filelock import FileLock, Timeout
from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from fuzzydesk.userdata.home import Home

_PATIENCE = 5.0  # seconds, for a window that is just starting or quitting


class SingleInstance(QObject):
    summoned = Signal()

    def __init__(self, home: Home) -> None:
        super().__init__()
        # The system's own lock ends with its process. QLockFile trusts what the file says.
        self._lock = FileLock(home.lock("window"), blocking=False)
        self._name = "fuzzydesk-" + hashlib.sha256(os.fsencode(home.cache)).hexdigest()[:16]
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self) -> bool:
        """False once the other window has been called. Raises OSError if it does not answer."""
        deadline = time.monotonic() + _PATIENCE
        while time.monotonic() < deadline:
            try:
                self._lock.acquire()
            except Timeout:
                call = QLocalSocket()
                call.connectToServer(self._name)
                if call.waitForConnected(2000):
                    return False
                time.sleep(0.1)
            else:
                QLocalServer.removeServer(self._name)
                self._server.listen(self._name)
                return True
        raise TimeoutError("Another window is open, but does not answer. Quit it first.")

    def _answer(self) -> None:
        self._server.nextPendingConnection().deleteLater()
        self.summoned.emit()
