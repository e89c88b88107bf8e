"""The real window on a large index: python -m benchmarks.window HOME QUERY…

It types and scrolls, first while the worker is idle and then while it indexes all files anew.
"""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.measuring import percentile, print_table
from fuzzydesk.app.indexing import Request, State
from fuzzydesk.gui.application import favour_painting
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.window import Window
from fuzzydesk.system import memory
from fuzzydesk.userdata.home import Home

_KEY_MS, _FRAME_MS, _SECONDS = 90, 16, 25
_IDLE_ONLY = "FUZZYDESK_BENCHMARK_IDLE_ONLY"
_BROAD_QUERY = "ext:txt"


def report(home: Path, queries: list[str], idle_only: bool = False) -> None:
    """In a process of its own, so that its memory is the window's alone."""
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ}
    command = [sys.executable, "-m", "benchmarks.window", str(home), *queries]
    if idle_only:
        environment[_IDLE_ONLY] = "1"
    subprocess.run(command, env=environment, check=True)


def pause(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait(condition: Callable[[], object]) -> None:
    while not condition():
        pause(10)


def _stalls(window: Window, queries: list[str]) -> tuple[list[float], float]:
    """The gaps between the ticks of a timer, and the peak memory."""
    ticks: list[float] = []
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    edit, scrollbar = window.panel.edit, window.results.view.verticalScrollBar()
    Path("/proc/self/clear_refs").write_text("5")  # the kernel starts a new high-water mark
    deadline = time.monotonic() + _SECONDS
    for query in queries:
        window.search_for("")
        for key in query:
            QTest.keyClicks(edit, key)
            pause(_KEY_MS)
        window.search_for(_BROAD_QUERY)
        for frame in range(60):
            scrollbar.setValue(frame * 40 if frame < 40 else scrollbar.maximum() * frame // 60)
            pause(_FRAME_MS)
        if time.monotonic() > deadline:
            break
    timer.stop()
    (peak,) = re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
    gaps = [(later - earlier) * 1000 for earlier, later in pairwise(ticks)]
    return gaps, int(peak) * 1024 / 1e6


def _rows(window: Window, queries: list[str]) -> Iterator[Sequence[object]]:
    session = window.session
    for name, state in (("idle", State.IDLE), ("indexing", State.READING)):
        if state is State.READING:
            if _IDLE_ONLY in os.environ:
                return
            session.request(Request.CLEAR)
        wait(lambda state=state: session.overview.status.state is state)  # type: ignore[misc]
        gaps, peak = _stalls(window, queries)
        yield name, f"{percentile(gaps, 99):.0f} ms", f"{max(gaps):.0f} ms", f"{peak:.0f} MB"
    wait(lambda: session.overview.status.state is State.IDLE)


def main(home: str, *queries: str) -> None:
    memory.set_up()
    _ = QApplication([])
    session = Session(Home.at(home))
    window = Window(session)
    window.show()
    favour_painting()
    QTest.qWaitForWindowExposed(window)
    shown, loaded_by_then = time.monotonic(), session.overview.documents
    wait(lambda: session.overview.documents)
    loaded = time.monotonic()
    try:
        columns = ["worker", "event loop stall, p99", "worst", "the window's peak memory"]
        print_table("Typing and scrolling", columns, _rows(window, list(queries)))
        order = "after" if loaded_by_then else "before"
        print(
            f"\nThe window appeared {loaded - shown:.2f} s {order} the index had loaded.",
            flush=True,
        )
    finally:
        session.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
