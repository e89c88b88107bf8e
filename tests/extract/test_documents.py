"""iWork, Kindle books, XPS, Visio, web archives and DjVu."""

import gzip
import plistlib
import shutil
import struct

import pytest

from tests.extract import making_rare as make
from tests.extract.making import tarred, zipped
from tests.extract.making_rare import iwa, proto
from tests.extract.reading import field, read, reasons, words


def link(number):
    return proto(1, number)


def pages_of(document):
    return {it.page: " ".join(it.text.split()) for it in document.sections}


def letter(text):
    return {"Index/Document.iwa": iwa((1, 10000, b""), (2, 2001, proto(3, text)))}


OLD_LETTER = """<sl:document><sl:metadata><sf:title><sf:string sfa:string="Lease"/></sf:title>
</sl:metadata><sl:section-prototypes><sf:p>Lorem ipsum</sf:p></sl:section-prototypes>
<sf:p>The <sf:span>ten</sf:span>ant<sf:tab/>pays<sf:br/></sf:p>
<sf:datasource><sf:t><sf:ct sfa:s="Rent"/></sf:t><sf:n sf:v="872.39999999999998"/>
<sf:d sf:cell-date="276048000"/></sf:datasource></sl:document>"""


@pytest.mark.parametrize(
    "parts",
    [{"index.xml": OLD_LETTER}, {"a.pages/index.xml.gz": gzip.compress(OLD_LETTER.encode())}],
)
def test_iwork_of_2009_gives_text_and_cells_without_its_template(tmp_path, parts):
    document = read(tmp_path, "a.pages", zipped(parts))[""]
    assert (words(document), document.title) == ("The tenant pays Rent 872.4 2009-10-01", "Lease")


@pytest.mark.parametrize("wrap", [lambda it: it, lambda it: {"a.pages/Index.zip": zipped(it)}])
def test_pages(tmp_path, wrap):
    data = zipped(wrap(letter("Grüße\u2028an\ufffcalle " + "x " * 40_000 + "end")))
    text = words(read(tmp_path, "a.pages", data)[""])
    assert (text[:15], text[-5:]) == ("Grüße an alle x", "x end")


def test_keynote_numbers_slides_as_they_are_shown_and_leaves_out_the_masters(tmp_path):
    show = (2, 2, proto(3, proto(2, link(4), 2, link(3))))
    nodes = (3, 4, proto(2, link(5))), (4, 4, proto(2, link(6)))
    parts = {
        "Index/Document.iwa": iwa((1, 1, proto(2, link(2))), show, *nodes),
        "Index/Slide.iwa": iwa((5, 5, b"", 7), (7, 2001, proto(3, "closing"))),
        "Index/Slide-1.iwa": iwa((6, 5, b"", 8), (8, 2001, proto(3, "opening"))),
        "Index/MasterSlide.iwa": iwa((9, 2001, proto(3, "Title Text"))),
    }
    assert pages_of(read(tmp_path, "a.key", zipped(parts))[""]) == {1: "opening", 2: "closing"}


def test_numbers_gives_rows_of_text_amounts_and_dates(tmp_path):
    def cell(kind, flag, value):
        return bytes([5, kind]) + bytes(6) + struct.pack("<I", flag) + value

    amount = (1 << 127 | (6176 - 2) << 113 | 123456).to_bytes(16, "little")
    cells = cell(3, 8, b"\7\0\0\0") + cell(2, 1, amount) + cell(5, 4, struct.pack("<d", 86400))
    row = proto(6, cells, 7, struct.pack("<4h", 0, -1, 16, 44))
    store = proto(3, proto(1, proto(2, link(5))), 4, link(4))
    objects = (
        (1, 1, proto(1, link(2))),
        (2, 2, proto(1, "Budget"), 3),
        (3, 6001, proto(4, store, 8, "Table 1")),
        (4, 6005, proto(3, proto(1, 7, 3, "Rent"))),
        (5, 6002, proto(5, row)),
    )
    document = read(tmp_path, "a.numbers", zipped({"Index/Document.iwa": iwa(*objects)}))[""]
    assert pages_of(document) == {1: "Budget Rent -1234.56 2001-01-02"}


def test_iwork_with_a_password(tmp_path):
    data = zipped({"Index/Document.iwa": b"\x93" * 99, ".iwph": "hint"})
    assert reasons(read(tmp_path, "a.pages", data)) == {"": "encrypted"}


