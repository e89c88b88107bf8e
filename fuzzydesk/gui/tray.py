"""The tray icon. At login, the tray may come later than fuzzydesk."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSystemTrayIcon, QWidget

from fuzzydesk.gui.icons import app_icon

LOOK_EVERY = 3000  # ms


class Tray(QObject):
    clicked = Signal()
    appeared = Signal()

    def __init__(self, window: QWidget, actions: list[QAction]) -> None:
        super().__init__(window)
        self.icon: QSystemTrayIcon | None = None
        self._menu = QMenu(window)
        self._menu.addActions(actions)
        self._timer = QTimer(self, interval=LOOK_EVERY)
        self._timer.timeout.connect(self._look)
        self._timer.start()
        self._look()

    def _look(self) -> None:
        if QSystemTrayIcon.isSystemTrayAvailable():
            self._timer.stop()
            self.icon = QSystemTrayIcon(app_icon(), self)
            self.icon.setToolTip("fuzzydesk")
            self.icon.setContextMenu(self._menu)
            self.icon.activated.connect(self._on_activation)
            self.icon.show()
            self.appeared.emit()

    def _on_activation(self, how: QSystemTrayIcon.ActivationReason) -> None:
        if how == QSystemTrayIcon.ActivationReason.Trigger:
            self.clicked.emit()
