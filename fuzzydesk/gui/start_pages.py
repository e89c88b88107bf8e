"""What the window shows before there are folders, and before there is a query."""

import os

from PySide6.QtCore import QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLabel, QLayout

from fuzzydesk.gui.folders.tabs import ask_for_folder
from fuzzydesk.gui.icons import app_icon
from fuzzydesk.gui.meaning import Meaning, Offer
from fuzzydesk.gui.parts import (
    STRETCH,
    button,
    column,
    framed,
    heading,
    html,
    label,
    row,
    without_mnemonics,
)
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.theme import colours
from fuzzydesk.system.paths import real_path
from fuzzydesk.userdata.sample import sample_folder

SAMPLE_QUERY = "car insurance"
SAMPLE_QUERY_BY_WORDS = '"big data" AND hadoop'
_EXAMPLES = {
    "tax return": "both words, or a file that is about them",
    "bread OR pizza": "either word",
    '"big data" -cloud': "a phrase, without a word",
    "mortg* +bank": "a word's beginning, and a word literally",
    "solar NEAR/5 panel": "within five words",
    "name:quote ext:pdf": "by name and extension; also dir: and size:",
    "type:mail date:1y": "by type and age; also from:, to:, subject: and #tags",
}
_LISTED = 6
Place = QStandardPaths.StandardLocation


def _centred(page: QFrame, content: QLayout) -> None:
    page.setProperty("look", "pane")
    box = framed(content)
    box.setFixedWidth(page.fontMetrics().averageCharWidth() * 76)
    layout = column(STRETCH, row(STRETCH, box, STRETCH), STRETCH, margins=(0, 12, 0, 12))
    layout.setStretch(2, 2)
    page.setLayout(layout)


class Welcome(QFrame):
    query_wanted = Signal(str)

    def __init__(self, session: Session, meaning: Meaning) -> None:
        super().__init__()
        self._session, self._meaning = session, meaning
        self.offer = Offer(meaning)
        meaning.changed.connect(self._show_offer)
        self._show_offer()
        places = (Place.DocumentsLocation, Place.DesktopLocation, Place.DownloadLocation)
        folders = dict.fromkeys(real_path(QStandardPaths.writableLocation(it)) for it in places)
        self.choices = {
            folder: QCheckBox(without_mnemonics(os.path.basename(folder)))
            for folder in folders
            if os.path.isdir(folder) and folder != real_path("~")
        }
        self.start = button("Search These Folders", self._start, "primary")
        self.start.setHidden(not self.choices)
        for choice in self.choices.values():
            choice.setChecked(True)
            choice.toggled.connect(self._enable_start)
        another = "Choose Another…" if self.choices else "Choose a Folder…"
        self.choose = button(another, self._choose, "" if self.choices else "primary")
        self.sample = button("Try the Sample", self._try_sample)
        logo = QLabel()
        logo.setPixmap(app_icon().pixmap(72, 72))
        promise = (
            "fuzzydesk finds a file from what you remember: its subject, a piece of its name, an "
            "amount or a sender. It works offline, and never changes a file."
        )
        buttons = row(*([self.start] if self.choices else []), self.choose, self.sample, STRETCH)
        title = heading("Which folders should be searched?", 1.6)
        _centred(
            self,
            column(
                logo,
                title,
                label(promise, "muted", wrap=True),
                4,
                *self.choices.values(),
                8,
                self.offer,
                4,
                buttons,
            ),
        )

    def _enable_start(self) -> None:
        self.start.setEnabled(any(choice.isChecked() for choice in self.choices.values()))

    def _show_offer(self) -> None:
        if not self._meaning.is_undecided:
            self.offer.hide()

    def _choose(self) -> None:
        if ask_for_folder(self, self._session):
            self.offer.accept()

    def _start(self) -> None:
        self.offer.accept()
        chosen = [folder for folder, choice in self.choices.items() if choice.isChecked()]
        self._session.change_settings(lambda settings: list(map(settings.add_folder, chosen)))

    def _try_sample(self) -> None:
        by_meaning = (
            self.offer.choice.isChecked() if self._meaning.is_undecided else self._meaning.is_on
        )
        self.offer.accept()
        self._session.change_settings(lambda settings: settings.add_folder(sample_folder()))
        self._session.message.emit(
            "The sample was added. Remove it under Folders when you are done."
        )
        self.query_wanted.emit(SAMPLE_QUERY if by_meaning else SAMPLE_QUERY_BY_WORDS)


class Tips(QFrame):
    query_wanted = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.queries: list[str] = []
        self.text = QLabel(textFormat=Qt.TextFormat.RichText)
        self.text.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse
            | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.text.linkActivated.connect(
            lambda number: self.query_wanted.emit(self.queries[int(number)])
        )
        _centred(self, column(self.text))
        session.searches_changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        searches, self.queries = self._session.searches, []
        recent = [query for query in searches.history if query not in searches.saved]
        groups = {
            "Saved searches": dict.fromkeys(searches.saved[-_LISTED:], ""),
            "Recent searches": dict.fromkeys(recent[: _LISTED - 2], ""),
            "Ways to search": _EXAMPLES,
        }
        rows = []
        for title, queries in groups.items():
            if queries:
                rows.append(
                    f"<tr><td colspan='2' style='padding-top:14px'><b>{title}</b></td></tr>"
                )
            rows += (self._row(query, meaning) for query, meaning in queries.items())
        self.text.setText(f"<table cellspacing='0' cellpadding='3'>{''.join(rows)}</table>")

    def _row(self, query: str, meaning: str) -> str:
        self.queries.append(query)
        link = (
            f"<a href='{len(self.queries) - 1}' style='text-decoration:none'>{html(query[:70])}</a>"
        )
        if not meaning:
            return f"<tr><td colspan='2'>{link}</td></tr>"
        style = f"color:{colours().muted}; padding-left:24px"
        return f"<tr><td>{link}</td><td style='{style}'>{meaning}</td></tr>"
