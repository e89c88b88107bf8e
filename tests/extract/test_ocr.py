import os

import pytest

from fuzzydesk.extract.ocr import tesseract
from tests.desk import linux_only
from tests.extract.making import mail, mailbox, pdf, picture, zipped

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not tesseract() and not os.environ.get("CI"), reason="needs Tesseract"),
]

SCAN = pdf("A typed first page", picture("Scanned lighthouse keeper"))


@linux_only
def test_scans_are_listed_without_tesseract_and_picked_up_with_it(desk):
    desk.write({"scan.pdf": SCAN, "old.zip": zipped({"scan.pdf": SCAN})})
    desk.run("index", desk.folder, PATH=str(desk.folder))
    names = ["old.zip:scan.pdf", "scan.pdf"]
    assert desk.problems() == dict.fromkeys(names, "no_text")
    assert "install Tesseract" in desk.run("status").stdout
    assert desk.found("typed") == names

    desk.run("index")
    assert (desk.found("typed lighthouse"), desk.problems()) == (names, {})
    assert desk.hits("lighthouse")["scan.pdf"].snippet.page == 2


def test_scans_can_be_left_alone(desk):
    desk.write({"scan.pdf": SCAN}).run("index", desk.folder, "--no-ocr-scans")
    assert desk.problems() == {"scan.pdf": "no_text"}


def test_pictures_are_read_only_in_the_folders_chosen(desk):
    receipt = picture("Receipt for one umbrella")
    desk.index({"photos/a.png": receipt, "receipts/b.png": receipt})
    assert desk.found("umbrella") == []
    desk.run("index", desk.folder / "receipts", "--ocr-images")
    assert (desk.found("umbrella"), desk.problems()) == (["receipts/b.png"], {})


def test_a_failure_of_tesseract_replaces_no_text_and_is_tried_again(desk):
    broken = {"TESSDATA_PREFIX": str(desk.root)}
    desk.write({"scan.pdf": SCAN, "b.png": picture("Receipt for one umbrella")})
    desk.run("index", desk.folder, "--ocr-images", **broken)
    assert (desk.found("typed"), desk.found("lighthouse OR umbrella")) == (["scan.pdf"], [])
    assert desk.run("status").stdout.count("Tesseract finds no language data") == 2

    desk.run("index")
    assert (desk.found("lighthouse OR umbrella"), desk.problems()) == (["b.png", "scan.pdf"], {})
    for path in desk.folder.iterdir():
        os.utime(path, (0, 0))
    desk.run("index", **broken)
    assert (desk.found("lighthouse OR umbrella"), desk.problems()) == (["b.png", "scan.pdf"], {})


def test_a_scan_in_a_mailbox_is_recognised_once(desk):
    inbox = mailbox(mail("Scan", "enclosed", {"scan.pdf": SCAN}), mail("Other", "words"))
    assert desk.index({"Inbox": inbox}).found("lighthouse") == ["Inbox:Scan.eml/scan.pdf"]
    desk.write({"Inbox": inbox + mailbox(mail("New", "fresh"))})
    desk.run("index", TESSDATA_PREFIX=str(desk.root))
    assert desk.found("lighthouse OR fresh") == ["Inbox:New.eml", "Inbox:Scan.eml/scan.pdf"]
