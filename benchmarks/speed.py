"""Speed, size and memory beside Recoll: python -m benchmarks.speed [--files N] [--mixed FOLDER]"""

import argparse
import compileall
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import fuzzydesk
from benchmarks import living, window
from benchmarks.datasets import SHARED, Collection, write_excerpts
from benchmarks.engines import Fuzzydesk, Recoll
from benchmarks.measuring import Run, folder_megabytes, measure, percentile, print_table, save

Row = Sequence[object]

_GROUPS = (
    "kernel driver device memory page file system network buffer queue",
    "lock thread interrupt clock power register table cache block error",
    "read write open close start stop enable disable load reset",
)
_HARD_QUERIES = {
    "a phrase of common words": '"it is used to"',
    "a one-letter prefix": "s*",
    "1,000 components": " ".join(f"({' OR '.join(group.split())})" for group in _GROUPS),
}


class Comparison:
    def __init__(self, work: Path) -> None:
        self._work = work
        self.ratios: dict[str, float] = {}

    def engines(self, folder: Path) -> tuple[Fuzzydesk, Recoll]:
        homes = self._work / "homes" / folder.name
        return Fuzzydesk(homes / "fuzzydesk"), Recoll(homes / "recoll")

    def row(self, name: str, ours: float, theirs: float, unit: str) -> Row:
        self.ratios[name] = theirs / ours
        digits = 0 if unit == "MB" else 1
        return name, *(f"{it:,.{digits}f} {unit}" for it in (ours, theirs)), f"{theirs / ours:.2f}"

    def indexing(self, folder: Path, times: int, afresh: bool) -> tuple[Run, Run]:
        """Medians. The two take turns, so that a slow spell of the machine hits both."""
        runs: tuple[list[Run], list[Run]] = [], []
        for _ in range(times):
            engines: Sequence[Fuzzydesk | Recoll] = self.engines(folder)
            for engine, own in zip(engines, runs, strict=True):
                if afresh:
                    shutil.rmtree(engine.home, ignore_errors=True)
                own.append(measure(engine.index_command(folder), engine.environment))
        ours, theirs = (
            Run(median(r.seconds for r in it), max(r.megabytes for r in it)) for it in runs
        )
        return ours, theirs

    def first_index(self, folder: Path, what: str, times: int) -> Iterator[Row]:
        ours, theirs = self.indexing(folder, times, afresh=True)
        yield self.row(f"first index of {what}", ours.seconds, theirs.seconds, "s")
        yield self.row(f"memory indexing {what}", ours.megabytes, theirs.megabytes, "MB")

    def when_indexed(self, folder: Path, queries: list[str]) -> Iterator[Row]:
        ours, theirs = self.engines(folder)
        yield self.row(
            "size on disk", folder_megabytes(ours.home), folder_megabytes(theirs.home), "MB"
        )
        one, other = self.indexing(folder, 5, afresh=False)
        yield self.row("rescan with nothing changed", one.seconds, other.seconds, "s")
        # The second round counts, when both have their files in the system's cache.
        times = [engine.milliseconds(queries * 2)[len(queries) :] for engine in (ours, theirs)]
        for rank in (50, 95):
            yield self.row(
                f"a query, p{rank}", percentile(times[0], rank), percentile(times[1], rank), "ms"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000, help="0 measures linux-doc alone")
    parser.add_argument("--mixed", type=Path, help="a folder of real PDF, HTML and Office files")
    arguments = parser.parse_args()
    if not Recoll.is_installed():
        parser.error("it needs Debian's recollcmd and python3-recoll")
    # As pip and the installers do. A checkout may otherwise be compiled at every start.
    compileall.compile_dir(Path(fuzzydesk.__file__).parent, quiet=1)
    source, count = Collection(SHARED / "linux-doc"), arguments.files
    with tempfile.TemporaryDirectory() as scratch:
        work, queries = Path(scratch), list(source.queries().values())
        comparison = Comparison(work)

        def rows() -> Iterator[Row]:
            yield from comparison.first_index(source.write_files(work / "linux"), "linux-doc", 5)
            if arguments.mixed:
                yield from comparison.first_index(arguments.mixed.resolve(), "the mixed folder", 1)
            for size in (count // 10, count) if count else ():
                folder = write_excerpts(source, work / str(size), size)
                yield from comparison.first_index(folder, f"{size:,} files", 1)
            if count:
                yield from comparison.when_indexed(work / str(count), queries)

        print_table("Beside Recoll", ["", "fuzzydesk", "Recoll", "Recoll ÷ fuzzydesk"], rows())
        save("speed", comparison.ratios)
        if count:
            small, large = (work / str(size) for size in (count // 10, count))
            engine = comparison.engines(large)[0]
            print_table(f"Other searches in {count:,} files", ["", "time"], _hard_queries(engine))
            window.report(engine.home, queries)
            living.report([(comparison.engines(it)[0], it) for it in (small, large)])


def _hard_queries(engine: Fuzzydesk) -> Iterator[Row]:
    for name, query in _HARD_QUERIES.items():
        yield name, f"{median(engine.milliseconds([query] * 3)):,.0f} ms"
    runs = [
        measure(engine.command("search", "memory barrier"), engine.environment) for _ in range(5)
    ]
    yield (
        "`fuzzydesk search`, start to exit",
        f"{median(run.seconds for run in runs) * 1000:.0f} ms",
    )


if __name__ == "__main__":
    main()
