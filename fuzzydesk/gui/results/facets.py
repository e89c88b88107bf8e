"""The sidebar that narrows the results."""

import os

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from fuzzydesk.app.answering import Answer
from fuzzydesk.gui.parts import scaled_font, tooltip
from fuzzydesk.gui.theme import colours
from fuzzydesk.results.listing import Facet
from fuzzydesk.system.printable import printable

_SHOWN = 12


class Facets(QTreeWidget):
    chosen = Signal(Facet, str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "sidebar")
        self.setAccessibleName("Narrow the results")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setAllColumnsShowFocus(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setMinimumWidth(130)
        self.options: list[tuple[Facet, str] | None] = []
        self.itemClicked.connect(self._choose)

    def show_answer(self, answer: Answer | None) -> None:
        current = self.options[self.currentIndex().row()] if self.currentIndex().isValid() else None
        scrolled = self.verticalScrollBar().value()
        self.clear()
        self.options = []
        if not answer:
            return
        for facet, counts in answer.listing.counts.items():
            chosen = answer.question.view.chosen.get(facet)
            values = dict.fromkeys([*list(counts)[:_SHOWN], *filter(None, [chosen])])
            if values:
                self._add_heading(facet)
            for value in values:
                self._add_option(facet, value, counts.get(value, 0), value == chosen)
        if current in self.options and current:
            self.setCurrentIndex(self.model().index(self.options.index(current), 0))
        self.verticalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return) and (item := self.currentItem()):
            self._choose(item)
        else:
            super().keyPressEvent(event)

    def _add_heading(self, facet: Facet) -> None:
        item = QTreeWidgetItem(self, [facet.upper()])
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setFont(0, scaled_font(self.font(), 0.82, bold=True))
        item.setTextAlignment(0, Qt.AlignmentFlag.AlignBottom)
        item.setSizeHint(0, QSize(0, self.fontMetrics().height() * 2))
        self.options.append(None)

    def _add_option(self, facet: Facet, value: str, count: int, chosen: bool) -> None:
        name = (os.path.basename(value) or value) if facet is Facet.FOLDER else value
        item, scheme = (
            QTreeWidgetItem(self, [("✓ " if chosen else "") + printable(name), f"{count:,}"]),
            colours(),
        )
        item.setToolTip(0, tooltip(value))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setForeground(1, QColor(scheme.muted))
        if chosen:
            item.setFont(0, scaled_font(self.font(), 1, bold=True))
            item.setForeground(0, QColor(scheme.accent))
        self.options.append((facet, value))

    def _choose(self, item: QTreeWidgetItem) -> None:
        if option := self.options[self.indexOfTopLevelItem(item)]:
            self.chosen.emit(*option)
