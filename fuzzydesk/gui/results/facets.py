"""The sidebar that narrows the results."""

import os
from collections.abc import Iterator

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from fuzzydesk.app.answering import Answer
from fuzzydesk.gui.parts import scaled_font, tooltip
from fuzzydesk.gui.theme import colours
from fuzzydesk.results.listing import Facet
from fuzzydesk.system.paths import is_within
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
            options = (
                _tree(counts, chosen, answer.question.roots) if facet is Facet.FOLDER else None
            )
            options = options or dict.fromkeys([*list(counts)[:_SHOWN], *filter(None, [chosen])], 0)
            if options:
                self._add_heading(facet)
            for value, depth in options.items():
                text = "\u2003" * depth + ("✓ " if value == chosen else "") + facet.name_of(value)
                self._add_option((facet, value), text, counts.get(value, 0), value == chosen)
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

    def _add_option(self, option: tuple[Facet, str], text: str, count: int, chosen: bool) -> None:
        item, scheme = QTreeWidgetItem(self, [printable(text), f"{count:,}"]), colours()
        item.setToolTip(0, tooltip(option[1]))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        item.setForeground(1, QColor(scheme.muted))
        if chosen:
            item.setFont(0, scaled_font(self.font(), 1, bold=True))
            item.setForeground(0, QColor(scheme.accent))
        self.options.append(option)

    def _choose(self, item: QTreeWidgetItem) -> None:
        if option := self.options[self.indexOfTopLevelItem(item)]:
            self.chosen.emit(*option)


def _tree(counts: dict[str, int], chosen: str | None, roots: list[str]) -> dict[str, int]:
    """Folders in order, with their depth. It is open down to the chosen one and what that holds."""
    folders = list(dict.fromkeys([*counts, *filter(None, [chosen])]))
    inner = set(folders) - set(roots)

    def level(parent: str | None, depth: int) -> Iterator[tuple[str, int]]:
        own = (
            it for it in folders if (up if (up := os.path.dirname(it)) in inner else None) == parent
        )
        for place, folder in enumerate(own):
            is_open = bool(chosen and is_within(chosen, folder))
            if place < _SHOWN or is_open:
                yield folder, depth
            if is_open:
                yield from level(folder, depth + 1)

    return dict(level(None, 0))
