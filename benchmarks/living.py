"""A running `fuzzydesk watch`, and the window: python -m benchmarks.living"""

import random
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil

from benchmarks import window
from benchmarks.datasets import SHARED, Collection, excerpts_in
from benchmarks.engines import Fuzzydesk
from benchmarks.measuring import family, folder_megabytes, megabytes, print_table, workplace
from fuzzydesk.app.indexing import State, running_status
from fuzzydesk.app.searcher import Searcher
from fuzzydesk.userdata.home import Home

_COUNTS = (10_000, 100_000)
_SAVES = 20
_IDLE_SECONDS = 60
_EDITS, _EDITS_AT_ONCE, _REPORTS = 10_000, 25, 4


def main() -> None:
    with workplace(None) as work:  # it edits the files
        folders = [(Fuzzydesk(work / f"home{it}"), excerpts_in(work, it)) for it in _COUNTS]
        for engine, folder in folders:
            engine.index(folder)
        queries = list(Collection(SHARED / "linux-doc").queries().values())
        window.report(folders[-1][0].home, queries)
        _report(folders)


def _report(folders: list[tuple[Fuzzydesk, Path]]) -> None:
    columns = ["files", "save to result, median", "worst", "idle CPU, of one core"]
    print_table("Watching", columns, (_watching(*pair) for pair in folders))
    columns = ["edits", "memory", "open files", "segments", "index size"]
    print_table("Editing the smaller folder", columns, _editing(*folders[0]))


@contextmanager
def watch(engine: Fuzzydesk) -> Iterator[int]:
    home = Home.at(engine.home)
    subprocess.run(engine.command("index"), env=engine.environment, capture_output=True, check=True)
    with subprocess.Popen(
        engine.command("watch"), env=engine.environment, stderr=subprocess.DEVNULL
    ) as process:
        try:
            _wait(lambda: (status := running_status(home)) and status.state is State.IDLE)
            yield process.pid
        finally:
            process.terminate()


def _wait(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.02)


def _save(searcher: Searcher, path: Path, word: str) -> float:
    started = time.perf_counter()
    path.write_text(path.read_text("utf-8") + f" {word}", "utf-8")
    _wait(lambda: searcher.search(word).total)
    return time.perf_counter() - started


def _watching(engine: Fuzzydesk, folder: Path) -> Sequence[object]:
    searcher, paths = Searcher(Home.at(engine.home)), sorted(folder.rglob("*.txt"))
    with watch(engine) as pid:
        before = cpu_seconds(pid)
        time.sleep(_IDLE_SECONDS)
        idle = (cpu_seconds(pid) - before) / _IDLE_SECONDS
        chosen = enumerate(random.Random(0).sample(paths, _SAVES))
        delays = [_save(searcher, path, f"saved{number}x") for number, path in chosen]
    return f"{len(paths):,}", f"{median(delays):.2f} s", f"{max(delays):.2f} s", f"{idle:.2%}"


def cpu_seconds(pid: int) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in family(pid))


def _editing(engine: Fuzzydesk, folder: Path) -> Iterator[Sequence[object]]:
    searcher, paths = Searcher(Home.at(engine.home)), sorted(folder.rglob("*.txt"))
    chance = random.Random(1)
    with watch(engine) as pid:
        for done in range(0, _EDITS + 1, _EDITS_AT_ONCE):
            last, *others = chance.sample(paths, _EDITS_AT_ONCE if done else 1)
            for path in others:
                path.write_text(path.read_text("utf-8") + " edited", "utf-8")
            _save(searcher, last, f"edit{done}x")
            if done % (_EDITS // _REPORTS) == 0:
                size, segments = folder_megabytes(engine.home), len(searcher.snapshot().readers)
                files = psutil.Process(pid).num_fds()
                yield f"{done:,}", f"{megabytes(pid):.0f} MB", files, segments, f"{size:.0f} MB"


if __name__ == "__main__":
    main()
