"""Array files and what is packed into them, against plain Python."""

import gc
import random
import re
import shutil
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzydesk.analysis import tokens
from fuzzydesk.analysis.analyser import LANGUAGES, stem_id, stem_ids
from fuzzydesk.arrays import factorize, offsets_of
from fuzzydesk.index import arrayfile, haystack
from fuzzydesk.index.arrayfile import checked, read_arrays, verify, write_arrays
from fuzzydesk.index.blocks import DamagedIndexError
from fuzzydesk.index.haystack import Haystack, index_trigrams
from fuzzydesk.index.positions import Positions, pack_positions
from tests.desk import PROJECT, linux_only

ARRAYS = {
    "bytes": np.arange(70_001).astype(np.uint8),
    "numbers": np.arange(30_000, dtype=np.uint32),
    "wide": np.arange(48_000).astype(np.uint8).view("V48"),
    "empty": np.empty(0, np.int64),
}


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(arrayfile, "SMALL_FILE", 0)
    pieces = iter(np.split(ARRAYS["numbers"], [1, 4096, 4096, 20_000]))
    write_arrays(tmp_path / "a.arrays", {**ARRAYS, "numbers": pieces})
    return tmp_path / "a.arrays"


def flip(path, place):
    data = bytearray(path.read_bytes())
    data[place] ^= 4
    path.write_bytes(data)


def test_what_was_written_is_read(file):
    verify(file)
    assert {name: it.tobytes() for name, it in read_arrays(file).items()} == {
        name: it.tobytes() for name, it in ARRAYS.items()
    }


def test_no_way_of_reading_gives_a_damaged_value(file):
    chance, intact, refused, answered = random.Random(0), file.read_bytes(), 0, 0
    tail = range(len(intact) - 330, len(intact))  # the checksums and the directory
    for number, place in enumerate([*chance.sample(range(len(intact)), 60), *tail]):
        (own := file.with_stem(str(number))).write_bytes(intact)
        flip(own, place)
        with pytest.raises(DamagedIndexError):
            verify(own)
        for name in ("bytes", "numbers", "wide"):
            size = len(ARRAYS[name])
            starts = np.array(sorted(chance.sample(range(size - 50), 12)))
            for read in (
                lambda it, s=starts: it.take(s[:3]),
                lambda it, s=starts: it.between(int(s[0]), int(s[5])),
                lambda it, s=starts: it.rows(s, s + 50),
                lambda it, s=starts: it.rows(s[:2], s[1:3]),
                lambda it, s=starts: np.array([it.item(int(n)) for n in s[:4] if len(it) > 1000]),
                lambda it, size=size: it.take(np.arange(size)),
            ):
                try:
                    found = read(checked(read_arrays(own), name))
                except DamagedIndexError:
                    refused += 1
                else:
                    assert found.tobytes() == read(checked(ARRAYS, name)).tobytes()
                    answered += place not in tail
    assert min(refused, answered) > 300


@linux_only
def test_a_mapped_file_takes_no_descriptor_and_goes_with_its_last_array(file):
    def maps():
        gc.collect()
        return sum(it.path == str(file) for it in psutil.Process().memory_maps(grouped=False))

    before = psutil.Process().num_fds()
    kept = [read_arrays(file)["numbers"][5:] for _ in range(300)]
    assert (psutil.Process().num_fds() <= before, maps(), kept[-1][0]) == (True, 300, 5)
    del kept
    assert maps() == 0


