"""A real `fuzzydesk watch`, while things happen to its folders."""

import os
import shutil
import signal
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from fuzzydesk.schema import CORRELATIONS
from fuzzydesk.system.file_access import open_shared, system_path
from fuzzydesk.userdata.settings import edit_settings
from fuzzydesk.worker import battery
from fuzzydesk.worker.control import State, running_status
from fuzzydesk.worker.tasks import learning, merging
from fuzzydesk.worker.watch import follower
from tests import faults
from tests.desk import NOTES, linux_only, posix_only, wait_until
from tests.extract.making import zipped
from tests.faults import constant, fault

pytestmark = pytest.mark.slow

QUICK_TIMERS = [
    constant(follower, "UNWATCHED_SCAN_INTERVAL", 0.5),
    constant(follower, "REST_PER_SECOND_OF_SCAN", 0),
    constant(learning, "QUIET_FOR_SMALL_CHANGES", 0.5),
    constant(learning, "REST_PER_SECOND_OF_WORK", 0),
    constant(merging, "DEADLINE", 0.5),
]


def test_saves_moves_and_deletes(desk):
    desk.watch()
    desk.write({"a/b/note.txt": "alpha"}).wait_for("alpha", ["a/b/note.txt"])
    desk.write({"a/b/.note.tmp": "beta"})
    (desk.folder / "a/b/.note.tmp").replace(desk.folder / "a/b/note.txt")
    desk.wait_for("beta -alpha", ["a/b/note.txt"])
    (desk.folder / "a").rename(desk.folder / "c")
    desk.wait_for("beta", ["c/b/note.txt"])
    (desk.folder / "c").rename(desk.root / "outside")
    desk.wait_for("NOT primer", [])
    (desk.root / "outside/b/phantom.txt").write_text("beta")
    desk.write({"sentinel.txt": "gamma"}).wait_for("beta OR gamma", ["sentinel.txt"])
    (desk.root / "outside").rename(desk.folder / "back")
    desk.wait_for("beta", ["back/b/note.txt", "back/b/phantom.txt"])
    desk.write({"back/b/new.txt": "delta"}).wait_for("delta", ["back/b/new.txt"])
    shutil.rmtree(desk.folder / "back")
    desk.wait_for("NOT primer", ["sentinel.txt"])


def test_move_out_recreate_and_delete_both(desk):
    desk.write({"a/b/x.txt": "alpha"}).watch()
    (desk.folder / "a").rename(desk.root / "out")
    desk.write({"a/b/y.txt": "alpha"})
    shutil.rmtree(desk.root / "out")
    shutil.rmtree(desk.folder / "a")
    desk.write({"a/b/z.txt": "alpha"}).wait_for("alpha", ["a/b/z.txt"])


def test_a_renamed_file_is_not_read_again(desk):
    desk.index({"old/a.txt": "alpha", "old/b.zip": zipped({"in.txt": "alpha"})})
    (desk.folder / "old").rename(desk.folder / "new")
    assert desk.start("index", faults=[faults.no_file_can_be_read]).wait() == 0
    assert desk.found("alpha") == ["new/a.txt", "new/b.zip:in.txt"]


def test_an_edit_that_keeps_size_and_date_is_seen(desk):
    before = (desk.index({"a.txt": "alpha"}).folder / "a.txt").stat()
    os.utime(desk.write({"a.txt": "omega"}).folder / "a.txt", ns=(0, before.st_mtime_ns))
    assert desk.index().found("omega") == (["a.txt"] if os.name == "posix" else [])


@linux_only
def test_a_file_is_read_once_it_settles(desk):
    desk.watch()
    serial = desk.searcher.snapshot().columns.serial.max()
    with (desk.folder / "slow.txt").open("w") as file:
        for _ in range(15):
            print("growing", file=file, flush=True)
            time.sleep(0.1)
        print("finished", file=file)
    desk.wait_for("finished", ["slow.txt"])
    assert desk.searcher.snapshot().columns.serial.max() == serial + 1


@linux_only
def test_a_burst_that_overflows_the_event_queue(desk):
    process = desk.write({f"{n}/seed.txt": "seed" for n in range(10)}).watch()
    process.send_signal(signal.SIGSTOP)
    desk.write({f"{n % 10}/{n}.txt": f"burst {n}" for n in range(20_000)})
    desk.write({"late/last.txt": "burst"})
    process.send_signal(signal.SIGCONT)
    wait_until(lambda: desk.searcher.search("+burst").total == 20_001, 180)
    desk.write({"late/after.txt": "after"}).wait_for("after", ["late/after.txt"])


