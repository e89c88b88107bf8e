"""The results as a list with snippets, or as a compact table."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from fuzzydesk.gui.results.delegate import CellDelegate, ResultDelegate
from fuzzydesk.gui.results.model import Column, ResultsModel
from fuzzydesk.gui.results.painting import RowPainter
from fuzzydesk.gui.session import Session

_WIDEST = {Column.MODIFIED: "28 May 2000", Column.SIZE: "888 MB", Column.SCORE: "Score ↓"}
_FOLDER_SHARE = 0.36  # of what it shares with the name


class ResultsView(QTableView):
    """Unlike a list view, a table does no work for rows that are out of sight."""

    entered_row = Signal()
    drag_wanted = Signal()

    def __init__(self, model: ResultsModel, session: Session) -> None:
        super().__init__(showGrid=False, cornerButtonEnabled=False)
        self.setAccessibleName("Results")
        self._model, parts = model, RowPainter(session, self.font())
        self._delegates = ResultDelegate(self, model, parts), CellDelegate(self, model, parts)
        self._is_table = False
        self.setModel(model)
        columns, rows = self.horizontalHeader(), self.verticalHeader()
        # With the view's own, a header asks about every selected row each time it is painted.
        for header in (columns, rows):
            header.setSelectionModel(QItemSelectionModel(model, header))
        columns.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        columns.setSectionResizeMode(Column.NAME, QHeaderView.ResizeMode.Stretch)
        columns.sectionPressed.disconnect()  # it would select the column
        columns.sectionEntered.disconnect()
        for column, text in _WIDEST.items():
            columns.resizeSection(column, self.fontMetrics().horizontalAdvance(text) + 14)
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(parts.line * 3 // 2)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragDropMode(QTableView.DragDropMode.DragOnly)
        self.setTabKeyNavigation(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.doubleClicked.connect(self.entered_row)
        model.modelReset.connect(self._start_heights)
        model.dataChanged.connect(self._fit_heights)
        session.pictures.thumbnail_ready.connect(self.viewport().update)

    @property
    def selected_runs(self) -> list[range]:
        """Of rows, in order."""
        selection = self.selectionModel().selection()
        parts = map(selection.at, range(selection.size()))
        return sorted({range(it.top(), it.bottom() + 1) for it in parts}, key=lambda it: it.start)

    def go_to(self, row: int) -> None:
        """Unlike `selectRow`, it takes no notice of keys that are held."""
        flags = QItemSelectionModel.SelectionFlag
        self.selectionModel().setCurrentIndex(
            self._model.index(row, 0), flags.ClearAndSelect | flags.Rows
        )

    def select_too(self, runs: list[range]) -> None:
        selection = QItemSelection()
        for run in runs:
            selection.select(self._model.index(run[0], 0), self._model.index(run[-1], Column.SCORE))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)

    def show_as_table(self, is_table: bool) -> None:
        self._is_table = is_table
        self.setItemDelegate(self._delegates[is_table])
        self.horizontalHeader().setVisible(is_table)
        for column in list(Column)[1:]:
            self.setColumnHidden(column, not is_table)
        self._fit_columns()
        self._start_heights()
        self.scrollTo(self.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()
        super().resizeEvent(event)

    def _fit_columns(self) -> None:
        rest = self.viewport().width() - sum(map(self.columnWidth, _WIDEST))
        self.setColumnWidth(Column.FOLDER, round(rest * _FOLDER_SHARE))

    def startDrag(self, _: Qt.DropAction) -> None:
        self.drag_wanted.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered_row.emit()
        elif event.key() not in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            super().keyPressEvent(event)

    def moveCursor(self, move: QTableView.CursorAction, held: Qt.KeyboardModifier) -> QModelIndex:
        """To a table, Home and End would mean columns."""
        moves = QTableView.CursorAction
        row = {moves.MoveHome: 0, moves.MoveEnd: self._model.rowCount() - 1}.get(move)
        return super().moveCursor(move, held) if row is None else self._model.index(row, 0)

    def keyboardSearch(self, _: str) -> None:
        """Would fetch every row."""

    def _start_heights(self) -> None:
        """Rows that have not been fetched are taken to be like most."""
        answer, delegate = self._model.answer, self._delegates[self._is_table]
        usual = delegate.height(not (answer and answer.listing.mostly_without_text))
        self.verticalHeader().setDefaultSectionSize(usual)
        self._fit_heights()

    def _fit_heights(self) -> None:
        delegate = self._delegates[self._is_table]
        for row, hit in self._model.fetched():
            if self.rowHeight(row) != (height := delegate.height(bool(hit.snippet.text))):
                self.setRowHeight(row, height)
