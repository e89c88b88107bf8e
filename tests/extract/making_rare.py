"""Makes files of the formats that no common library writes."""

import io
import struct

import py7zr
import rars
from cramjam import snappy

from tests.extract.making import zipped


def seven_zipped(files, **options):
    with py7zr.SevenZipFile(stream := io.BytesIO(), "w", **options) as archive:
        for name, content in files.items():
            archive.writestr(content, name)
    return stream.getvalue()


def rarred(files, **options):
    builder = rars.RarBuilder(**{"compression": 1, **options})
    for name, content in files.items():
        builder.add_bytes(content.encode() if isinstance(content, str) else content, name)
    return builder.to_bytes()


def properties(values, **storages):
    """A storage of a `.msg` file."""
    streams = {
        f"__substg1.0_{key:04X}{'0102' if isinstance(it, bytes) else '001F'}": (
            it if isinstance(it, bytes) else it.encode("utf-16-le")
        )
        for key, it in values.items()
    }
    return {"__properties_version1.0": bytes(32), **streams, **storages}


def dragged_in(name, content):
    """A file as it is packaged when it is dropped into a document."""
    label = name.encode("cp1252") + b"\0"
    data = b"\2\0" + label + b"C:\\Old\\" + label + struct.pack("<2xHI", 3, len(label)) + label
    return data + struct.pack("<I", len(content)) + content


def winmail(subject, body, attachments=()):
    def attribute(level, kind, data):
        return struct.pack("<BII", level, kind, len(data)) + data + bytes(2)

    def text(key, value):
        data = value.encode("utf-16-le")
        return struct.pack("<IHHII", 1, 0x1F, key, 1, len(data)) + data + bytes(-len(data) % 4)

    data = b"\x78\x9f\x3e\x22\1\0" + attribute(1, 0x9007, struct.pack("<II", 1251, 0))
    data += attribute(1, 0x8004, subject.encode("cp1251") + b"\0")
    data += attribute(1, 0x9003, text(0x1000, body))
    for name, content in dict(attachments).items():
        data += attribute(2, 0x9002, bytes(14)) + attribute(2, 0x800F, content)
        data += attribute(2, 0x9005, text(0x3707, name))
    return data


def kindle(records, method=2, encryption=0, code_page=65001, title="Tide Tables", after=()):
    """`records` are the packed text, and `after` any further ones."""
    author = b"Harbour Office"
    notes = b"EXTH" + struct.pack(">4I", 20 + len(author), 1, 100, 8 + len(author)) + author
    header = bytearray(248)
    struct.pack_into(
        ">HHIHHH2x4s5I",
        header,
        0,
        method,
        0,
        0,
        len(records),
        4096,
        encryption,
        b"MOBI",
        232,
        2,
        code_page,
        0,
        6,
    )
    struct.pack_into(">II", header, 0x54, len(header + notes), len(title))
    struct.pack_into(">II", header, 0x70, len(records) + 1, len(after))
    struct.pack_into(">H", header, 0xF2, 3)
    trailers = b"\0" + b"\0\0\x83"  # no letter runs on into the next record, and an index's entry
    records = [bytes(header) + notes + title.encode(), *(it + trailers for it in records), *after]
    start, table = 78 + 8 * len(records), b""
    for record in records:
        table, start = table + struct.pack(">II", start, 0), start + len(record)
    name = b"book".ljust(60, b"\0") + b"BOOKMOBI" + bytes(8) + struct.pack(">H", len(records))
    return name + table + b"".join(records)


def huffman_tables(phrases):
    """With codes of one byte: 255 is the first phrase. A phrase is text, or packed bytes."""
    table = b"HUFF" + struct.pack(">3I8x", 24, 24, 24 + 1024)
    table += struct.pack(">256I", *[255 << 8 | 0x80 | 8] * 256) + bytes(256)
    offsets, body = b"", b""
    for phrase in phrases:
        data, flag = (phrase.encode(), 0x8000) if isinstance(phrase, str) else (phrase, 0)
        offsets += struct.pack(">H", 2 * len(phrases) + len(body))
        body += struct.pack(">H", flag | len(data)) + data
    return [table, b"CDIC" + struct.pack(">3I", 16, len(phrases), 8) + offsets + body]


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def proto(*fields):
    """Protocol Buffers, from a field's number and value in turn."""
    data = b""
    for number, value in zip(fields[::2], fields[1::2], strict=True):
        if isinstance(value, int):
            data += varint(number << 3) + varint(value)
        else:
            content = value.encode() if isinstance(value, str) else value
            data += varint(number << 3 | 2) + varint(len(content)) + content
    return data


