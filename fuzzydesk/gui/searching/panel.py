"""The search field, and the line under it that says how the query was read."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from fuzzydesk.app.answering import Answer, completed
from fuzzydesk.gui.parts import action_button, column, framed, html, icon_button, row
from fuzzydesk.gui.searching.controller import SearchController
from fuzzydesk.gui.searching.edit import QueryEdit
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.theme import colours
from fuzzydesk.query.tree import QueryError
from fuzzydesk.system.printable import counted

_SHOWN_COMPONENTS = 4
_PAST_QUERIES = 5


class SearchPanel(QWidget):
    def __init__(
        self, session: Session, controller: SearchController, save: QAction, *tools: QAction
    ) -> None:
        super().__init__()
        self._session = session
        self.edit = QueryEdit()
        self.reading = QLabel(textFormat=Qt.TextFormat.RichText)
        self.reading.setProperty("look", "muted")
        self.reading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.reading.setFixedHeight(self.fontMetrics().lineSpacing() + 4)
        self.reading.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse
            | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.reading.linkActivated.connect(lambda name: self.edit.set_text(self._offers[name]))
        self._offers: dict[str, str] = {}
        lens = icon_button("search", "Search", self.edit.setFocus)
        lens.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._clear = icon_button("close", "Clear the query", lambda: self.edit.set_text(""))
        self._clear.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        inside = row(lens, self.edit, self._clear, action_button(save), margins=(4, 2, 4, 2), gap=0)
        self._field = framed(inside, "field")
        top = row(self._field, *(action_button(tool, with_text=True) for tool in tools))
        under = row(self.reading, margins=(36, 0, 0, 0))
        self.setLayout(column(top, under, margins=(12, 8, 12, 5), gap=4))
        self._clear.hide()
        self.edit.installEventFilter(self)
        self.edit.edited.connect(controller.set_text)
        self.edit.edited.connect(self._complete)
        controller.answered.connect(self._show_reading)
        controller.mistaken.connect(self._show_mistake)
        self._complete("")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._field.setProperty("focused", event.type() == QEvent.Type.FocusIn)
            self._field.style().polish(self._field)
            self._field.update()
        return False

    def _complete(self, text: str) -> None:
        self._clear.setVisible(bool(text))
        searches, searcher = self._session.searches, self._session.searcher
        known = dict.fromkeys([*searches.saved, *searches.history])
        past = [query for query in known if query.startswith(text) and query != text]

        def done(queries: list[str]) -> None:
            self.edit.offer(
                list(dict.fromkeys([*past[: _PAST_QUERIES if text else None], *queries]))
            )

        self._session.search_lane.run("complete", partial(completed, searcher, text), done)

    def _show_reading(self, answer: Answer | None) -> None:
        self.edit.show_mistake(None)
        self._offers, parts = {}, []
        if answer and answer.suggestion:
            self._offers["suggestion"] = answer.suggestion
            parts.append(f"Did you mean <a href='suggestion'>{html(answer.suggestion)}</a>?")
        elif answer and answer.with_operators:
            self._offers["operators"] = answer.with_operators
            link = f"<a href='operators'>{html(answer.with_operators)}</a>"
            parts.append(f"Operators are upper case. Search for {link}?")
        elif answer and answer.hint:
            parts.append(html(answer.hint))
        if answer:
            parts.append(f"Reads as: {_described(answer.components)}")
        self.reading.setText("&emsp;".join(parts))
        self.reading.setFocusPolicy(
            Qt.FocusPolicy.TabFocus if self._offers else Qt.FocusPolicy.NoFocus
        )

    def _show_mistake(self, mistake: QueryError) -> None:
        self.edit.show_mistake(mistake)
        self.reading.setText(
            f"<span style='color:{colours().error}'>{html(mistake.message)}</span>"
        )


def _described(components: list[str]) -> str:
    shown = [html(text[:300]) for text in components[:_SHOWN_COMPONENTS]]
    if len(components) > len(shown):
        shown.append(counted(len(components) - len(shown), "other"))
    return " &nbsp;· <i>or</i> ·&nbsp; ".join(shown) or "a contradiction, which nothing matches"
