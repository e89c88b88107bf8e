"""What Windows and macOS do differently. On Linux, bits of the mode stand for their attributes."""

import os
import shutil
import stat
import subprocess
import sys
from types import SimpleNamespace

import pytest
from watchdog import events

from fuzzydesk.app.opening import file_of, is_at_hand
from fuzzydesk.app.skipped import skipped
from fuzzydesk.system.file_access import is_marked_hidden, system_path
from fuzzydesk.userdata.settings import edit_settings
from fuzzydesk.worker.scan import volumes
from fuzzydesk.worker.scan.scope import Scope
from fuzzydesk.worker.watch import watcher
from tests import faults
from tests.desk import linux_only, wait_until
from tests.extract.making import mail

pytestmark = pytest.mark.slow


def test_the_attributes_that_hide():
    assert is_marked_hidden(SimpleNamespace(st_flags=0x8000))
    assert is_marked_hidden(SimpleNamespace(st_file_attributes=0x22))
    assert not is_marked_hidden(SimpleNamespace(st_flags=0x20, st_file_attributes=0x21))


def hide(path):
    if sys.platform == "win32":
        subprocess.run(["attrib", "+h", path], check=True)
    elif sys.platform == "darwin":
        os.chflags(path, stat.UF_HIDDEN)
    else:
        path.chmod(0o2755)


def test_what_is_marked_as_hidden_is_left_out_until_it_is_asked_for(desk):
    if sys.platform == "linux":
        desk.in_every_process(faults.setgid_files_are_marked_hidden)
    desk.write(dict.fromkeys(["a.txt", "b.txt", "Private/c.txt"], "alpha")).run(
        "index", desk.folder
    )
    hide(desk.folder / "b.txt")
    hide(desk.folder / "Private")
    desk.run("index")
    assert desk.found("alpha") == ["a.txt"]
    why = desk.json("explain", "alpha", desk.folder / "Private/c.txt")["why"]
    assert why == "“Private” is marked as hidden. “!Private” brings it back."
    desk.run("exclude", "!Private")
    desk.run("index")
    assert desk.found("alpha") == ["Private/c.txt", "a.txt"]


def test_the_insides_of_programs_and_libraries_are_left_out(desk):
    left_out = [
        "Mail.app/Contents/Resources/help.txt",
        "Photos Library.photoslibrary/database/notes.txt",
        "Old.PhotoLibrary/a.txt",
        "Library/Preferences/a.txt",
        "Library/Containers/a.txt",
    ]
    kept = ["Books/Library/loans.txt", "my.app/README.txt"]
    assert desk.index(dict.fromkeys(left_out + kept, "alpha")).found("alpha") == kept
    (group,) = (it for it in skipped(desk.home) if it.why == "What looks like a program")
    edit_settings(desk.home, group.include)
    assert desk.index().found("alpha") == sorted([*kept, left_out[0]])


@linux_only
def test_a_folder_in_the_cloud_is_not_entered_and_keeps_its_text(desk):
    desk.in_every_process(faults.sticky_files_are_placeholders)
    desk.index({"Evicted/a.txt": "alpha"}).write({"Evicted/b.txt": "alpha", "New/c.txt": "alpha"})
    for folder in desk.folder.iterdir():
        folder.chmod(0o1755)
    desk.run("index")
    assert desk.found("alpha") == ["Evicted/a.txt"]
    assert [it["reason"] for it in desk.json("status")["problems"]] == ["cloud_only"] * 2
    assert "in the cloud" in desk.json("explain", "alpha", desk.folder / "New/c.txt")["why"]


def test_events_in_the_disks_letter_case_reach_the_folder_as_it_was_typed(desk, monkeypatch):
    typed, on_disk = str(desk.folder), str(desk.folder.with_name("FILES"))
    monkeypatch.setattr(watcher, "spelled_as_on_disk", lambda _: on_disk)
    desk.settle()
    following = watcher.Watcher()
    following.follow(
        Scope(SimpleNamespace(folders=[typed], exclusions=[], forgotten=[]), desk.home), [typed]
    )
    following.stop()
    following.dispatch(events.FileCreatedEvent(os.path.join(on_disk, "a.txt")))
    assert wait_until(lambda: following.settled(())) == [os.path.join(typed, "a.txt")]


@pytest.mark.parametrize("below", ["", "Papers"])
def test_another_stick_with_such_a_folder_is_not_taken_for_ours(desk, monkeypatch, below):
    def plug_in(serial, files):
        shutil.rmtree(drive)
        monkeypatch.setattr(volumes, "serial_of", lambda _: serial)
        return desk.index(files).found("alpha")

    drive, desk.folder = desk.folder, desk.folder / below
    monkeypatch.setattr(volumes, "mount_table", lambda: {str(drive): False})
    ours = {"a.txt": "alpha", "b.txt": "alpha"}
    assert plug_in("ours", ours) == ["a.txt", "b.txt"]
    assert plug_in("theirs", {"a.txt": "alpha of theirs", "c.txt": "alpha"}) == ["a.txt", "b.txt"]
    assert desk.found("theirs") == []
    assert plug_in("a copy", ours | {"d.txt": "alpha"}) == ["a.txt", "b.txt", "d.txt"]


def test_a_file_with_a_long_path_is_at_hand_and_opens(desk):
    folder = desk.folder.joinpath(*["A folder with a rather long name"] * 9)
    os.makedirs(system_path(str(folder)))
    with open(system_path(str(folder / "note.eml")), "wb") as file:
        file.write(mail("Note", "alpha", {"long " * 45 + ".txt": b"alpha"}))
    hits = desk.index().hits("alpha").values()
    assert [is_at_hand(hit) for hit in hits] == [True, True]
    for hit in hits:
        path, _ = file_of(desk.home, hit)
        assert os.path.exists(system_path(path))
        assert sys.platform != "win32" or len(path) < 260
    assert desk.json("explain", "alpha", folder / "note.eml")["exact"]
