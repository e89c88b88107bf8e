"""In a large index only candidates are scored, which drops no literal match."""

import gc
import random
import weakref
from dataclasses import replace

import numpy as np
import psutil
import pytest

from fuzzydesk.app.searcher import Searcher
from fuzzydesk.app.why import why
from fuzzydesk.index import ordering, page_limit
from fuzzydesk.ranking.parameters import DEFAULTS
from fuzzydesk.results.listing import Listing, Sort, View
from tests.desk import Desk, entry, learn_anew, linux_only

FEW = replace(DEFAULTS, all_scored=0, promising=130, sampled=150, rare_share=0.1)
CHANCE = random.Random(0)
WORDS = ["".join(CHANCE.choices("bcdfgklmnprt", k=6)) for _ in range(900)]
A, B, C = WORDS[:3]
QUERIES = [
    A,
    "common",
    f"common {A}",
    f"the {A} {B}",
    f"{A} -{B}",
    f"-{A}",
    f"+common {WORDS[400]}",
    f"{A} {B} OR {WORDS[500]} {WORDS[501]}",
    f"common {A} ext:md",
    "ext:md",
    "commom",
    f"{A[:4]}* common",
    "zebra",
    "zebra common",
    "nowhere",
]


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    desk, chance = Desk(tmp_path_factory.mktemp("large")), random.Random(1)
    writer, entries = desk.writer(), []
    for number in range(1500):
        subject = WORDS[number % 30 * 30 :][:30]
        words = chance.choices(subject, k=chance.randrange(10, 50)) + chance.choices(WORDS, k=5)
        words += ["common"] * chance.choice([0, 1, 1, 2, 5]) + ["the"] * chance.randrange(2)
        words += ["zebra", "stripes"] if number in (7, 37, 67, 97) else ["stripes"] * (number == 11)
        chance.shuffle(words)
        entries.append(
            entry(str(desk.folder / f"{number}.{'txt' if number % 9 else 'md'}"), " ".join(words))
        )
    for start in (0, 700, 1400):
        writer.update(entries[start : start + 700], [])
    writer.update([], [it.path for it in entries[5::50]])
    learn_anew(writer)
    return desk


@pytest.mark.parametrize("query", QUERIES)
def test_the_best_and_all_literal_matches_stay(large, query):
    some, every = large.searcher.search(query, parameters=FEW), large.searcher.search(query)
    order = some.order()
    assert some.order(10).tolist() == every.order(10).tolist() == order[:10].tolist()
    assert set(np.flatnonzero(every.exact).tolist()) <= set(order.tolist())
    assert (some.total, some.snapshot.live[order].all()) == (len(order), True)
    docs = np.arange(some.snapshot.size)
    assert some.log_scores(docs) == pytest.approx(every.log_scores(docs), abs=0.01)  # by the median


def test_a_search_leaves_no_cycle_that_would_keep_its_arrays(large):
    gc.disable()
    try:
        ranking = large.searcher.search(f"common {A}", parameters=FEW)
        ranking.best(5)
        matches = weakref.ref(ranking.matches[0])
        del ranking
        large.searcher.rest()
        assert matches() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("sort", [Sort.SCORE, Sort.NAME, Sort.FOLDER])
def test_ranking_all_documents_gives_the_order_of_ranking_a_few(large, monkeypatch, sort):
    def names():
        listing = Listing(large.searcher.search("ext:md"), View(sort=sort), [])
        return [listing.document(row).name for row in range(len(listing.docs))]

    expected = names()
    monkeypatch.setattr(ordering, "FEW", 0)
    assert names() == expected
    assert (expected == sorted(expected)) == (sort is Sort.NAME)


@linux_only
def test_past_the_limit_a_search_gives_its_pages_back(large, monkeypatch):
    def search():
        searcher = Searcher(large.home)
        hits = searcher.search(f"common {A}").best(10)
        searcher.snapshot().limit_memory()
        maps = psutil.Process().memory_maps()
        return hits, sum(it.rss for it in maps if it.path.startswith(str(large.home.index)))

    large.searcher.rest()
    expected, mapped = search()
    for name in ("LARGE", "RESIDENT"):
        monkeypatch.setattr(page_limit, name, 0)
    monkeypatch.setattr(page_limit, "LEAST_ROOM", -(10**12))
    assert search() == (expected, 0)
    assert mapped > 0


def test_only_guesses_are_cut(large):
    few = replace(FEW, sampled=20, promising=40, widening=1)
    some, every = (large.searcher.search(f"common {A}", parameters=it) for it in (few, DEFAULTS))
    assert some.exact_count == every.exact_count > 20
    assert some.total < 150 < every.total


def test_a_file_without_the_word_is_found_through_a_related_one(large):
    hits = large.hits("zebra", parameters=replace(FEW, sampled=1))
    assert "stripes" in [it.word for it in hits["11.txt"].components[0].terms[0].via]


def test_room_among_the_candidates_goes_to_files_with_related_words(large):
    roomy = replace(FEW, promising=400, sampled=1, rare_share=0)
    some, every = (large.searcher.search(A, parameters=it) for it in (roomy, DEFAULTS))
    assert some.total == every.total > every.exact_count
    assert np.array_equal(some.strong, every.strong)


def test_the_search_is_widened_where_promise_misleads(large):
    """Only expansion terms tell the best files from the others with a common word."""
    narrow = replace(FEW, promising=60, scarce_docs=0, widening=30)
    queries = [
        f"common {word} OR the {other}"
        for word, other in zip(WORDS[::90], WORDS[40::90], strict=True)
    ]

    def differing(parameters):
        pairs = (
            (large.searcher.search(it, parameters=own) for own in (parameters, DEFAULTS))
            for it in queries
        )
        return sum(one.order(20).tolist() != other.order(20).tolist() for one, other in pairs)

    assert differing(narrow) == 0 < differing(replace(narrow, widening=1))


def test_explain_says_that_others_come_closer(large):
    ranking = large.searcher.search(f"common {A}", parameters=replace(FEW, sampled=1))
    doc = next(it for it in ranking.matches[0].docs.tolist() if not ranking.is_candidate(it))
    verdict = why(large.searcher, ranking, ranking.snapshot.path(doc))
    assert verdict.standing.endswith("too many other files come closer.")


def test_a_file_that_is_no_candidate_is_explained_all_the_same(large):
    few = replace(FEW, sampled=1)
    ranking = large.searcher.search(f"common {A}", parameters=few)
    docs = np.flatnonzero(ranking.snapshot.live & ~ranking.listed)[:40]
    for hit in ranking.hits(docs):
        assert hit.score == pytest.approx(hit.components[0].score)
