import csv
import gzip
import json
import os

import docx
import openpyxl
import pptx
import pytest
from openpyxl.comments import Comment

from fuzzydesk.extract.members import copy_member
from fuzzydesk.extract.ocr import tesseract
from fuzzydesk.userdata.settings import edit_settings
from tests.desk import SHARED, Desk, needs_shared
from tests.extract.making import mail, mailbox, opendocument, pdf, saved, tarred, zipped


def word_file():
    document = docx.Document()
    document.core_properties.title, document.core_properties.author = "Walrus report", "Polar Unit"
    paragraph = document.add_paragraph("Split ")
    paragraph.add_run("Foo").bold = True
    document.add_comment(paragraph.add_run("bar"), "marginal remark")
    document.add_table(1, 2).cell(0, 1).text = "tabled otter"
    document.sections[0].footer.paragraphs[0].text = "footer heron"
    return saved(document)


def workbook():
    book = openpyxl.Workbook()
    book.create_sheet("Empty")
    sheet = book.create_sheet("Long")
    for row in range(1, 50_001):
        sheet.append([row, "lastrow" if row == 50_000 else "filler"])
    sheet["A1"].comment = Comment("cell remark", "")
    return saved(book)


def slides():
    deck = pptx.Presentation()
    for title in ("Opening", "Second gannet"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
    slide.notes_slide.notes_text_frame.text = "spoken aside"
    return saved(deck)


def form(canvas):
    canvas.acroForm.textfield(name="surname", value="filled puffin", x=72, y=600)
    canvas.textAnnotation("sticky plover", Rect=(72, 500, 200, 540))


BOOK = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
    "b/book.opf": '<package><title>Tides</title><item id="1" href="c%201.xhtml" '
    'media-type="application/xhtml+xml"/><itemref idref="1"/></package>',
    "b/c 1.xhtml": "<html><head><title/></head><body><p>chapter curlew</p></body></html>",
}
CELL = {"cell_type": "code", "source": ["x = 1\n", "# lapwing"], "outputs": [{"text": ["snipe"]}]}
LETTER = mail("Überfällig: books", "return the atlas", {"fine.pdf": pdf("overdue penalty")})
FILES = {
    "report.DOCX": word_file(),
    "really a word file.pdf": word_file(),
    "book.xlsx": workbook(),
    "deck.pptx": slides(),
    "paper.pdf": pdf("Figures have cap-\ntions, as is well-\nknown here", "second kestrel", form),
    "letter.odt": opendocument(
        "<office:text><text:p>before<text:note><text:note-citation>1</text:note-citation>"
        "<text:p>noted dunlin</text:p></text:note><text:s/>aft<text:span>er</text:span></text:p>"
        "</office:text>",
        "<text:p>styled footer</text:p>",
    ),
    "show.odp": opendocument("<draw:page/><draw:page><text:p>sliding avocet</text:p></draw:page>"),
    "memo.rtf": rb"{\rtf1\ansi\ansicpg1250{\info{\title Memo}}{\header ruff header}"
    rb"main{\footnote godwit note} text \'bf\'f3\'b3w{\*\generator markupword}}",
    "tides.epub": zipped(BOOK),
    "page.HTM": "<style>.markupword{}</style><p class=markupword>in<b>line</b> tern</p><p>next"
    "<script>markupword()</script><p>caf&eacute; <img alt='pictured auk'>",
    "data.xml": '<markupword body="attributed skua"><a>one</a><b><![CDATA[shag]]></b></markupword>',
    "lab.ipynb": json.dumps({"cells": [CELL], "metadata": {"markupword": 1}}),
    "data.json": json.dumps({"note": "first\nGrößenwahn"}),
    "event.ics": "BEGIN:VEVENT\r\nSUMMARY:the den\r\n tist\\nvisit\r\nEND:VEVENT\r\n",
    "build.md": "the \x1b[32mgreen\x1b[0m shank",
    "howto.txt": "It starts with -----BEGIN PRIVATE KEY-----\nwhich knots know.",
    "rough.mbox": mailbox(b"Subject: \xff\1\2\3\4\n\nodd", mail("Next", "surviving stint")),
    "Makefile": "all: compile_wren",
    "photo.jpg": b"\xff\xd8\xff\xe0" + bytes(range(256)),
    "holiday.mp4": bytes(range(256)) * 200,
    "letter.eml": LETTER,
    "both.eml": mail("Two forms", "plainly sparrow", html="<p>richly <b>finch</b></p>"),
    "Inbox": mailbox(mail("Hello", "early robin\n\nFrom here on"), mail("Hello", "late swift")),
    "Maildir/cur/1700.M1.host": mail("Kept apart", "maildir thrush"),
    "old.zip": zipped(
        {"a/deep.tgz": tarred({"./in.mbox": mailbox(LETTER)}), ".git/x": "markupword"}
    ),
    "logs.tar.xz": tarred({"día.txt": b"packed linnet"}, "xz"),
    "notes.txt.gz": gzip.compress(b"squeezed pipit"),
    "secret.txt": "kept -----BEGIN RSA PRIVATE KEY-----\nMIIEow+markupword/AAKCAQ\nmarkupword\n"
    "-----END RSA PRIVATE KEY-----",
}
WORD_FILES = ["really a word file.pdf", "report.DOCX"]
NESTED = "a/deep.tgz/in.mbox/Überfällig: books.eml"


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    return Desk(tmp_path_factory.mktemp("shelf")).index(FILES)


