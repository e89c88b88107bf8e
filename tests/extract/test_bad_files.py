import gzip
import os
import random

import docx
import pytest

from fuzzydesk.extract import limits
from fuzzydesk.extract.files import read_file
from fuzzydesk.extract.source import Options
from tests.desk import Desk
from tests.extract.making import mail, opendocument, pdf, saved, tarred, zipped

NOISE = random.Random(0).randbytes(40_000)


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"core.txt": "kernel"})


def flagged(archive, offset, value):
    """Changes a byte of the first entry's line in the directory."""
    at = archive.index(b"PK\1\2") + offset
    return archive[:at] + bytes([value]) + archive[at + 1 :]


PAIR = zipped({"bad.txt": "hidden", "good.txt": "survivor"})
BAD = {
    "locked.pdf": (pdf("secret", encrypt="password"), "encrypted"),
    "sealed.odt": (opendocument("", manifest="<encryption-data/>"), "encrypted"),
    "cipher.eml": (mail("Cipher", "-----BEGIN PGP MESSAGE-----\nhQEMA"), "encrypted"),
    "cut.pdf": (pdf("words")[:300], "damaged"),
    "cut.docx": (saved(docx.Document())[:5000], "damaged"),
    "short.tgz": (tarred({"noise.bin": NOISE, "b.txt": b"lost"})[:30_000], "damaged"),
    "noise.xls": (NOISE, "damaged"),
    "noise.pdf": (NOISE[:500], "damaged"),
    "noise.txt": (NOISE, "damaged"),
    "prose.docx": (b"only misnamed prose", "damaged"),
    "broken.ipynb": (b"{", "damaged"),
    "empty.pdf": (b"", "no_text"),
    "blank.txt": (b" \n", "no_text"),
    "white.pdf": (pdf(""), "no_text"),
    ".Thesis.pdf.icloud": (b"bplist00", "cloud_only"),
}


@pytest.fixture(scope="module")
def bad(tmp_path_factory):
    files = {name: data for name, (data, _) in BAD.items()}
    pairs = {"password.zip": flagged(PAIR, 8, 1), "imploded.zip": flagged(PAIR, 10, 6)}
    return Desk(tmp_path_factory.mktemp("bad")).index(files | pairs)


@pytest.mark.parametrize("name", BAD)
def test_it_is_listed_and_found_by_name(bad, name):
    assert bad.problems()[name] == BAD[name][1]
    assert name in bad.found(f'name:"{name}"')


def test_a_bad_entry_costs_only_itself(bad):
    assert bad.problems()["password.zip:bad.txt"] == "encrypted"
    assert bad.problems()["imploded.zip:bad.txt"] == "unsupported"
    assert bad.found("survivor") == ["imploded.zip:good.txt", "password.zip:good.txt"]


def test_misnamed_text_is_read_all_the_same(bad):
    assert bad.found("misnamed") == ["prose.docx"]


def test_bad_files_are_not_read_again_until_they_change(bad):
    (before,) = bad.home.index.glob("*.toc")  # each commit has its own
    assert list(bad.index().home.index.glob("*.toc")) == [before]


def reasons(path):
    return [it.problem and it.problem.reason for it in read_file(str(path), Options(path.parent))]


def test_a_file_that_vanishes(tmp_path):
    assert reasons(tmp_path / "gone.txt") == ["unreadable"]


def test_huge_text_is_refused_and_a_huge_video_is_no_problem(desk):
    desk.write({"huge.log": "line\n" * 9000, "film.mkv": NOISE})
    for name in ("huge.log", "film.mkv"):
        os.truncate(desk.folder / name, limits.MAX_TEXT + 1)
    assert desk.index().problems() == {"huge.log": "too_large"}


def test_nesting_has_a_limit(desk):
    desk.index({"fine.zip": nested(limits.MAX_DEPTH - 1), "deep.zip": nested(limits.MAX_DEPTH)})
    assert [name[:8] for name in desk.found("kernel")] == ["fine.zip"]
    assert list(desk.problems().values()) == ["too_large"]


@pytest.mark.parametrize(
    "data",
    [
        zipped({f"{n}.txt": "a " * 200_000 for n in range(9)}),
        tarred({f"{n}.bin": bytes(400_000) for n in range(9)}),
        gzip.compress(b"a " * 2_000_000),
    ],
    ids=["zip", "tar", "gzip"],
)
def test_unpacking_has_a_limit(tmp_path, monkeypatch, data):
    (tmp_path / "bomb").write_bytes(data)
    assert reasons(tmp_path / "bomb")[-1] is None
    monkeypatch.setattr(limits, "UNPACKED_ALLOWANCE", 1_000_000)
    assert reasons(tmp_path / "bomb")[-1] == "too_large"


def test_xml_entities_reach_no_other_file(desk):
    outside = desk.root / "outside.txt"
    outside.write_text("classified")
    markup = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{outside.as_uri()}">]><a>visible &x;</a>'
    desk.index({"a.xml": markup})
    assert (desk.found("visible"), desk.found("classified")) == (["a.xml"], [])


def test_an_entry_that_points_outside_writes_nothing(desk):
    desk.index({"a.zip": zipped({"../../escaped.txt": "contained"})})
    assert desk.found("contained") == ["a.zip:escaped.txt"]
    assert not list(desk.root.parent.glob("**/escaped.txt"))
