"""The list with its count and order, or what to try when it is empty."""

from PySide6.QtCore import QModelIndex, QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy, QStackedLayout

from fuzzydesk.app.answering import Answer
from fuzzydesk.app.indexing import State
from fuzzydesk.gui.parts import (
    STRETCH,
    action_button,
    button,
    column,
    flat_button,
    framed,
    heading,
    label,
    row,
    toggle,
    without_mnemonics,
)
from fuzzydesk.gui.results.model import Column, ResultsModel
from fuzzydesk.gui.results.view import ResultsView
from fuzzydesk.gui.searching.controller import SearchController
from fuzzydesk.gui.session import Session
from fuzzydesk.results.hits import Hit
from fuzzydesk.results.listing import GUESSES, Sort
from fuzzydesk.results.wording import guesses, no_file_has
from fuzzydesk.system.printable import counted, printable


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
        self.as_table = toggle(
            self, "Compact &Table", lambda on: session.prefer(table=on), "Ctrl+L", "table"
        )
        top = row(self.count, self.sort, action_button(self.as_table), margins=(14, 4, 8, 2), gap=2)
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
        self.view.horizontalHeader().sectionClicked.connect(self._sort_by)
        controller.answered.connect(self._show_answer)
        session.preferences_changed.connect(self._show_preferences)
        self._show_preferences()

    def step(self, rows: int) -> None:
        if count := self.model.rowCount():
            self.view.go_to(min(max(self.view.currentIndex().row() + rows, 0), count - 1))

    def _sort_by(self, section: int) -> None:
        sort, view = Column(section).sort, self._controller.view
        self._controller.set_sort(sort, reverse=sort is view.sort and not view.reverse)

    def _show_preferences(self) -> None:
        is_table = self._session.preferences.table
        self.as_table.setChecked(is_table)
        self.sort.setHidden(is_table)
        self.view.show_as_table(is_table)
        if not is_table and self._controller.view.reverse:  # which only the table can show
            self._controller.set_sort(self._controller.view.sort)

    def _show_answer(self, answer: Answer | None) -> None:
        view, old, runs = self.view, self.model.answer, self.view.selected_runs
        scrollbar = view.verticalScrollBar()
        scrolled, place = scrollbar.value(), view.rowViewportPosition(view.currentIndex().row())
        self.model.set_answer(answer)
        rows = self.model.rowCount()
        self._show_counts(answer)
        self._pages.setCurrentIndex(0 if rows else 1)
        with QSignalBlocker(self.sort):
            self.sort.setCurrentText(self._controller.view.sort)
        if answer and rows:
            view.updateGeometries()
            view.go_to(answer.selected)
            if (
                old
                and old.question.text == answer.question.text
                and answer.question.keep is not None
            ):
                if sum(map(len, runs)) > 1:
                    view.select_too(answer.listing.runs_of(old.listing, runs))
                # The selected row stays where it is on the screen, except at the very top.
                top = view.verticalHeader().sectionPosition(answer.selected) - place
                scrollbar.setValue(top if scrolled or answer.selected > 4 else 0)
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
            advice = "There are results, but none fits what you narrowed them to."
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
