"""What each part of the default model contributes, and what marking results does.

These change the model's constants, so they call the searcher directly.
"""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, median
from types import ModuleType
from unittest.mock import patch

from benchmarks.datasets import Collection
from benchmarks.measuring import print_table
from benchmarks.scoring import DEPTH, Scores, cells, evaluate, headings
from fuzzydesk.fuzzy import context, cutoff, membership, weights
from fuzzydesk.home import Home
from fuzzydesk.search import graded
from fuzzydesk.search.ranking import Ranking
from fuzzydesk.search.searcher import Searcher

Homes = dict[Collection, Path]

_WITHOUT: dict[str, tuple[ModuleType, str, float]] = {
    "without context": (context, "TOTAL", 0),
    "without the stored links": (graded, "LINK_WEIGHT", 0),
    "without the opening words": (weights, "IN_OPENING", 0),
    "without emphasis": (weights, "MOST_EMPHASIS", 1),
    "without the floor": (membership, "FLOOR", 1e-6),
}
# The first value of each turns the part off.
_TUNED = {
    "The weight of the opening words": ("IN_OPENING", (0, 0.2, 0.4, 0.6, 0.8)),
    "The most emphasis": ("MOST_EMPHASIS", (1, 2, 4, 8)),
}
_MARKED = 10


def report(homes: Homes) -> None:
    collections = list(homes)
    rows = ([name, *cells(collections, _scores(homes, *it))] for name, it in _WITHOUT.items())
    print_table("Parts, nDCG@10", headings(collections), rows)
    columns = ["left out", "chosen on the others", "nDCG@10 with it", "without"]
    for title, (name, values) in _TUNED.items():
        print_table(title, columns, _leave_one_out(homes, name, values))
    columns = ["share of the best grade", "mean MAP", "median related-only results"]
    print_table("The cut-off", columns, _cut_offs(homes))
    columns = ["", "nDCG@10 before", "after", "MAP before", "after"]
    rows = (_feedback(it, home) for it, home in homes.items() if it.is_topical)
    print_table("Marking the top ten: the ranking of the other files", columns, rows)


def _paths(ranking: Ranking) -> list[str]:
    places = map(ranking.snapshot.place, ranking.order(DEPTH).tolist())
    return [segment.paths[doc] for segment, doc in places]


def _scores(homes: Homes, module: ModuleType, name: str, value: float) -> dict[Collection, Scores]:
    scores = {}
    with patch.object(module, name, value):
        for collection, home in homes.items():
            searcher, queries = Searcher(Home.at(home)), collection.queries()
            rankings = {key: _paths(searcher.search(query)) for key, query in queries.items()}
            scores[collection] = evaluate(collection.judgements(), rankings)
    return scores


def _leave_one_out(homes: Homes, name: str, values: Sequence[float]) -> Iterator[Sequence[object]]:
    prose = {collection: home for collection, home in homes.items() if not collection.boolean}
    tried = {value: _scores(prose, weights, name, value) for value in values}
    for left_out in prose:
        others = [it for it in prose if it != left_out]
        totals = {value: sum(scores[it].ndcg for it in others) for value, scores in tried.items()}
        best = max(totals, key=totals.__getitem__)
        yield left_out.name, best, *(f"{tried[it][left_out].ndcg:.3f}" for it in (best, values[0]))


def _cut_offs(homes: Homes) -> Iterator[Sequence[object]]:
    topical = {collection: home for collection, home in homes.items() if collection.is_topical}
    for share in (0, 0.05, 0.1, 0.2, 0.3):
        with patch.multiple(cutoff, CHANCE=0, SHARE_OF_BEST=share, STRICTEST=1):
            tails = [
                ranking.total - int(ranking.exact.sum())
                for collection, home in topical.items()
                for ranking in map(Searcher(Home.at(home)).search, collection.queries().values())
            ]
            scores = _scores(topical, cutoff, "SHARE_OF_BEST", share)
        yield share, f"{mean(it.map for it in scores.values()):.3f}", f"{median(tails):.0f}"


def _feedback(collection: Collection, home: Path) -> list[str]:
    """The marked files are taken out of both rankings and of the judgements."""
    judgements, before, after, remaining = collection.judgements(), {}, {}, {}
    for key, query in collection.queries().items():
        with tempfile.TemporaryDirectory() as data:
            searcher = Searcher(Home(Path(data), Home.at(home).cache))
            ranking = searcher.search(query)
            paths = _paths(ranking)
            marked = {Path(path).stem for path in paths[:_MARKED]}
            rest = {name: grade for name, grade in judgements[key].items() if name not in marked}
            if not any(grade > 0 for grade in rest.values()):
                continue
            for hit in ranking.hits(ranking.order(_MARKED)):
                searcher.judge(query, ranking, hit, judgements[key].get(Path(hit.path).stem, 0) > 0)
            remaining[key], before[key] = rest, paths[_MARKED:]
            after[key] = [
                it for it in _paths(searcher.search(query)) if Path(it).stem not in marked
            ]
    old, new = evaluate(remaining, before), evaluate(remaining, after)
    return [collection.name, *(f"{value:.3f}" for value in (old.ndcg, new.ndcg, old.map, new.map))]