@pytest.mark.slow
def test_a_bundle_is_one_document_and_is_followed(desk):
    desk.watch()
    desk.write(
        {
            "New.pages/Index.zip": zipped(letter("walrus tenancy")),
            "New.pages/Data/note.txt": "walrus inside",
            "Old.PAGES/index.xml.gz": gzip.compress(b"<sf:p>walrus lease</sf:p>"),
            "Loose.key/Index/Document.iwa": letter("walrus talk")["Index/Document.iwa"],
            "web.pages/index.xml": "<rss/>",
            "web.pages/about.txt": "walrus site",
        }
    )
    desk.wait_for("walrus", ["Loose.key", "New.pages", "Old.PAGES", "web.pages/about.txt"])
    desk.write({"New.pages/Index.zip": zipped(letter("narwhal"))}).wait_for(
        "narwhal", ["New.pages"]
    )
    assert desk.json("explain", "narwhal", desk.folder / "New.pages")["exact"]
    (desk.folder / "New.pages").rename(desk.folder / "Moved.pages")
    desk.wait_for("narwhal", ["Moved.pages"])
    shutil.rmtree(desk.folder / "Moved.pages")
    desk.wait_for("narwhal", [])


def test_a_kindle_book(tmp_path):
    copy = (0x8000 | 5 << 3 | 9 - 3).to_bytes(2)  # nine bytes from five back, so it overlaps
    records = [b"<p>tide " + copy + b"\xf3et<mbp:pagebreak/>Gr\1\xc3", b"\1\xbcn</p>"]
    book = read(tmp_path, "a.azw", make.kindle(records))[""]
    assert words(book) == "tide tide tide set Grün"
    assert (book.title, field(book, "author")) == ("Tide Tables", "Harbour Office")
    old = make.kindle([b"caf\xe9"], method=1, code_page=1252)
    assert words(read(tmp_path, "a.mobi", old)[""]) == "café"


def test_a_kindle_book_in_amazons_packing(tmp_path):
    tables = make.huffman_tables(["low ", "tide ", bytes([255, 254])])
    data = make.kindle([bytes([254, 253, 253])], 17480, after=tables)
    assert words(read(tmp_path, "a.mobi", data)[""]) == "tide low tide low tide"


def test_a_kindle_book_that_was_sold_locked(tmp_path):
    assert reasons(read(tmp_path, "a.azw3", make.kindle([b"x"], encryption=2))) == {"": "encrypted"}


def test_xps_joins_runs_by_their_places(tmp_path):
    def run(text, x, y=50):
        indices = ";".join([",50"] * len(text))
        return (
            f'<Glyphs UnicodeString="{text}" OriginX="{x}" OriginY="{y}" '
            f'FontRenderingEmSize="10" Indices="{indices}"/>'
        )

    first = run("Invo", 0) + run("ice", 20) + run("due", 39) + run("{}today", 0, 70)
    document = read(tmp_path, "a.oxps", make.xps(first, run("second", 0)))[""]
    assert pages_of(document) == {1: "Invoice due today", 2: "second"}


def test_visio(tmp_path):
    data = "<Section N='Property'><Row><Cell N='Value' V='Room 14' U='STR'/></Row></Section>"
    drawing = make.visio(
        "<Text>Boi<cp/>ler</Text><Text>Pump</Text>", data + "<Cell N='PinX' V='7'/>"
    )
    assert pages_of(read(tmp_path, "a.vsdx", drawing)[""]) == {1: "Boiler Pump", 2: "Room 14"}


@pytest.mark.parametrize("form", [plistlib.FMT_BINARY, plistlib.FMT_XML])
def test_a_web_archive_with_a_frame(tmp_path, form):
    def page(markup):
        main = {"WebResourceData": markup.encode("koi8-r"), "WebResourceTextEncodingName": "koi8-r"}
        return {"WebMainResource": main}

    archive = page("<title>Щи</title><p>soup") | {"WebSubframeArchives": [page("framed")]}
    document = read(tmp_path, "a.webarchive", plistlib.dumps(archive, fmt=form))[""]
    assert (document.title, words(document)) == ("Щи", "Щи soup framed")


def test_djvu(tmp_path):
    assert pages_of(read(tmp_path, "a.djvu", make.djvu("Zürich\x1fatlas"))[""]) == {
        1: "Zürich atlas"
    }
    assert reasons(read(tmp_path, "a.djvu", make.djvu(""))) == {"": "no_text"}


@pytest.mark.parametrize(("name", "pack"), [("Talk.key.zip", zipped), ("backup.tgz", tarred)])
def test_a_bundle_in_an_archive_is_one_member(tmp_path, name, pack):
    files = {f"Talks/Talk.key/{part}": data for part, data in letter("walrus talk").items()}
    files |= {"Talks/notes.txt": b"aside", "web.pages/index.xml": b"<a>feed</a>"}
    found = {name: words(it) for name, it in read(tmp_path, name, pack(files)).items() if name}
    assert found == {
        "Talks/Talk.key": "walrus talk",
        "Talks/notes.txt": "aside",
        "web.pages/index.xml": "feed",
    }
