"""The thesaurus's own window."""

from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from fuzzydesk.gui.parts import column
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.thesaurus.learned import LearnedTab
from fuzzydesk.gui.thesaurus.words import WordsTab


class ThesaurusDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Thesaurus")
        self.resize(860, 580)
        self.words, self.learned, self._tabs = WordsTab(session), LearnedTab(session), QTabWidget()
        self._tabs.addTab(self.words, "&Words")
        self._tabs.addTab(self.learned, "What you &taught it")
        self.setLayout(column(self._tabs, margins=(0, 6, 0, 0)))

    def look_up(self, word: str) -> None:
        if word:
            self.words.look_up(word)
            self._tabs.setCurrentWidget(self.words)
        self.words.word.setFocus()
