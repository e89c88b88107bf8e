"""Damage in a large file shows when its block is read, or when the worker scrubs."""

import random

import pytest

from fuzzydesk.app.searcher import Trouble
from fuzzydesk.index import arrayfile
from fuzzydesk.index.blocks import DamagedIndexError
from fuzzydesk.worker.control import Request, tickets
from tests import faults
from tests.desk import NOTES, entry, posix_only, wait_until
from tests.faults import constant, fault

pytestmark = pytest.mark.slow


@pytest.fixture
def damaged(desk, monkeypatch):
    """In the stored text of `long.txt`, far from all else."""
    monkeypatch.setattr(arrayfile, "SMALL_FILE", 0)
    desk.in_every_process(constant(arrayfile, "SMALL_FILE", 0))
    chance = random.Random(0)
    noise = [chance.randbytes(4).hex() for _ in range(30_000)]
    desk.index(NOTES | {"long.txt": " ".join([*noise[:15_000], "xylophonist", *noise[15_000:]])})
    desk.expected = desk.run("search", "xylophonist").stdout
    snapshot = desk.searcher.snapshot()
    reader, doc = snapshot.place(int(snapshot.docs_of([str(desk.folder / "long.txt")])[0]))
    text = reader.segment.text_of(doc)
    (number,) = (it for it in range(len(text)) if "xylophonist" in text.passage(it))
    passage, file = reader.full_entry(doc).passages[number], reader.segment.files[0]
    del snapshot, reader, text
    desk.searcher = type(desk.searcher)(desk.home)
    data = bytearray(file.read_bytes())
    data[data.index(passage) + 100] ^= 1
    file.write_bytes(data)
    return desk


def test_a_search_that_reads_no_damaged_block_does_not_wait(damaged):
    result = damaged.run("search", "hadoop")
    assert (result.returncode, "damaged" in result.stderr) == (0, False)
    assert damaged.run("check").returncode == 2


def test_a_search_that_meets_damage_has_it_repaired(damaged):
    result = damaged.run("search", "xylophonist")
    assert (result.stdout, result.stderr.count("damaged")) == (damaged.expected, 1)
    assert damaged.run("check").returncode == 0


def test_a_batch_answers_each_query_once(damaged):
    result = damaged.run("search", "-", "--json", stdin="hadoop\nxylophonist\nflour\n")
    assert (len(result.stdout.splitlines()), result.stderr.count("damaged")) == (3, 1)


def test_explain_has_it_repaired_too(damaged):
    result = damaged.run("explain", "xylophonist", damaged.folder / "long.txt")
    assert (result.returncode, result.stderr.count("damaged")) == (0, 1)


def test_a_front_that_stays_open_hears_of_it(damaged):
    assert damaged.searcher.trouble() is None
    with pytest.raises(DamagedIndexError):
        damaged.hits("xylophonist")
    assert damaged.searcher.trouble() is Trouble.DAMAGED
    damaged.run("index")
    assert (damaged.searcher.trouble(), list(damaged.hits("+xylophonist"))) == (None, ["long.txt"])


@pytest.mark.parametrize("command", ["index", "watch"])
def test_the_worker_finds_what_no_search_has_met(damaged, command):
    damaged.start(command)
    wait_until(
        lambda: (log := damaged.home.cache / "worker.log").exists() and "damaged" in log.read_text()
    )
    damaged.wait_for("xylophonist", ["long.txt"])


def flip(desk, wanted):
    """In the largest stored file, where these bytes are, or else in its middle."""
    file = max(desk.home.index.glob("MAIN_*.arrays"), key=lambda it: it.stat().st_size)
    data = bytearray(file.read_bytes())
    data[data.index(wanted) if wanted else len(data) // 2] ^= 1
    file.write_bytes(data)


@pytest.fixture
def many(desk, monkeypatch):
    """Of a drive that is not there."""
    monkeypatch.setattr(arrayfile, "SMALL_FILE", 0)
    desk.in_every_process(constant(arrayfile, "SMALL_FILE", 0))
    desk.write(NOTES).unplug(monkeypatch)
    chance = random.Random(0)
    paths = (str(desk.folder / f"{'long' * 20}{number}.txt") for number in range(3000))
    desk.writer().update(
        [entry(it, f"common {chance.randbytes(400).hex(' ')}") for it in paths], []
    )
    return desk


@pytest.mark.parametrize("where", [b"", b"long1500.txt"], ids=["text", "path"])
def test_damage_costs_an_offline_drive_only_the_documents_in_its_block(many, where):
    flip(many, where)
    assert 2700 < len(many.index().found("common")) < 3000


def test_excluding_works_in_spite_of_damage(many):
    flip(many, b"long1500.txt")
    assert many.run("exclude", "long*").returncode == 0
    assert (many.found("common"), len(many.found("hadoop"))) == ([], 4)


def test_the_desktop_s_search_asks_once_for_a_repair(damaged):
    from fuzzydesk.gui.providers.finder import Finder

    finder = Finder(damaged.home)
    assert [finder.search("xylophonist ") for _ in range(2)] == [[], []]
    assert list(tickets(damaged.home).values()) == [Request.CHECK]


@posix_only
def test_more_segments_than_a_process_may_have_open_files(desk):
    writer = desk.settle().writer()
    for number in range(40):
        writer.update([entry(f"/{number}.txt", "common word")], [])
    few = fault(faults.resource_limit, "RLIMIT_NOFILE", 32)
    output = desk.start("search", "common", "--paths", faults=[few]).communicate()[0]
    assert output.count(".txt") == 40
