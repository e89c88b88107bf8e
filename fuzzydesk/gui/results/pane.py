"""The list with its count and order, or what to try when it is empty."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHeaderView,
    QSizePolicy,
    QStackedLayout,
    QTableView,
)

from fuzzydesk.app.answering import Answer
from fuzzydesk.app.indexing import State
from fuzzydesk.gui.parts import (
    STRETCH,
    button,
    column,
    flat_button,
    framed,
    heading,
    label,
    row,
    without_mnemonics,
)
from fuzzydesk.gui.results.delegate import ResultDelegate
from fuzzydesk.gui.results.model import ResultsModel
from fuzzydesk.gui.searching.controller import SearchController
from fuzzydesk.gui.session import Session
from fuzzydesk.results.hits import Hit
from fuzzydesk.results.listing import GUESSES, Sort
from fuzzydesk.results.wording import guesses, no_file_has
from fuzzydesk.system.printable import counted, printable


class ResultsView(QTableView):
    """A table of one column: unlike a list, it does no work for rows that are out of sight."""

    entered_row = Signal()

    def __init__(self, model: ResultsModel, session: Session) -> None:
        super().__init__(showGrid=False)
        self.setAccessibleName("Results")
        self.setModel(model)
        delegate = ResultDelegate(self, model, session)
        self.setItemDelegate(delegate)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(delegate.height)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(delegate.height // 3)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragDropMode(QTableView.DragDropMode.DragOnly)
        self.setTabKeyNavigation(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.doubleClicked.connect(self.entered_row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered_row.emit()
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.selectRow(0 if event.key() == Qt.Key.Key_Home else self.model().rowCount() - 1)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, _: str) -> None:
        """Would fetch every row."""


class ResultsPane(QFrame):
    selected = Signal(object)  # a Hit, or None

    def __init__(self, session: Session, controller: SearchController) -> None:
        super().__init__()
        self.setProperty("look", "pane")
        self.setMinimumWidth(300)
        self._session, self._controller = session, controller
        self.current: Hit | None = None
        self.model = ResultsModel(session.search_lane)
        self.view = ResultsView(self.model, session)
        self.count = label(look="muted")
        self.count.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.sort = QComboBox()
        self.sort.setAccessibleName("Order")
        self.sort.setProperty("look", "quiet")
        self.sort.addItems(list(Sort))
        self.sort.currentTextChanged.connect(lambda text: controller.set_sort(Sort(text)))
        self.advice = label(look="muted", wrap=True)
        self.widen = button("Show all results", controller.widen)
        nothing = column(
            heading("No results"),
            self.advice,
            row(self.widen, STRETCH),
            STRETCH,
            margins=(24, 20, 24, 0),
        )
        self._pages = QStackedLayout()
        self._pages.addWidget(self.view)
        self._pages.addWidget(framed(nothing))
        self.verdict, self.lacking = heading("Nothing matches well"), label(look="muted", wrap=True)
        top = row(self.count, self.sort, margins=(14, 6, 8, 4))
        top.setStretch(0, 1)
        self._top = framed(top)
        self._no_match = framed(column(self.verdict, self.lacking, margins=(14, 10, 14, 8), gap=3))
        self.fold = flat_button("", controller.fold)
        self.fold.setProperty("look", "fold")
        self.fold.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        layout = column(self._top, self._no_match, self._pages, self.fold, gap=0)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._show_counts(None)
        self.view.selectionModel().currentChanged.connect(self._announce)
        self.model.dataChanged.connect(self._announce)
        controller.answered.connect(self._show_answer)

    def step(self, rows: int) -> None:
        self.view.selectRow(
            min(max(self.view.currentIndex().row() + rows, 0), self.model.rowCount() - 1)
        )

    def _show_answer(self, answer: Answer | None) -> None:
        scrollbar, old_row = self.view.verticalScrollBar(), self.view.currentIndex().row()
        scrolled, old = scrollbar.value(), self.model.answer
        self.model.set_answer(answer)
        rows = self.model.rowCount()
        self._show_counts(answer)
        self._pages.setCurrentIndex(0 if rows else 1)
        if answer and rows:
            self.view.updateGeometries()
            self.view.selectRow(answer.selected)
            if (
                old
                and old.question.text == answer.question.text
                and answer.question.keep is not None
            ):
                # The selected row stays where it is on the screen, except at the very top.
                moved = (answer.selected - old_row) * self.view.rowHeight(0)
                scrollbar.setValue(scrolled + moved if scrolled or answer.selected > 4 else 0)
        elif answer:
            self._advise(answer)
        self._announce()

    def _show_counts(self, answer: Answer | None) -> None:
        listing = answer.listing if answer else None
        strong, rows = (listing.strong_rows, len(listing.docs)) if listing else (0, 0)
        lacking = printable(no_file_has(answer.missing)) if answer else ""
        counts = filter(None, (counted(strong, "result"), lacking.removesuffix(".")))
        self.count.setText("  ·  ".join(counts) if strong else "")
        self._top.setVisible(bool(strong) or not rows)
        self._no_match.setVisible(rows > 0 and not strong)
        folded = listing.guesses - (rows - strong) if listing else 0
        unfolded = bool(answer and answer.question.view.weak and rows > (strong or GUESSES))
        leader = answer.leading_guess if answer else None
        self.fold.setText(
            "Hide the guesses" if unfolded else without_mnemonics(f"Show {guesses(folded, leader)}")
        )
        self.fold.setVisible(unfolded or folded > 0)
        self.lacking.setText(f"{lacking} These are the closest guesses.".strip())

    def _advise(self, answer: Answer) -> None:
        overview, narrowed = self._session.overview, bool(answer.listing.ranking.total)
        self.widen.setVisible(narrowed)
        if narrowed:
            advice = "There are results, but none fits what you chose on the left."
        elif overview.status.state in (State.SCANNING, State.READING):
            advice = "Your files are still being read. Results appear here as they are found."
        elif not overview.complete:
            advice = "Not all of your files have been read yet, so results may be missing."
        else:
            advice = (
                "Check the spelling, take out a filter, or type a word's beginning and a *."
                "\n\nIf you know the file, drop it on this window to learn why it is missing."
            )
        lacking = no_file_has(answer.missing)
        self.advice.setText(f"{printable(lacking)} {advice}".strip())

    def _announce(self, *_: QModelIndex) -> None:
        row_number, answer = self.view.currentIndex().row(), self.model.answer
        if answer and row_number >= 0:
            self._controller.selected = answer.listing.id_of(row_number)
        else:
            self._controller.selected = None
        hit = self.model.hit(row_number)
        if hit is not self.current and (hit or row_number < 0):
            self.current = hit
            self.selected.emit(hit)