@linux_only
def test_the_watch_limit(desk):
    process = desk.write({"deep/a.txt": "a"}).watch(
        *QUICK_TIMERS, fault(faults.watch_limit_at, b"deep")
    )
    desk.write({"deep/b.txt": "unwatched"}).wait_for("unwatched", ["deep/b.txt"])
    assert "max_user_watches" in desk.json("status")["indexer"]["unwatched"]
    assert "watch limit" in desk.run("status").stdout
    process.terminate()
    assert process.communicate()[0].count("watch limit") == 1


def test_a_folder_that_cannot_be_watched_costs_only_its_watch(desk):
    (odd := desk.root / "odd").mkdir()
    desk.run("index", odd)
    desk.watch(*QUICK_TIMERS, fault(faults.watch_is_refused_at, "odd"))
    desk.write({"a.txt": "alpha", "../odd/b.txt": "alpha"})
    desk.wait_for("alpha", ["a.txt", "../odd/b.txt"])
    assert running_status(desk.home).unwatched


@pytest.mark.parametrize(
    "dying",
    [
        faults.handler_raises_once,
        pytest.param(faults.inotify_thread_raises_once, marks=linux_only),
    ],
    ids=["a handler raises", "the reading thread raises"],
)
def test_a_watcher_thread_dies(desk, dying):
    desk.watch(dying)
    for word in ("during", "afterwards"):
        desk.write({f"{word}.txt": word}).wait_for(word, [f"{word}.txt"])


def test_a_network_share_is_scanned_on_a_timer(desk):
    desk.watch(*QUICK_TIMERS, faults.no_events, fault(faults.network_share_at, desk.folder))
    desk.write({"remote.txt": "remote"}).wait_for("remote", ["remote.txt"])


def test_waking_from_sleep_brings_a_scan(desk):
    flag = desk.root / "slept"
    desk.watch(faults.no_events, fault(faults.clock_jumps_with, flag))
    desk.write({"night.txt": "overnight"})
    flag.touch()
    desk.wait_for("overnight", ["night.txt"])


@posix_only
def test_links_and_overlapping_folders_give_no_duplicates(desk):
    desk.write({"inner/a.txt": "alpha"})
    (desk.folder / "inner/loop").symlink_to(desk.folder)
    (desk.root / "link").symlink_to(desk.folder)
    os.mkfifo(desk.folder / "pipe.txt")
    desk.start("watch", desk.root / "link", desk.folder / "inner")
    desk.wait_for("alpha", ["inner/a.txt"])
    desk.write({"top.txt": "alpha", "inner/b.txt": "alpha"})
    desk.wait_for("NOT nothing", ["inner/a.txt", "inner/b.txt", "top.txt"])


@linux_only
def test_excluded_trees_cost_no_watches(desk):
    process = desk.write({f"node_modules/{n}/x.js": "x" for n in range(50)}).watch()
    descriptors = Path(f"/proc/{process.pid}/fdinfo").iterdir()
    assert sum(file.read_text().count("inotify wd") for file in descriptors) == 1


@posix_only
def test_idle_it_writes_nothing_and_our_own_reads_wake_nothing(desk):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in desk.home.data.rglob("*")}

    desk.watch(*QUICK_TIMERS)
    desk.run("index")  # returns once all upkeep is done
    before = stamps()
    (desk.folder / "first.txt").read_text()
    time.sleep(2.5)
    assert stamps() == before


def test_the_thesaurus_follows_without_being_learned_anew(desk):
    desk.index(NOTES).watch(faults.never_learns)
    learned = desk.searcher.snapshot().sidecars[CORRELATIONS]
    for number in range(4):
        desk.write({f"{number}.txt": "kayak paddle"})
        wait_until(lambda number=number: len(desk.found("kayak")) > number)
    assert [found.word for found in desk.searcher.related("kayak")] == ["paddle"]
    assert desk.searcher.snapshot().sidecars[CORRELATIONS] is learned


def test_deleted_text_leaves_the_disk_at_the_idle_clean_up(desk):
    desk.index(NOTES | {"diary.txt": "xylophonist"}).watch(*QUICK_TIMERS)
    assert b"xylophonist" in desk.index_bytes()
    (desk.folder / "diary.txt").unlink()
    wait_until(lambda: b"xylophonist" not in desk.index_bytes())


def test_deleted_text_leaves_the_disk_while_another_file_keeps_changing(desk):
    desk.index(NOTES | {"diary.txt": "xylophonist"}).watch(constant(merging, "DEADLINE", 2))
    (desk.folder / "diary.txt").unlink()

    def gone_despite_a_change():
        desk.write({"clock.txt": str(time.time())})
        time.sleep(0.5)
        return b"xylophonist" not in desk.index_bytes()

    wait_until(gone_despite_a_change)


