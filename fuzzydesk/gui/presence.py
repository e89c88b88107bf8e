"""Calling the app while its window is away: by the key, the tray, the Dock or a second start."""

import sys

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from fuzzydesk.gui.focus import present
from fuzzydesk.gui.instance import Wish
from fuzzydesk.gui.parts import action
from fuzzydesk.gui.quick.key import GlobalKey
from fuzzydesk.gui.quick.window import QuickWindow
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.tray import Tray


class Presence(QObject):
    brought_forward = Signal(str)  # with a query, or none

    def __init__(self, window: QWidget, session: Session, *in_tray: QAction) -> None:
        super().__init__(window)
        self._window, self._session, self._awaits_tray = window, session, False
        self.key, self.quick = GlobalKey(session), QuickWindow(session)
        self.quick_action = action(self, "&Quick Search", self.show_quick)
        show = action(self, "&Show the Window", self.bring_forward)
        self.tray = Tray(window, [self.quick_action, show, *in_tray])
        self.key.pressed.connect(self._toggle_quick)
        self.key.changed.connect(self._stay_in_reach)
        self.tray.clicked.connect(self.bring_forward)
        self.tray.appeared.connect(self._stay_in_reach)
        session.closing.connect(self.quick.close)

    @property
    def outlasts_window(self) -> bool:
        return bool(self.tray.icon or self.key.works or sys.platform == "darwin")

    def start(self, wish: Wish) -> None:
        self.obey(wish)
        self._awaits_tray = self._window.isHidden()
        self._stay_in_reach()

    def obey(self, wish: Wish) -> None:
        if wish.quick:
            self.show_quick(wish.token, wish.query)
        elif not wish.background:
            self.bring_forward(wish.token, wish.query)

    def bring_forward(self, token: str = "", query: str = "") -> None:
        self._awaits_tray = False
        present(self._window, token)
        self.brought_forward.emit(query)

    def show_quick(self, token: str = "", query: str = "") -> None:
        if self._session.overview.settings.folders:
            self.quick.summon(token)
            self.quick.edit.set_text(query)
        else:
            self.bring_forward(token)

    def follow_dock(self, state: Qt.ApplicationState) -> None:
        """On macOS, a click on the Dock icon arrives only as this."""
        is_active = state == Qt.ApplicationState.ApplicationActive
        if (
            is_active
            and not self.quick.isVisible()
            and (self._window.isHidden() or self._window.isMinimized())
        ):
            self.bring_forward()

    def _toggle_quick(self, token: str) -> None:
        if self.quick.isVisible():
            self.quick.hide()
        else:
            self.show_quick(token)

    def _stay_in_reach(self) -> None:
        """After a start in the background with no tray and no key, the window waits minimised."""
        has_key = self._session.preferences.quick_key and (self.key.works or not self.key.remark)
        if not self._awaits_tray:
            return
        if self.tray.icon or has_key:
            if self._window.isMinimized():
                self._window.hide()
        elif self._window.isHidden():
            self._window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
            self._window.showMinimized()
            self._window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, False)
