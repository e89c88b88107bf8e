"""What finding by meaning costs: python -m benchmarks.meaning [--files N] [--keep FOLDER]"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks import window
from benchmarks.datasets import SHARED, Collection, Household, write_excerpts
from benchmarks.engines import Fuzzydesk
from benchmarks.measuring import folder_megabytes, measure, percentile, print_table
from fuzzydesk.app.meaning import switch
from fuzzydesk.app.searcher import Searcher
from fuzzydesk.userdata.home import Home

_RUNS = 3
_QUERIES = 150


def _milestones(home: Path, folder: Path, meaning: bool) -> list[float]:
    """Of a first index: seconds until all words are searchable, all openings read, and all done."""
    engine, searcher = Fuzzydesk(home), Searcher(Home.at(home))
    if meaning:
        engine.turn_meaning_on()
    files, times = sum(path.is_file() for path in folder.rglob("*")), list[float]()
    started, quiet = time.perf_counter(), subprocess.DEVNULL
    command = engine.index_command(folder)
    with subprocess.Popen(command, env=engine.environment, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None and len(times) < 2:
            corpus = searcher.corpus()
            if corpus.snapshot.count == files and not (
                times and corpus.chunk_vectors.pending()[0].any()
            ):
                times.append(time.perf_counter() - started)
            time.sleep(0.05)
    return [*times, *[time.perf_counter() - started] * (3 - len(times))]


def _household(work: Path) -> Iterator[Sequence[object]]:
    folder = Household().write_files(work / "household")
    for meaning in (False, True):
        runs = [_milestones(work / f"{meaning}{n}", folder, meaning) for n in range(_RUNS)]
        words, openings, done = (f"{median(times):.1f} s" for times in zip(*runs, strict=True))
        yield "on" if meaning else "off", words, openings if meaning else "", done


def _without_meaning(home: Path, target: Path) -> Path:
    """A home with the same index. Its vectors stay for as long as no worker runs there."""
    target.mkdir()
    shutil.copy(Home.at(home).settings, target)
    Home.at(target).cache.symlink_to(Home.at(home).cache)
    switch(Home.at(target), on=False)
    return target


def _queries(homes: list[Path], queries: dict[str, list[str]]) -> Iterator[Sequence[object]]:
    """The homes take turns query by query, so that a slow spell of the machine hits both."""
    engines = list(map(Fuzzydesk, homes))
    for name, texts in queries.items():
        runs = [_in_turns(engines, texts) for _ in range(_RUNS)]
        off, on = np.median(runs, axis=0).T.tolist()
        for rank in (50, 95):
            one, other = percentile(off, rank), percentile(on, rank)
            yield f"{name}, p{rank}", f"{one:.1f} ms", f"{other:.1f} ms", f"{other - one:+.1f} ms"
    command = Fuzzydesk.command("search", "memory barrier")
    rounds = [[measure(command, it.environment).seconds for it in engines] for _ in range(7)]
    one, other = np.median(rounds, axis=0).tolist()
    yield (
        "`fuzzydesk search`, start to exit",
        f"{one:.2f} s",
        f"{other:.2f} s",
        f"{other - one:+.2f} s",
    )


def _in_turns(engines: list[Fuzzydesk], texts: list[str]) -> list[list[float]]:
    def ask(process: "subprocess.Popen[str]", text: str) -> float:
        assert process.stdin
        assert process.stdout
        print(text, file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())["elapsed_ms"]

    command, pipe = Fuzzydesk.command("search", "-", "--json"), subprocess.PIPE
    with ExitStack() as stack:
        processes = [
            stack.enter_context(
                subprocess.Popen(
                    command, env=it.environment, stdin=pipe, stdout=pipe, encoding="utf-8"
                )
            )
            for it in engines
        ]
        return [[ask(process, text) for process in processes] for text in ["warm up", *texts]][1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="for the large index, to use it again")
    arguments, source = parser.parse_args(), Collection(SHARED / "linux-doc")
    with tempfile.TemporaryDirectory() as scratch:
        columns = ["meaning", "words searchable", "a vector for each file", "all done"]
        print_table("The household's first index", columns, _household(Path(scratch)))
        work = arguments.keep or Path(scratch)
        home = work / "home"
        if not home.exists():
            folder = write_excerpts(source, work / "files", arguments.files)
            cells = [f"{it:.0f} s" for it in _milestones(home, folder, meaning=True)]
            print_table(f"The first index of {arguments.files:,} files", columns, [["on", *cells]])
        vectors = (file for it in ("chunk", "word") for file in home.rglob(f"{it}_vectors*"))
        size = sum(file.stat().st_size for file in vectors) / 1e6
        print(
            f"\nVectors are {size:.0f} MB of an index of {folder_megabytes(home / 'cache'):.0f} MB."
        )
        titles = list(source.queries().values())[:_QUERIES]
        everyday = [text for text, _ in Household().queries()["meaning"]]
        queries = {"pages' titles": titles, "the household's `meaning` queries": everyday}
        homes = [_without_meaning(home, Path(scratch, "off")), home]
        print_table("A query", ["", "off", "on", "more"], _queries(homes, queries))
        for on in (False, True):
            with tempfile.TemporaryDirectory() as copy:  # the window's worker may remove vectors
                print(f"\nThe window, with meaning {'on' if on else 'off'}", flush=True)
                shutil.copytree(home, copy, dirs_exist_ok=True)
                switch(Home.at(copy), on)
                window.report(Path(copy), titles, idle_only=True)


if __name__ == "__main__":
    main()
