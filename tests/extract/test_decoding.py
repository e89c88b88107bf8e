import random
import sqlite3
import struct
from contextlib import closing

import pytest

from fuzzydesk.extract.files import read_file
from fuzzydesk.extract.source import Options

LOG = b"12:00 backup started\n12:01 backup finished"
NAMES = ["app.log", "app.txt", "app.log.1", "syslog", "nohup.out"]
NOISE = random.Random(0).randbytes(40_000)


@pytest.fixture
def read(tmp_path):
    def read(name, data):
        (tmp_path / name).write_bytes(data)
        (document,) = read_file(str(tmp_path / name), Options(tmp_path))
        return document.text.split(), document.problem and document.problem.reason

    return read


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("size", [9, 511, 4096, 100_002])
@pytest.mark.parametrize("place", [0, 1, 2], ids=["start", "middle", "end"])
def test_a_block_of_nuls_costs_no_word(read, name, size, place):
    parts = [LOG, b" " * (place != 1) + LOG]
    parts.insert(place, bytes(size))
    assert read(name, b"".join(parts)) == (LOG.decode().split() * 2, None)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_a_block_of_nuls_leaves_the_encoding_plain_to_see(read, encoding):
    text = "Die Größe der Straße wurde für Herrn Müller geprüft"
    data = (text + "\0" * 5001 + text).encode(encoding)
    assert read("app.log", data) == (text.split() * 2, None)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_wide_characters_whose_bytes_look_like_escapes_are_kept(read, encoding):
    text = "The series 甄嬛传 has 嬛m and 嬛孭 and 孛洀 in it, says Āda"
    assert read("wide.txt", text.encode(encoding)) == (text.split(), None)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Subject これは日本語の文章です end", "iso2022_jp"),
        ("Subject 한국어 문장 end", "iso2022_kr"),
    ],
)
def test_escapes_that_belong_to_an_encoding_are_kept(read, text, encoding):
    assert read("old.txt", text.encode(encoding)) == (text.split(), None)


@pytest.mark.parametrize("name", ["app.log", "typescript"])
@pytest.mark.parametrize("lines", [1, 2000])
@pytest.mark.parametrize(
    "gap",
    [
        *("\x1b[2J\x1b[1;1H", "\x1b[?25l", "\x1b[12C", "\x1b7", "\x1b]0;title\a"),
        *("\x1b]8;;file:///a\x1b\\", "\a", "\b\b\b", "\x01", "\x1f", "\x1a"),
    ],
    ids=ascii,
)
def test_escapes_and_control_characters_part_words(read, name, lines, gap):
    data = f"fetching{gap}finished\n".encode() * lines
    assert read(name, data) == (["fetching", "finished"] * lines, None)


@pytest.mark.parametrize("encoding", ["ascii", "utf-16"])
@pytest.mark.parametrize(
    "word",
    [
        "\x1b[1;31m\x1b[Kna\x1b[m\x1b[Kme",
        "na\x1b(B\x1b[mme",
        "n\bna\bam\bme\be",
        "_\bn_\ba_\bm_\be",
    ],
    ids=ascii,
)
def test_styles_do_not_split_a_word(read, word, encoding):
    assert read("out.txt", f"the {word} here".encode(encoding)) == (["the", "name", "here"], None)


def test_text_that_turns_binary_is_listed_by_any_name(read):
    assert read("app.log.1", LOG * 1000 + NOISE) == ([], "damaged")


@pytest.mark.parametrize(
    "data",
    [
        NOISE,
        NOISE[:200],
        bytes(300),
        bytes(40_000),
        bytes(20_000) + NOISE,
        struct.pack("<500Q", *range(500)),
    ],
    ids=["noise", "short noise", "few nuls", "nuls", "nuls and noise", "numbers"],
)
def test_binary_data_is_listed_only_where_text_was_promised(read, data):
    assert read("data.txt", data) == ([], "damaged")
    assert read("data", data) == read("data.bin", data) == ([], None)


def test_a_short_record_padded_with_nuls_is_not_text(read):
    record = b"ZONE" + bytes(32) + b"\1" + bytes(32) + b"Coordinated Universal Time\n" * 9
    assert read("zone", record) == ([], None)


def test_a_database_of_mostly_nuls_is_not_text(read, tmp_path):
    with closing(sqlite3.connect(tmp_path / "made")) as database:
        database.execute("create table birds (name text)")
    assert read("places", (tmp_path / "made").read_bytes()) == ([], None)
