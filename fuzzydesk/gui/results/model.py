"""The rows of an answer. Their details are fetched a page at a time, as they come into sight."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QAbstractListModel, QMimeData, QModelIndex, QPersistentModelIndex, Qt

from fuzzydesk.app.answering import PAGE, Answer, page
from fuzzydesk.gui.lane import Lane
from fuzzydesk.gui.parts import tooltip
from fuzzydesk.gui.results.opening import file_url
from fuzzydesk.results.hits import Hit
from fuzzydesk.results.wording import number
from fuzzydesk.system.printable import printable

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_ROOT = QModelIndex()
_KEPT_PAGES = 60
_PAGES_IN_FLIGHT = 3
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


class ResultsModel(QAbstractListModel):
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

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        wanted = role in (Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole)
        if not wanted or not (hit := self.hit(index.row())):
            return None
        if role == Role.ToolTipRole:
            return tooltip(hit.place)
        match = "exact" if hit.exact else "a guess" if hit.weak else "related"
        return printable(f"{hit.name}, score {number(hit.score)}, {match}. {hit.snippet.text}")

    def mimeTypes(self) -> list[str]:
        return ["text/uri-list"]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        data = QMimeData()
        data.setUrls([file_url(hit.path) for index in indexes if (hit := self.hit(index.row()))])
        return data

    def supportedDragActions(self) -> Qt.DropAction:
        return Qt.DropAction.CopyAction  # a move would change the user's files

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
        self.dataChanged.emit(self.index(number * PAGE), self.index(number * PAGE + len(hits) - 1))
