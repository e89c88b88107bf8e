import io
import os
import sys

import pytest
from PIL import Image, ImageOps

from fuzzydesk.extract import ocr_languages
from fuzzydesk.extract.ocr import tesseract
from tests.desk import linux_only
from tests.extract.making import mail, mailbox, pdf, picture, zipped
from tests.extract.reading import read, words
from tests.extract.test_pdf import STAMP, scan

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


LETTER = "The chimney will be inspected next week.\nPlease keep this letter with your papers."


def turned(text, degrees, form="PNG", **options):
    image = Image.open(io.BytesIO(picture(text))).rotate(degrees, expand=True)
    image.save(stream := io.BytesIO(), form, **options)
    return stream.getvalue()


@pytest.mark.parametrize("degrees", [90, 180, 270])
@pytest.mark.parametrize("text", [LETTER, "Receipt for one umbrella"], ids=["letter", "line"])
def test_a_turned_picture_is_read_the_right_way_up(tmp_path, text, degrees):
    document = read(tmp_path, "a.png", turned(text, degrees), recognise_images=True)[""]
    assert (words(document), document.problem) == (" ".join(text.split()), None)


def test_each_page_has_its_own_turn_and_a_stamp_is_there_once(tmp_path):
    data = pdf(turned(LETTER, 180), scan(STAMP), picture(LETTER))
    document = read(tmp_path, "a.pdf", data, recognise_scans=True)[""]
    assert [it.page for it in document.sections if "chimney" in it.text] == [1, 3]
    assert " ".join(document.sections[1].text.split()) == f"{STAMP} Scanned lighthouse keeper"


def test_a_photo_is_mirrored_back_as_its_camera_says_and_keeps_its_caption(tmp_path):
    (exif := Image.Exif()).update({0x112: 2, 0x10E: "From the sweep"})
    image = ImageOps.mirror(Image.open(io.BytesIO(picture(LETTER))))
    image.save(stream := io.BytesIO(), "JPEG", exif=exif)
    document = read(tmp_path, "a.jpg", stream.getvalue(), recognise_images=True)[""]
    assert words(document).startswith("From the sweep The chimney")


def test_what_cannot_be_made_out_is_listed_and_not_indexed(tmp_path):
    image = ImageOps.mirror(Image.open(io.BytesIO(picture(f"{LETTER}\n{LETTER}"))))
    image.save(stream := io.BytesIO(), "PNG")
    document = read(tmp_path, "a.pdf", pdf(stream.getvalue()), recognise_scans=True)[""]
    assert (document.text, document.awaits) == ("", 0)
    assert "could not make out 1 of 1 pages" in document.problem.detail


@pytest.mark.parametrize(
    ("installed", "expected"),
    [
        ("eng fra osd", ("fra", "eng")),
        ("ara deu eng fra jpn rus spa", ("rus", "deu", "fra", "eng")),
        ("ell", ("ell",)),
    ],
)
def test_the_languages_are_those_of_the_users_files(monkeypatch, installed, expected):
    monkeypatch.setattr(ocr_languages, "installed", installed.split)
    assert ocr_languages.likely(["russian", "dutch", "german", "french", "spanish"]) == expected
    french = "Nous vous remercions de votre commande, qui sera livrée la semaine prochaine."
    assert ocr_languages.of_text(french) == (("fra",) if "fra" in installed else ())


def test_tesseract_is_found_off_the_path(tmp_path, monkeypatch):
    places = {"win32": "Tesseract-OCR/tesseract.exe", "darwin": "homebrew/bin/tesseract"}
    program = tmp_path / places.get(sys.platform, ".linuxbrew/bin/tesseract")
    for name in ("PATH", "HOME", "ProgramFiles", "ProgramFiles(x86)", "LocalAppData"):
        monkeypatch.setenv(name, str(tmp_path))
    if tesseract():
        pytest.skip("it is installed in a usual place")
    program.parent.mkdir(parents=True)
    program.touch(0o755)
    assert tesseract() == str(program)
