"""Small cases from other search tools' bug reports."""

import json

import pytest

from tests.desk import SHARED, needs_shared

FILE = SHARED / "cases" / "spellings.jsonl"
CASES = list(map(json.loads, FILE.read_text("utf-8").splitlines())) if FILE.exists() else []


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_each_finds_what_it_must_and_nothing_else(desk, case):
    assert desk.index(case["files"]).found(case["query"]) == case["must_find"]
