"""Ranking quality beside the peers: python -m benchmarks.quality [COLLECTION…]"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks import parts
from benchmarks.datasets import SHARED, Collection, Household, Judgements
from benchmarks.engines import Engine, Fts5, Fuzzydesk, Recoll, StockWhoosh
from benchmarks.measuring import print_table, save
from benchmarks.scoring import DEPTH, Scores, cells, evaluate, headings

_USUAL = ("cranfield", "cisi", "medline", "nfcorpus", "linux-doc", "qmsum")
_XQUAD = ("en", "de", "ru", "ar", "zh")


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
        if not arguments.collections:
            _household(work, arguments.alone)
            _languages(work, arguments.alone)
        if arguments.parts:
            parts.report({it: work / "meaning" / it.folder.name for it in collections})


def _engines(work: Path, name: str) -> list[Engine]:
    home = work / "fuzzydesk" / name
    with_meaning = Fuzzydesk(work / "meaning" / name, meaning=True)
    ours: list[Engine] = [with_meaning, Fuzzydesk(home), Fuzzydesk(home, "textbook")]
    recoll: list[Engine] = [Recoll(work / "recoll" / name)] if Recoll.is_installed() else []
    return [*ours, Fts5(), StockWhoosh(work / "whoosh" / name), *recoll]


def _default_and_recoll(work: Path, name: str, alone: bool) -> list[Engine]:
    with_meaning, without, *peers = _engines(work, name)
    return [with_meaning, without, *(it for it in peers if isinstance(it, Recoll) and not alone)]


def _household(work: Path, alone: bool) -> None:
    folder, kinds = Household().write_files(work / "files" / "household"), Household().queries()
    nothing, rows, honesty = [text for text, _ in kinds.pop("nothing")], [], []
    for engine in _default_and_recoll(work, "household", alone):
        engine.index(folder)
        rows.append([engine.name])
        for queries in [*kinds.values(), [it for own in kinds.values() for it in own]]:
            texts = [text for text, _ in queries]
            keys = list(map(str, range(len(texts))))  # two kinds may have the same query
            judgements = dict(zip(keys, (grades for _, grades in queries), strict=True))
            rankings = dict(zip(keys, engine.rank(texts, DEPTH), strict=True))
            rows[-1].append(f"{evaluate(judgements, rankings, folder).ndcg:.3f}")
        if isinstance(engine, Fuzzydesk):
            honesty.append(
                [engine.name, *_honesty(engine, folder, nothing, dict(kinds["meaning"]))]
            )
    print_table("The household, nDCG@10", ["", *kinds, "all"], rows)
    columns = ["`nothing`: no strong, inexact result", "`meaning`: the wanted file is strong"]
    print_table(
        "Strong results", ["", *columns, "its strong, inexact results are relevant"], honesty
    )


def _honesty(engine: Fuzzydesk, folder: Path, nothing: list[str], wanted: Judgements) -> list[str]:
    def strong(queries: list[str]) -> list[dict[str, bool]]:
        """For each query, whether each of its strong results is exact."""
        return [
            {
                Path(it["path"]).relative_to(folder).as_posix(): it["exact"]
                for it in answer["hits"]
                if not it["weak"]
            }
            for answer in engine.answers(queries, 0)
        ]

    pairs = list(zip(strong(list(wanted)), wanted.values(), strict=True))
    shares = [
        [all(found.values()) for found in strong(nothing)],
        [any(grades.get(path) == 2 for path in found) for found, grades in pairs],
        [path in grades for found, grades in pairs for path, exact in found.items() if not exact],
    ]
    return [f"{sum(it)} of {len(it)}" for it in shares]


def _languages(work: Path, alone: bool) -> None:
    rows: dict[str, list[str]] = {}
    for code in _XQUAD:
        collection = Collection(SHARED / f"xquad-{code}")
        folder, queries = collection.write_files(work / "files" / code), collection.queries()
        for engine in _default_and_recoll(work, code, alone):
            engine.index(folder)
            rankings = dict(zip(queries, engine.rank(list(queries.values()), DEPTH), strict=True))
            ndcg = evaluate(collection.judgements(), rankings).ndcg
            rows.setdefault(engine.name, [engine.name]).append(f"{ndcg:.3f}")
    print_table("XQuAD with no language set, nDCG@10", ["", *_XQUAD], rows.values())


def _rows(collections: list[Collection], work: Path, alone: bool) -> Iterator[list[str]]:
    engines = {collection: _engines(work, collection.folder.name) for collection in collections}
    means = {}
    for number, first in enumerate(engines[collections[0]][: 2 if alone else None]):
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
