"""Drives that are away, folders that are gone, and files that are in the cloud."""

import json
import os
import shutil
import subprocess

import pytest

from fuzzydesk.document import Reason
from fuzzydesk.userdata.corrections import load_corrections
from fuzzydesk.worker.scan import volumes
from tests import faults
from tests.desk import NOTES, PROJECT, linux_only, posix_only, wait_until
from tests.extract.making import zipped

pytestmark = pytest.mark.slow


@posix_only
@pytest.mark.parametrize("left", [None, {}, {".DS_Store": "x", "NOT MOUNTED": "", "a/.b": "x"}])
def test_a_drive_that_is_away_stays_searchable(desk, monkeypatch, left):
    away = desk.write({"a.txt": "alpha"}).unplug(monkeypatch)
    if left is not None:
        desk.write(left).folder.mkdir(exist_ok=True)
        (desk.folder / "README.txt").symlink_to(PROJECT / "README.md")
    desk.start("watch")
    wait_until(desk.state)
    assert "offline" in desk.run("index").stdout
    assert desk.json("status")["folders"] == [{"path": str(desk.folder), "online": False}]
    assert [hit["online"] for hit in desk.json("search", "alpha")["hits"]] == [False]
    (away / "meanwhile.txt").write_text("back")
    shutil.rmtree(desk.folder, ignore_errors=True)
    away.rename(desk.folder)
    desk.wait_for("back", ["meanwhile.txt"])
    desk.write({"later.txt": "later"}).wait_for("later", ["later.txt"])


def test_a_folder_on_a_drive_that_is_away(desk, monkeypatch):
    drive, desk.folder = desk.folder, desk.folder / "Mail"
    desk.write({"cur/1": "alpha", ".Sent/cur/2": "alpha"}).unplug(monkeypatch, drive)
    desk.folder.mkdir(parents=True)  # as a program would that expects it
    desk.run("exclude", "*.log")
    assert desk.index().found("alpha") == [".Sent/cur/2", "cur/1"]


@pytest.mark.parametrize("fate", ["deleted", "emptied", "made anew", "renamed"])
def test_a_folder_that_is_gone_from_its_volume_leaves_the_index(desk, fate):
    desk.index({"a.txt": "xylophonist"})
    if fate == "emptied":
        (desk.folder / "a.txt").unlink()
    else:
        desk.folder.rename(desk.root / "old")
    if fate == "deleted":
        shutil.rmtree(desk.root / "old")
    if fate == "made anew":
        desk.folder.mkdir()
    missing = {"missing": True} if fate in ("deleted", "renamed") else {}
    assert ("is missing" in desk.run("index").stdout) == bool(missing)
    assert desk.json("status")["folders"] == [{"path": str(desk.folder), "online": True} | missing]
    assert b"xylophonist" not in desk.index_bytes()


@posix_only
def test_a_deleted_folder_is_followed_when_it_is_back(desk):
    desk.watch()
    shutil.rmtree(desk.folder)
    desk.wait_for("primer", [])
    desk.write({"a.txt": "alpha"}).wait_for("alpha", ["a.txt"])


@pytest.mark.parametrize("below", ["", "drive/"])
def test_a_former_mount_point_with_real_files_is_indexed(desk, monkeypatch, below):
    desk.write({f"{below}a.txt": "alpha"}).unplug(monkeypatch, desk.folder / below)
    assert desk.index().found("alpha") == [f"{below}a.txt"]
    assert desk.index({f"{below}deep/b.txt": "alpha"}).found("alpha") == [f"{below}deep/b.txt"]
    assert desk.json("status")["folders"] == [{"path": str(desk.folder), "online": True}]


@linux_only
def test_real_mounts(desk):
    def mount():
        command = ["mount", "-t", "tmpfs", "none", drive]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0

    drive, desk.folder = desk.folder, desk.folder / "Papers"
    if os.geteuid() or not mount():
        pytest.skip("needs the right to mount")
    try:
        desk.index({"a.txt": "alpha"})
        subprocess.run(["umount", drive], check=True)
        assert desk.index().found("alpha") == ["a.txt"]
        assert mount()
        desk.index({"b.txt": "alpha"})
        shutil.rmtree(desk.folder)
        assert desk.index().found("alpha") == []
    finally:
        subprocess.run(["umount", drive], capture_output=True, check=False)


