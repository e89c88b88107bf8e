"""7z and RAR, and the limits in every container."""

import plistlib
import random
import subprocess
import sys

import py7zr
import pytest
import zstandard

from fuzzydesk.extract import limits, rar
from tests.desk import PROJECT, linux_only
from tests.extract import making_rare as make
from tests.extract.making import pdf, tarred, zipped
from tests.extract.making_rare import rarred, seven_zipped
from tests.extract.reading import read, reasons, taken_out, words

NOISE = random.Random(0).randbytes(60_000)
FILES = {
    "Tax/Übersicht.txt": b"first heron " * 50,
    "empty.txt": b"",
    "film.bin": NOISE,
    "node_modules/a.txt": b"left out",
    "bill.pdf": pdf("overdue kestrel"),
    "inner.zip": zipped({"deep.txt": "nested dunlin"}),
}


def by_7z(method):
    return lambda files: seven_zipped(files, filters=[{"id": method}])


PACKERS = {
    "lzma2.7z": seven_zipped,
    "stored.7z": by_7z(py7zr.FILTER_COPY),
    "deflate.7z": by_7z(py7zr.FILTER_DEFLATE),
    "bzip2.7z": by_7z(py7zr.FILTER_BZIP2),
    "5.rar": rarred,
    "solid.rar": lambda files: rarred(files, solid=True),
    "stored.rar": lambda files: rarred(files, store=True),
    "3.rar": lambda files: rarred(files, format="rar29"),
    "solid3.rar": lambda files: rarred(files, format="rar29", solid=True),
    "a.tar.zst": lambda files: zstandard.compress(tarred(files, "")),
}
TWO = [seven_zipped, rarred, PACKERS["solid.rar"]]


@pytest.mark.parametrize("name", PACKERS)
def test_each_entry_is_read_and_can_be_taken_out(tmp_path, name):
    found = read(tmp_path, name, PACKERS[name](FILES))
    assert set(found) == {"", "inner.zip/deep.txt", *FILES} - {"node_modules/a.txt"}
    assert reasons(found) == {}
    assert words(found["Tax/Übersicht.txt"]).count("heron") == 50
    assert words(found["bill.pdf"]) == "overdue kestrel"
    assert taken_out(tmp_path, name, "film.bin") == NOISE
    assert taken_out(tmp_path, name, "inner.zip/deep.txt") == b"nested dunlin"


def test_one_file_packed_with_zstandard(tmp_path):
    assert (
        read(tmp_path, "a.txt.zst", zstandard.compress(b"heron") * 2)["a.txt"].text == "heronheron"
    )


def test_a_solid_archive_is_unpacked_in_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(rar, "BATCH", 1500)
    files = {f"{n}.txt": f"word{n} " * 100 for n in range(9)}
    found = read(tmp_path, "a.rar", rarred(files, solid=True))
    assert {name: it.text for name, it in found.items() if name} == files


@pytest.mark.parametrize(
    ("pack", "hide_names"), [(seven_zipped, "header_encryption"), (rarred, "encrypt_headers")]
)
def test_a_password_is_reported(tmp_path, pack, hide_names):
    files = {"a.txt": "hidden words"}
    assert reasons(read(tmp_path, "a", pack(files, password="x"))) == {"a.txt": "encrypted"}
    hidden = pack(files, password="x", **{hide_names: True})
    assert reasons(read(tmp_path, "a", hidden)) == {"": "encrypted"}


@pytest.mark.parametrize("pack", TWO[1:])
def test_a_rar_that_is_cut_off_keeps_its_first_entries(tmp_path, pack):
    found = read(tmp_path, "a.rar", pack(FILES)[:30_000])
    assert (reasons(found), "heron" in found["Tax/Übersicht.txt"].text) == ({"": "damaged"}, True)


def test_damage_in_a_solid_archive_costs_what_comes_after_it(tmp_path):
    data = bytearray(rarred(FILES, solid=True))
    data[30_000] ^= 0xFF
    found = read(tmp_path, "a.rar", data)
    assert ("heron" in found["Tax/Übersicht.txt"].text, reasons(found)["bill.pdf"]) == (
        True,
        "damaged",
    )


@pytest.mark.parametrize("name", ["stored.7z", "stored.rar"])
def test_a_wrong_checksum_costs_only_its_entry(tmp_path, name):
    data = PACKERS[name]({"a.txt": "first heron", "b.txt": "survivor"}).replace(b"heron", b"baron")
    found = read(tmp_path, name, data)
    assert (reasons(found), found["b.txt"].text) == ({"a.txt": "damaged"}, "survivor")