@given(st.data())
def test_packed_positions(data):
    near_a_block = st.builds(
        lambda a, b: max(a * 65536 + b, 0), st.integers(0, 4), st.integers(-3, 3)
    )
    place = near_a_block | st.integers(0, 300_000)
    words = data.draw(st.lists(st.sets(place, min_size=1).map(sorted), min_size=1, max_size=12))
    offsets = offsets_of(np.array(list(map(len, words))))
    flat = np.array([it for own in words for it in own], np.uint32)
    packed = Positions({**pack_positions(flat, offsets), "word_positions": offsets})
    chosen = data.draw(st.lists(st.integers(0, len(words) - 1), max_size=12))
    edges = sorted(data.draw(st.lists(place, min_size=2, max_size=7)))[
        : 2 * data.draw(st.integers(1, 3))
    ]
    edges = edges[: len(edges) // 2 * 2]
    spans = list(zip(edges[::2], edges[1::2], strict=True))
    assert packed.of(np.array(chosen, int)).tolist() == [it for n in chosen for it in words[n]]
    found = packed.within(np.array(chosen, int), np.array(edges, np.uint32))
    assert list(zip(*(it.tolist() for it in found), strict=True)) == [
        (row, it)
        for row, n in enumerate(chosen)
        for it in words[n]
        if any(a <= it < b for a, b in spans)
    ]
    start, stop = spans[0]
    assert list(
        zip(*(it.tolist() for it in packed.by_span().between(start, stop)), strict=True)
    ) == [(n, it) for n, own in enumerate(words) for it in own if start <= it < stop]


def test_one_word_at_every_position():
    positions, offsets = np.arange(200_000, dtype=np.uint32), np.array([0, 200_000])
    packed = Positions({**pack_positions(positions, offsets), "word_positions": offsets})
    assert np.array_equal(packed.of_range(0, 1), positions)


@pytest.mark.parametrize("indexed", [False, True])
def test_a_haystack_finds_what_a_scan_finds(monkeypatch, indexed):
    monkeypatch.setattr(haystack, "INDEXED_FROM", 0 if indexed else 10**9)
    chance = random.Random(0)
    for size in (0, 1, 2, 3, 4, 5, 400, 401):
        text = "".join(chance.choices("ab1qé\0", k=size))
        data = np.frombuffer(text.encode(), np.uint8)
        stack = Haystack({"data": data, **index_trigrams(data)})
        for length in range(1, 9):
            for needle in {text[at : at + length] or "a" for at in (0, 1, 7, size - length)} | {
                "abq"
            }:
                found = re.finditer(b"(?=%b)" % re.escape(needle.encode()), text.encode())
                assert stack.find_all(needle).tolist() == [it.start() for it in found]


@given(
    st.lists(
        st.sampled_from(["tax ", "c++", "C#1", " ", ". ", "é", "上海", "a-b ", "9", "\n", "😀 "]),
        max_size=200,
    ),
    st.integers(0, 120),
)
def test_skipping_to_a_token_changes_no_span(pieces, start):
    text = "".join(pieces)
    every = [it.span() for it in tokens.TOKEN.finditer(text)]
    assert tokens.spans(text, start, start + 5) == every[start : start + 5]


@given(
    st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=8),
    st.sampled_from(LANGUAGES),
)
def test_one_word_gets_the_stem_that_it_has_among_many(word, language):
    assert stem_id(word, language) == stem_ids([word, "1"], language)[0]


@pytest.mark.parametrize(
    "file", sorted(PROJECT.glob("tests/released/*/cache/index/*.arrays")), ids=lambda it: it.name
)
def test_a_large_file_of_a_released_format_is_checked_whole(file, tmp_path, monkeypatch):
    expected = {name: it.tobytes() for name, it in read_arrays(file).items()}
    monkeypatch.setattr(arrayfile, "SMALL_FILE", 0)
    assert {name: it.tobytes() for name, it in read_arrays(file).items()} == expected != {}
    flip(copy := Path(shutil.copy(file, tmp_path)), 0)
    with pytest.raises(DamagedIndexError):
        read_arrays(copy)


def test_factorize():
    hashes = np.random.default_rng(0).integers(0, 2**64, 50, np.uint64).repeat(3)[::-1]
    distinct, places = factorize(hashes)
    assert distinct.tolist() == sorted(set(hashes.tolist()))
    assert np.array_equal(distinct[places], hashes)
