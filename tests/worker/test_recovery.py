"""Kills, a full disk, damage, and other processes."""

import os
import random
import shutil
import signal
import time
from contextlib import suppress

import psutil
import pytest

from fuzzydesk.index import stored
from fuzzydesk.index.blocks import DamagedIndexError
from fuzzydesk.worker import indexer
from fuzzydesk.worker.control import running_status
from tests import faults
from tests.desk import NOTES, Desk, contents, linux_only, posix_only, wait_until
from tests.extract.making import zipped
from tests.faults import constant, fault

pytestmark = pytest.mark.slow

WORDS = " ".join(NOTES.values()).split()
SMALL_COMMITS = [constant(indexer, "BATCH_BYTES", 1)]


def churn(desk, chance, count):
    def text():
        return "common " + " ".join(chance.choices(WORDS, k=200))

    for path in chance.sample(paths := sorted(desk.folder.iterdir()), min(len(paths), 3)):
        path.unlink() if chance.random() < 0.5 else path.replace(path.with_stem(f"m{path.stem}"))
    desk.write({f"{chance.randrange(400)}.txt": text() for _ in range(count)})
    desk.write({"box.zip": zipped({f"{chance.randrange(60)}-{n}.txt": text() for n in range(40)})})


def assert_equals_a_clean_index(desk, tmp_path_factory):
    clean = Desk(tmp_path_factory.mktemp("clean"))
    clean.folder = desk.folder
    assert contents(desk.searcher.snapshot()) == contents(clean.index().searcher.snapshot())


def test_thirty_kills_at_random_moments(desk, tmp_path_factory):
    chance, interrupted = random.Random(0), 0
    for kill in range(30):
        churn(desk, chance, 80)
        before = set(desk.home.index.glob("*"))
        process = desk.start(
            "index", desk.folder, *["--rebuild"] * (kill % 10 == 9), faults=SMALL_COMMITS
        )
        # The moments that matter begin with the first write.
        wait_until(lambda before=before: set(desk.home.index.glob("*")) - before)
        time.sleep(chance.uniform(0, 0.25) if kill else 0)
        interrupted += process.poll() is None
        process.kill()
        process.wait()
        assert all("common" in hit.snippet.text for hit in desk.hits("+common").values())
    assert interrupted >= 15
    assert desk.run("index").returncode == 0
    assert_equals_a_clean_index(desk, tmp_path_factory)
    assert len(list(desk.home.index.glob("*.toc*"))) == 1


@posix_only
@pytest.mark.parametrize("room", [0, 300, 20_000])
def test_a_full_disk_loses_nothing(desk, tmp_path_factory, room):
    before = contents(desk.index(NOTES).searcher.snapshot())
    desk.write({"new.txt": " ".join(f"word{n}" for n in range(9000))})
    process = desk.start("index", faults=[fault(faults.resource_limit, "RLIMIT_FSIZE", room)])
    assert "Cannot update the index" in process.communicate()[0]
    assert process.returncode == 2
    assert contents(desk.searcher.snapshot()) == before
    assert_equals_a_clean_index(desk.index(), tmp_path_factory)


def flip(path, chance):
    data = bytearray(path.read_bytes())
    data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
    path.write_bytes(data)


DAMAGE = {
    "flipped": flip,
    "truncated": lambda path, chance: os.truncate(path, chance.randrange(path.stat().st_size)),
    "emptied": lambda path, _: os.truncate(path, 0),
}


@pytest.mark.parametrize(
    "pattern", ["MAIN_*.arrays", "inverted*", "term_vectors*", "correlations*", "*.toc"]
)
@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_reported_once_and_repaired(desk, pattern, damage):
    desk.write(NOTES).run("index", desk.folder)
    expected = desk.run("search", "hadoop").stdout
    DAMAGE[damage](min(desk.home.index.glob(pattern)), random.Random(pattern))
    first, second = desk.run("search", "hadoop"), desk.run("search", "hadoop")
    assert (first.stdout, first.stderr.count("damaged")) == (expected, 1)
    assert (second.stdout, second.stderr.count("damaged")) == (expected, 0)


@pytest.mark.parametrize("lost", ["*.toc", "MAIN_*.arrays", "another format"])
def test_a_lost_or_outdated_index_is_rebuilt_unasked(desk, lost):
    old = [constant(stored, "FORMAT", 99)] if lost == "another format" else []
    desk.write(NOTES).start("index", desk.folder, faults=old).wait()
    for path in desk.home.index.glob(lost):
        path.unlink()
    assert desk.json("search", "hadoop")["total"] == 5


def test_searches_all_through_commits_and_merges(desk):
    desk.index({"fixed/a.txt": "anchor"})
    desk.start("watch", faults=SMALL_COMMITS)
    seen, chance = [], random.Random(0)
    while len(seen) < 25:
        desk.write({f"{chance.randrange(90)}.txt": " ".join(chance.choices(WORDS, k=900))})
        assert list(desk.hits("+anchor")) == ["fixed/a.txt"]
        assert all(hit.score for hit in desk.hits("hadoop -anchor").values())
        if (snapshot := desk.searcher.snapshot()) not in seen:
            seen.append(snapshot)
    assert max(len(snapshot.readers) for snapshot in seen) < 15


