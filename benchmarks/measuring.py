"""Timing, memory and tables."""

import json
import subprocess
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

RESULTS = Path(__file__).resolve().parents[1] / "build" / "benchmarks"


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # the peak of all its processes together


def measure(command: list[str], environment: dict[str, str]) -> Run:
    started, peak = time.perf_counter(), 0.0
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet)
    while process.poll() is None:
        peak = max(peak, megabytes(process.pid))
        for _ in range(20):
            if process.poll() is None:
                time.sleep(0.005)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Run(time.perf_counter() - started, peak)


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
