"""The framed search box, with its completions."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame

from fuzzydesk.app.answering import completed, completed_by, ghost
from fuzzydesk.gui.parts import Item, icon_button, row
from fuzzydesk.gui.searching.edit import QueryEdit
from fuzzydesk.gui.session import Session
from fuzzydesk.results.hits import Hit

_PAST_QUERIES = 5


class SearchField(QFrame):
    def __init__(self, session: Session, before: list[Item], after: list[Item]) -> None:
        """The items stand on each side of the button that clears it."""
        super().__init__()
        self.setProperty("look", "field")
        self._session, self.edit = session, QueryEdit()
        lens = icon_button("search", "Search", self.edit.setFocus)
        self._clear = icon_button("close", "Clear the query", lambda: self.edit.set_text(""))
        for button in (lens, self._clear):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(
            row(lens, self.edit, *before, self._clear, *after, margins=(4, 2, 4, 2), gap=0)
        )
        self.edit.installEventFilter(self)
        self.edit.edited.connect(self._complete)
        self._complete("")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.setProperty("focused", event.type() == QEvent.Type.FocusIn)
            self.style().polish(self)
            self.update()
        return False

    def follow(self, text: str, best: Hit) -> None:
        """The grey completion should agree with the first result."""
        if text == self.edit.text and (own := completed_by(text, best)):
            self._complete(text, own)

    def _complete(self, text: str, likeliest: Sequence[str] = ()) -> None:
        self._clear.setVisible(bool(text))
        searches, searcher = self._session.searches, self._session.searcher
        known = dict.fromkeys([*searches.saved, *searches.finished])
        past = [query for query in known if query.startswith(text) and query != text]

        def work() -> tuple[list[str], str]:
            longer = [
                *past[: _PAST_QUERIES if text else None],
                *likeliest,
                *completed(searcher, text),
            ]
            return list(dict.fromkeys(longer)), text + ghost(searcher, text, longer)

        self._session.search_lane.run(("complete", id(self)), work, lambda it: self.edit.offer(*it))
