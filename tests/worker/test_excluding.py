"""What the user excludes or forgets, and what is skipped unasked."""

import os
import unicodedata

import pytest

from fuzzydesk.app.searcher import Searcher
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import Settings, load_settings
from fuzzydesk.worker.catalog import Catalog
from fuzzydesk.worker.scan.exclusions import as_stored
from fuzzydesk.worker.scan.scope import Scope
from fuzzydesk.worker.scan.walk import scan
from tests.desk import Desk, linux_only, posix_only
from tests.extract.making import zipped

pytestmark = pytest.mark.slow

DECOMPOSED = unicodedata.normalize("NFD", "Ärzte")
FILES = [
    "Health/a.txt",
    "Work/Health/a.txt",
    "Tax/Private/a.txt",
    "Photos [2020]/a.txt",
    "Photos 2/a.txt",
    "old/Trip [1]/a.txt",
    "old/Trip 1/a.txt",
    "#misc/a.txt",
    f"{DECOMPOSED}/a.txt",
    f"{DECOMPOSED}.txt",
    "Café.txt",
    "b[.txt",
]
SKIPPED = """.hidden/a.txt .env .git/config app/node_modules/x/a.js app/__pycache__/a.pyc
    $RECYCLE.BIN/a.txt ~$draft.docx draft.txt~ #draft# id_rsa server.PEM CERT.PFX Me.P12 a.PPK
    src/CVS/Entries src/CVS/Root share/Trash/files/a.txt share/Trash/info/a.trashinfo
    Library/Caches/a.txt build/CACHEDIR.TAG build/a.txt Default/Cache/Cache_Data/f_1
    app/venv/pyvenv.cfg app/venv/bin/tool AppData/Local/a.txt Post/.Trash/cur/1
    Post/.notmuch/xapian Post/.Sent/.hidden""".split()
KEPT = """Receipts/CVS/a.txt House/Trash/a.txt Geocaching/Caches/a.txt Cache/a.txt talk.key
    Python/venv/notes.txt Post/cur/1 Post/.Sent/cur/1
    Post/.Lists.2020/new/1 Post/.Lists.2020/cur/1""".split()


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    return Desk(tmp_path_factory.mktemp("shelf")).write(dict.fromkeys(FILES, "alpha"))


def left_out(desk, *lines):
    scope = Scope(Settings([str(desk.folder)], exclusions=list(lines)), desk.home)
    found = set(scan(scope.roots, scope, set()).files.missing_from(Catalog()))
    assert found == {
        str(desk.folder / it) for it in FILES if scope.includes(str(desk.folder / it), False)
    }
    return sorted(set(FILES) - set(map(desk.label, found)))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("{folder}/Health", ["Health/a.txt"]),
        ("~/files/Health/", ["Health/a.txt"]),
        ("~/files/Tax/*/a.txt", ["Tax/Private/a.txt"]),
        ("~/files/Photos [2020]", ["Photos [2020]/a.txt"]),
        ("~/files", sorted(FILES)),
        ("./Health", ["Health/a.txt"]),
        (".\\Health\\", ["Health/a.txt"]),
        ("/Health", ["Health/a.txt"]),
        ("Health", ["Health/a.txt", "Work/Health/a.txt"]),
        ("Tax\\Private", ["Tax/Private/a.txt"]),
        ("Photos [2020]/", ["Photos [2020]/a.txt"]),
        ("Photos [0-9]/", ["Photos 2/a.txt"]),
        ("Trip [1]/", ["old/Trip 1/a.txt", "old/Trip [1]/a.txt"]),
        # On Windows a backslash separates folders, so the line is not escaped and reads both ways.
        ("old/Trip [1]", ["old/Trip 1/a.txt"] * (os.sep != "/") + ["old/Trip [1]/a.txt"]),
        ("#misc", ["#misc/a.txt"]),
        ("b[.txt", ["b[.txt"]),
        ("Ärzte*", [f"{DECOMPOSED}.txt", f"{DECOMPOSED}/a.txt"]),
        ("~/files/Ärzte", [f"{DECOMPOSED}/a.txt"]),
        (unicodedata.normalize("NFD", "Café.txt"), ["Café.txt"]),
        ("[z-a]", []),
    ],
)
def test_paths_work_as_paths(shelf, monkeypatch, line, expected):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(shelf.root))
    line = as_stored(line.format(folder=shelf.folder), [str(shelf.folder)])
    assert left_out(shelf, line) == expected


