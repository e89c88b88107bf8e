"""Timing, memory and tables."""

import compileall
import json
import os
import platform
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass
from itertools import islice
from pathlib import Path
from statistics import median

import numpy as np
import psutil

import fuzzydesk

RESULTS = Path(__file__).resolve().parents[1] / "build" / "benchmarks"
_WARMING_THREADS = 8


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # the peak of all its processes together
    marked: float  # seconds until the marker appeared, or else until the end


def measure(
    command: list[str], environment: dict[str, str], marker: Path | None = None, stdin: str = ""
) -> Run:
    peak, marked, quiet = 0.0, 0.0, subprocess.DEVNULL
    with tempfile.TemporaryFile() as lines:
        lines.write(stdin.encode())
        lines.seek(0)
        started = time.perf_counter()
        process = subprocess.Popen(
            command, env=environment, stdin=lines, stdout=quiet, stderr=quiet
        )
    while process.poll() is None:
        peak = max(peak, megabytes(process.pid))
        if marker and not marked and marker.exists():
            marked = time.perf_counter() - started
        for _ in range(20):
            if process.poll() is None:
                time.sleep(0.005)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    seconds = time.perf_counter() - started
    return Run(seconds, peak, marked or seconds)


def median_run(runs: Sequence[Run]) -> Run:
    """With the highest peak."""
    seconds, peaks, marked = zip(*map(astuple, runs), strict=True)
    return Run(median(seconds), max(peaks), median(marked))


def warm(folder: Path) -> None:
    """Brings its files into the system's cache, so that no program pays for the next."""
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    with ThreadPoolExecutor(_WARMING_THREADS) as pool:
        while batch := list(islice(paths, 10_000)):
            parts = (batch[it::_WARMING_THREADS] for it in range(_WARMING_THREADS))
            list(pool.map(lambda part: sum(len(path.read_bytes()) for path in part), parts))


@contextmanager
def workplace(kept: Path | None) -> Iterator[Path]:
    """Where the folders of files are made, or are found from an earlier run."""
    # As pip and the installers do. A checkout may otherwise be compiled at every start.
    compileall.compile_dir(Path(fuzzydesk.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        yield kept.resolve() if kept else Path(scratch)


def made(folder: Path, make: Callable[[Path], object]) -> Path:
    if not folder.exists():
        make(folder)
    return folder


def processor() -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{os.cpu_count()} cores of {names[0] if names else platform.machine()}"


def family(pid: int) -> list[psutil.Process]:
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def megabytes(pid: int) -> float:
    """Resident memory, with a page that several of the processes share counted in each."""
    with suppress(psutil.Error):
        return sum(process.memory_info().rss for process in family(pid)) / 1e6
    return 0


def folder_megabytes(folder: Path) -> float:
    sizes = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            sizes += path.stat().st_size
    return sizes / 1e6


def percentile(values: Sequence[float], rank: float) -> float:
    return float(np.percentile(values, rank))


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row at a time while the benchmark runs."""
    print(f"\n{title}\n\n| {' | '.join(headings)} |\n|{' --- |' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def save(name: str, figures: object) -> None:
    """For `benchmarks.plot`."""
    RESULTS.mkdir(parents=True, exist_ok=True)
    (RESULTS / f"{name}.json").write_text(json.dumps(figures))
