"""Offers the model, fetches it, and says why meaning does not work if it does not."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from fuzzydesk.app.meaning import (
    DOWNLOAD,
    LICENCE,
    NAME,
    ModelError,
    get_model,
    is_on,
    is_undecided,
    switch,
)
from fuzzydesk.gui.parts import STRETCH, button, column, label, row
from fuzzydesk.gui.session import Session
from fuzzydesk.system.printable import printable

_CHOICE = "Also find files by what they are a&bout"
_INDENT = (22, 0, 0, 0)


class Meaning(QObject):
    changed = Signal()
    _progressed = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._lane = session, session.download_lane
        self.percent: int | None = None  # while the model is fetched
        self._failure, self._is_wanted = "", False
        self._progressed.connect(self._note_progress)
        session.changed.connect(self.changed)

    @property
    def is_on(self) -> bool:
        return is_on(self._session.overview.settings)

    @property
    def is_undecided(self) -> bool:
        return is_undecided(self._session.overview.settings)

    @property
    def problem(self) -> str:
        unusable = self._session.overview.no_meaning
        return (self._failure or unusable) if unusable and self.percent is None else ""

    def choose(self, on: bool) -> None:
        """The choice is kept even if the download fails, so that nobody is asked twice."""
        home, self._is_wanted = self._session.home, on
        self._session.change(partial(switch, home, on))
        if on and self.percent is None:
            self.percent, self._failure = 0, ""
            self._lane.run(None, self._fetch, self._finish)
            self.changed.emit()

    def _fetch(self) -> str:
        def report(done: int, total: int) -> None:
            if not self._is_wanted:
                raise ModelError("The download was stopped.")
            self._progressed.emit(100 * done // total)

        try:
            get_model(self._session.home, report=report)
        except (ModelError, OSError) as error:
            return str(error)
        return ""

    def _note_progress(self, percent: int) -> None:
        if self.percent not in (None, percent):
            self.percent = percent
            self.changed.emit()

    def _finish(self, failure: str) -> None:
        def done(_: None) -> None:
            self.percent, self._failure = None, failure
            self.changed.emit()

        # After the next look at the model, or it would seem to be missing for a moment.
        self._session.refresh()
        self._session.search_lane.run(None, lambda: None, done)


class Offer(QWidget):
    """Ticked. Nothing is fetched until `accept`."""

    def __init__(self, meaning: Meaning) -> None:
        super().__init__()
        self._meaning = meaning
        self.choice = QCheckBox(_CHOICE)
        self.choice.setChecked(True)
        note = f"This downloads a language model once: {DOWNLOAD}. Your files stay here."
        self.note = label(note, "muted", wrap=True)
        self.setLayout(column(self.choice, row(self.note, margins=_INDENT), gap=2))

    def accept(self) -> None:
        if self._meaning.is_undecided:
            self._meaning.choose(self.choice.isChecked())


class OfferBar(QFrame):
    """For those who chose their folders before there was such an offer, or by a command."""

    def __init__(self, meaning: Meaning) -> None:
        super().__init__()
        self.setProperty("look", "notice")
        self.offer = Offer(meaning)
        self.confirm = button("Continue", self.offer.accept, "primary")
        layout = row(self.offer, self.confirm, margins=(16, 10, 12, 10), gap=16)
        layout.setStretch(0, 1)
        self.setLayout(layout)


class MeaningOption(QWidget):
    def __init__(self, meaning: Meaning) -> None:
        super().__init__()
        self._meaning = meaning
        self.choice = QCheckBox("Find files by what they are abo&ut")
        self.choice.clicked.connect(meaning.choose)
        note = (
            f"With the English language model {NAME} ({LICENCE}), which runs on this computer. "
            f"If it is not here yet, this downloads it: {DOWNLOAD}."
        )
        self.problem = label(look="error", wrap=True)
        self.retry = button("Fetch the Model", partial(meaning.choose, True))
        below = column(
            label(note, "muted", wrap=True), self.problem, row(self.retry, STRETCH), gap=4
        )
        self.setLayout(column(self.choice, below))
        self._is_on: bool | None = None
        meaning.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        if self._is_on != self._meaning.is_on:  # or it would undo a click that is being stored
            self._is_on = self._meaning.is_on
            self.choice.setChecked(self._is_on)
        self.problem.setText(printable(self._meaning.problem))
        for widget in (self.problem, self.retry):
            widget.setVisible(bool(self._meaning.problem))
