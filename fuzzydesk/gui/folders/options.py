"""The page of options."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from fuzzydesk.app.advice import ocr_advice
from fuzzydesk.app.indexing import Request
from fuzzydesk.gui.folders.autostart import start_at_login, starts_at_login
from fuzzydesk.gui.folders.tabs import MARGINS
from fuzzydesk.gui.meaning import Meaning, MeaningOption
from fuzzydesk.gui.parts import STRETCH, button, column, label, row
from fuzzydesk.gui.quick.key import GlobalKey
from fuzzydesk.gui.quick.option import KeyOption
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.theme import CHOICES
from fuzzydesk.userdata.settings import LANGUAGES


class OptionsTab(QWidget):
    def __init__(self, session: Session, meaning: Meaning, key: GlobalKey) -> None:
        super().__init__()
        self.key, self.meaning = KeyOption(session, key), MeaningOption(meaning)
        self.theme = QComboBox()
        self.theme.setAccessibleName("Theme")
        self.theme.addItems(list(CHOICES.values()))
        self.theme.setCurrentText(CHOICES.get(session.preferences.theme, ""))
        self.theme.currentIndexChanged.connect(lambda it: session.prefer(theme=list(CHOICES)[it]))
        settings = session.overview.settings

        def store(key: str, value: object) -> None:
            session.change_settings(lambda settings: setattr(settings, key, value))

        self.language = QComboBox()
        self.language.setAccessibleName("Language")
        self.language.addItems([name.title() for name in LANGUAGES])
        self.language.setCurrentIndex(LANGUAGES.index(settings.language))
        self.language.activated.connect(lambda index: store("language", LANGUAGES[index]))
        self.scans = QCheckBox("Recognise text in &scanned PDFs")
        self.scans.setChecked(settings.recognise_scans)
        self.scans.toggled.connect(partial(store, "recognise_scans"))
        self.login = QCheckBox("Start fuzzydesk when I &log in")
        self.login.setChecked(starts_at_login())
        self.login.toggled.connect(lambda wanted: session.change(partial(start_at_login, wanted)))
        self.rebuild = button("Re&build the Index", partial(session.request, Request.CLEAR))
        self.setLayout(
            column(
                self.key,
                self.login,
                8,
                row(label("Theme"), self.theme, STRETCH),
                8,
                self.meaning,
                8,
                row(label("Most of my files are in"), self.language, STRETCH),
                label(
                    "Each file gets the word endings of its own language. This one is for files "
                    "that are too short to tell.",
                    "muted",
                    wrap=True,
                ),
                8,
                self.scans,
                label(ocr_advice() or "Tesseract is installed.", "muted", wrap=True),
                8,
                row(self.rebuild, STRETCH),
                label(
                    "Settings, saved searches and what you taught the thesaurus are kept.",
                    "muted",
                    wrap=True,
                ),
                STRETCH,
                margins=MARGINS,
            )
        )
