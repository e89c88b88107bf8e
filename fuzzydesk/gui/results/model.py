"""The rows of an answer. Their details are fetched a page at a time, as they come into sight."""

import os
from collections.abc import Iterator
from enum import IntEnum
from functools import partial

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from fuzzydesk.app.answering import PAGE, Answer, page
from fuzzydesk.gui.lane import Lane
from fuzzydesk.gui.parts import tooltip
from fuzzydesk.gui.results.painting import day_of, size_of
from fuzzydesk.results.hits import Hit
from fuzzydesk.results.listing import Sort
from fuzzydesk.results.wording import number
from fuzzydesk.system.paths import short_path
from fuzzydesk.system.printable import printable

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_ROOT = QModelIndex()
_KEPT_PAGES = 100
_PAGES_IN_FLIGHT = 12  # as many as a tall table shows
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


class Column(IntEnum):
    NAME, FOLDER, MODIFIED, SIZE, SCORE = range(5)

    @property
    def sort(self) -> Sort:
        return (Sort.NAME, Sort.FOLDER, Sort.DATE, Sort.SIZE, Sort.SCORE)[self]

    @property
    def is_number(self) -> bool:
        return self >= Column.MODIFIED


class ResultsModel(QAbstractTableModel):
    def __init__(self, lane: Lane) -> None:
        super().__init__()
        self._lane = lane
        self.answer: Answer | None = None
        self._pages: dict[int, list[Hit]] = {}
        self._asked: list[int] = []
        self._rows = 0

    def set_answer(self, answer: Answer | None) -> None:
        self.beginResetModel()
        while self._asked:
            self._lane.cancel(("page", self._asked.pop()))
        self.answer, self._pages = answer, dict(answer.pages) if answer else {}
        self._rows = len(answer.listing.docs) if answer else 0
        self.endResetModel()

    def hit(self, row: int) -> Hit | None:
        """None until it has been fetched."""
        if not self.answer or not 0 <= row < self._rows:
            return None
        self._fetch(min(row + PAGE // 2, self._rows - 1) // PAGE)
        self._fetch(row // PAGE)
        hits = self._pages.get(row // PAGE)
        return hits[row % PAGE] if hits else None

    def copies(self, row: int) -> int:
        return int(self.answer.listing.copies[row]) if self.answer else 0

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS if index.isValid() else Qt.ItemFlag.NoItemFlags

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(Column)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return None
        column, align = Column(section), Qt.AlignmentFlag
        if role == Role.TextAlignmentRole:
            return (align.AlignRight if column.is_number else align.AlignLeft) | align.AlignVCenter
        view = self.answer.question.view if self.answer else None
        # Qt's own arrow would be drawn over a heading that stands on the right.
        arrow = "↓↑"[column.is_number == view.reverse] if view and view.sort is column.sort else ""
        return f"{column.name.title()} {arrow}".strip() if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        wanted = role in (Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole)
        if not wanted or not (hit := self.hit(index.row())):
            return None
        if role == Role.ToolTipRole:
            return tooltip(hit.place)
        if role == Role.DisplayRole or index.column():
            return self.cell(hit, Column(index.column()))
        match = "exact" if hit.exact else "a guess" if hit.weak else "related"
        return printable(f"{hit.name}, score {number(hit.score)}, {match}. {hit.snippet.text}")

    def cell(self, hit: Hit, column: Column) -> str:
        match column:
            case Column.NAME:
                return printable(hit.name)
            case Column.FOLDER:
                roots = self.answer.question.roots if self.answer else []
                return printable(
                    short_path(hit.path if hit.member else os.path.dirname(hit.path), roots)
                )
            case Column.MODIFIED:
                return day_of(hit)
            case Column.SIZE:
                return size_of(hit)
        return number(hit.score)

    def fetched(self) -> Iterator[tuple[int, Hit]]:
        for own, hits in self._pages.items():
            yield from enumerate(hits, own * PAGE)

    def _fetch(self, number: int) -> None:
        if number in self._pages or number in self._asked or not self.answer:
            return
        # A fast scroll passes pages that are out of sight before they could be fetched.
        self._asked.append(number)
        if len(self._asked) > _PAGES_IN_FLIGHT:
            self._lane.cancel(("page", self._asked.pop(0)))
        work = partial(page, self.answer.listing, number)
        self._lane.run(("page", number), work, partial(self._store, number))

    def _store(self, number: int, hits: list[Hit]) -> None:
        self._asked.remove(number)
        self._pages[number] = hits
        if len(self._pages) > _KEPT_PAGES:
            del self._pages[max(self._pages, key=lambda other: abs(other - number))]
        first = number * PAGE
        self.dataChanged.emit(self.index(first, 0), self.index(first + len(hits) - 1, Column.SCORE))
