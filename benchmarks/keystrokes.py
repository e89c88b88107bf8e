"""From a key to the screen: xvfb-run -a python -m benchmarks.keystrokes HOME

The keys are real ones, which xdotool sends through the X server. Openbox manages the windows.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.datasets import SHARED, Collection, Household
from benchmarks.measuring import percentile, print_table
from benchmarks.window import pause, wait
from fuzzydesk.app.indexing import State
from fuzzydesk.gui.application import favour_painting
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.window import Window
from fuzzydesk.system import memory
from fuzzydesk.userdata.home import Home

_KEY = "Ctrl+Alt+K"
_KEY_MS, _BETWEEN_QUERIES_MS = 150, 1000
_QUERIES = 15  # of each kind
_WORDS = 3


class _Stopwatch(QObject):
    def __init__(self, keyboard: "subprocess.Popen[str]") -> None:
        super().__init__()
        self._keyboard, self._loop = keyboard, QEventLoop()
        self._is_due: Callable[[], object] = bool

    def press(self, key: str) -> None:
        print("key --delay 0", key, file=self._keyboard.stdin, flush=True)

    def time(self, key: str, widget: QObject, is_due: Callable[[], object]) -> float:
        """Until the widget has been painted in the state that is due, and the server has that."""
        self._is_due, started = is_due, time.perf_counter()
        widget.installEventFilter(self)
        self.press(key)
        self._loop.exec()
        QGuiApplication.sync()
        widget.removeEventFilter(self)
        return (time.perf_counter() - started) * 1000

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and self._is_due():
            QTimer.singleShot(0, self._loop.quit)
        return False


def _typing(
    watch: _Stopwatch, query: str, list_area: QWidget, shown: Callable[[], object]
) -> Iterator[float]:
    for length, letter in enumerate(query, 1):
        key, text = "space" if letter == " " else letter, query[:length]
        taken = watch.time(key, list_area, lambda text=text: shown() == text)  # type: ignore[misc]
        pause(max(0, round(_KEY_MS - taken)))
        yield taken


def _rows(window: Window, watch: _Stopwatch, queries: list[str]) -> Iterator[Sequence[object]]:
    quick, controller = window.presence.quick, window.controller
    # Also where the same results stay, or there are none.
    quick.answered.connect(quick.list.viewport().update)
    controller.answered.connect(lambda: window.results.update())  # noqa: PLW0108
    ready, small, main = [], list[float](), list[float]()
    for query in queries:
        ready.append(watch.time(_KEY.lower(), quick.edit.viewport(), lambda: _is_ready(window)))
        pause(_KEY_MS)
        small += _typing(
            watch, query, quick.list.viewport(), lambda: quick.glance and quick.glance.text
        )
        watch.press("Escape")
        pause(_BETWEEN_QUERIES_MS)
    window.presence.bring_forward()
    for query in queries:
        pause(_BETWEEN_QUERIES_MS)
        main += _typing(
            watch, query, window.results, lambda: (it := controller.answer) and it.question.text
        )
        watch.press("Escape")
    for name, times in {
        "the global key, until the quick window is ready": ready,
        "a keystroke in the quick window": small,
        "a keystroke in the main window": main,
    }.items():
        yield name, len(times), *(f"{percentile(times, it):.0f} ms" for it in (50, 95, 100))


def _is_ready(window: Window) -> bool:
    return window.presence.quick.edit.hasFocus() and bool(window.presence.quick.list.rows)


def _queries() -> list[str]:
    titles = list(Collection(SHARED / "linux-doc").queries().values())[-_QUERIES:]
    everyday = [text for text, _ in Household().queries()["meaning"]][:_QUERIES]
    words = (filter(str.isalnum, it.lower().split()) for it in [*titles, *everyday])
    return [text for own in words if (text := " ".join(list(own)[:_WORDS])).isascii() and text]


def main(home: str) -> None:
    memory.set_up()
    memory.collect_rarely()
    with (
        subprocess.Popen("openbox", stderr=subprocess.DEVNULL) as manager,
        subprocess.Popen(["xdotool", "-"], stdin=subprocess.PIPE, text=True) as keyboard,
    ):
        _ = QApplication([])
        session = Session(Home.at(home))
        try:
            window = Window(session)
            session.prefer(quick_key=_KEY)
            wait(lambda: window.presence.key.works and session.overview.status.state is State.IDLE)
            pause(5000)
            favour_painting()
            rows = list(_rows(window, _Stopwatch(keyboard), _queries()))
            title = f"{session.overview.documents:,} documents"
            print_table(title, ["", "keys", "p50", "p95", "worst"], rows)
        finally:
            session.close()
            manager.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
