"""Ranking quality beside the peers: python -m benchmarks.quality [COLLECTION…]"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks import parts
from benchmarks.datasets import SHARED, Collection
from benchmarks.engines import Engine, Fts5, Fuzzydesk, Recoll, StockWhoosh
from benchmarks.measuring import print_table, save
from benchmarks.scoring import DEPTH, Scores, cells, evaluate, headings

_USUAL = ("cranfield", "cisi", "medline", "nfcorpus", "linux-doc")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", nargs="*", type=Path, help="folders in BEIR format")
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    parser.add_argument("--parts", action="store_true", help="show what each part contributes")
    arguments = parser.parse_args()
    folders = arguments.collections or [SHARED / name for name in _USUAL]
    collections = [Collection(folder) for folder in folders]
    collections += (
        Collection(it, True) for it in folders if (it / "queries-boolean.jsonl").exists()
    )
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        for folder in folders:
            Collection(folder).write_files(work / "files" / folder.name)
        print_table("nDCG@10", headings(collections), _rows(collections, work, arguments.alone))
        if arguments.parts:
            parts.report({it: work / "fuzzydesk" / it.folder.name for it in collections})


def _engines(work: Path, name: str) -> list[Engine]:
    home = work / "fuzzydesk" / name
    ours: list[Engine] = [Fuzzydesk(home), Fuzzydesk(home, "textbook")]
    recoll: list[Engine] = [Recoll(work / "recoll" / name)] if Recoll.is_installed() else []
    return [*ours, Fts5(), StockWhoosh(work / "whoosh" / name), *recoll]


def _rows(collections: list[Collection], work: Path, alone: bool) -> Iterator[list[str]]:
    engines = {collection: _engines(work, collection.folder.name) for collection in collections}
    means = {}
    for number, first in enumerate(engines[collections[0]][: 1 if alone else None]):
        scores: dict[Collection, Scores] = {}
        for collection in collections:
            engine, queries = engines[collection][number], collection.queries()
            if collection.boolean and not isinstance(engine, Fuzzydesk):
                continue  # the queries are in our language
            engine.index(work / "files" / collection.folder.name)
            rankings = engine.rank(list(queries.values()), DEPTH)
            scores[collection] = evaluate(
                collection.judgements(), dict(zip(queries, rankings, strict=True))
            )
        means[first.name] = mean([it.ndcg for c, it in scores.items() if c.is_topical] or [0])
        yield [first.name, *cells(collections, scores)]
    save("quality", means)


if __name__ == "__main__":
    main()
