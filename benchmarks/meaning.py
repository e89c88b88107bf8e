"""What finding by meaning costs: python -m benchmarks.meaning [--files N] [--keep FOLDER]"""

import argparse
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks import window
from benchmarks.datasets import SHARED, Collection, Household, write_excerpts
from benchmarks.engines import Fuzzydesk
from benchmarks.measuring import folder_megabytes, measure, percentile, print_table
from fuzzydesk.app.searcher import Searcher
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import edit_settings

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


def _switch(home: Path, on: bool) -> None:
    """No worker runs meanwhile, so the vectors stay, and both sides search the same index."""
    edit_settings(Home.at(home), lambda settings: setattr(settings, "meaning", on))


def _queries(home: Path, queries: dict[str, list[str]]) -> Iterator[Sequence[object]]:
    engine = Fuzzydesk(home)
    for name, texts in queries.items():
        runs: dict[bool, list[list[float]]] = {False: [], True: []}
        for on in [False, True] * _RUNS:
            _switch(home, on)
            runs[on].append(engine.milliseconds(texts))
        times = [list(map(median, zip(*own, strict=True))) for own in runs.values()]
        for rank in (50, 95):
            yield f"{name}, p{rank}", *(f"{percentile(it, rank):.1f} ms" for it in times)
    command, cells = engine.command("search", "memory barrier"), []
    for on in (False, True):
        _switch(home, on)
        cells.append(
            f"{median(measure(command, engine.environment).seconds for _ in range(7)):.2f} s"
        )
    yield "`fuzzydesk search`, start to exit", *cells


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
        print_table("A query", ["", "off", "on"], _queries(home, queries))
        for on in (False, True):
            with tempfile.TemporaryDirectory() as copy:  # the window's worker may remove vectors
                print(f"\nThe window, with meaning {'on' if on else 'off'}", flush=True)
                shutil.copytree(home, copy, dirs_exist_ok=True)
                _switch(Path(copy), on)
                window.report(Path(copy), titles, idle_only=True)


if __name__ == "__main__":
    main()
