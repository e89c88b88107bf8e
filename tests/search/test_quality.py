"""Floors under the ranking's quality. When a change raises a figure, raise it here too."""

import gzip
import json
import math
import shutil
from statistics import mean

import pytest

from benchmarks.datasets import Collection
from tests.desk import PROJECT, SHARED, Desk, needs_shared

SLACK = 0.005
SAMPLE_SLACK = 0.02  # among so few queries, one swap of two files costs more

# Model-labelled: 2 is what the searcher is after, and 1 is welcome too. A file is named by the
# start of its name.
WITH_THE_WORDS = {
    "tax return": {"Tax return": 2, "Tax checklist": 1},
    "solar panels": {"Solar panel": 2, "Heat pump": 1},
    "boiler": {"Boiler service": 2, "Heat pump": 1},
    "knee pain": {"Knee exercises": 2, "Running plan": 1},
    "pizza": {"Pizza dough": 2, "Tomato sauce": 1},
    "lisbon hotel": {"Hotel booking": 2, "Lisbon itinerary": 2},
    "why the nightly job failed": {"Nightly job": 2, "Team meeting": 1},
    "cloud costs": {"Cloud costs": 2, "Migration plan": 1},
    "compost": {"Compost notes": 2, "Garden plan": 1},
}
# These files lack the query's word, so only related words can find them.
WITHOUT_THE_WORD = {
    "hadoop": {"An Introduction to Big Data": 2, "Spark tuning": 2},
    "mortgage": {"Refinancing thoughts": 2},
    "yeast": {"Sourdough bread": 2},
    "loan": {"Household budget": 1},
    "passport": {"Walking in the Alps": 1},
}


def ndcg(ranked, grades):
    """At 10, with linear gains."""

    def dcg(gains):
        return sum(gain / math.log2(rank + 2) for rank, gain in enumerate(gains[:10]) if gain > 0)

    return dcg([grades.get(it, 0) for it in ranked]) / dcg(sorted(grades.values(), reverse=True))


def best_ten(desk, query):
    ranking = desk.searcher.search(query)
    return [desk.label(ranking.snapshot.entry(doc).path) for doc in ranking.order()[:10].tolist()]


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("medline", [0.766]),
        ("cranfield", [0.445]),
        ("cisi", [0.440, 0.451]),
        ("xquad-de", [0.942]),
        ("xquad-zh", [0.965]),
    ],
)
def test_a_public_collection_ranks_no_worse(desk, name, figures):
    """A second figure is for its Boolean queries."""
    folder = SHARED / "collections" / name
    desk.index({f"{key}.txt": text for key, text in Collection(folder).documents()})
    for boolean, figure in zip([False, True], figures, strict=False):
        collection = Collection(folder, boolean)
        judged = collection.judgements()
        found = mean(
            ndcg([it.removesuffix(".txt") for it in best_ten(desk, query)], judged[key])
            for key, query in collection.queries().items()
        )
        assert found >= figure - SLACK, collection.name


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("meaning", [False, True])
def test_a_households_files_rank_no_worse_by_any_kind_of_query(desk, request, meaning):
    figures = {"words": 0.975, "name": 0.958, "folder": 0.966, "number": 0.919}
    figures |= {"language": 0.786, "typo": 0.96}
    if meaning:  # the model's output varies a little with the processor
        desk.with_meaning(request.getfixturevalue("model"))
        figures = {"words": 0.97, "meaning": 0.55, "name": 0.95, "folder": 0.94, "number": 0.91}
        figures |= {"language": 0.72, "typo": 0.93}
    folder = SHARED / "household"
    files = map(json.loads, gzip.decompress((folder / "files.jsonl.gz").read_bytes()).splitlines())
    desk.index({file["path"]: file["text"] for file in files})
    queries = list(map(json.loads, (folder / "queries.jsonl").read_bytes().splitlines()))
    for kind, figure in figures.items():
        own = (it for it in queries if it["kind"] == kind)
        found = mean(ndcg(best_ten(desk, it["text"]), it["relevant"]) for it in own)
        assert found >= figure - SLACK, kind
    rankings = [desk.searcher.search(it["text"]) for it in queries if it["kind"] == "nothing"]
    assert mean(it.strong_count == it.exact_count for it in rankings) >= 0.75


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("sample"))
    shutil.copytree(PROJECT / "resources" / "sample", desk.folder, dirs_exist_ok=True)
    return desk.index()


def judge(hits, grades):
    labels = [next((it for it in grades if hit.name.startswith(it)), None) for hit in hits]
    return ndcg(labels, grades)


def test_the_sample_ranks_no_worse(sample):
    found = mean(judge(sample.hits(query).values(), it) for query, it in WITH_THE_WORDS.items())
    assert found >= 0.992 - SAMPLE_SLACK


def test_related_words_find_the_samples_files_that_lack_the_word(sample):
    found = mean(
        judge([hit for hit in sample.hits(query).values() if not hit.exact], grades)
        for query, grades in WITHOUT_THE_WORD.items()
    )
    assert found >= 1 - SAMPLE_SLACK
