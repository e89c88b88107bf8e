"""Scores of some documents, explanations and JSON are one computation."""

import json
import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzydesk.ranking.scorer import score
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.results.hits import Model
from fuzzydesk.userdata.sample import sample_folder
from tests.desk import Desk

QUERIES = [
    "hadoop",
    "the tax return",
    "dough -yeast",
    "+cluster data OR mortg*",
    "solar ext:pdf",
    "-spark",
]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("sample"))
    desk.folder = sample_folder()
    return desk.index()


def algebraic_sum(degrees):
    return 1 - math.prod(1 - degree for degree in degrees)


@given(st.sampled_from(QUERIES), st.sampled_from(Model), st.sets(st.integers(0, 30), max_size=9))
def test_any_documents_score_as_they_do_among_all(sample, query, model, docs):
    ranking, docs = sample.searcher.search(query, model), np.array(sorted(docs), np.int64)
    some = score(ranking.plan.components, ranking.memberships, Selection.of(docs))
    assert some.logs.tolist() == pytest.approx(ranking.log_scores(docs).tolist(), rel=1e-12)


@pytest.mark.parametrize("model", Model)
def test_every_number_in_the_json_adds_up(sample, model):
    output = sample.run("search", "-", "--json", "--model", model, stdin="\n".join(QUERIES)).stdout
    hits = [hit for line in output.splitlines() for hit in json.loads(line)["hits"]]
    sources = set()
    for hit in hits:
        assert hit["score"] == pytest.approx(algebraic_sum(it["score"] for it in hit["components"]))
        for component in hit["components"]:
            terms = component["terms"]
            assert component["score"] == pytest.approx(math.prod(it["membership"] for it in terms))
            for term in terms:
                evidence = {it["source"]: it["degree"] for it in term["evidence"]}
                total = algebraic_sum(evidence.values())
                expected = 1 - total if term["negated"] else total ** term["weight"]
                assert term["membership"] == pytest.approx(expected, abs=1e-9)
                via = algebraic_sum([term["via_rest"], *(it["strength"] for it in term["via"])])
                by_words = algebraic_sum(evidence.get(it, 0) for it in ("related", "context"))
                assert via == pytest.approx(by_words, abs=1e-9)
                sources |= evidence.keys()
    assert sources == {"word", "related", *(["context", "floor"] if model is Model.DEFAULT else [])}


def test_the_terminal_shows_numbers_that_add_up(sample):
    output = sample.run("search", "hadoop", "--explain", "--limit", 0, COLUMNS="300").stdout
    found = re.findall(r"(\S+) +hadoop: not in the file\n((?:.*via .*\n)+)", output)
    assert len(found) > 1
    for membership, via in found:
        degrees = map(float, re.findall(r"\d\.\S+", via))
        assert algebraic_sum(degrees) == pytest.approx(float(membership), abs=0.015)