@pytest.mark.parametrize(
    ("phrase", "names", "page"),
    [
        *(
            (phrase, WORD_FILES, None)
            for phrase in ("split foobar", "marginal remark", "tabled otter", "footer heron")
        ),
        ("walrus report", WORD_FILES, None),
        ("polar unit", WORD_FILES, None),
        ("lastrow", ["book.xlsx"], 3),
        ("cell remark", ["book.xlsx"], 3),
        ("second gannet", ["deck.pptx"], 2),
        ("spoken aside", ["deck.pptx"], 2),
        ("have captions as", ["paper.pdf"], 1),
        ("is well-known here", ["paper.pdf"], 1),
        ("kestrel", ["paper.pdf"], 2),
        ("filled puffin", ["paper.pdf"], 3),
        ("sticky plover", ["paper.pdf"], 3),
        ("before after", ["letter.odt"], None),
        ("noted dunlin", ["letter.odt"], None),
        ("styled footer", ["letter.odt"], None),
        ("sliding avocet", ["show.odp"], 2),
        ("main text żółw", ["memo.rtf"], None),
        ("ruff header godwit note", ["memo.rtf"], None),
        ("chapter curlew", ["tides.epub"], None),
        ("inline tern next café pictured auk", ["page.HTM"], None),
        ("attributed skua one shag", ["data.xml"], None),
        ("lapwing snipe", ["lab.ipynb"], None),
        ("first größenwahn", ["data.json"], None),
        ("the dentist visit", ["event.ics"], None),
        ("the green shank", ["build.md"], None),
        ("which knots know", ["howto.txt"], None),
        ("surviving stint", ["rough.mbox:Next.eml"], None),
        ("wren", ["Makefile"], None),
        ("photo", ["photo.jpg"], None),
        ("holiday", ["holiday.mp4"], None),
        ("the atlas", ["letter.eml", f"old.zip:{NESTED}"], None),
        ("overdue penalty", ["letter.eml:fine.pdf", f"old.zip:{NESTED}/fine.pdf"], 1),
        ("plainly sparrow", ["both.eml"], None),
        ("richly finch", ["both.eml"], None),
        ("robin from here on", ["Inbox:Hello.eml"], None),
        ("late swift", ["Inbox:Hello (2).eml"], None),
        ("maildir thrush", ["Maildir/cur/1700.M1.host"], None),
        ("packed linnet", ["logs.tar.xz:día.txt"], None),
        ("squeezed pipit", ["notes.txt.gz:notes.txt"], None),
        ("markupword", [], None),
    ],
)
def test_text_is_found_wherever_it_sits(shelf, phrase, names, page):
    hits = shelf.hits(f'"{phrase}"', exact_only=True)
    assert {name: hit.snippet.page for name, hit in hits.items()} == dict.fromkeys(names, page)


def test_no_sound_file_is_a_problem(shelf):
    assert set(shelf.problems()) <= {"rough.mbox:(no subject).eml"}


def test_a_word_broken_at_a_line_end_is_marked_whole(shelf):
    pieces = shelf.hits("captions")["paper.pdf"].snippet.pieces()
    assert [text for text, related in pieces if related is False] == ["captions"]


