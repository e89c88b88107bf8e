"""A file that was opened for a query comes first the next time."""

import json
import os
from pathlib import Path

import pytest

from fuzzydesk.app.recents import recents
from fuzzydesk.results.hits import Model
from fuzzydesk.results.wording import sentence
from fuzzydesk.userdata.searches import Opening, Searches, edit_searches, load_searches
from fuzzydesk.userdata.store import StoreError
from tests.desk import NOTES
from tests.extract.making import mail, zipped


def opens(desk, query, name, member=""):
    opening = Opening(query, str(desk.folder / name), member)
    edit_searches(desk.home, lambda it: it.remember(opening))


@pytest.mark.parametrize(
    ("opened_for", "asked"),
    [
        ("hadoop", "Hadoop"),
        ("spark jobs", "the job spark"),
        ("bak*", "bake"),
        ("summer", "su*"),
        ("ext:txt", "ext:txt"),
        ("+bake -cake", "+bake -cake"),
        ("18 March 2014", "18 March 2014"),
    ],
)
def test_it_comes_first_and_the_others_keep_their_order(desk, opened_for, asked):
    desk.index(NOTES | {"a.txt": "Paid 18 March 2014", "b.txt": "Due on 2014-03-18, as agreed"})
    before = desk.strong(asked)
    opens(desk, opened_for, before[-1])
    assert len(before) > 1
    assert desk.strong(asked) == [before[-1], *before[:-1]]
    assert sentence(desk.hits(asked)[before[-1]]).endswith("You opened it for this query before.")
    edit_searches(desk.home, Searches.clear_history)
    assert desk.strong(asked) == before


def test_the_latest_comes_first_and_other_queries_are_left_alone(desk):
    desk.index(NOTES | {"box.zip": zipped({"a.txt": "bake a bun", "b.txt": "bake a loaf of rye"})})
    others = {query: list(desk.hits(query)) for query in ("bake flour", "oven")}
    textbook = list(desk.hits("bake", model=Model.TEXTBOOK))
    for place in [("soup.txt",), ("box.zip", "b.txt")]:
        opens(desk, "bake", *place)
    assert desk.strong("bake")[:2] == ["box.zip:b.txt", "soup.txt"]
    assert {query: list(desk.hits(query)) for query in others} == others
    assert list(desk.hits("bake", model=Model.TEXTBOOK)) == textbook


def test_a_condition_or_a_thumb_down_outweighs_it(desk):
    desk.index(NOTES)
    for query in ("bake -sugar", "bake +yeast", "bake"):
        opens(desk, query, "cake.txt")
    assert "cake.txt" not in [*desk.hits("bake -sugar"), *desk.hits("bake +yeast")]
    desk.run("mark", "bake", desk.folder / "cake.txt", "--not-relevant")
    assert desk.strong("bake")[-1] == "cake.txt"


def test_a_fragment_teaches_nothing_about_a_word_that_the_file_lacks(desk):
    opens(desk.index(NOTES), "fl*", "lisbon.txt")
    assert (desk.strong("flight")[0], "lisbon.txt" in desk.strong("flour")) == ("lisbon.txt", False)


def test_forgetting_a_folder_forgets_its_openings(desk):
    desk.index({"Health/a.txt": "alpha", "b.txt": "alpha"})
    for name in ("Health/a.txt", "b.txt"):
        opens(desk, "alpha", name)
    desk.run("forget", desk.folder / "Health")
    assert [Path(it.path).name for it in load_searches(desk.home).opened] == ["b.txt"]


def test_the_json_names_it(desk):
    opens(desk.index(NOTES), "hadoop", "intro.txt")
    first, second, *_ = desk.json("search", "hadoop")["hits"]
    assert (first["opened"], second["opened"]) == (True, False)
    assert {"source": "opened", "degree": 1} in first["components"][0]["terms"][0]["evidence"]


def test_released_searches_open_and_damaged_ones_are_left(desk):
    desk.index(NOTES)
    desk.home.searches.write_text('{"version": 1, "saved": ["tax"], "history": ["car"]}')
    assert load_searches(desk.home) == Searches(["tax"], ["car"])
    desk.home.searches.write_text(text := json.dumps({"opened": [{"query": 1}]}))
    with pytest.raises(StoreError):
        opens(desk, "hadoop", "intro.txt")
    assert (desk.home.searches.read_text(), len(desk.found("hadoop"))) == (text, 4)


def test_recent_files_are_real_ones_that_are_still_indexed(desk):
    ages = {"old.txt": 1e8, "new.txt": 3e8, "mid.txt": 2e8, "used.txt": 4e8, "wrong.txt": 4e9}
    desk.write(dict.fromkeys(ages, "text") | {"a.eml": mail("Hello", "Hi", {"x.txt": b"x"})})
    for name, age in ages.items():
        os.utime(desk.folder / name, (age, age))
    for name in ("used.txt", "gone.txt", "used.txt"):
        opens(desk, "", name)
    found = recents(desk.index().searcher, load_searches(desk.home).opened, 2)
    assert [it.name for it in found.opened] == ["used.txt"]
    assert [it.name for it in found.changed] == ["new.txt", "mid.txt"]
    assert load_searches(desk.home).history == []
