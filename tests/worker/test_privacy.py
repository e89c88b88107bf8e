import stat

from fuzzydesk.home import Home
from fuzzydesk.search.searcher import Searcher
from tests.desk import posix_only

SKIPPED = """.hidden/a.txt .env .git/config app/node_modules/x/a.js app/__pycache__/a.pyc
    Cache/a.txt $RECYCLE.BIN/a.txt ~$draft.docx draft.txt~ #draft# id_rsa server.PEM""".split()


def test_what_is_skipped_by_default(desk):
    desk.home = Home.at(desk.folder / "own")
    desk.searcher = Searcher(desk.home)
    desk.index(dict.fromkeys([*SKIPPED, "kept.txt"], "words")).index()
    assert desk.found("NOT nothing") == ["kept.txt"]


def test_exclusions_can_be_added_and_built_in_ones_undone(desk):
    desk.index({".plan": "alpha", "old/a.txt": "alpha", "b.txt": "alpha"})
    assert desk.run("exclude", "old/", "!.plan").returncode == 0
    assert desk.found("alpha") == [".plan", "b.txt"]
    desk.run("exclude", "--remove", "old/")
    assert desk.found("alpha") == [".plan", "b.txt", "old/a.txt"]


def test_a_folder_inside_a_watched_one_can_be_forgotten(desk):
    desk.index({"private/a.txt": "xylophonist", "b.txt": "beta"})
    assert desk.run("forget", desk.folder / "private").returncode == 0
    assert b"xylophonist" not in desk.index().index_bytes()
    assert desk.found("NOT nothing") == ["b.txt"]
    desk.run("index", desk.folder / "private")
    assert desk.found("xylophonist") == ["private/a.txt"]


@posix_only
def test_only_the_owner_can_read_the_index(desk):
    desk.home.cache.mkdir(0o755, parents=True)
    desk.index({"a.txt": "alpha"})
    assert stat.S_IMODE(desk.home.cache.stat().st_mode) == 0o700
    assert stat.S_IMODE(desk.home.settings.stat().st_mode) == 0o600


def test_the_users_files_are_left_as_they_were(desk):
    desk.write({"a.txt": "alpha", "Inbox.mbox": "From a 10:30\nSubject: x\n\nbody\n"})
    before = {path: (path.stat().st_ctime_ns, path.read_bytes()) for path in desk.folder.iterdir()}
    desk.index().run("forget", desk.folder)
    assert {p: (p.stat().st_ctime_ns, p.read_bytes()) for p in desk.folder.iterdir()} == before