def test_members_have_their_own_name_type_and_date(shelf):
    assert shelf.found("ext:pdf date:2014") == ["letter.eml:fine.pdf", f"old.zip:{NESTED}/fine.pdf"]
    hit = shelf.hits("bücherei atlas")["letter.eml"]
    assert (hit.title, hit.author) == ("Überfällig: books", "Bücherei <desk@library.example>")


def test_a_member_can_be_taken_out(shelf, tmp_path):
    copy_member(str(shelf.folder / "old.zip"), NESTED, tmp_path / "out")
    assert (tmp_path / "out").read_bytes().rstrip() == LETTER.rstrip()
    with pytest.raises(LookupError):
        copy_member(str(shelf.folder / "old.zip"), "a/deep.tgz/gone", tmp_path / "out")


def test_a_changed_container_loses_its_old_members(desk):
    desk.index({"a.zip": zipped({"kept.txt": "alpha", "gone.txt": "alpha"})})
    desk.index({"a.zip": zipped({"kept.txt": "beta", "new.txt": "alpha"})})
    assert desk.found("alpha") == ["a.zip:new.txt"]
    assert desk.searcher.snapshot().count == 3


def test_zip_names_that_do_not_say_they_are_utf_8(desk):
    name = "Größenübersicht März.txt".encode()
    data = zipped({"x" * len(name): "sizes"}).replace(b"x" * len(name), name)
    assert desk.index({"mac.zip": data}).found("märz") == [f"mac.zip:{name.decode()}"]


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("folder", ["documents", "cases/files"])
def test_the_public_documents(desk, folder):
    if folder != "documents" and not (tesseract() or os.environ.get("CI")):
        pytest.skip("needs Tesseract")
    desk.folder = SHARED / folder
    edit_settings(desk.home, lambda settings: settings.add_folder(str(desk.folder)))
    desk.index()
    with (SHARED / f"{folder}.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    outcomes = ["text", "scanned"] if tesseract() or os.environ.get("CI") else ["text"]
    missed = [
        row["file"]
        for row in rows
        if row["outcome"] in outcomes
        for phrase in row["must_find"].split("|")
        if row["file"] not in [name.split(":")[0] for name in desk.found(f'"{phrase}"')]
    ]
    assert missed == []
    locked = {name for name, reason in desk.problems().items() if reason == "encrypted"}
    assert locked == {row["file"] for row in rows if row["outcome"] == "encrypted"}


@pytest.mark.parametrize(
    "name", ["Dr. Smith referral letter", "St.Albans", "minutes 12.03.2024", "Lease v1.2.PDF.txt"]
)
def test_a_dot_in_a_name_starts_no_extension(desk, name):
    hits = desk.index({name: "some words", "other.txt": "more words"}).hits(
        name.removesuffix(".txt").replace(".", " ")
    )
    assert hits[name].score == pytest.approx(1)


def test_an_archive_with_a_dot_and_no_extension(desk):
    assert desk.index({"Photos v1.2": zipped({"a.txt": "alpha"})}).found("alpha") == [
        "Photos v1.2:a.txt"
    ]


def test_a_renamed_compressed_file_can_be_opened(desk, tmp_path):
    desk.index({"old.txt.gz": gzip.compress(b"pipit")})
    (desk.folder / "old.txt.gz").rename(desk.folder / "new.txt.gz")
    (hit,) = desk.index().hits("pipit").values()
    copy_member(hit.path, hit.member, tmp_path / "out")
    assert (hit.member, (tmp_path / "out").read_text()) == ("new.txt", "pipit")


@pytest.mark.parametrize("title", ["Fwd: invoice.pdf", "Presentation", "Document 2"])
def test_a_typed_title_is_never_taken_for_a_default(desk, title):
    hits = desk.index({"a.eml": mail(title, "alpha"), "b.md": f"# {title}\nalpha"}).hits("alpha")
    assert [hit.title for hit in hits.values()] == [title, title]


def test_encrypted_mail_keeps_its_date(desk):
    desk.index({"a.eml": mail("Cipher", "-----BEGIN PGP MESSAGE-----\nhQEMA")})
    assert desk.found("date:2014-03") == ["a.eml"]


def test_apple_mail_ends_where_its_first_line_says(desk):
    letter = mail("Long", "filler words\n" * 9000 + "lastword")
    desk.index({"1.emlx": b"%d\n%b<plist>markupword</plist>" % (len(letter), letter)})
    assert (desk.found("lastword"), desk.found("markupword")) == (["1.emlx"], [])
