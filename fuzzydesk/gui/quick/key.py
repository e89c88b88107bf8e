"""Holds the global key that the user has chosen."""

import os
import sys
from contextlib import suppress

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from fuzzydesk.desktop.entry import install_entry
from fuzzydesk.desktop.keys import Combination, Events, Listener
from fuzzydesk.desktop.keys.macos import MacKey
from fuzzydesk.desktop.keys.x11 import X11Key
from fuzzydesk.gui.session import Session


class GlobalKey(QObject):
    pressed = Signal(str)  # with a token for taking the focus, or none
    changed = Signal()
    _reported = Signal(int, bool, str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._key, self._attempt = session, "", 0
        self._listener: Listener | None = None
        self.works = False
        self.remark = ""  # why it does not; or the key that the desktop has chosen instead
        self._reported.connect(self._note, Qt.ConnectionType.QueuedConnection)
        session.preferences_changed.connect(self._update)
        session.closing.connect(self._release)
        self._update()

    def _update(self) -> None:
        if (key := self._session.preferences.quick_key) == self._key:
            return
        self._release()
        self._key, self._attempt = key, self._attempt + 1
        report = self._reported.emit
        attempt = self._attempt
        events = Events(
            self.pressed.emit,
            bound=lambda trigger: report(attempt, True, trigger),
            failed=lambda why: report(attempt, False, why),
        )
        self._note(attempt, False, "")
        try:
            self._listener = _listen(Combination.parse(key), events) if key else None
        except ValueError as error:
            events.failed(str(error))

    def _note(self, attempt: int, works: bool, remark: str) -> None:
        if attempt == self._attempt:
            self.works, self.remark = works, remark
            self.changed.emit()
            if remark and not works:
                self._session.message.emit(f"The key for quick search does not work. {remark}")

    def _release(self) -> None:
        if self._listener:
            self._listener.close()
        self._listener = None


def _listen(combination: Combination, events: Events) -> Listener:
    if sys.platform == "win32":
        from fuzzydesk.desktop.keys.windows import WindowsKey

        return WindowsKey(combination, events)
    if sys.platform == "darwin":
        return MacKey(combination, events)
    # Also under XWayland, where a grab would see only the keys typed into other X11 windows.
    if os.environ.get("WAYLAND_DISPLAY"):
        from fuzzydesk.desktop.keys.portal import PortalKey

        with suppress(OSError):  # the portal may do without
            install_entry()
        return PortalKey(combination, events)
    if QGuiApplication.platformName() != "xcb":
        raise ValueError("This display has no global keys.")
    return X11Key(combination, events)
