"""Each feature, in the window and the commands: python -m benchmarks.features [--keep FOLDER]"""

import argparse
import os
import random
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import NamedTuple

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from benchmarks.engines import Fuzzydesk
from benchmarks.measuring import measure, print_table, processor, workplace
from benchmarks.varied import name_words, varied_in
from benchmarks.window import pause, wait
from fuzzydesk.app.indexing import State
from fuzzydesk.gui.application import favour_painting
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.window import Window
from fuzzydesk.results.listing import Facet, Sort
from fuzzydesk.system import memory
from fuzzydesk.userdata.home import Home

_COUNTS = (1000, 100_000)
_SAMPLES, _SLOW_SAMPLES = 15, 3
_BROAD = "ext:txt "  # three files in five
_GROUPS = (
    "kernel driver device memory page file system network buffer queue",
    "lock thread interrupt clock power register table cache block error",
    "read write open close start stop enable disable load reset",
)


class Sample(NamedTuple):
    """A file that someone half remembers."""

    path: Path
    words: list[str]  # of its name
    text: list[str]  # its plain words, in order


_QUERIES: dict[str, Callable[[Sample], str]] = {
    "a word": lambda it: it.words[0],
    "three words": lambda it: " ".join(it.words),
    "a phrase of common words": lambda _: '"of the"',
    "a prefix": lambda it: f"{it.words[0][:4]}*",
    "a one-letter prefix": lambda it: f"{it.words[0][0]}*",
    "a leading wildcard": lambda it: f"*{it.words[0][-4:]}",
    "wildcards at both ends": lambda it: f"*{it.words[0][1:5]}*",
    "a piece of a name": lambda it: it.words[0][-4:] + it.words[1][:4],
    "a typo": lambda it: it.words[0][:3] + "q" + it.words[0][4:],
    "filters": lambda it: f"{it.words[0]} ext:log date:5y dir:{it.path.parent.name.split()[0]}",
    "a filter alone": lambda _: _BROAD.strip(),
}
_SLOW_QUERIES: dict[str, Callable[[Sample], str]] = {
    "1,000 components": lambda _: " ".join(f"({' OR '.join(it.split())})" for it in _GROUPS),
    "a pasted page": lambda it: " ".join(it.text[:400]),
}


def _samples(folder: Path) -> list[Sample]:
    paths, found = sorted(folder.rglob("*.*")), []
    for path in random.Random(0).sample(paths, 500):
        text = path.read_text("utf-8")
        plain = [word for word in text.lower().split() if word.isalpha()]
        if len(words := name_words(text)) == 3 and len(plain) >= 400:
            found.append(Sample(path, words, plain))
    return found[:_SAMPLES]


def _queries(samples: list[Sample]) -> dict[str, list[str]]:
    slow = {name: list(map(make, samples[:_SLOW_SAMPLES])) for name, make in _SLOW_QUERIES.items()}
    return {name: list(map(make, samples)) for name, make in _QUERIES.items()} | slow


def _commands(engine: Fuzzydesk, samples: list[Sample]) -> Iterator[tuple[str, float]]:
    for name, queries in _queries(samples).items():
        yield name, median(engine.milliseconds(["warm up", *queries])[1:])
    whole: dict[str, Callable[[Sample], tuple[object, ...]]] = {
        "`search`, start to exit": lambda it: ("search", it.words[0]),
        "`explain`, start to exit": lambda it: ("explain", it.words[0], it.path),
        "`related`, start to exit": lambda it: ("related", it.words[0]),
    }
    for name, arguments in whole.items():
        runs = (measure(engine.command(*arguments(it)), engine.environment) for it in samples[:5])
        yield name, median(it.seconds for it in runs) * 1000


class _Driver:
    def __init__(self, session: Session) -> None:
        self._session, self.window = session, Window(session)
        self.window.show()
        wait(lambda: session.overview.documents and session.overview.status.state is State.IDLE)
        pause(1000)

    def _is_idle(self) -> bool:
        return all(lane.idle for lane in self._session.lanes)

    def timed(self, action: Callable[[], object], all_of_it: bool = False) -> float:
        """Until the results are painted, or else until all that follows them is."""
        wait(self._is_idle)
        pause(30)
        started = time.perf_counter()
        action()
        while not self._is_idle() if all_of_it else self.window.controller.busy:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.processEvents()
        return (time.perf_counter() - started) * 1000

    def search(self, query: str) -> float:
        self.window.search_for("")
        return self.timed(lambda: self.window.search_for(query))


def _window(home: Path, samples: list[Sample]) -> Iterator[tuple[str, float]]:
    with closing(Session(Home.at(home))) as session:
        driver = _Driver(session)
        window, controller = driver.window, driver.window.controller
        for name, queries in _queries(samples).items():
            yield name, median(driver.search(f"{it} ") for it in queries)
        driver.search(_BROAD)
        for sort in (Sort.DATE, Sort.NAME, Sort.FOLDER):
            steps = (partial(controller.set_sort, sort, it) for it in (False, True) * 2)
            yield f"sorting {sort.lower()}", median(map(driver.timed, steps))
        controller.set_sort(Sort.SCORE)
        turns = (
            driver.timed(lambda: controller.narrow(Facet.MODIFIED, "Older"), True) for _ in range(6)
        )
        yield "a facet, with the new counts", median(turns)
        actions: dict[str, Callable[[Sample], object]] = {
            "the preview": lambda _: window.results.view.go_to(1),
            "more like this": lambda _: window.result_actions.similar.trigger(),
            "the thesaurus": lambda it: window.open_thesaurus(it.words[0]),
        }
        for name, action in actions.items():
            times = []
            for sample in samples:
                driver.search(f"{sample.words[0]} ")
                times.append(driver.timed(partial(action, sample), all_of_it=True))
            yield name, median(times)
        window.thesaurus.close()
        window.hide()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="for the files and indexes, to use them again")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    memory.set_up()
    memory.collect_rarely()
    _ = QApplication([])
    favour_painting()
    in_window, in_commands = [], []
    with workplace(parser.parse_args().keep) as work:
        for count in _COUNTS:
            folder = varied_in(work, count)
            engine, samples = (
                Fuzzydesk(work / "homes" / folder.name / "fuzzydesk"),
                _samples(folder),
            )
            engine.index(folder)
            in_commands.append(dict(_commands(engine, samples)))
            in_window.append(dict(_window(engine.home, samples)))
    columns = [*in_window, *in_commands]
    rows = (
        [name, *(f"{it[name]:,.0f}" if name in it else "" for it in columns)]
        for name in in_window[0] | in_commands[0]
    )
    headings = (f"{front}, {count:,}" for front, count in product(("window", "command"), _COUNTS))
    print_table(f"Medians in ms, on {processor()}", ["", *headings], rows)


if __name__ == "__main__":
    main()
