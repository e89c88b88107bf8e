"""Strong results and guesses, with meaning off."""

import csv
import os
import time

import pytest

from fuzzydesk.results.export import write_csv
from fuzzydesk.results.listing import Facet, Listing, Sort, View
from tests.desk import NOTES, Desk

FILES = NOTES | {
    "Travel/beach.md": "Pack a towel for the beach, and mind the summer sun.",
    "report2025q3.txt": "Nothing to see.",
}


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("notes")).write(FILES)
    for name in FILES.keys() - {"Travel/beach.md"}:
        os.utime(desk.folder / name, (time.time() - 1e6,) * 2)
    return desk.index()


@pytest.mark.parametrize(
    ("query", "strong"),
    [
        ("pack passport", ["packing.txt"]),
        ("pasport", ["packing.txt"]),
        ("pasport -tickets", []),
        ("repo", ["report2025q3.txt"]),
        ("passport of Lisbon", []),
        ("the castle of Lisbon", ["lisbon.txt"]),
        ("when does the flight to Lisbon leave from the castle", ["lisbon.txt"]),
        ("zebra hotel", []),
        ("scuba diving passport", []),
    ],
)
def test_what_is_strong(notes, query, strong):
    assert notes.strong(query) == strong


@pytest.mark.parametrize(
    ("query", "missing"),
    [
        ("Scuba diving passport", ["Scuba", "diving"]),
        ('"hotel zebra" OR +yak', ["zebra", "yak"]),
        ('"hotel passport"', []),
        ("zebr* hotel -yak ext:xyz", ["zebr*"]),
        ("travel report", []),
    ],
)
def test_the_words_that_no_file_has(notes, query, missing):
    assert notes.searcher.search(query).missing == missing


def test_counts_facets_sorting_and_export_leave_guesses_out(notes, tmp_path):
    def listing(**view):
        return Listing(notes.searcher.search("pack passport"), View(**view), [str(notes.folder)])

    def names(found):
        return [found.ranking.snapshot.entry(doc).name for doc in found.docs]

    assert names(listing(sort=Sort.DATE)) == ["packing.txt"]
    unfolded = listing(sort=Sort.DATE, weak=True)
    assert names(unfolded)[0] == "packing.txt"
    assert "beach.md" in names(unfolded)
    assert unfolded.counts[Facet.MATCH] == {"Exact": 1}
    assert unfolded.counts[Facet.FOLDER] == {str(notes.folder): 1}
    write_csv(unfolded, tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [row["name"] for row in rows] == ["packing.txt"]


@pytest.mark.slow
def test_the_terminal_folds_guesses_and_scripts_get_them(notes):
    answer, folded = notes.json("search", "pack passport"), notes.run("search", "pack passport")
    assert [hit["weak"] for hit in answer["hits"]] == [False, True]
    assert (answer["strong"], answer["total"]) == (1, 2)
    assert "beach.md" not in folded.stdout
    assert folded.stderr == "1 result, 1 exact.\n--weak also lists 1 weaker guess.\n"
    assert "beach.md  (guess)" in notes.run("search", "pack passport", "--weak").stdout
    assert len(notes.run("search", "pack passport", "--paths").stdout.split()) == answer["total"]
    assert len(notes.run("search", "pack passport", "--paths", "--strong").stdout.split()) == 1


@pytest.mark.slow
def test_the_terminal_says_when_nothing_is_strong(notes):
    result = notes.run("search", "scuba diving hotel")
    assert result.returncode == 1
    assert result.stderr.startswith(
        "Nothing matches well. No file has “scuba” or “diving”. The closest"
    )
    assert "lisbon.txt  (guess)" in result.stdout
    assert notes.run("search", "scuba diving hotel", "--strong").stdout == ""
    assert notes.run("search", "zebra").stderr == "No results. No file has “zebra”.\n"


def test_the_fold_names_a_guess_that_is_ahead_of_all_results(desk):
    scattered = " ".join(["ticket", *(f"w{n}" for n in range(3000)), "parking"])
    desk.index(
        NOTES | {"novel.txt": f"{'Once upon a time. ' * 9}{scattered}", "parking.txt": "Parking"}
    )
    assert desk.strong("parking ticket") == ["novel.txt"]
    assert desk.searcher.search("parking ticket").leading_guess() == "parking.txt"
    assert desk.searcher.search("hadoop").leading_guess() is None
