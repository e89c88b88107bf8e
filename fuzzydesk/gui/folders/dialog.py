"""Folders, exclusions, problems and options in one window."""

from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from fuzzydesk.gui.folders.options import OptionsTab
from fuzzydesk.gui.folders.skipped import SkippedTab
from fuzzydesk.gui.folders.tabs import ExclusionsTab, FoldersTab, ProblemsTab
from fuzzydesk.gui.meaning import Meaning
from fuzzydesk.gui.parts import column
from fuzzydesk.gui.quick.key import GlobalKey
from fuzzydesk.gui.session import Session


class FoldersDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, meaning: Meaning, key: GlobalKey) -> None:
        super().__init__(parent)
        self.setWindowTitle("Folders and Options")
        self.resize(760, 560)
        self.folders, self.exclusions = FoldersTab(session), ExclusionsTab(session)
        self.problems, self.options = ProblemsTab(session), OptionsTab(session, meaning, key)
        self.skipped = SkippedTab(session)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.folders, "&Folders")
        self.tabs.addTab(self.skipped, "Lef&t out")
        self.tabs.addTab(self.exclusions, "&Exclusions")
        self.tabs.addTab(self.problems, "&Could not be read")
        self.tabs.addTab(self.options, "&Options")
        self.setLayout(column(self.tabs, margins=(0, 6, 0, 0)))