@pytest.mark.parametrize("text", ["{broken", "[]", '{"folders": "x"}', '{"version": 99}'])
def test_settings_that_do_not_parse_are_reported_and_kept(desk, text):
    desk.index({"a.txt": "alpha"}).home.settings.write_text(text)
    result = desk.run("index", desk.folder)
    assert (result.returncode, desk.home.settings.read_text()) == (2, text)
    assert "settings.json" in result.stderr
    assert desk.found("alpha") == ["a.txt"]


def test_work_is_handed_to_the_running_writer(desk):
    desk.write({"a.txt": "alpha"}).start("watch", desk.folder)
    desk.wait_for("alpha", ["a.txt"])
    other = desk.root / "other"
    other.mkdir()
    (other / "b.txt").write_text("xylophonist")
    assert "`fuzzydesk watch` (process" in desk.run("index", other).stderr
    assert desk.found("xylophonist") == ["../other/b.txt"]
    assert desk.run("forget", other).returncode == 0
    assert b"xylophonist" not in desk.index_bytes()


def test_a_command_gets_a_file_that_the_running_writer_would_let_settle(desk):
    desk.index({"a.txt": "alpha"}).start("watch", faults=[faults.events_never_settle])
    wait_until(lambda: running_status(desk.home))
    desk.write({"b.txt": "xylophonist"})
    assert "`fuzzydesk watch` (process" in desk.run("index").stderr
    assert desk.found("xylophonist") == ["b.txt"]


@posix_only
@pytest.mark.parametrize("sign", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_stopping_leaves_no_process_behind(desk, sign):
    process = desk.write(NOTES).start("watch", desk.folder)
    wait_until(lambda: desk.found("hadoop"))
    family = psutil.Process(process.pid).children(recursive=True)
    assert family
    (os.killpg if sign == "SIGINT" else os.kill)(process.pid, getattr(signal, sign))
    assert "Traceback" not in process.communicate(timeout=30)[0]
    wait_until(lambda: not any(map(is_running, family)))


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_an_unfinished_index_says_so(desk):
    desk.write(NOTES).start(
        "index", desk.folder, faults=[faults.killed_after_the_first_commit]
    ).wait()
    assert desk.json("status")["complete"] is False
    for arguments in (["search", "hadoop", "--json"], ["search", "zebra"], ["related", "hadoop"]):
        assert "incomplete" in desk.run(*arguments).stderr
    desk.run("index")
    assert desk.json("status")["complete"] is True
    assert "incomplete" not in desk.run("search", "hadoop").stderr
    desk.run("forget", desk.write({"old/a.txt": "a"}).folder / "old")
    assert desk.json("status")["complete"] is True
    desk.write({"new.txt": "new"}).start(
        "index", faults=[faults.killed_after_the_first_commit]
    ).wait()
    assert "incomplete" in desk.run("status").stdout


@posix_only
@pytest.mark.parametrize(
    "lost", ["cache", "cache/index", "cache/index/MAIN_*.arrays", "cache/requests", "cache/index/*"]
)
def test_the_cache_is_deleted_under_the_writer(desk, lost):
    process = desk.write(NOTES).watch()
    for path in list(desk.home.data.glob(lost)):
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()
    desk.write({"later.txt": "hadoop"})

    def rebuilt():
        with suppress(DamagedIndexError):
            return len(desk.found("hadoop")) == 5

    wait_until(rebuilt)
    assert f"(process {process.pid})" in desk.run("index").stderr


@posix_only
def test_no_second_writer_gets_in_while_the_cache_is_gone(desk):
    process = desk.write(NOTES).watch()
    process.send_signal(signal.SIGSTOP)
    shutil.rmtree(desk.home.cache)
    command = desk.start("index")
    wait_until(lambda: desk.home.requests.exists() and list(desk.home.requests.iterdir()))
    time.sleep(1)
    assert not desk.home.index.exists()
    process.send_signal(signal.SIGCONT)
    assert (command.wait(60), len(desk.found("hadoop"))) == (0, 4)


def test_an_unforeseen_error_is_reported_and_logged_without_text(desk):
    process = desk.write(NOTES).start(
        "index", desk.folder, faults=[fault(faults.learning_raises, "xylophonist")]
    )
    assert "Indexing failed with ValueError" in process.communicate()[0]
    assert (process.returncode, len(desk.found("hadoop"))) == (2, 4)
    assert "xylophonist" not in (desk.home.cache / "worker.log").read_text()


@linux_only
def test_a_machine_without_shared_memory(desk):
    assert (
        desk.write(NOTES).start("index", desk.folder, faults=[faults.no_shared_memory]).wait() == 0
    )
