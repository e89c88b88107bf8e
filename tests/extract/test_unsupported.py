"""What has no reader is listed by its format's name, unless it holds no text."""

import random

import pytest

from fuzzydesk.extract.ole_writing import compound
from tests.extract.making import mail, pdf, zipped
from tests.extract.reading import read

NOISE = random.Random(0).randbytes(20_000)
NAMED = {
    "letter.doc": (b"\xdb\xa5\x2d\0" + b"Mostly plain words. " * 99, "Word 2"),
    "book.xls": (b"\x09\x04\x06\0\0\0\x10\0" + NOISE, "Excel 4"),
    "no extension": (b"\xffWPC" + NOISE, "WordPerfect"),
    "notes.one": (b"\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d" + NOISE, "OneNote"),
    "help.chm": (b"ITSF\3\0\0\0" + NOISE, "CHM"),
    "backup.cab": (b"MSCF\0\0\0\0" + NOISE, "cabinet"),
    "disc.ISO": (bytes(40_000) + NOISE, "disc image"),
    "backup.z01": (NOISE, "split archive"),
    "short.wps": (NOISE[:900], "Works"),
    "flyer.pub": (compound({"Quill": {"CONTENTS": b"x"}}), "Publisher"),
    "misnamed.doc": (compound({"VisioDocument": b"x"}), "Visio"),
    "plan.mpp": (compound({"Props": b"x"}), "Project"),
    "talk.ppt": (compound({"PowerPoint Document": b"x", "Header": b"x"}), "PowerPoint 95"),
    "ideas.mmap": (zipped({"content.json": "{}"}), "“.mmap”"),
}
NO_PROBLEM = {
    "tool.exe": b"MZ" + NOISE,
    "lib.jar": zipped({"META-INF/MANIFEST.MF": "", "a.class": NOISE, "notes.txt": "words"}),
    "setup.msi": compound({"Tables": b"x"}),
    "arrays.npz": zipped({"a.npy": NOISE}),
    "font.ttf": b"\0\1\0\0" + NOISE,
    "key.pub": b"ssh-ed25519 AAAA",
    "StuffIt.txt": b"StuffIt! is a program",
    "lib.aar": zipped({"res/values.xml": "<a/>"}),
    "figure.pst": b"\\psline(0,0)(1,1)",
    "whole.zip.001": zipped({"a.txt": "words"}),
}


@pytest.mark.parametrize("name", NAMED)
def test_it_is_named_also_inside_another_file(tmp_path, name):
    data, label = NAMED[name]
    for document in (
        read(tmp_path, name, data)[""],
        read(tmp_path, "a.zip", zipped({name: data}))[name],
    ):
        assert (document.problem.reason, document.text) == ("unsupported", "")
        assert label in document.problem.detail


@pytest.mark.parametrize("name", NO_PROBLEM)
def test_programs_and_their_data_are_no_problem(tmp_path, name):
    assert read(tmp_path, name, NO_PROBLEM[name])[""].problem is None


def test_explain_does_not_say_that_an_unread_file_lacks_a_word(desk):
    old = NAMED["letter.doc"][0]
    files = {
        "a.doc": old,
        "b.pdf": pdf("plain", encrypt="x"),
        "c.eml": mail("Hi", "see", {"old.doc": old}),
    }
    desk.index(files | {"d.txt": "other things", "e.txt": "plain words"})
    assert desk.problems()["a.doc"] == desk.json("status")["problems"][0]["reason"] == "unsupported"
    said = {
        name: " ".join(desk.run("explain", "plain", desk.folder / name).stdout.split())
        for name in [*files, "d.txt"]
    }
    assert [name for name in said if "This file lacks" in said[name]] == ["d.txt"]
    assert "may well have “plain”. It is a Word 2 document" in said["a.doc"]
    text = desk.run("explain", "see plain", desk.folder / "c.eml").stdout
    assert "“old.doc” could not be read in full. It is a Word 2" in text
    unread = desk.json("explain", "see plain", desk.folder / "c.eml")["unread"]
    assert [(it["member"], it["reason"]) for it in unread] == [("old.doc", "unsupported")]
