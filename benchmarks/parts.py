"""What each part of the default model contributes, and what marking results does.

These change the model's parameters, so they call the searcher directly.
"""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean, median

from benchmarks.datasets import Collection
from benchmarks.measuring import print_table
from benchmarks.scoring import DEPTH, Scores, cells, evaluate, headings
from fuzzydesk.app.searcher import Searcher
from fuzzydesk.ranking.parameters import DEFAULTS, Parameters
from fuzzydesk.userdata.home import Home

Homes = dict[Collection, Path]

_WITHOUT = {
    "without meaning's own degree": replace(DEFAULTS, meaning_weight=0),
    "without its vouching": replace(
        DEFAULTS, vouched_words=0, mention_with_meaning=DEFAULTS.mention
    ),
    "without chunks past the opening": replace(DEFAULTS, chunk_penalty=10),
    "without general links": replace(DEFAULTS, general_words=0),
    "without context": replace(DEFAULTS, feedback_total=0),
    "without any links": replace(DEFAULTS, link_weight=0),
    "without the opening words": replace(DEFAULTS, opening_prominence=0),
    "without burstiness": replace(DEFAULTS, burstiness_cap=1),
    "without the floor": replace(DEFAULTS, floor=1e-6),
}
_MARKED = 10


def report(homes: Homes) -> None:
    collections = list(homes)
    rows = ([name, *cells(collections, _scores(homes, it))] for name, it in _WITHOUT.items())
    print_table("Parts, nDCG@10", headings(collections), rows)
    columns = ["share of the best grade", "mean MAP", "median related-only results"]
    print_table("The cut-off", columns, _cut_offs(homes))
    columns = ["", "nDCG@10 before", "after", "MAP before", "after"]
    rows = (_feedback(it, home) for it, home in homes.items() if it.is_topical)
    print_table("Marking the top ten: the ranking of the other files", columns, rows)


def _scores(homes: Homes, parameters: Parameters) -> dict[Collection, Scores]:
    scores = {}
    for collection, home in homes.items():
        searcher = Searcher(Home.at(home))
        rankings = {
            key: searcher.search(query, parameters=parameters).paths(DEPTH)
            for key, query in collection.queries().items()
        }
        scores[collection] = evaluate(collection.judgements(), rankings)
    return scores


def _cut_offs(homes: Homes) -> Iterator[Sequence[object]]:
    topical = {collection: home for collection, home in homes.items() if collection.is_topical}
    for share in (0, 0.05, 0.1, 0.2, 0.3):
        parameters, tails = replace(DEFAULTS, cutoff_min=share, cutoff_max=share), []
        for collection, home in topical.items():
            searcher = Searcher(Home.at(home))
            for query in collection.queries().values():
                ranking = searcher.search(query, parameters=parameters)
                tails.append(ranking.total - ranking.exact_count)
        scores = _scores(topical, parameters)
        yield share, f"{mean(it.map for it in scores.values()):.3f}", f"{median(tails):.0f}"


def _feedback(collection: Collection, home: Path) -> list[str]:
    """The marked files are taken out of both rankings and of the judgements."""
    judgements, before, after, remaining = collection.judgements(), {}, {}, {}
    for key, query in collection.queries().items():
        with tempfile.TemporaryDirectory() as data:
            own = Home(Path(data), Home.at(home).cache, shares_models_of=Home.at(home))
            shutil.copy(Home.at(home).settings, own.settings)
            searcher = Searcher(own)
            ranking = searcher.search(query)
            paths = ranking.paths(DEPTH)
            marked = {Path(path).stem for path in paths[:_MARKED]}
            rest = {name: grade for name, grade in judgements[key].items() if name not in marked}
            if not any(grade > 0 for grade in rest.values()):
                continue
            for hit in ranking.hits(ranking.order(_MARKED)):
                searcher.judge(query, ranking, hit, judgements[key].get(Path(hit.path).stem, 0) > 0)
            remaining[key], before[key] = rest, paths[_MARKED:]
            after[key] = [
                it for it in searcher.search(query).paths(DEPTH) if Path(it).stem not in marked
            ]
    old, new = evaluate(remaining, before), evaluate(remaining, after)
    return [collection.name, *(f"{value:.3f}" for value in (old.ndcg, new.ndcg, old.map, new.map))]