def test_another_drive_in_the_same_place_deletes_nothing(desk, monkeypatch):
    drive, desk.folder = desk.folder, desk.folder / "Papers"
    monkeypatch.setattr(volumes, "mount_table", lambda: {str(drive): False})
    monkeypatch.setattr(volumes, "serial_of", lambda _: "ours")
    shutil.rmtree(desk.index({"a.txt": "alpha"}).folder)
    monkeypatch.setattr(volumes, "serial_of", lambda _: "theirs")
    assert desk.index().found("alpha") == ["a.txt"]
    monkeypatch.setattr(volumes, "serial_of", lambda _: "ours")
    assert desk.index().found("alpha") == []


def test_a_folder_that_format_2_knew_can_go_missing(desk):
    desk.index({"a.txt": "alpha"})
    known = {str(desk.folder): [desk.folder.stat().st_ino, False]}
    (desk.home.cache / "volumes.json").write_text(json.dumps(known))
    shutil.rmtree(desk.index().folder)
    assert desk.index().found("alpha") == []


@posix_only
def test_a_folder_that_is_moved_and_replaced_by_a_link(desk):
    desk.watch()
    desk.folder.symlink_to(desk.folder.rename(desk.root / "moved"))
    assert desk.run("index").returncode == 0
    assert desk.found("primer") == ["../moved/first.txt"]


def test_offline_text_survives_another_language(desk, monkeypatch):
    desk.write({"a.txt": "die Häuser", "b.zip": zipped({"in.txt": "Häusern"})}).unplug(monkeypatch)
    desk.run("index", "--language", "german")
    assert desk.found("haus") == ["a.txt", "b.zip:in.txt"]


def test_offline_text_survives_an_interrupted_rebuild(desk, monkeypatch):
    desk.write(NOTES).unplug(monkeypatch)
    killed = [faults.killed_after_the_first_segment]
    assert desk.start("index", "--language", "german", faults=killed).wait() == 9
    assert (desk.searcher.snapshot().language, len(desk.found("hadoop"))) == ("english", 4)
    assert len(desk.index().found("hadoop")) == 4
    assert len(list(desk.home.index.glob("MAIN_*.arrays"))) == 1


@posix_only
def test_an_index_of_format_2_keeps_its_offline_text_and_loses_its_secrets(desk):
    shutil.copytree(PROJECT / "tests/released/index-format-2", desk.home.data)
    desk.folder = "/media/stick/Papers"
    (hit,) = desk.json("search", "+landlord")["hits"]
    assert (hit["page"], hit["online"], hit["snippet"]) == (
        2,
        False,
        "…The landlord repairs the boiler",
    )
    assert desk.found("swift OR notes OR ghost") == ["Inbox.mbox:Hello (2).eml", "server.txt"]
    assert desk.problems() == {"export.csv": Reason.SECRET}
    assert b"xylophonist" not in desk.index_bytes()
    assert [link.word for link in load_corrections(desk.home)] == ["heating"]


def test_a_file_that_icloud_evicts_keeps_its_text(desk):
    desk.write({"Thesis.txt": "alpha"}).watch()
    desk.write({".Thesis.txt.icloud": "bplist00"})
    (desk.folder / "Thesis.txt").unlink()
    desk.write({"sentinel.txt": "beta"}).wait_for("beta", ["sentinel.txt"])
    desk.run("index")
    assert (desk.found("alpha OR thesis"), desk.problems()) == (["Thesis.txt"], {})
    (desk.folder / ".Thesis.txt.icloud").unlink()
    desk.wait_for("alpha", [])


@linux_only
def test_a_file_that_turns_into_a_placeholder_keeps_its_text(desk):
    """The sticky bit stands for the attribute that Windows and macOS set."""
    desk.in_every_process(faults.sticky_files_are_placeholders)
    desk.index({"a.txt": "alpha", "b.zip": zipped({"in.txt": "alpha"})}).write({"c.txt": "alpha"})
    for path in desk.folder.iterdir():
        path.chmod(0o1644)
    for arguments in (["index"], ["index", "--retry"], ["index", "--language", "german"]):
        desk.run(*arguments)
        assert desk.found("alpha") == ["a.txt", "b.zip:in.txt"]
        assert desk.problems() == {"c.txt": Reason.CLOUD_ONLY}
    (desk.folder / "a.txt").rename(desk.folder / "d.txt")
    desk.run("index")
    assert desk.found("alpha") == ["b.zip:in.txt", "d.txt"]
