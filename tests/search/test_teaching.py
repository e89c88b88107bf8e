import json

import pytest

from fuzzydesk.userdata.corrections import Judgement, Link, load_corrections
from fuzzydesk.userdata.searches import load_searches
from fuzzydesk.userdata.settings import load_settings
from tests.desk import NOTES


def via(desk, query, name):
    ranking = desk.searcher.search(query)
    (hit,) = ranking.hits([ranking.best_in(str(desk.folder / name))])
    return {it.word for it in hit.components[0].terms[0].via}


@pytest.mark.slow
def test_a_cut_word_no_longer_counts_even_by_context(desk):
    assert "spark" in via(desk.index(NOTES), "hadoop", "intro.txt")
    desk.run("related", "Hadoop", "--unlink", "Sparks")
    desk.run("index", "--rebuild")
    assert "spark" not in via(desk, "hadoop", "intro.txt")
    assert "hadoop" not in [row["word"] for row in desk.json("related", "spark")["related"]]


def test_a_linked_word_brings_its_files_however_weakly(desk):
    desk.index(NOTES).run("related", "big data", "--link", "passport", "--strength", "0.1")
    assert desk.hits('"big data"')["packing.txt"].related_through == ["passport"]


def test_a_judgement_moves_the_links_behind_a_result(desk):
    def strength(word):
        return {it.word: it.strength for it in desk.searcher.related("dough")}.get(word, 0)

    ranking = desk.index(NOTES).searcher.search("dough")
    (pizza,), before = (
        ranking.hits([ranking.best_in(str(desk.folder / "pizza.txt"))]),
        strength("oven"),
    )
    assert "tomato" not in via(desk, "dough", "soup.txt")
    desk.searcher.judge("dough", ranking, pizza, True)
    assert strength("oven") > before
    assert "tomato" in via(desk, "dough", "soup.txt")
    desk.searcher.judge("dough", ranking, pizza, False)
    assert len(load_corrections(desk.home)) == 1
    assert strength("oven") < before


@pytest.mark.parametrize(
    ("query", "suggestion"),
    [
        ("hadop -flouur", "hadoop -flour"),
        ("qassport", "passport"),
        ("zzzzzz", None),
        ("hadoop", None),
    ],
)
@pytest.mark.slow
def test_suggestions(desk, query, suggestion):
    assert desk.load(NOTES).json("search", query).get("suggestion") == suggestion


def test_corrections_that_do_not_parse_are_reported_and_kept(desk):
    desk.index(NOTES).home.corrections.write_text('{"corrections": [7]}')
    result = desk.run("related", "hadoop", "--link", "soup")
    assert (result.returncode, "thesaurus.json" in result.stderr) == (2, True)
    assert desk.home.corrections.read_text() == '{"corrections": [7]}'


def test_data_of_format_1_opens_whole(desk):
    link = {"term": '"big data"', "word": "spark", "strength": 0.5}
    judgement = {"query": "q", "path": "/a", "member": "m", "relevant": True, "steps": [link]}
    settings = {
        "folders": [str(desk.folder)],
        "forgotten": [str(desk.folder / "a")],
        "language": "german",
        "exclusions": ["*.log"],
        "recognise_scans": False,
        "image_folders": [str(desk.folder)],
        "paused": True,
    }
    desk.home.create()
    for name, data in {
        "settings.json": settings,
        "searches.json": {"saved": ["a"], "history": ["b"]},
        "thesaurus.json": {"corrections": [link, judgement]},
    }.items():
        (desk.home.data / name).write_text(json.dumps({"version": 1, **data}))
    assert {key: getattr(load_settings(desk.home), key) for key in settings} == settings
    assert (load_searches(desk.home).saved, load_searches(desk.home).history) == (["a"], ["b"])
    expected = Link('"big data"', "spark", 0.5)
    assert load_corrections(desk.home) == [expected, Judgement("q", "/a", "m", True, (expected,))]
