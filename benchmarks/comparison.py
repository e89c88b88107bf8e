"""Runs fuzzydesk and its peers on one folder, and makes a table's rows of that."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.engines import Fuzzydesk, Recoll, Tantivy
from benchmarks.measuring import Run, folder_megabytes, measure, median_run, percentile, warm

Row = Sequence[object]

HEADINGS = ["", "fuzzydesk", "Recoll", "tantivy", "Recoll ÷ fuzzydesk", "fuzzydesk ÷ tantivy"]
_ROUNDS = 3


class Comparison:
    """The programs take turns, so that a slow spell of the machine hits them all."""

    def __init__(self, work: Path, folder: Path, what: str, plain_text: bool = True) -> None:
        self._folder, self._what, homes = folder, what, work / "homes" / folder.name
        self.ours = Fuzzydesk(homes / "fuzzydesk")
        self._engines: list[Fuzzydesk | Recoll | Tantivy] = [self.ours, Recoll(homes / "recoll")]
        if plain_text:
            self._engines.append(Tantivy(homes / "tantivy"))
        self.ratios: dict[str, float] = {}  # Recoll's to ours

    def first_index(self, times: int = 1) -> Iterator[Row]:
        runs = self._indexing(self._engines, times, afresh=True)
        yield self._row("words searchable", [it.marked for it in runs], "s")
        yield self._row("first index done", [it.seconds for it in runs], "s")
        yield self._row("memory", [it.megabytes for it in runs], "MB")

    def size(self) -> Row:
        return self._row("size on disk", [folder_megabytes(it.home) for it in self._engines], "MB")

    def rescan(self) -> Row:
        runs = self._indexing(self._engines[:2], 5, afresh=False)
        return self._row("rescan with nothing changed", [it.seconds for it in runs], "s")

    def update(self) -> Row:
        file = min(self._folder.rglob("*.txt"))
        file.write_bytes(file.read_bytes() + b" ")
        runs = self._indexing(self._engines[:2], 1, afresh=False)
        return self._row("update after one edit", [it.seconds for it in runs], "s")

    def queries(self, queries: list[str]) -> Iterator[Row]:
        """A process first answers the other half, so that it is warm and meets no query twice."""
        halves = queries[::2], queries[1::2]
        rounds: list[list[list[float]]] = []
        for _ in range(_ROUNDS):
            rounds.append([])
            for engine in self._engines:
                warm(engine.home)
                times = (engine.milliseconds(a + b)[len(a) :] for a, b in (halves, halves[::-1]))
                rounds[-1].append([it for own in times for it in own])
        for rank in (50, 95):
            figures = [
                median(percentile(it, rank) for it in own) for own in zip(*rounds, strict=True)
            ]
            yield self._row(f"a query, p{rank}", figures, "ms")

    def _indexing(
        self, engines: Sequence[Fuzzydesk | Recoll | Tantivy], times: int, afresh: bool
    ) -> list[Run]:
        runs: list[list[Run]] = [[] for _ in engines]
        for _ in range(times):
            for engine, own in zip(engines, runs, strict=True):
                if afresh:
                    shutil.rmtree(engine.home, ignore_errors=True)
                    warm(self._folder)
                marker = self.ours.complete_marker if afresh and engine is self.ours else None
                own.append(measure(engine.index_command(self._folder), engine.environment, marker))
        return list(map(median_run, runs))

    def _row(self, name: str, figures: list[float], unit: str) -> Row:
        name, (ours, recoll, *tantivy) = f"{self._what}: {name}", figures
        self.ratios[name] = recoll / ours
        cells = [f"{it:,.{0 if unit == 'MB' else 1}f} {unit}" for it in figures]
        behind = f"{ours / tantivy[0]:.2f}" if tantivy else ""
        return name, *[*cells, ""][:3], f"{recoll / ours:.2f}", behind