def test_parts_of_split_archives_are_named(tmp_path):
    builder = make.rars.RarBuilder(store=True, volume_size=40_000)
    builder.add_bytes(b"whole", "a.txt")
    builder.add_bytes(NOISE, "b.pdf")
    builder.write_volumes(str(tmp_path / "a.part1.rar"))
    found = read(tmp_path, "first.rar", min(tmp_path.glob("a.part*")).read_bytes())
    assert (found["a.txt"].text, reasons(found)) == ("whole", {"b.pdf": "unsupported"})
    assert reasons(read(tmp_path, "a.7z.001", seven_zipped(FILES)[:9000])) == {"": "unsupported"}


def in_winmail(files):
    return make.winmail("Note", "enclosed", files)


def in_webarchive(files):
    ((name, data),) = files.items()
    main = {"WebResourceData": data, "WebResourceURL": name, "WebResourceMIMEType": "a/b"}
    return plistlib.dumps({"WebMainResource": main}, fmt=plistlib.FMT_BINARY)


def in_rtf(files):
    data = make.dragged_in(*files, *files.values())
    header = b"\1\5\0\0\2\0\0\0" + bytes(12) + len(data).to_bytes(4, "little")
    return rb"{\rtf1 text{\object{\*\objdata %b}}}" % (header + data).hex().encode()


@pytest.mark.parametrize("pack", [*TWO, in_winmail, in_webarchive, in_rtf])
def test_nesting_has_a_limit(tmp_path, pack):
    data = b"kernel"
    for _ in range(limits.MAX_DEPTH):
        data = pack({"in": data})
    assert "kernel" in [it.text for it in read(tmp_path, "fine", data).values()]
    deeper = read(tmp_path, "deep", pack({"in": pack({"in": data})}))
    assert list(reasons(deeper).values()) == ["too_large"]


@pytest.mark.parametrize("pack", [*TWO, in_winmail])
def test_the_number_of_entries_has_a_limit(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 5)
    found = read(tmp_path, "a", pack({f"{n}.txt": b"word" for n in range(6)}))
    assert (len(found), reasons(found)) == (6, {"": "too_large"})


@pytest.mark.parametrize("pack", TWO)
def test_unpacking_has_a_limit(tmp_path, monkeypatch, pack):
    data = pack({f"{n}.txt": "a " * 200_000 for n in range(9)})
    assert reasons(read(tmp_path, "bomb", data)) == {}
    monkeypatch.setattr(limits, "UNPACKED_ALLOWANCE", 1_000_000)
    assert reasons(read(tmp_path, "bomb", data)) == {"": "too_large"}


def frames_in_frames():
    page = {"WebResourceData": b"word " * 20_000}
    level = [{"WebMainResource": page}]
    for _ in range(9):
        level = [{"WebMainResource": page, "WebSubframeArchives": level} for _ in range(30)]
    return plistlib.dumps(level[0], fmt=plistlib.FMT_BINARY)


def phrases_of_phrases():
    phrases = ["word " * 99, *(bytes([255 - level] * 99) for level in range(9))]
    return make.kindle([bytes([246])], 17480, after=make.huffman_tables(phrases))


def claiming_more(data):
    """Its last part says that it unpacks to 2 GB."""
    at = data.rindex(b"PK\1\2") + 24
    return data[:at] + (2 << 30).to_bytes(4, "little") + data[at + 4 :]


BOMBS = {
    "frames.webarchive": (frames_in_frames(), "too_large"),
    "phrases.mobi": (phrases_of_phrases(), "damaged"),
    "snappy.pages": (
        zipped({"Index/Document.iwa": b"\0\5\0\0" + make.varint(3 << 30)}),
        "too_large",
    ),
    "page.xps": (claiming_more(make.xps("")), "too_large"),
    "page.vsdx": (claiming_more(make.visio("")), "too_large"),
    "length.dat": (b"\x78\x9f\x3e\x22\1\0\1\3\x90\6\0\4\0\0\0\xff\xff\xff\xff\0\0", "damaged"),
}
UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from fuzzydesk.extract.files import Options, read_file
*_, file = read_file(sys.argv[1], Options())
print(file.problem.reason, file.problem.passing)
"""


@linux_only
@pytest.mark.slow
@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_before_memory_runs_out(tmp_path, name):
    (tmp_path / name).write_bytes(BOMBS[name][0])
    command = [sys.executable, "-c", UNDER_A_CAP, tmp_path / name]
    done = subprocess.run(command, capture_output=True, text=True, cwd=PROJECT, check=True)
    assert (done.stdout.split(), done.stderr) == ([BOMBS[name][1], "False"], "")
