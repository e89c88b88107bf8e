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
    assert desk.hits('"big data"')["packing.txt"].standing_in("related") == ["passport"]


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


LETTER = "Your automobile policy is renewed for a year."
CROWD = {
    f"{n}.txt": f"{text} Note {n}."
    for n, text in enumerate(
        ["The car park and the car wash.", "Insurance, more insurance.", "A car needs insurance."]
        * 6
    )
}


def test_linking_both_words_brings_a_file_to_the_first_page(desk):
    desk.index(CROWD | NOTES | {"letter.txt": LETTER})
    desk.searcher.link("car", "automobile", 0.8)
    desk.searcher.link("insurance", "policy", 0.8)
    assert desk.strong("car insurance").index("letter.txt") == 6  # right after those with both


@pytest.mark.slow
def test_a_marked_file_comes_first_at_once_until_that_is_undone(desk):
    desk.index(CROWD | {"letter.txt": LETTER, "car insurance.txt": "Named as the query."})
    letter, before = desk.folder / "letter.txt", list(desk.hits("car insurance"))
    assert "is result 1 of" in desk.run("mark", "car", "insurance", letter, "--relevant").stdout
    for query in ("car insurance", "Insurance for cars"):
        assert desk.strong(query)[0] == "letter.txt"
    for query in ("car insurance renewal", "car insurance ext:txt"):
        assert "letter.txt" in list(desk.hits(query))[:3]
    assert "letter.txt" not in desk.strong("pet insurance")
    assert not desk.hits("car insurance -automobile").keys() & {"letter.txt"}
    assert not desk.hits("+car insurance").keys() & {"letter.txt"}

    letter = letter.rename(desk.folder / "moved.txt")
    desk.run("index", "--rebuild")
    assert desk.json("search", "car insurance")["hits"][0]["marked"] is True
    assert desk.run("mark", "insurance car", letter, "--undo").returncode == 0
    assert load_corrections(desk.home) == []
    assert set(desk.hits("car insurance")) == set(before)


@pytest.mark.slow
def test_a_file_marked_as_not_relevant_sinks_for_that_query_alone(desk):
    desk.index(CROWD | {"car insurance.txt": "Named as the query."})
    desk.run("mark", "car insurance", desk.folder / "car insurance.txt", "--not-relevant")
    assert list(desk.hits("car insurance"))[-1] == "car insurance.txt"
    assert desk.hits("insurance")["car insurance.txt"].score > 0.7


@pytest.mark.slow
def test_what_mark_refuses_and_a_mark_on_a_file_that_is_gone(desk):
    file = desk.index(NOTES).folder / "cake.txt"
    assert desk.run("mark", "tax", file).returncode == 2
    assert desk.run("mark", "size:big", file, "--relevant").returncode == 2
    assert "no such file" in desk.run("mark", "tax", "nothing.txt", "--relevant").stderr
    assert load_corrections(desk.home) == []
    desk.run("mark", "tax", file, "--relevant")
    file.unlink()
    assert desk.index().run("mark", "tax", file, "--undo").returncode == 0
    assert load_corrections(desk.home) == []


def judge(desk, query, name, relevant):
    ranking = desk.searcher.search(query)
    (hit,) = ranking.hits([ranking.best_in(str(desk.folder / name))])
    desk.searcher.judge(query, ranking, hit, relevant)


@pytest.mark.parametrize(
    ("query", "other"),
    [
        ("hadoop", "hadoop -spark"),
        ("-flour", "-salt"),
        ("bread OR pizza", "bread pizza"),
        ("big", "big ext:txt"),
    ],
)
def test_a_mark_belongs_to_its_own_query(desk, query, other):
    judge(desk.index(NOTES), query, "intro.txt", True)
    judge(desk, other, "intro.txt", False)
    assert len(load_corrections(desk.home)) == 2
    assert desk.hits(query)["intro.txt"].verdict is True


def test_a_mark_for_one_word_says_nothing_of_another(desk):
    judge(desk.index(CROWD | {"letter.txt": LETTER}), "insurance", "letter.txt", True)
    assert desk.strong("pet insurance") == []
