"""One window for each home: starting another brings the first one forward."""

import hashlib
import os

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from fuzzydesk.home import Home


class SingleInstance(QObject):
    summoned = Signal()

    def __init__(self, home: Home) -> None:
        super().__init__()
        self._lock = QLockFile(str(home.cache / "window.lock"))
        self._lock.setStaleLockTime(0)  # it is stale when its process is gone, and only then
        self._name = "fuzzydesk-" + hashlib.sha256(os.fsencode(home.cache)).hexdigest()[:16]
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self) -> bool:
        if self._lock.tryLock(0) or self._lock.error() != QLockFile.LockError.LockFailedError:
            QLocalServer.removeServer(self._name)
            self._server.listen(self._name)
            return True
        call = QLocalSocket()
        call.connectToServer(self._name)
        call.waitForConnected(2000)
        return False

    def _answer(self) -> None:
        self._server.nextPendingConnection().deleteLater()
        self.summoned.emit()
