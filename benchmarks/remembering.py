"""Kinds of query among files with realistic names: python -m benchmarks.remembering [--files N]"""

import argparse
import random
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.datasets import SHARED, Collection, write_excerpts
from benchmarks.engines import Fuzzydesk
from benchmarks.measuring import percentile, print_table

_QUERIES = 100
# From the three words of a file's name.
_KINDS: dict[str, Callable[[list[str]], str]] = {
    "a word": lambda words: words[0],
    "a piece of a name": lambda words: words[0][-4:] + words[1][:4],
    "a short piece of a name": lambda words: words[1][1:5],
    "a leading wildcard": lambda words: "*" + words[0][-4:],
    "wildcards at both ends": lambda words: f"*{words[0][1:5]}*",
    "a wildcard in `name:`": lambda words: f"name:*{words[0][-4:]}*",
    "a typo": lambda words: words[0][:3] + "q" + words[0][4:],
}


def give_names(folder: Path) -> list[list[str]]:
    """Such as MemoryBarrierDriver_17.txt, from each file's own words, which are returned."""
    chance, names = random.Random(0), []
    for file in sorted(folder.rglob("*.txt")):
        words = sorted(set(re.findall(r"\b[a-z]{6,12}\b", file.read_text("utf-8"))))
        if len(words) >= 3:
            names.append(chance.sample(words, 3))
            file.rename(file.with_stem("".join(map(str.title, names[-1])) + f"_{file.stem}"))
    return names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000)
    count = parser.parse_args().files
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_excerpts(Collection(SHARED / "linux-doc"), Path(scratch, "files"), count)
        names = random.Random(0).sample(give_names(folder), _QUERIES)
        engine = Fuzzydesk(Path(scratch, "home"))
        engine.index(folder)
        # The kinds take turns, so that a slow spell of the machine hits them all.
        times = engine.milliseconds([kind(words) for words in names for kind in _KINDS.values()])
    by_kind = [times[start :: len(_KINDS)] for start in range(len(_KINDS))]
    rows = (
        (
            kind,
            f"{median(own):.0f} ms",
            f"{percentile(own, 95):.0f} ms",
            f"{median(own) / median(by_kind[0]):.2f}",
        )
        for kind, own in zip(_KINDS, by_kind, strict=True)
    )
    print_table(f"Among {count:,} files", ["", "p50", "p95", "p50 ÷ a word's"], rows)


if __name__ == "__main__":
    main()
