"""What is written about photos, music and films."""

import io
import struct
import time

import pytest
from PIL import Image

from tests.extract import making_rare as make
from tests.extract.making import zipped
from tests.extract.making_rare import box, element
from tests.extract.reading import field, read, words

XMP = """<x:xmpmeta><rdf:Description photoshop:City="Tromsø" crs:Exposure="0.35">
<dc:subject><rdf:Bag><rdf:li>aurora</rdf:li><rdf:li>bird watching</rdf:li></rdf:Bag></dc:subject>
</rdf:Description></x:xmpmeta>""".encode()


def exif(caption="Möwen am Hafen", taken="2009:08:11 23:30:00", **more):
    tags = Image.Exif()
    tags[0x10E] = caption.encode()
    tags.get_ifd(0x8769).update({0x9003: taken, **({0x9286: more["comment"]} if more else {})})
    return tags


def photo(form="JPEG", **notes):
    Image.new("RGB", (8, 8)).save(stream := io.BytesIO(), form, **notes)
    return stream.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        photo(exif=exif(), xmp=XMP),
        photo("WEBP", exif=exif(), xmp=XMP),
        make.heic(exif().tobytes(), XMP),
    ],
    ids=["jpeg", "webp", "heic"],
)
def test_a_photo_gives_its_caption_keywords_and_date(tmp_path, data):
    for document in (
        read(tmp_path, "a", data)[""],
        read(tmp_path, "a.zip", zipped({"a": data}))["a"],
    ):
        assert (words(document), document.problem) == ("Möwen am Hafen Tromsø", None)
        assert field(document, "tags") == "aurora, bird watching"
        assert time.localtime(document.modified)[:5] == (2009, 8, 11, 23, 30)


@pytest.mark.parametrize("form", ["PNG", "TIFF"])
def test_other_pictures_give_their_exif(tmp_path, form):
    assert words(read(tmp_path, "a", photo(form, exif=exif("Gulls").tobytes()))[""]) == "Gulls"


def test_notes_of_windows_and_of_agencies(tmp_path):
    tags = exif("", comment=b"UNICODE\0" + "Ωmega".encode("utf-16-be"))
    tags[0x9C9E] = "beach;Übung\0".encode("utf-16-le")
    record = b"\x1c\2\x19\0\5caf\xe9s"
    block = b"Photoshop 3.0\08BIM\4\4\0\0" + struct.pack(">I", len(record)) + record
    data = photo(exif=tags)
    data = data[:2] + b"\xff\xed" + struct.pack(">H", len(block) + 2) + block + data[2:]
    document = read(tmp_path, "a.jpg", data)[""]
    assert (words(document), field(document, "tags")) == ("Ωmega", "beach, Übung, cafés")


@pytest.mark.parametrize(
    "data",
    [
        photo(
            exif=exif("OLYMPUS DIGITAL CAMERA   ", "0000:00:00 00:00:00"),
            comment="Created with GIMP",
        ),
        photo(exif=exif())[:30],
        make.mp3(TIT2="Lost")[:12],
        box(b"ftyp", b"heic") + b"\xff" * 99,
    ],
)
def test_what_a_camera_writes_or_damage_leaves_is_no_text_and_no_problem(tmp_path, data):
    document = read(tmp_path, "a", data)[""]
    assert (document.text, document.fields, document.modified, document.problem) == (
        "",
        {},
        None,
        None,
    )


def test_a_photo_is_found_by_keyword_and_by_the_day_it_was_taken(desk):
    desk.index({"IMG_1.jpg": photo(exif=exif(), xmp=XMP), "IMG_2.jpg": photo()})
    for query in ('"bird watching"', "tag:aurora", "möwen", "type:picture date:2009-08-11"):
        assert desk.found(query) == ["IMG_1.jpg"]
    assert desk.problems() == {}


def matroska():
    tags = element(
        "1254C367",
        element("7373", element("67C8", element("45A3", b"ARTIST"), element("4487", b"Quartet"))),
    )
    rest = element("1549A966", element("7BA9", "Été".encode())) + element("1F43B675", bytes(999))

    def contents(position):
        return element("114D9B74", element("4DBB", element("53AC", position.to_bytes(4))))

    return element("1A45DFA3") + element("18538067", contents(len(contents(0) + rest)), rest, tags)


def quicktime():
    names = [box(b"mdta", b"com.apple.quicktime." + it) for it in (b"make", b"author")]
    values = [
        box(bytes([0, 0, 0, n]), box(b"data", bytes(8), it))
        for n, it in ((1, b"Apple"), (2, b"Quartet"))
    ]
    meta = box(b"meta", box(b"keys", bytes(8), *names), box(b"ilst", *values))
    title = box(b"udta", box(b"\xa9nam", b"\0\5\0\0", "Été".encode()))
    return box(b"ftyp", b"qt  ") + box(b"mdat", bytes(999)) + box(b"moov", meta, title)


RECORDINGS = {
    "a.mp3": make.mp3(TIT2="Été", TPE1="Quartet"),
    "a.mkv": matroska(),
    "a.mov": quicktime(),
    "a.avi": b"RIFF\0\0\0\0AVI LIST\5\0\0\0movi\0\0LIST\x22\0\0\0INFOINAM\5\0\0\0"
    + "Été".encode()
    + b"\0IART\x08\0\0\0Quartet\0",
}


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_recording_gives_its_tags(tmp_path, name):
    document = read(tmp_path, name, RECORDINGS[name])[""]
    assert (document.title, field(document, "author")) == ("Été", "Quartet")
    assert words(document) == "Été Quartet"


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("Подмосковные вечера", "cp1251"), ("Été à Noël", "utf-8"), ("Été à Noël", "latin-1")],
)
def test_an_old_tag_in_the_computers_own_encoding(tmp_path, title, encoding):
    data = (
        b"\xff\xfb\x90\0" + bytes(413) + b"TAG" + title.encode(encoding).ljust(124, b"\0") + b"\xff"
    )
    assert read(tmp_path, "a.mp3", data)[""].title == title


@pytest.mark.parametrize(
    "caption",
    [
        "One\r\ntwo",
        "Anna\xa0Müller",
        "山田\u3000太郎",
        "Created by Anna",
        "Who: A; Where: B; When: 1985; with C",
    ],
)
def test_captions_that_people_write(tmp_path, caption):
    assert read(tmp_path, "a.jpg", photo(exif=exif(caption)))[""].text.split() == caption.split()


def test_a_title_that_starts_like_a_players_numbers(tmp_path):
    assert read(tmp_path, "a.mp3", make.mp3(TIT2="A" * 199 + "x"))[""].title.endswith("Ax")
