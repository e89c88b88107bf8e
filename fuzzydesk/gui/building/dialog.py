"""Builds a query from groups and rows, with its components and result count in sight."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QPushButton, QScrollArea, QWidget

from fuzzydesk.app.searcher import Searcher
from fuzzydesk.gui.building.groups import Group
from fuzzydesk.gui.parts import STRETCH, button, column, framed, label, row, without_mnemonics
from fuzzydesk.gui.session import Session
from fuzzydesk.query import tree
from fuzzydesk.query.parser import join, parse
from fuzzydesk.query.printer import text_term, to_text
from fuzzydesk.system.printable import counted, printable

_OFFERS = 6
_LISTED = 100


@dataclass(frozen=True, slots=True)
class _Outlook:
    components: list[str]
    total: int
    exact: int
    offers: dict[str, str]  # a related word, and the term that it goes with


class BuilderDialog(QDialog):
    built = Signal(str)

    def __init__(self, parent: QWidget, session: Session, query: tree.Node | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Build a Query")
        self.resize(820, 600)
        self._session = session
        self._area = QScrollArea(widgetResizable=True)
        self._area.setAccessibleName("Conditions")
        self.components = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.components.setAccessibleName("Components")
        self.components.setFixedHeight(self.fontMetrics().lineSpacing() * 4 + 14)
        self.count = label(wrap=True)
        self._offers_title = label("Also accept", "muted")
        self.offers: list[QPushButton] = []
        self._offers = row(self._offers_title, STRETCH, gap=6)
        self.search = button("Search", self._finish, "primary")
        self.search.setDefault(True)
        bottom = row(self.count, button("Cancel", self.reject), self.search)
        bottom.setStretch(0, 1)
        ways = label("A file can match in these ways", "muted")
        self.setLayout(
            column(
                self._area, self._offers, 2, ways, self.components, bottom, margins=(14, 14, 14, 14)
            )
        )
        self._load(query)

    def query(self) -> str:
        """Raises ValueError if a row is wrong."""
        node = self.root.node()
        return to_text(node) if node else ""

    def done(self, result: int) -> None:
        self._session.search_lane.cancel("builder")
        super().done(result)

    def _load(self, query: tree.Node | None) -> None:
        self.root = Group(query, removable=False)
        self.root.changed.connect(self._update)
        self._area.setWidget(framed(column(self.root, STRETCH)))
        self._update()

    def _update(self) -> None:
        lane, searcher = self._session.search_lane, self._session.searcher
        lane.cancel("builder")
        try:
            query = self.query()
        except ValueError as error:
            self._show(str(error))
        else:
            lane.run("builder", partial(_look_ahead, searcher, query), self._show)

    def _show(self, outlook: _Outlook | str) -> None:
        self.search.setEnabled(not isinstance(outlook, str))
        while self.offers:
            self.offers[-1].hide()
            self.offers.pop().deleteLater()
        self._offers_title.setVisible(not isinstance(outlook, str) and bool(outlook.offers))
        if isinstance(outlook, str):
            self.count.setText(printable(outlook))
            self.components.clear()
            return
        self.count.setText(f"{counted(outlook.total, 'result')}, {outlook.exact:,} exact")
        self.components.setPlainText("\n".join(map(printable, outlook.components[:_LISTED])))
        for word, term in outlook.offers.items():
            self.offers.append(
                button(without_mnemonics(f"+ {word}"), partial(self._accept_too, term, word))
            )
            self._offers.insertWidget(len(self.offers), self.offers[-1])

    def _accept_too(self, term: str, word: str) -> None:
        if node := self.root.node():
            self._load(_with_alternative(node, parse(term), text_term(word)))

    def _finish(self) -> None:
        with suppress(ValueError):  # which is shown already
            self.built.emit(self.query())
            self.accept()


def _look_ahead(searcher: Searcher, query: str) -> _Outlook | str:
    if not query:
        return "Fill in a condition."
    try:
        ranking = searcher.search(query)
    except tree.QueryError as error:
        return error.message
    terms = ranking.words[:_OFFERS]
    used = query.casefold().replace('"', " ").replace("(", " ").replace(")", " ").split()
    related = [(-it.strength, it.word, term) for term in terms for it in searcher.related(term)]
    offers: dict[str, str] = {}
    for _, word, term in sorted(related):
        if word not in used and len(offers) < _OFFERS:
            offers.setdefault(word, term)
    return _Outlook(ranking.components, ranking.strong_count, ranking.exact_count, offers)


def _with_alternative(node: tree.Node, term: tree.Node, other: tree.Node) -> tree.Node:
    if isinstance(node, tree.And | tree.Or):
        return join(type(node), (_with_alternative(child, term, other) for child in node.children))
    return tree.Or((node, other)) if node == term else node
