"""Pieces of names, and the names of folders."""

import pytest

from tests.desk import NOTES, Desk

NAMES = [
    "QuarterlyRoadmapReview_v12.txt",
    "AnnaKellerCV2026.txt",
    "user_profile.py",
    "Budget 2026.csv",
    "passport.txt",
    "parents.txt",
    "rent.txt",
    "scan0042.txt",
    "MietvertragÄnderung.txt",
    "2024_03_17 minutes.txt",
]
FOLDERS = {
    "Dentist/march.txt": "Invoice for a filling",
    "Garage/april.txt": "Invoice for new tyres",
    "Work/Project Kestrel/Plans/one.txt": "Milestones",
    "Work/ProjectHeron/two.txt": "Milestones",
    "Work/Kestrels and hawks/three.txt": "Birds",
}


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    files = {name: f"filler {number}" for number, name in enumerate(NAMES)}
    return Desk(tmp_path_factory.mktemp("named")).index(NOTES | files | FOLDERS)


@pytest.mark.parametrize(
    ("query", "start"),
    [
        ("roadmap", "Quarterly"),
        ("roadmap review", "Quarterly"),
        ("quarterlyroad", "Quarterly"),
        ("v12", "Quarterly"),
        ("cv", "Anna"),
        ("keller cv 2026", "Anna"),
        ("userprof", "user_"),
        ("UserProfile", "user_"),
        ("budget2026", "Budget"),
        ("budgets", "Budget"),
        ("0042", "scan"),
        ("anderung", "Miet"),
        ("vertrag", "Miet"),
        ("2024-03-17", "2024_"),
        ("name:*map*", "Quarterly"),
        ("name:user*file", "user_"),
        ("*.py", "user_"),
    ],
)
def test_a_piece_of_a_name_finds_the_file_first(named, query, start):
    assert next(iter(named.hits(query))).startswith(start)
    assert [name[: len(start)] for name in named.found(query)] == [start]


def test_a_short_piece_inside_a_word_is_only_a_guess(named):
    hits = named.hits("rent")
    assert [(name, hit.exact) for name, hit in hits.items()] == [
        ("rent.txt", True),
        ("parents.txt", False),
    ]
    (term,) = hits["parents.txt"].components[0].terms
    assert list(term.evidence) == ["name"]
    assert "parents.txt" in named.found("NOT rent")
    assert list(named.hits("spo")) == ["passport.txt"]


def test_no_piece_runs_from_one_name_into_the_next(desk):
    desk.index({"alpha": "one", "bravo": "two", "charlie": "three"})
    assert desk.found("alphabravo OR bravoalpha OR name:al*vo OR name:br*ha") == []


@pytest.mark.slow
def test_a_folders_name_is_evidence(named):
    assert next(iter(named.hits("dentist invoice"))) == "Dentist/march.txt"
    assert named.found("dentist invoice") == ["Dentist/march.txt"]
    assert named.found("invoice NOT dentist") == ["Garage/april.txt"]
    assert named.found("heron milestones") == ["Work/ProjectHeron/two.txt"]
    assert "dentist: in the folder" in named.run("search", "dentist", "--explain").stdout


def test_the_watched_folder_and_those_above_it_are_no_evidence(named):
    assert named.found(f"{named.folder.name} OR {named.root.name}") == []
    assert named.found(f"dir:{named.root.name.rstrip('0123456789')}") == []
    assert named.found(f"dir:{named.root.name} ext:py") == ["user_profile.py"]


@pytest.mark.parametrize(
    ("value", "names"),
    [
        ("kestrel", ["one"]),
        ("heron", ["two"]),
        ('"project kestrel"', ["one"]),
        ("kestrel/plans", ["one"]),
        ("kestrel*", ["three", "one"]),
        ("*ero*", ["two"]),
        ("kest", []),
        ("plans/kestrel", []),
    ],
)
def test_dir_takes_words_of_a_name(named, value, names):
    assert [it.rpartition("/")[2][:-4] for it in named.found(f"dir:{value}")] == names


@pytest.mark.slow
def test_commands_list_folders_only_when_asked(named):
    def listed(query):
        hits = named.json("search", query, "--exact")["hits"]
        return [(named.label(hit["path"]), hit["folder"]) for hit in hits]

    assert listed("dentist") == [("Dentist/march.txt", False)]
    assert listed("dentist type:folder") == [("Dentist", True)]
    assert named.json("status")["documents"] == len(NOTES) + len(NAMES) + len(FOLDERS)


@pytest.mark.parametrize("query", ["dentist invoice", "hadoop", "kestrel OR flour", "NOT work"])
def test_folders_among_the_results_leave_the_files_scores_alone(named, query):
    mixed = named.hits(query, with_folders=True)
    files = {name: hit.score for name, hit in mixed.items() if not hit.is_folder}
    assert files == pytest.approx({name: hit.score for name, hit in named.hits(query).items()})


@pytest.mark.slow
def test_a_renamed_folder_is_found_by_its_new_name(desk):
    desk.index({"Plumber/a.txt": "bill"})
    (desk.folder / "Plumber").rename(desk.folder / "Roofer")
    assert (desk.index().found("plumber"), desk.found("roofer")) == ([], ["Roofer/a.txt"])
    assert desk.found("type:folder") == ["Roofer"]