@posix_only
def test_a_pattern_that_looks_like_the_top_of_the_path_stays_a_pattern(shelf):
    assert left_out(shelf, f"/{shelf.folder.parts[1]}") == []


@linux_only
@pytest.mark.parametrize("ignores_case", [False, True])
def test_patterns_follow_the_file_systems_letter_case(desk, ignores_case):
    desk.write({"Notes.LOG": "alpha"})
    if ignores_case:  # there, the name in any case is the same file
        os.link(desk.folder / "Notes.LOG", desk.folder / "nOTES.log")
    assert desk.settle(exclusions=["*.log"]).index().found("alpha") == ["Notes.LOG"] * (
        not ignores_case
    )


@posix_only
def test_exclude_says_how_many_documents_left(desk):
    desk.index(dict.fromkeys(FILES, "alpha") | {"Work/Health/b.zip": zipped({"in.txt": "alpha"})})
    (desk.root / "link").symlink_to(desk.folder / "Tax")
    result = desk.run(
        "exclude", "./Health", desk.root / "link/Private", "Helth", cwd=desk.folder / "Work"
    )
    assert result.stdout == "4 documents left the index. It now has 10.\n"
    assert result.stderr == "fuzzydesk: warning: “Helth” matches no document in the index.\n"
    assert desk.found("dir:health OR dir:tax") == ["Health/a.txt"]
    assert desk.run("exclude", "files/Health", cwd=desk.root).stdout.startswith("1 document left")
    assert desk.run("exclude", "--remove", "./Health", cwd=desk.folder / "Work").returncode == 0
    assert len(desk.found("dir:health")) == 3


@posix_only
def test_an_existing_name_is_taken_literally(desk):
    desk.index(dict.fromkeys(["a*b/1.txt", "aXb/1.txt", "sp /1.txt"], "alpha"))
    desk.run("exclude", "./a*b", "./sp ", cwd=desk.folder)
    assert desk.run("forget", "", cwd=desk.folder).returncode == 2
    assert desk.found("alpha") == ["aXb/1.txt"]


def test_forget_says_how_many_documents_left(desk):
    desk.index(dict.fromkeys(FILES, "alpha"))
    (desk.folder / "Empty").mkdir()
    mistyped, empty, right = (
        desk.run("forget", desk.folder / it) for it in ("Helth", "Empty", "Ärzte")
    )
    assert (mistyped.returncode, mistyped.stdout) == (2, "")
    assert "does not exist" in mistyped.stderr
    assert (empty.stdout, "warning" in empty.stderr) == ("0 documents left the index.\n", True)
    assert "1 document left the index" in right.stdout
    assert load_settings(desk.home).forgotten == [
        str(desk.folder / it) for it in ("Empty", DECOMPOSED)
    ]


def test_things_are_skipped_for_what_they_are_and_not_for_their_name(desk):
    desk.home = Home.at(desk.folder / "own")
    desk.searcher = Searcher(desk.home)
    desk.index(dict.fromkeys([*SKIPPED, *KEPT], "words")).index()
    assert desk.found("NOT nothing") == desk.found("words") == sorted(KEPT)


def test_a_skipped_folder_is_explained_and_can_be_brought_back(desk):
    desk.index(dict.fromkeys(["Trash/files/a.txt", "Trash/info/a"], "alpha"))
    assert (
        "which is trash" in desk.run("explain", "alpha", desk.folder / "Trash/files/a.txt").stdout
    )
    desk.run("exclude", "!Trash/")
    assert len(desk.found("alpha")) == 2


def test_the_chosen_folder_is_the_maildir(desk):
    desk.write(
        {"cur/1": "alpha", ".Sent/cur/2": "alpha", "old.zip": zipped({".Sent/cur/3": "alpha"})}
    )
    desk.watch()
    (desk.folder / ".Drafts").mkdir()
    desk.write({"sentinel.txt": "beta"}).wait_for("beta", ["sentinel.txt"])
    desk.write({".Drafts/cur/4": "alpha"})
    desk.wait_for("alpha", [".Drafts/cur/4", ".Sent/cur/2", "cur/1", "old.zip:.Sent/cur/3"])


def test_a_folder_leaves_once_it_is_marked_as_a_cache(desk):
    desk.write({"target/a.txt": "alpha"}).watch()
    assert desk.found("alpha") == ["target/a.txt"]
    desk.write({"target/CACHEDIR.TAG": "Signature"}).wait_for("alpha", [])
