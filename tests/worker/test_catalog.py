"""A catalog with its folders packed behaves as a plain dict does."""

import os
import random

import pytest

from fuzzydesk.index.entry import Stamp
from fuzzydesk.worker import catalog
from fuzzydesk.worker.catalog import Catalog
from fuzzydesk.worker.readers import pool
from tests.desk import NOTES


@pytest.fixture(autouse=True)
def always_packed(monkeypatch):
    monkeypatch.setattr(catalog, "OPEN_FILES", 3)
    monkeypatch.setattr(pool, "QUEUED_JOBS", 4)


def path(chance):
    folders = chance.choices(["a", "b", "\udcff"], k=chance.randrange(3))
    return os.sep.join(["", *folders, str(chance.randrange(6))])


def filled(chance):
    found, plain = Catalog(), {}
    for _ in range(200):
        if chance.random() < 0.3:
            found.remove(own := path(chance))
            plain.pop(own, None)
        else:
            plain[own := path(chance)] = stamp = Stamp(chance.randrange(2), 2**62, 0, 1)
            found.put(own, stamp)
        assert (len(found), found.get(own)) == (len(plain), plain.get(own))
    return found, plain


@pytest.mark.parametrize("seed", range(8))
def test_against_a_dict(seed):
    chance = random.Random(seed)
    (one, first), (other, second) = filled(chance), filled(chance)
    assert dict(one) == first
    changed = one.changes(other, lambda *_: True, ask_about_all=False)
    assert dict(changed) == {it: stamp for it, stamp in first.items() if second.get(it) != stamp}
    assert set(one.missing_from(other)) == first.keys() - second.keys()
    below = {it for it in first.keys() - second.keys() if it.startswith(f"{os.sep}a{os.sep}")}
    assert set(one.missing_from(other, f"{os.sep}a")) == below
    other.add_unread(changed)
    assert dict(other) == dict.fromkeys(first, catalog.UNREAD) | second
    expected, taken = dict(changed), {}
    while changed:
        taken |= (some := changed.take(5))
        assert len(some) == 5 or not changed
    assert (taken, dict(one)) == (expected, first)


def test_the_worker_reads_and_follows_all_the_same(desk):
    files = {f"{number % 5}/{name}": text for number, (name, text) in enumerate(NOTES.items())}
    assert len(desk.index(files).found("hadoop")) == 4
    serial = desk.serial()
    assert desk.index().serial() == serial
    (desk.folder / "0/cluster.txt").unlink()
    (desk.folder / "1").rename(desk.folder / "moved")
    desk.index({"2/new.txt": "hadoop", "3/course.txt": "nothing"})
    assert desk.found("hadoop") == ["2/migration.txt", "2/new.txt", "moved/nightly.txt"]