def test_a_command_ends_while_a_file_keeps_changing(desk):
    desk.index(NOTES).watch()
    command = desk.start("index")

    def ended_despite_a_change():
        desk.write({f"{time.time()}.txt": "tick tock"})
        return command.poll() is not None

    wait_until(ended_despite_a_change)
    assert command.returncode == 0


def test_a_large_file_that_keeps_changing_is_backed_off(desk):
    desk.write({"app.log": "an ordinary line of the log\n" * 110_000}).watch()
    before = desk.serial()
    for number in range(12):
        with (desk.folder / "app.log").open("a") as log:
            print(f"appended{number}", file=log)
        desk.write({"note.txt": f"saved{number}"}).wait_for(f"saved{number}", ["note.txt"])
    desk.wait_for("appended11", ["app.log"])
    assert desk.serial() - before - 12 <= 5


def test_a_command_does_not_wait_for_a_file_that_is_backed_off(desk):
    desk.write({"app.log": "old"}).watch(faults.backed_off_until_hurried)
    desk.write({"app.log": "newest", "note.txt": "sentinel"}).wait_for("sentinel", ["note.txt"])
    assert desk.found("newest") == []
    desk.run("index")
    assert desk.found("newest") == ["app.log"]


def test_pausing_and_exclusions_take_effect_at_once(desk):
    desk.watch()
    edit_settings(desk.home, lambda settings: setattr(settings, "paused", True))
    wait_until(lambda: desk.state() is State.PAUSED)
    desk.write({"a.log": "alpha", "b.txt": "alpha"})
    time.sleep(1.5)
    assert desk.found("alpha") == []
    desk.settle(paused=False).wait_for("alpha", ["a.log", "b.txt"])
    desk.settle(exclusions=["*.log"]).wait_for("alpha", ["b.txt"])
    desk.settle(exclusions=[]).wait_for("alpha", ["a.log", "b.txt"])


def test_a_low_battery_holds_heavy_work(desk):
    flag = desk.root / "plugged"
    desk.write({f"{n}.txt": "heavy" for n in range(200)})
    for path in desk.folder.iterdir():
        os.utime(path, (0, 0))
    draining = [fault(faults.battery_is_low_until, flag), constant(battery, "RECHECK_AFTER", 0)]
    desk.start("watch", desk.folder, faults=draining)
    wait_until(lambda: desk.state() is State.ON_BATTERY)
    assert desk.found("heavy") == []
    flag.touch()
    wait_until(lambda: len(desk.found("heavy")) == 200)


@pytest.mark.parametrize(
    ("supplies", "low"),
    [
        ({"hidpp_battery_0": "Device"}, False),
        ({"hidpp_battery_0": "Device", "BAT0": "System"}, True),
    ],
)
def test_only_the_machines_own_battery_counts(tmp_path, monkeypatch, supplies, low):
    for name, scope in supplies.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "scope").write_text(f"{scope}\n")
    monkeypatch.setattr(battery, "POWER_SUPPLIES", tmp_path)
    monkeypatch.setattr(
        "psutil.sensors_battery", lambda: SimpleNamespace(percent=5, power_plugged=False)
    )
    assert battery.Battery().is_low() is low


@linux_only
def test_the_writer_is_still_seen_after_the_clock_is_set(desk, monkeypatch):
    process = desk.watch()
    boot = psutil.boot_time()
    monkeypatch.setattr("psutil._pslinux.boot_time", lambda: boot + 3600)
    assert running_status(desk.home).pid == process.pid


def test_long_paths_and_a_change_of_letter_case(desk):
    deep = "/".join(["a rather long folder name"] * 12)
    target = Path(system_path(str(desk.folder / deep / "deep.txt")))
    target.parent.mkdir(parents=True)
    target.write_text("abyss")
    desk.write({"note.txt": "alpha"}).watch()
    desk.wait_for("abyss", [f"{deep}/deep.txt"])
    (desk.folder / "note.txt").rename(desk.folder / "NOTE.txt")
    desk.wait_for("alpha", ["NOTE.txt"])


def test_a_file_can_be_saved_and_deleted_while_we_read_it(desk):
    path = desk.write({"a.txt": "old"}).folder / "a.txt"
    with open_shared(str(path)) as reading:
        path.write_text("new")
        path.rename(desk.folder / "a.bak")
        (desk.folder / "a.bak").unlink()
        assert reading.read() == b"new"
