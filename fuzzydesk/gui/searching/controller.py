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
    counted = Signal(object)  # the same, once its facets have their counts
    mistaken = Signal(QueryError)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.text, self.model, self.view = "", Model.DEFAULT, View()
        self.answer: Answer | None = None
        self.selected: int | None = None  # an entry id
        self._narrowed_for = ""  # the text when a facet was last chosen
        # As they were when the query was typed, or the list would move each time a file is opened.
        self._openings = session.searches.opened
        session.index_changed.connect(self._refresh)
        session.searches_changed.connect(self._forget_openings)

    @property
    def busy(self) -> bool:
        return self._session.search_lane.is_pending("search")

    def set_text(self, text: str) -> None:
        self.text, self.view = text, replace(self.view, weak=False)
        self._openings = self._session.searches.opened
        if not _shares_a_word(self._narrowed_for, text):
            self.drop_facets()
        if text.strip():
            self._ask(keep=None)
            return
        self._session.search_lane.cancel("search")
        self._take(None)

    def start_at(self, entry_id: int | None) -> None:
        """Best first and not narrowed, with this document selected."""
        self.view, self.selected = View(), entry_id
        self._ask(entry_id)

    def drop_facets(self) -> None:
        """They were chosen for another query."""
        self.view = replace(self.view, chosen={})

    def set_model(self, model: Model) -> None:
        self.model = model
        self._ask(self.selected)

    def set_sort(self, sort: Sort, reverse: bool = False) -> None:
        self.view = replace(self.view, sort=sort, reverse=reverse)
        self._ask(keep=None)

    def narrow(self, facet: Facet, value: str | None) -> None:
        """None lets go of the facet, and so does choosing a value again."""
        chosen = {it: old for it, old in self.view.chosen.items() if it is not facet}
        if value and self.view.chosen.get(facet) != value:
            chosen[facet] = value
        self.view, self._narrowed_for = replace(self.view, chosen=chosen), self.text
        self._ask(self.selected)

    def fold(self) -> None:
        """Shows the weak results, or hides them again."""
        self.view = replace(self.view, weak=not self.view.weak)
        self._ask(self.selected)

    def widen(self) -> None:
        self.drop_facets()
        self._ask(self.selected)

    def _forget_openings(self) -> None:
        if self._openings and not self._session.searches.opened:
            self._openings = []
            self._ask(self.selected)

    def _refresh(self) -> None:
        if not self.busy:  # or that search will see the new index, with its own selection
            self._ask(self.selected)

    def _ask(self, keep: int | None) -> None:
        if not self.text.strip():
            return
        session = self._session
        question = Question(
            self.text,
            self.model,
            self.view,
            session.overview.settings.folders,
            keep,
            self._openings,
        )

        def work() -> Answer | QueryError:
            try:
                return answer(session.searcher, question)
            except QueryError as error:
                return error.shifted(len(question.text) - len(question.text.lstrip()))

        session.search("search", work, self._take)

    def _take(self, outcome: Answer | QueryError | None) -> None:
        if isinstance(outcome, QueryError):
            self.mistaken.emit(outcome)  # and the last good results stay
        elif outcome and outcome.question.keep not in (None, self.selected):
            self._ask(self.selected)  # the user has moved on meanwhile
        else:
            self.answer = outcome
            self.answered.emit(outcome)
            work = (lambda: outcome.listing.counts) if outcome else dict
            self._session.search_lane.run("counts", work, lambda _: self.counted.emit(outcome))


def _shares_a_word(old: str, new: str) -> bool:
    """Or one that has been typed on from there."""
    starts = tuple(old.casefold().split())
    return any(word.startswith(starts) for word in new.casefold().split())
