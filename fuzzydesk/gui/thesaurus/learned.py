"""Lists what the user has taught, to be undone."""

import os
from functools import partial

from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from fuzzydesk.gui.parts import button, column, label, row, table
from fuzzydesk.gui.session import Session
from fuzzydesk.results.wording import number
from fuzzydesk.system.printable import printable
from fuzzydesk.userdata.corrections import Correction, Link, load_corrections, undo


class LearnedTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._corrections: list[Correction] | None = None
        self.list = table("What you have taught", "What you did", "Strength")
        self.list.setRootIsDecorated(True)
        self.undo = button("&Undo", self._undo)
        self._note = label(look="muted", wrap=True)
        bottom = row(self._note, self.undo)
        bottom.setStretch(0, 1)
        self.setLayout(column(self.list, bottom, margins=(14, 12, 14, 14)))
        session.index_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._session.search_lane.run(
            "learned", partial(load_corrections, self._session.home), self._show
        )

    def _show(self, corrections: list[Correction]) -> None:
        if corrections[::-1] == self._corrections:
            return
        self._corrections = corrections[::-1]
        self.list.clear()
        for it in self._corrections:
            if isinstance(it, Link):
                text = f"{'Linked' if it.strength else 'Cut the link of'} {it.term} and {it.word}"
                QTreeWidgetItem(self.list, [printable(text), number(it.strength)])
                continue
            verdict = "relevant" if it.relevant else "not relevant"
            text = f"Marked {it.member or os.path.basename(it.path)} as {verdict} for {it.query}"
            item = QTreeWidgetItem(self.list, [printable(text)])
            for step in it.steps:
                QTreeWidgetItem(
                    item, [printable(f"{step.term} → {step.word}"), f"{step.strength:+.3f}"]
                )
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self.undo.setEnabled(bool(corrections))
        nothing = "Links that you add or cut, and results that you mark, are listed here."
        self._note.setText(
            "All of this outlives a rebuild of the index." if corrections else nothing
        )

    def _undo(self) -> None:
        index = self.list.currentIndex()
        top = index.parent() if index.parent().isValid() else index
        if top.isValid() and self._corrections:
            self._session.change(partial(undo, self._session.home, self._corrections[top.row()]))