def iwa(*objects):
    """Each has its number, type and data, and then the numbers of those that it uses."""
    data = b""
    for number, kind, content, *uses in objects:
        header = proto(
            1, number, 2, proto(1, kind, 3, len(content), 5, b"".join(map(varint, uses)))
        )
        data += varint(len(header)) + header + content
    chunks = (
        bytes(snappy.compress_raw(data[at : at + 65536])) for at in range(0, len(data), 65536)
    )
    return b"".join(b"\0" + len(it).to_bytes(3, "little") + it for it in chunks)


def xps(*pages):
    listed = "".join(f'<PageContent Source="Pages/{n}.fpage"/>' for n in range(len(pages), 0, -1))
    return zipped(
        {
            "_rels/.rels": "<Relationships/>",
            "Seq.fdseq": '<Sequence><DocumentReference Source="/Doc/Fixed.fdoc"/></Sequence>',
            "Doc/Fixed.fdoc": f"<FixedDocument>{listed}</FixedDocument>",
            **{
                f"Doc/Pages/{len(pages) - n}.fpage": f"<FixedPage>{page}</FixedPage>"
                for n, page in enumerate(pages)
            },
        }
    )


def visio(*pages):
    numbers = range(len(pages))
    listed = "".join(f"<Page Name='Page-{n}'><Rel r:id='r{n}'/></Page>" for n in numbers)
    links = "".join(f"<Relationship Id='r{n}' Target='page{n}.xml'/>" for n in numbers)
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "visio/pages/pages.xml": f"<Pages>{listed}</Pages>",
            "visio/pages/_rels/pages.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"visio/pages/page{n}.xml": f"<Shapes>{it}</Shapes>" for n, it in enumerate(pages)},
        }
    )


def djvu(text):
    def chunk(kind, data):
        return kind + struct.pack(">I", len(data)) + data + bytes(len(data) % 2)

    size, words = len(text.encode()).to_bytes(3), text.encode()
    zone = b"\1" + struct.pack(">5H", 0x8000, 0x8000, 0x8064, 0x8064, 0x8000) + size + bytes(3)
    about = chunk(b"INFO", struct.pack(">HHBB", 100, 100, 26, 0) + struct.pack("<HBB", 300, 22, 1))
    return b"AT&T" + chunk(b"FORM", b"DJVU" + about + chunk(b"TXTa", size + words + b"\1" + zone))


def box(kind, *content):
    return struct.pack(">I", 8 + sum(map(len, content))) + kind + b"".join(content)


def heic(exif, xmp):
    """Only the boxes that hold a photo's notes."""
    items = [(b"Exif\0", struct.pack(">I", 6) + exif), (b"mime\0application/rdf+xml\0", xmp)]
    start = box(b"ftyp", b"heic", bytes(4), b"mif1")
    entries, places, offset = [], b"", len(start) + 8
    for number, (kind, data) in enumerate(items, 1):
        entries.append(box(b"infe", b"\2\0\0\0", struct.pack(">HH", number, 0), kind))
        places += struct.pack(">4HII", number, 0, 0, 1, offset, len(data))
        offset += len(data)
    listing = box(b"iinf", bytes(4), b"\0\2", *entries)
    meta = box(b"meta", bytes(4), listing, box(b"iloc", b"\1\0\0\0\x44\0\0\2", places))
    return start + box(b"mdat", *(data for _, data in items)) + meta


def mp3(**frames):
    data = b"".join(
        name.encode() + struct.pack(">IH", len(text := b"\1" + value.encode("utf-16")), 0) + text
        for name, value in frames.items()
    )
    size = bytes(len(data) >> shift & 127 for shift in (21, 14, 7, 0))
    return b"ID3\3\0\0" + size + data + b"\xff\xfb\x90\0" + bytes(413)


def element(kind, *content):
    """Of Matroska."""
    return bytes.fromhex(kind) + (1 << 28 | sum(map(len, content))).to_bytes(4) + b"".join(content)
