"""The status bar: how many files, how indexing is going, and what needs attention."""

import time
from collections import deque

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar, QToolButton

from fuzzydesk.app.indexing import State, Status
from fuzzydesk.gui.meaning import Meaning
from fuzzydesk.gui.parts import action_button, flat_button, framed, label, row, tooltip
from fuzzydesk.gui.session import Session
from fuzzydesk.system.printable import counted, printable

_MESSAGE_MS = 10_000
_HELD = (State.PAUSED, State.ON_BATTERY)


class TimeLeft:
    """From the pace of the last half minute or so."""

    def __init__(self) -> None:
        self._samples: deque[tuple[float, int]] = deque(maxlen=80)

    def update(self, status: Status, now: float) -> str:
        if status.state is not State.READING or (
            self._samples and status.done < self._samples[-1][1]
        ):
            self._samples.clear()
        self._samples.append((now, status.done))
        then, done_then = self._samples[0]
        if now - then < 2 or status.done == done_then:
            return ""
        seconds = (status.total - status.done) * (now - then) / (status.done - done_then)
        if seconds < 50:
            return f"about {max(5, round(seconds / 5) * 5)} seconds left"
        unit, length = ("hour", 3600) if seconds > 5400 else ("minute", 60)
        return f"about {counted(round(seconds / length), unit)} left"


class StatusBar(QStatusBar):
    problems_wanted = Signal()
    folders_wanted = Signal()
    options_wanted = Signal()

    def __init__(self, session: Session, meaning: Meaning, pause: QAction) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session, self._meaning, self._time_left = session, meaning, TimeLeft()
        self.text = label(look="muted")
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Indexing progress")
        self.progress.setFixedWidth(140)
        self.pause = action_button(pause)
        self.folders, self.problems = QToolButton(), QToolButton()
        self.no_meaning = flat_button("Not finding by meaning", self.options_wanted.emit)
        self.folders.clicked.connect(self.folders_wanted)
        self.problems.clicked.connect(self.problems_wanted)
        self.setMinimumHeight(self.problems.sizeHint().height() + 6)
        self.addWidget(framed(row(self.text, margins=(10, 0, 0, 0))), 1)
        for widget in (self.progress, self.pause, self.no_meaning, self.folders, self.problems):
            self.addPermanentWidget(widget)
        meaning.changed.connect(self._show)  # which follows the session too
        session.message.connect(self._say)
        self._show()

    def _say(self, message: str) -> None:
        self.showMessage(f"  {printable(message)}", _MESSAGE_MS)

    def _show(self) -> None:
        overview = self._session.overview
        status, folders = overview.status, overview.settings.folders
        doing, percent = status.state.label, self._meaning.percent
        if status.state is State.READING and status.total:
            doing += f" {status.done:,} of {status.total:,}"
        elif status.total:
            doing += f" ({status.total - status.done:,} to go)"
        parts = [
            counted(overview.documents, "document"),
            doing,
            "" if percent is None else f"Fetching the model ({percent}%)",
            "Not all files read yet" if not overview.complete and status.state in _HELD else "",
            self._time_left.update(status, time.monotonic()),
        ]
        self.text.setText(
            printable(overview.error) or "  ·  ".join(filter(None, parts)) if folders else ""
        )
        self.text.setToolTip(tooltip(overview.error) if overview.error else "")
        self.progress.setVisible(status.state is State.READING and status.total > 1)
        self.progress.setRange(0, max(status.total, 1))
        self.progress.setValue(status.done)
        self.pause.setVisible(overview.settings.paused or status.total > 1)
        away = {"offline": status.offline, "missing": status.missing}
        troubles = [f"{counted(len(it), 'folder')} {state}" for state, it in away.items() if it]
        if status.unwatched:
            troubles.append("Not all folders watched")
        self.folders.setText("  ·  ".join(troubles))
        self.folders.setVisible(bool(troubles))
        self.no_meaning.setToolTip(tooltip(self._meaning.problem))
        self.no_meaning.setVisible(bool(self._meaning.problem))
        self.problems.setText(f"{overview.problems:,} could not be read")
        self.problems.setVisible(overview.problems > 0)
