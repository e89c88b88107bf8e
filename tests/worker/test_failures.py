"""A reader that hangs, crashes or is stopped, and a file that is locked for a while."""

import os
import signal
import time

import psutil
import pytest

from fuzzydesk.index.entry import Stamp
from fuzzydesk.worker.readers import process
from fuzzydesk.worker.readers.child import Job
from tests import faults
from tests.desk import posix_only, wait_until
from tests.extract.making import zipped
from tests.faults import constant, fault

pytestmark = pytest.mark.slow

NAMES = ["before.txt", "stuck.txt", "after.txt"]


class Stuck:
    """A reader that is in the middle of three files, at a pipe that nobody writes to."""

    def __init__(self, desk):
        desk.write({"before.txt": "alpha", "after.txt": "omega"})
        self.pipe = desk.folder / "stuck.txt"
        os.mkfifo(self.pipe)
        self.reader, self.problems = process.Reader(desk.root), {}
        self.reader.submit(
            [Job(n, str(desk.folder / it), Stamp(5, 0, 0, 0)) for n, it in enumerate(NAMES, 1)]
        )
        wait_until(lambda: self.collect(1))

    def collect(self, count):
        self.problems.update((entry.name, entry.problem) for _, entry in self.reader.collect())
        return len(self.problems) >= count

    def signal(self, number):
        wait_until(lambda: not self.collect(2) and self.reader.current)
        connection = self.reader.connection
        (process,) = (
            it for it in psutil.Process().children() if "spawn_main" in " ".join(it.cmdline())
        )
        process.send_signal(number)
        wait_until(lambda: self.collect(2) or self.reader.connection is not connection)

    def outcome(self):
        wait_until(lambda: self.collect(3))
        assert self.problems["before.txt"] is self.problems["after.txt"] is None
        return self.problems["stuck.txt"]


@pytest.fixture
def stuck(desk):
    made = Stuck(desk)
    yield made
    made.reader.stop()


@posix_only
def test_a_crash_costs_only_its_file(stuck):
    stuck.signal(signal.SIGSEGV)
    problem = stuck.outcome()
    assert (problem.reason, problem.passing, "crashed" in problem.detail) == (
        "damaged",
        False,
        True,
    )


@posix_only
def test_a_reader_that_is_killed_tries_again_and_blames_no_file(stuck):
    stuck.signal(signal.SIGKILL)
    assert "stuck.txt" not in stuck.problems
    stuck.signal(signal.SIGTERM)
    problem = stuck.outcome()
    assert (problem.reason, problem.passing) == ("unreadable", True)


@posix_only
def test_a_file_that_does_not_answer_is_given_up_for_now(stuck, monkeypatch):
    monkeypatch.setattr(process, "TIME_LIMIT", 2)
    problem = stuck.outcome()
    assert (problem.passing, "took more than" in problem.detail) == (True, True)


@posix_only
def test_sleep_does_not_count_as_reading_time(stuck, monkeypatch):
    wait_until(lambda: not stuck.collect(2) and stuck.reader.current)
    monkeypatch.setattr(time, "monotonic", lambda real=time.monotonic: real() + 3600)
    for _ in range(20):
        assert not stuck.collect(2)
        time.sleep(0.02)


@posix_only
def test_superseded_jobs_are_skipped(stuck):
    stuck.reader.drop({3})
    time.sleep(0.3)  # for the message to arrive
    with stuck.pipe.open("w"):
        stuck.pipe.unlink()  # or the reader would wait for it again, to take its fingerprint
    wait_until(lambda: stuck.collect(2) and not stuck.reader.backlog)
    assert list(stuck.problems) == NAMES[:2]


def test_a_parser_that_never_ends_is_stopped(desk):
    desk.in_every_process(faults.markdown_never_ends)
    desk.write({"a.md": "alpha", "b.txt": "alpha"})
    desk.start("index", desk.folder, faults=[constant(process, "TIME_LIMIT", 3)]).wait()
    assert (list(desk.problems()), desk.found("alpha")) == (["a.md"], ["b.txt"])


@pytest.fixture
def lock(desk):
    """While it exists no file opens, and none looks changed: so it is with a lock on Windows."""
    flag = desk.root / "locked"
    desk.in_every_process(fault(faults.files_are_locked_with, flag))
    return flag


def test_a_locked_file_keeps_its_text_and_is_read_by_the_next_command(desk, lock):
    desk.index({"a.txt": "alpha", "b.zip": zipped({"in.txt": "alpha"})})
    lock.touch()
    desk.write({"a.txt": "omega", "b.zip": zipped({"new.txt": "omega"}), "c.txt": "omega"}).run(
        "index"
    )
    assert desk.problems() == dict.fromkeys(["a.txt", "b.zip", "c.txt"], "unreadable")
    assert desk.found("alpha") == ["a.txt", "b.zip:in.txt"]
    before = desk.serial()
    desk.run("index")
    assert desk.serial() == before
    lock.unlink()
    desk.run("index")
    assert (desk.found("omega"), desk.found("alpha")) == (["a.txt", "b.zip:new.txt", "c.txt"], [])
    assert desk.problems() == {}


def test_a_locked_file_is_tried_again_unasked(desk, lock):
    desk.watch()
    lock.touch()
    desk.write({"a.txt": "alpha"})
    wait_until(desk.problems)
    lock.unlink()
    desk.wait_for("alpha", ["a.txt"])
