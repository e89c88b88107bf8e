"""Judges rankings with `ir_measures`."""

from pathlib import Path
from statistics import mean
from typing import NamedTuple

import ir_measures

from benchmarks.datasets import Collection, Judgements

DEPTH = 1000


class Scores(NamedTuple):
    ndcg: float
    map: float


def evaluate(
    judgements: Judgements, rankings: dict[str, list[str]], root: Path | None = None
) -> Scores:
    """A query with no results scores 0. A file is known by its stem, or its path in `root`."""

    def key(path: str) -> str:
        return Path(path).relative_to(root).as_posix() if root else Path(path).stem

    run = {
        query: {key(path): -float(rank) for rank, path in enumerate(paths)}
        for query, paths in rankings.items()
    }
    measures = [ir_measures.nDCG @ 10, ir_measures.AP]
    found = ir_measures.calc_aggregate(measures, {query: judgements[query] for query in run}, run)
    return Scores(*(found[measure] for measure in measures))


def headings(collections: list[Collection]) -> list[str]:
    return ["", *(collection.name for collection in collections), "mean", "mean MAP"]


def cells(collections: list[Collection], scores: dict[Collection, Scores]) -> list[str]:
    topical = [found for collection, found in scores.items() if collection.is_topical]
    values = [scores[it].ndcg if it in scores else None for it in collections]
    values += map(mean, zip(*topical, strict=True)) if topical else [None, None]
    return ["" if value is None else f"{value:.3f}" for value in values]
