"""Looks a word up, and corrects its links."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QTreeWidgetItem, QWidget

from fuzzydesk.gui.opening.handling import open_document
from fuzzydesk.gui.parts import button, column, icon_button, label, row, table
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.thesaurus.map import WordMap
from fuzzydesk.query.tree import QueryError
from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.results.related import Origin, RelatedWord
from fuzzydesk.results.wording import number
from fuzzydesk.system.paths import short_path, with_member
from fuzzydesk.system.printable import counted, printable
from fuzzydesk.userdata.corrections import DEFAULT_STRENGTH

_STEP = 0.25
_FILES = 50


class WordsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._trail: list[str] = []
        self._related: list[RelatedWord] = []
        self._files: list[DocumentInfo] = []
        self.word = QLineEdit(placeholderText="Look up a word or phrase")
        self.word.setAccessibleName("Word to look up")
        self.word.textChanged.connect(self._refresh)
        self.back = icon_button("previous", "Back", lambda: self.word.setText(self._trail.pop()))
        self.list = table("Related words", "Word", "Strength", "From")
        self.list.currentItemChanged.connect(self._show_choice)
        self.list.itemActivated.connect(lambda item: self.look_up(item.text(0)))
        self.strengthen = button("&Strengthen", self._strengthen)
        self.cut = button("&Cut", lambda: self._link(self._choice.word if self._choice else "", 0))
        self.other = QLineEdit(placeholderText="Another word that goes with it")
        self.other.setAccessibleName("Word to link")
        self.other.returnPressed.connect(self._add)
        self.add = button("&Link", self._add)
        self.map = WordMap()
        self.map.clicked.connect(self.look_up)
        self.note = label(look="muted", wrap=True)
        self.support = table("Files that have both words", "File")
        self.support.setHeaderHidden(True)
        self.support.setMaximumHeight(130)
        self.support.activated.connect(lambda index: self._open(self._files[index.row()]))
        left = column(self.list, row(self.strengthen, self.cut), row(self.other, self.add))
        body = row(left, column(self.map, self.note, self.support), gap=14)
        body.setStretch(0, 2)
        body.setStretch(1, 3)
        self.setLayout(column(row(self.back, self.word), body, margins=(14, 12, 14, 14), gap=10))
        session.index_changed.connect(self._refresh)
        self._show_words([])

    def look_up(self, word: str) -> None:
        if self.word.text() not in ("", word):
            self._trail.append(self.word.text())
        self.word.setText(word)

    @property
    def _choice(self) -> RelatedWord | None:
        at = self.list.currentIndex().row()
        return self._related[at] if 0 <= at < len(self._related) else None

    def _refresh(self) -> None:
        searcher, word = self._session.searcher, self.word.text()

        def work() -> list[RelatedWord]:
            try:
                return searcher.related(word)
            except QueryError:
                return []

        self._session.search_lane.run("related", work, self._show_words)

    def _show_words(self, related: list[RelatedWord]) -> None:
        before, word = self._choice, self.word.text().strip()
        self.list.clear()
        self._related = related
        for found in related:
            item = QTreeWidgetItem(
                self.list, [printable(found.word), number(found.strength), found.origin.label]
            )
            if found is related[0] or (before and found.word == before.word):
                self.list.setCurrentItem(item)
        self.map.show_words(word, related)
        self.back.setEnabled(bool(self._trail))
        self.add.setEnabled(bool(word))
        self._show_choice()

    def _show_choice(self) -> None:
        choice, session, word = self._choice, self._session, self.word.text().strip()
        self.strengthen.setEnabled(bool(choice))
        self.cut.setEnabled(bool(choice))
        self.map.choose(choice.word if choice else "")
        self.support.clear()
        session.search_lane.cancel("support")
        if choice and word:
            work = partial(session.searcher.support, word, choice.word, _FILES)
            session.search_lane.run("support", work, partial(self._show_support, word, choice.word))
        elif word:
            self.note.setText("No word of your files goes with this one. You can link one.")
        else:
            self.note.setText("fuzzydesk learns from your files which words go together.")

    def _show_support(self, word: str, other: str, found: tuple[int, list[DocumentInfo]]) -> None:
        count, self._files = found
        together = f"together in {counted(count, 'file')}" if count else "in no file together"
        is_general = self._choice and self._choice.origin is Origin.GENERAL
        alike = "alike in meaning, and " if is_general else ""
        self.note.setText(printable(f"“{word}” and “{other}” are {alike}{together}"))
        roots = self._session.overview.settings.folders
        for entry in self._files:
            place = with_member(short_path(entry.path, roots), entry.member)
            QTreeWidgetItem(self.support, [printable(place)])

    def _open(self, entry: DocumentInfo) -> None:
        open_document(self._session, entry)

    def _strengthen(self) -> None:
        if choice := self._choice:
            self._link(choice.word, min(1, round(choice.strength + _STEP, 2)))

    def _add(self) -> None:
        self._link(self.other.text().strip(), DEFAULT_STRENGTH)
        self.other.clear()

    def _link(self, other: str, strength: float) -> None:
        if other:
            self._session.change(
                partial(self._session.teacher.link, self.word.text(), other, strength)
            )
