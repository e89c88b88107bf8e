"""Where the user chooses the global key."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit, QWidget

from fuzzydesk.desktop.keys import Combination
from fuzzydesk.gui.parts import STRETCH, button, column, label, row
from fuzzydesk.gui.quick.key import GlobalKey
from fuzzydesk.gui.session import Session
from fuzzydesk.system.printable import printable

_USUAL = "Ctrl+Shift+Space"  # which no common desktop has taken


class KeyOption(QWidget):
    def __init__(self, session: Session, key: GlobalKey) -> None:
        super().__init__()
        self._session, self._key = session, key
        self.edit = QKeySequenceEdit(maximumSequenceLength=1, clearButtonEnabled=True)
        self.edit.setAccessibleName("The key for quick search")
        self.edit.setFixedWidth(self.fontMetrics().averageCharWidth() * 28)
        self.edit.keySequenceChanged.connect(self._choose)
        self.setFocusProxy(self.edit)
        usual = QKeySequence(_USUAL)
        name = usual.toString(QKeySequence.SequenceFormat.NativeText)
        self.usual = button(f"Use {name}", lambda: self.edit.setKeySequence(usual))
        self.note, self.mistake = label(look="muted", wrap=True), label(look="error", wrap=True)
        top = row(label("Quick search from any program with"), self.edit, self.usual, STRETCH)
        self.setLayout(column(top, self.note, self.mistake))
        self.edit.setKeySequence(QKeySequence(session.preferences.quick_key))
        key.changed.connect(self._show)
        self._show()

    def _choose(self, sequence: QKeySequence) -> None:
        text = sequence.toString()
        try:
            if text:
                Combination.parse(text)
        except ValueError as error:
            self._say("", str(error))
        else:
            self._session.prefer(quick_key=text)
            self._show()

    def _show(self) -> None:
        key, is_set = self._key, bool(self._session.preferences.quick_key)
        self.usual.setHidden(is_set)
        if key.works:
            chosen = f"Your desktop has set it to {key.remark}. " if key.remark else ""
            self._say(f"{chosen}fuzzydesk keeps running when you close its window.", "")
        else:
            self._say(
                "Waiting for the desktop." if is_set else "Click the box, and press the keys.",
                key.remark,
            )

    def _say(self, note: str, mistake: str) -> None:
        for widget, text in ((self.note, "" if mistake else note), (self.mistake, mistake)):
            widget.setText(printable(text))
            widget.setVisible(bool(text))
