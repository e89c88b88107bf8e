"""Text in the corners of Office files, RTF and XML."""

import base64
import io
import random
import zipfile

import docx
import openpyxl
import pptx
import pytest
from olefile import DEFECT_UNSURE, OleFileIO

from fuzzydesk.extract.embedded import in_document
from fuzzydesk.extract.limits import MAX_DEPTH
from fuzzydesk.extract.office_records import words_with_furigana
from fuzzydesk.extract.ole_writing import compound
from tests.extract import making_rare as make
from tests.extract.making import pdf, saved, zipped
from tests.extract.reading import field, read, reasons, taken_out, words

RELATIONSHIP = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
DRAWING = 'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
RUNS = "<a:p><a:r><a:t>this is</a:t></a:r><a:r><a:t> a bo</a:t></a:r><a:r><a:t>x</a:t></a:r></a:p>"
BLOB = base64.encodebytes(random.Random(0).randbytes(3001)).decode()


def altered(data, parts, links=()):
    """A part is new content, or a pair to replace in it. A link is its source, type and target."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        files = {name: package.read(name) for name in package.namelist()}
    for name, change in parts.items():
        is_pair = isinstance(change, tuple)
        files[name] = files[name].replace(*(it.encode() for it in change)) if is_pair else change
    for source, kind, target in links:
        folder, _, name = source.rpartition("/")
        listing, end = f"{folder}/_rels/{name}.rels", b"</Relationships>"
        link = f'<Relationship Id="{kind}" Type="{RELATIONSHIP}/{kind}" Target="/{target}"/>'
        files[listing] = files.get(listing, b"<Relationships>" + end).replace(
            end, link.encode() + end
        )
    return zipped(files)


def word_file(text="MARK"):
    document = docx.Document()
    document.add_paragraph(text)
    return saved(document)


def two_sheets():
    book = openpyxl.Workbook()
    book.create_sheet("Second")
    return saved(book)


def two_slides():
    deck = pptx.Presentation()
    for _ in range(2):
        deck.slides.add_slide(deck.slide_layouts[6])
    return saved(deck)


def test_a_text_box_on_a_sheet(tmp_path):
    spaces = (
        f'xmlns:xdr="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing" {DRAWING}'
    )
    shape = (
        f"<xdr:sp><xdr:txBody>{RUNS}<a:p><a:r><a:t>below</a:t></a:r></a:p></xdr:txBody></xdr:sp>"
    )
    parts = {
        "xl/drawings/drawing1.xml": f"<xdr:wsDr {spaces}>"
        f"<xdr:twoCellAnchor>{shape}</xdr:twoCellAnchor></xdr:wsDr>"
    }
    data = altered(two_sheets(), parts, [("xl/worksheets/sheet2.xml", "drawing", *parts)])
    sections = read(tmp_path, "a.xlsx", data)[""].sections
    assert (
        " ".join(it.text for it in sections if it.page == 2).split()
        == "Second this is a box below".split()
    )


@pytest.mark.parametrize(
    ("data", "source", "page"),
    [
        (word_file(), "word/document.xml", 0),
        (two_slides(), "ppt/slides/slide2.xml", 2),
        (two_sheets(), "xl/worksheets/sheet2.xml", 2),
    ],
    ids=["docx", "pptx", "xlsx"],
)
def test_smartart(tmp_path, data, source, page):
    parts = {
        f"{source.partition('/')[0]}/diagrams/data1.xml": f"<dataModel {DRAWING}>{RUNS}</dataModel>"
    }
    document = read(tmp_path, "a", altered(data, parts, [(source, "diagramData", *parts)]))[""]
    assert [it.page for it in document.sections if "this is a box" in it.text] == [page]


def test_properties(tmp_path):
    document = docx.Document()
    about = document.core_properties
    about.keywords, about.category, about.subject = "tax", "Private", "Walrus licence"
    found = read(tmp_path, "a.docx", saved(document))[""]
    assert (words(found), field(found, "tags")) == ("Walrus licence", "tax, Private")


def test_a_word_with_furigana_stays_in_its_sentence(tmp_path):
    ruby = "<w:ruby><w:rt><w:r><w:t>とうきょう</w:t></w:r></w:rt>"
    ruby += "<w:rubyBase><w:r><w:t>東京</w:t></w:r></w:rubyBase></w:ruby>"
    change = "<w:t>MARK</w:t>", f"<w:t>今日は</w:t></w:r><w:r>{ruby}</w:r><w:r><w:t>都へ</w:t>"
    data = altered(word_file(), {"word/document.xml": change})
    assert words(read(tmp_path, "a.docx", data)[""]) == "今日は東京都へ"


def test_furigana_in_a_cell_is_not_glued_to_its_word(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "MARK"
    change = "<t>MARK</t>", '<t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh>'
    with zipfile.ZipFile(io.BytesIO(data := saved(book))) as package:
        parts = {name: change for name in package.namelist() if b"MARK" in package.read(name)}
    assert "東京" in words(read(tmp_path, "a.xlsx", altered(data, parts))[""]).split()


def test_furigana_in_a_field_of_an_old_word_file():
    field = "\x13EQ \\* jc2 \\* hps10 \\o\\ad(\\s\\up 9(とうきょう),東京)\x15".encode("utf-16-le")
    assert [it.text for it in words_with_furigana(b"odd" + field)] == ["東京"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.mht",
            "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
            "<p>impor=\nted body",
        ),
        ("a.html", "<p>imported <b>body</b>"),
        ("a.rtf", r"{\rtf1 imported body}"),
        ("a.docx", word_file("imported body")),
    ],
    ids=["mht", "html", "rtf", "docx"],
)
def test_a_body_that_word_is_left_to_import(tmp_path, name, content):
    data = altered(
        word_file(""), {f"word/{name}": content}, [("word/document.xml", "aFChunk", f"word/{name}")]
    )
    assert [(it.member, words(it)) for it in read(tmp_path, "b.docx", data).values()] == [
        ("", "imported body")
    ]


def test_embedded_files(tmp_path):
    dragged = make.dragged_in("Menü.txt", b"dragged plover")
    objects = {
        "1": {"\1Ole10Native": bytes(4) + dragged},
        "2": {"CONTENTS": pdf("printed snipe")},
        "3": {"Package": word_file("packaged tern")},
        "4": {"Equation Native": b"x"},
        "5": {"VisioDocument": b"x"},
        "6": {"Package": word_file("")},
    }
    parts = {f"word/embeddings/{n}.bin": compound(it) for n, it in objects.items()}
    found = read(tmp_path, "a.docx", altered(word_file(), parts))
    texts = {"Menü.txt": "dragged plover", "2.pdf": "printed snipe", "3.docx": "packaged tern"}
    assert {name: words(it) for name, it in found.items()} == {
        "": "MARK",
        "5.vsd": "",
        "6.docx": "",
        **texts,
    }
    assert reasons(found) == {"5.vsd": "unsupported"}
    assert taken_out(tmp_path, "a.docx", "Menü.txt") == b"dragged plover"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"{\b0\*\cs7\f2 quick fox}", "quick fox"),
        (r"{\*\cs7 quick fox}", "quick fox"),
        (r"{\stylesheet{\*\cs7 Strong;}}{\*\unknown hidden}a\\*b", r"a\*b"),
        (r"{\info{\subject about}}text", "text about"),
    ],
)
def test_rtf(tmp_path, body, expected):
    assert words(read(tmp_path, "a.rtf", rf"{{\rtf1 {body}}}")[""]) == expected


@pytest.mark.parametrize(
    "markup",
    [
        "<FictionBook><stylesheet>p{}</stylesheet>"
        "<p><strong>B</strong>uona<style name='x'>parte</style> "
        f"<emphasis>came</emphasis></p><p>home</p><binary>{BLOB}</binary></FictionBook>",
        "<w:wordDocument><w:p w:rsidR='00AB'><w:r><w:t>Buona</w:t></w:r>\n"
        "<w:r><w:rPr><w:b w:val='on'/></w:rPr>"
        f"<w:t>parte came</w:t></w:r></w:p><w:binData>{BLOB}</w:binData>"
        "<w:p><w:t>home</w:t></w:p></w:wordDocument>",
        "<w:document><w:t>Buonaparte</w:t><w:ptab/><w:t>came</w:t><w:delText>old</w:delText>"
        "<w:noBreakHyphen/><w:t>home</w:t></w:document>",
        "<article>&lt;p&gt;Buonaparte came&lt;/p&gt;home</article>",
        f"<export><a>Buonaparte came</a><photo>{BLOB}</photo>"
        f"<b picture='{''.join(BLOB.split())}'>home</b></export>",
    ],
    ids=["fb2", "word", "changes", "html", "any"],
)
def test_xml_keeps_styled_words_whole_and_drops_base64(tmp_path, markup):
    assert words(read(tmp_path, "a.xml", markup)[""]) == "Buonaparte came home"


def test_base64_goes_and_hashes_stay(tmp_path):
    hashes = [random.Random(n).randbytes(64).hex() for n in range(3)]
    escaped = BLOB.encode("unicode_escape").decode()
    text = f'{{"photo": "{escaped}", "sums": "{" ".join(hashes)}"}}'
    assert (
        words(read(tmp_path, "a.json", text)[""])
        == f'{{"photo": " ", "sums": "{" ".join(hashes)}"}}'
    )


def test_paths_and_hashes_in_two_cases_are_no_base64(tmp_path):
    paths = [
        f"/Users/anna/Documents/Projects/Clients/Walrus/Invoices/Quarter{n}/Final" for n in range(4)
    ]
    hashes = [random.Random(n).randbytes(32).hex() for n in range(4)]
    for lines in (paths, [*hashes[:2], *map(str.upper, hashes[2:])]):
        assert read(tmp_path, "a.md", "\n".join(lines))[""].text.split() == lines


def importing(name, content, text="own"):
    link = ("word/document.xml", "aFChunk", f"word/{name}")
    return altered(word_file(text), {f"word/{name}": content}, [link])


def test_a_bad_imported_part_costs_only_itself(tmp_path):
    found = read(tmp_path, "a.docx", importing("b.docx", word_file()[:900]))
    assert (words(found[""]), reasons(found)) == ("own", {"b.docx": "damaged"})


@pytest.mark.slow
def test_imported_parts_have_a_limit_of_depth(tmp_path):
    data = word_file()
    for _ in range(2 * MAX_DEPTH + 2):
        data = importing("b.docx", data)
    assert list(reasons(read(tmp_path, "a.docx", data)).values()) == ["too_large"]


@pytest.mark.parametrize("seed", range(5))
def test_an_object_is_taken_out_whole_and_without_the_document_around_it(seed):
    chance = random.Random(seed)
    sizes = [0, 1, 64, 65, 4095, 4096, 4097, 5_000_000 * (seed == 0)]
    streams = {f"S{n}": chance.randbytes(chance.choice(sizes[: 8 - (n > 2)])) for n in range(40)}
    streams["Workbook"] = b"cells"
    around = compound(
        {"WordDocument": b"private", "ObjectPool": {"_1": streams | {"In": {"a": b"b"}}}}
    )
    (member,) = in_document(OleFileIO(io.BytesIO(around)))
    data = member.open().read()
    file = OleFileIO(io.BytesIO(data), raise_defects=DEFECT_UNSURE)
    assert {"/".join(it): file.openstream(it).read() for it in file.listdir()} == streams | {
        "In/a": b"b"
    }
    assert (member.name, b"private" in data) == ("object 1.xls", False)
