"""A million files beside 100,000: python -m benchmarks.million [--files N]"""

import argparse
import resource
import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.datasets import SHARED, Collection, excerpts_in
from benchmarks.engines import Fuzzydesk
from benchmarks.measuring import (
    folder_megabytes,
    measure,
    median_run,
    percentile,
    print_table,
    processor,
    warm,
    workplace,
)
from fuzzydesk.userdata.home import Home

_OPEN_FILES = 256

Figure = tuple[str, float, str]  # a name, its value and its unit


def _indexing(engine: Fuzzydesk, folder: Path) -> Iterator[Figure]:
    shutil.rmtree(engine.home, ignore_errors=True)
    warm(folder)
    command = engine.index_command(folder)
    first = measure(command, engine.environment, engine.complete_marker)
    yield "words searchable", first.marked, "s"
    yield "first index done", first.seconds, "s"
    yield "its memory", first.megabytes, "MB"
    yield "size on disk", folder_megabytes(engine.home), "MB"
    yield "files in the index folder", len(list(Home.at(engine.home).index.iterdir())), ""
    again = median_run([measure(command, engine.environment) for _ in range(3)])
    yield "rescan with nothing changed", again.seconds, "s"
    yield "its memory", again.megabytes, "MB"


def _searching(engine: Fuzzydesk) -> Iterator[Figure]:
    queries = list(Collection(SHARED / "linux-doc").queries().values())
    measure(engine.command("index"), engine.environment)  # its scrubbing reads the index in
    times = engine.milliseconds(queries)
    yield from ((f"a query, p{rank}", percentile(times, rank), "ms") for rank in (50, 95))
    batch = measure(
        engine.command("search", "-", "--json"), engine.environment, None, "\n".join(queries)
    )
    yield "memory for all the queries", batch.megabytes, "MB"
    runs = (measure(engine.command("search", it), engine.environment) for it in queries[:15])
    yield "`fuzzydesk search`, start to exit", median(it.seconds for it in runs) * 1000, "ms"


def _cell(value: float, unit: str) -> str:
    return f"{value:,.{int(value < 100 and bool(unit))}f} {unit}".strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="for the files and indexes, to use them again")
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES, _OPEN_FILES))
    counts = arguments.files // 10, arguments.files
    with workplace(arguments.keep) as work:
        folders = [excerpts_in(work, count) for count in counts]
        engines = [Fuzzydesk(work / "homes" / it.name / "fuzzydesk") for it in folders]
        columns = [list(_indexing(*pair)) for pair in zip(engines, folders, strict=True)]
        for column, engine in zip(columns, engines, strict=True):
            column.extend(_searching(engine))
    rows = (
        (name, _cell(few, unit), _cell(many, unit), f"{many / few:.1f}")
        for (name, few, unit), (_, many, _) in zip(*columns, strict=True)
    )
    title = f"On {processor()}, with at most {_OPEN_FILES} open files"
    print_table(title, ["", *(f"{it:,} files" for it in counts), "ratio"], rows)


if __name__ == "__main__":
    main()
