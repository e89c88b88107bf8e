"""All that is derived from stored text can be made again without the files."""

import os
import shutil

import pytest

from fuzzydesk import document
from fuzzydesk.analysis import analyser
from fuzzydesk.extract.ocr import tesseract
from fuzzydesk.index import building, storage
from tests import faults
from tests.desk import NOTES, PROJECT, Desk, contents, posix_only
from tests.extract.making import mail, mailbox, pdf, picture, zipped
from tests.faults import constant, fault

pytestmark = pytest.mark.slow

FILES = {
    "a.txt": "die Häuser",
    "b.zip": zipped({"in.txt": "den Häusern"}),
    "Inbox": mailbox(mail("Das Haus", "steht leer")),
}
ALL = ["Inbox:Das Haus.eml", "a.txt", "b.zip:in.txt"]


def index_without_reading(desk, *arguments, more=()):
    process = desk.start("index", *arguments, faults=[faults.no_file_can_be_read, *more])
    assert process.wait() == 0


def test_another_language_reads_no_file(desk, tmp_path_factory):
    desk.index(FILES)
    index_without_reading(desk, "--language", "german")
    assert (desk.found("haus"), desk.json("status")["complete"]) == (ALL, True)
    fresh = Desk(tmp_path_factory.mktemp("fresh"))
    fresh.folder = desk.folder
    fresh.settle(language="german").index()
    assert contents(desk.searcher.snapshot()) == contents(fresh.searcher.snapshot())
    scores = ({name: hit.score for name, hit in it.hits("haus").items()} for it in (desk, fresh))
    assert next(scores) == pytest.approx(next(scores))


@pytest.mark.parametrize(
    "older", [constant(analyser, "VERSION", "0"), constant(storage, "INVERTED_FORMAT", 0)]
)
def test_another_analyser_reads_no_file(desk, older):
    desk.write(FILES).start("index", desk.folder, faults=[older]).wait()
    assert desk.searcher.trouble()
    index_without_reading(desk)
    assert desk.found("häuser OR leer") == ALL


@pytest.mark.parametrize("pattern", ["inverted*", "term_vectors*", "correlations*"])
def test_damage_to_what_is_derived_costs_no_offline_text(desk, monkeypatch, pattern):
    desk.write(NOTES).unplug(monkeypatch)
    os.truncate(min(desk.home.index.glob(pattern)), 9)
    assert desk.json("search", "hadoop")["total"] == 5


def test_a_container_that_lost_members_to_damage_is_read_again(desk):
    desk.index(FILES)
    writer = desk.writer()
    members = [
        writer.snapshot.full_entry(doc)
        for doc in writer.snapshot.docs_with(writer.snapshot.columns.is_member)
    ]
    writer.update(members, [])
    os.truncate(writer.snapshot.segments[-1].files[0], 9)
    assert desk.index().found("häusern OR leer") == ["Inbox:Das Haus.eml", "b.zip:in.txt"]


@pytest.mark.skipif(not tesseract() and not os.environ.get("CI"), reason="needs Tesseract")
def test_no_ocr_is_repeated_for_a_language_or_a_new_extractor(desk):
    desk.write({"scan.pdf": pdf(picture("Scanned lighthouse")), "b.png": picture("One umbrella")})
    older = constant(document, "EXTRACTION_VERSION", document.EXTRACTION_VERSION + 1)
    desk.write({"c.txt": "plain"}).start(
        "index", desk.folder, "--ocr-images", faults=[older]
    ).wait()
    for arguments in (["index"], ["index", "--language", "german"]):
        desk.run(*arguments, TESSDATA_PREFIX=str(desk.root))  # where Tesseract would fail
        assert desk.found("lighthouse OR umbrella OR plain") == ["b.png", "c.txt", "scan.pdf"]
        assert (desk.problems(), desk.searcher.snapshot().columns.awaits.any()) == ({}, False)
    (desk.folder / "scan.pdf").rename(desk.folder / "moved.pdf")
    index_without_reading(desk)


@pytest.mark.skipif(not tesseract() and not os.environ.get("CI"), reason="needs Tesseract")
def test_what_an_older_recogniser_read_stays_until_it_is_read_again(desk):
    older = constant(document, "EXTRACTION_VERSION", document.RECOGNITION_SINCE - 1)
    damaged = pdf("lighthouse", "lost").replace(b"/Count 2", b"/Count 3")
    desk.write({"scan.pdf": pdf(picture("Scanned lighthouse")), "typed.pdf": damaged})
    desk.start("index", desk.folder, faults=[older]).wait()
    for environment, waiting in (({"TESSDATA_PREFIX": str(desk.root)}, 1), ({}, 0)):
        desk.run("index", **environment)
        snapshot = desk.searcher.snapshot()
        assert desk.found("lighthouse") == ["scan.pdf", "typed.pdf"]
        assert len(snapshot.docs_with(snapshot.columns.awaits)) == waiting
        assert desk.problems()["typed.pdf"] == "damaged"


@posix_only
def test_an_index_of_format_2_gets_its_fields(desk):
    shutil.copytree(PROJECT / "tests/released/index-format-2-fields", desk.home.data)
    desk.folder = "/media/stick/Letters"
    assert (
        desk.json("search", '"burner ines" OR "recipes tobias" OR "com please"', "--exact")["total"]
        == 0
    )
    snapshot = desk.searcher.snapshot()
    stored = {
        it.name: (it.text().text.strip(), it.fields)
        for it in map(snapshot.full_entry, range(snapshot.size))
    }
    assert stored == {
        "kiln.docx": (
            "The kiln needs a new burner",
            {"title": "Workshop", "author": "Ines Marchetti"},
        ),
        "glaze.pdf": ("Glaze recipes", {"author": "Tobias Renner"}),
        "overdue.eml": (
            "Please return the atlas",
            {
                "title": "Overdue books",
                "subject": "Overdue books",
                "sender": "Bücherei <desk@library.example>",
                "recipients": "reader@example.com",
            },
        ),
    }
    assert desk.run("check").returncode == 0


def test_a_rebuild_without_enough_memory_leaves_the_old_index(desk, monkeypatch):
    def fail(*_):
        raise MemoryError

    desk.write(NOTES).unplug(monkeypatch)
    before = sorted(desk.home.index.glob("*.arrays"))
    real = building.tokenize
    monkeypatch.setattr(building, "invert_large", fail)
    monkeypatch.setattr(
        building,
        "tokenize",
        lambda pieces, *rest: (
            fail() if b"Lisbon" in b"".join(pieces := list(pieces)) else real(pieces, *rest)
        ),
    )
    with pytest.raises(MemoryError):
        desk.writer("german")
    assert (desk.found("castle"), sorted(desk.home.index.glob("*.arrays"))) == (
        ["lisbon.txt"],
        before,
    )


@posix_only
def test_an_upgrade_that_fails_leaves_the_old_files(desk):
    shutil.copytree(PROJECT / "tests/released/index-format-2", desk.home.data)
    before = sorted(desk.home.index.glob("*.*"))
    assert (
        desk.start("index", faults=[fault(faults.resource_limit, "RLIMIT_FSIZE", 4096)]).wait() == 2
    )
    assert sorted(desk.home.index.glob("*.*")) == before
