"""What the window shows before there are folders, and before there is a query."""

import os

from PySide6.QtCore import QStandardPaths, Qt, Signal
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QLabel, QLayout

from fuzzydesk.gui.folders.tabs import ask_for_folder
from fuzzydesk.gui.icons import app_icon
from fuzzydesk.gui.meaning import Meaning, Offer
from fuzzydesk.gui.opening.handling import open_document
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
from fuzzydesk.gui.quick.key import GlobalKey
from fuzzydesk.gui.results.shortlist import ShortList
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.theme import colours
from fuzzydesk.results.hits import DocumentInfo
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
_LISTED = 5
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


class StartPage(QFrame):
    """For an empty search box: what was used lately, and ways to search."""

    query_wanted = Signal(str)
    key_wanted = Signal()

    def __init__(self, session: Session, key: GlobalKey) -> None:
        super().__init__()
        self.setProperty("look", "pane")
        self._session, self._key = session, key
        self.recents = ShortList(session, "Recent files and searches")
        self.recents.chosen.connect(self._take)
        self.tips = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.tips.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse
            | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.tips.linkActivated.connect(self._follow)
        layout = row(self.recents, column(self.tips, STRETCH), margins=(34, 14, 34, 14), gap=40)
        layout.setStretch(0, 4)
        layout.setStretch(1, 3)
        self.setLayout(layout)
        for signal in (
            session.searches_changed,
            session.index_changed,
            key.changed,
        ):
            signal.connect(self.refresh)

    def showEvent(self, _: QShowEvent) -> None:
        self.recents.clearSelection()
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        self.recents.show_recents(
            _LISTED, True, lambda: self.recents.setVisible(bool(self.recents.rows))
        )
        key = QKeySequence(self._session.preferences.quick_key).toString(
            QKeySequence.SequenceFormat.NativeText
        )
        fails = self._key.remark and not self._key.works
        purpose = "does not work here; click to see why" if fails else "to search from any program"
        rows = [_title("Ways to search")]
        rows += (_tip(str(number), *example) for number, example in enumerate(_EXAMPLES.items()))
        rows += [
            _title("Quick search"),
            _tip("key", key or "Choose a key…", purpose),
        ]
        self.tips.setText(f"<table cellspacing='0' cellpadding='4'>{''.join(rows)}</table>")

    def _follow(self, link: str) -> None:
        if link == "key":
            self.key_wanted.emit()
        else:
            self.query_wanted.emit(list(_EXAMPLES)[int(link)])

    def _take(self, entry: DocumentInfo | str) -> None:
        if isinstance(entry, str):
            self.query_wanted.emit(entry)
        else:
            open_document(self._session, entry)


def _title(text: str) -> str:
    style = f"color:{colours().muted}; padding-top:12px; font-size:small; font-weight:600"
    return f"<tr><td colspan='2' style='{style}'>{text.upper()}</td></tr>"


def _tip(target: str, text: str, meaning: str) -> str:
    link = f"<a href='{target}' style='text-decoration:none'>{html(text)}</a>"
    style = f"color:{colours().muted}; padding-left:16px"
    return f"<tr><td style='white-space:nowrap'>{link}</td><td style='{style}'>{meaning}</td></tr>"
