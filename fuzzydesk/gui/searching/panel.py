"""The search field with its facets, and the line under it that says how the query was read."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from fuzzydesk.app.answering import Answer
from fuzzydesk.gui.icons import icon
from fuzzydesk.gui.parts import (
    action_button,
    button,
    column,
    flat_button,
    html,
    row,
    tooltip,
    without_mnemonics,
)
from fuzzydesk.gui.searching.controller import SearchController
from fuzzydesk.gui.searching.field import SearchField
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.theme import colours
from fuzzydesk.query.tree import QueryError
from fuzzydesk.results.listing import Facet
from fuzzydesk.system.printable import counted

_SHOWN_COMPONENTS = 4
_CHIP_WIDTH, _OFFER_WIDTH = 120, 520


class SearchPanel(QWidget):
    def __init__(
        self, session: Session, controller: SearchController, save: QAction, *tools: QAction
    ) -> None:
        super().__init__()
        self._controller, self._offered = controller, ""
        self.chips = {
            facet: flat_button("", partial(controller.narrow, facet, None)) for facet in Facet
        }
        for chip in self.chips.values():
            chip.setProperty("look", "chip")
            chip.setIcon(icon("close"))
            chip.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._field = field = SearchField(
            session, [row(*self.chips.values(), gap=4)], [action_button(save)]
        )
        self.edit = field.edit
        self.offer = button("", self._take_offer, "link")
        self.offer.setAutoDefault(True)  # so that Enter presses it
        self.reading = QLabel(textFormat=Qt.TextFormat.RichText)
        self.reading.setProperty("look", "muted")
        self.reading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for widget in (self.offer, self.reading):
            widget.setFixedHeight(self.fontMetrics().lineSpacing() + 4)
        top = row(field, *(action_button(tool, with_text=True) for tool in tools))
        under = row(self.offer, self.reading, margins=(36, 0, 0, 0), gap=12)
        under.setStretch(1, 1)
        self.setLayout(column(top, under, margins=(12, 8, 12, 5), gap=4))
        self.edit.replaced.connect(controller.drop_facets)
        self.edit.edited.connect(controller.set_text)
        self.edit.escaped.connect(lambda: self.edit.set_text(""))
        controller.answered.connect(self._show_reading)
        controller.mistaken.connect(self._show_mistake)
        self._show_reading(None)

    def _take_offer(self) -> None:
        self.edit.setFocus()
        self.edit.set_text(self._offered)

    def _show_reading(self, answer: Answer | None) -> None:
        self.edit.show_mistake(None)
        self._show_chips()
        if answer and answer.pages[0]:
            self._field.follow(answer.question.text, answer.pages[0][0])
        self._offered = (answer.suggestion or answer.with_operators or "") if answer else ""
        lead = (
            "Did you mean"
            if answer and answer.suggestion
            else "Operators are upper case. Search for"
        )
        self.offer.setText(self._fitted(f"{lead} {self._offered}?", _OFFER_WIDTH))
        self.offer.setVisible(bool(self._offered))
        parts = [html(answer.hint)] if answer and answer.hint and not self._offered else []
        if answer:
            parts.append(f"Reads as: {_described(answer.components)}")
        self.reading.setText("&emsp;".join(parts))

    def _show_chips(self) -> None:
        for facet, chip in self.chips.items():
            chip.setVisible(bool(value := self._controller.view.chosen.get(facet, "")))
            chip.setText(self._fitted(facet.name_of(value), _CHIP_WIDTH))
            chip.setToolTip(tooltip(f"Only {value}. Click to drop this."))

    def _fitted(self, text: str, width: int) -> str:
        return without_mnemonics(
            self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)
        )

    def _show_mistake(self, mistake: QueryError) -> None:
        self.edit.show_mistake(mistake)
        self._show_chips()
        self.offer.hide()
        self.reading.setText(
            f"<span style='color:{colours().error}'>{html(mistake.message)}</span>"
        )


def _described(components: list[str]) -> str:
    shown = [html(text[:300]) for text in components[:_SHOWN_COMPONENTS]]
    if len(components) > len(shown):
        shown.append(counted(len(components) - len(shown), "other"))
    return " &nbsp;· <i>or</i> ·&nbsp; ".join(shown) or "a contradiction, which nothing matches"
