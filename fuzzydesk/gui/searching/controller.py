"""Keeps the answer in step with the query, the view of it, and the index."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from fuzzydesk.app.answering import Answer, Question, answer
from fuzzydesk.gui.session import Session
from fuzzydesk.query.tree import QueryError
from fuzzydesk.results.hits import Model
from fuzzydesk.results.listing import Facet, Sort, View


class SearchController(QObject):
    answered = Signal(object)  # an Answer, or None for an empty query
    mistaken = Signal(QueryError)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.text, self.model, self.view = "", Model.DEFAULT, View()
        self.answer: Answer | None = None
        self.selected: int | None = None  # an entry id
        session.index_changed.connect(self._refresh)

    @property
    def busy(self) -> bool:
        return self._session.search_lane.is_pending("search")

    def set_text(self, text: str) -> None:
        self.text, self.view = text, replace(self.view, weak=False)
        if text.strip():
            self._ask(keep=None)
            return
        self._session.search_lane.cancel("search")
        self.view = replace(self.view, chosen={})
        self._take(None)

    def set_model(self, model: Model) -> None:
        self.model = model
        self._ask(self.selected)

    def set_sort(self, sort: Sort) -> None:
        self.view = replace(self.view, sort=sort)
        self._ask(keep=None)

    def narrow(self, facet: Facet, value: str) -> None:
        """Choosing a value again lets go of it."""
        chosen = {it: old for it, old in self.view.chosen.items() if it is not facet}
        if self.view.chosen.get(facet) != value:
            chosen[facet] = value
        self.view = replace(self.view, chosen=chosen)
        self._ask(self.selected)

    def fold(self) -> None:
        """Shows the weak results, or hides them again."""
        self.view = replace(self.view, weak=not self.view.weak)
        self._ask(self.selected)

    def widen(self) -> None:
        self.view = replace(self.view, chosen={})
        self._ask(self.selected)

    def _refresh(self) -> None:
        if not self.busy:  # or that search will see the new index, with its own selection
            self._ask(self.selected)

    def _ask(self, keep: int | None) -> None:
        if not self.text.strip():
            return
        session = self._session
        question = Question(
            self.text, self.model, self.view, session.overview.settings.folders, keep
        )

        def work() -> Answer | QueryError:
            try:
                return answer(session.searcher, question)
            except QueryError as error:
                return error.shifted(len(question.text) - len(question.text.lstrip()))

        session.search_lane.run("search", work, self._take)

    def _take(self, outcome: Answer | QueryError | None) -> None:
        if isinstance(outcome, QueryError):
            self.mistaken.emit(outcome)  # and the last good results stay
        elif outcome and outcome.question.keep not in (None, self.selected):
            self._ask(self.selected)  # the user has moved on meanwhile
        else:
            self.answer = outcome
            self.answered.emit(outcome)
