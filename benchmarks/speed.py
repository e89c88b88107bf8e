"""Speed, size and memory beside Recoll and tantivy: python -m benchmarks.speed [--mixed FOLDER]"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from benchmarks.comparison import HEADINGS, Comparison, Row
from benchmarks.datasets import SHARED, Collection, excerpts_in
from benchmarks.engines import Recoll
from benchmarks.measuring import made, print_table, processor, save, workplace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000, help="0 leaves the excerpts out")
    parser.add_argument("--mixed", type=Path, help="a folder of real PDF, HTML and Office files")
    parser.add_argument("--keep", type=Path, help="for the files and indexes, to use them again")
    arguments = parser.parse_args()
    if not Recoll.is_installed():
        parser.error("it needs Debian's recollcmd and python3-recoll")
    source, count = Collection(SHARED / "linux-doc"), arguments.files
    queries, done = list(source.queries().values()), list[Comparison]()

    def rows(work: Path) -> Iterator[Row]:
        done.append(
            small := Comparison(work, made(work / "linux", source.write_files), "linux-doc")
        )
        yield from small.first_index(5)
        yield from small.queries(queries)
        if arguments.mixed:
            done.append(mixed := Comparison(work, arguments.mixed.resolve(), "mixed", False))
            yield from mixed.first_index()
        if count:
            done.append(large := Comparison(work, excerpts_in(work, count), "excerpts"))
            yield from large.first_index()
            yield large.size()
            yield large.rescan()
            yield from large.queries(queries)
            yield large.update()

    with workplace(arguments.keep) as work:
        print_table(f"On {processor()}", HEADINGS, rows(work))
    save("speed", {name: ratio for it in done for name, ratio in it.ratios.items()})


if __name__ == "__main__":
    main()
