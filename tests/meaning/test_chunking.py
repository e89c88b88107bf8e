import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzydesk.analysis import tokens
from fuzzydesk.index.building import invert_entries
from fuzzydesk.index.segment import Segment
from fuzzydesk.index.stored import StoredDocuments
from fuzzydesk.meaning import chunking
from tests.desk import entry
from tests.meaning.papers import GERMAN, minutes


def cut(text, name="scan0042.txt", title=""):
    entries = [entry(f"/{name}", text, title)]
    segment = Segment("", StoredDocuments.pack(entries, 0), invert_entries(entries, "english"))
    return chunking.all_chunks(entries[0], segment.text_of(0))


def words(text):
    return [text[start:stop] for start, stop in tokens.spans(text)]


@pytest.mark.parametrize("line_end", ["\n\n", "\r\n\r\n", "\n", " "])
def test_chunks_know_their_positions_and_cover_a_file_within_the_budget(line_end):
    text = minutes(10).replace("\n\n", line_end)
    covered = set()
    for chunk in cut(text):
        assert words(chunk.text) == words(text)[chunk.first : chunk.first + chunk.size]
        assert len(chunk.text) <= chunking.LONGEST
        covered |= set(range(chunk.first, chunk.first + chunk.size))
    assert len(covered) > 0.95 * len(words(text))


def test_a_long_file_gets_a_sample_from_all_over():
    text = minutes(400)
    chunks = cut(text)
    assert len(chunks) == chunking.PER_DOCUMENT
    assert chunks[-1].first > len(words(text)) / 2


@pytest.mark.parametrize("seed", range(6))
def test_an_edit_changes_only_the_chunks_around_it(seed):
    text, chance = minutes(14), random.Random(seed)
    place = text.index(" ", chance.randrange(len(text) - 100) if seed else 0)
    before = {chunk.key for chunk in cut(text)}
    after = {chunk.key for chunk in cut(f"{text[:place]} as was said before,{text[place:]}")}
    assert len(before) > 10
    assert len(after - before) <= 2


def test_the_opening_is_led_by_what_the_name_and_the_title_say():
    assert (
        cut("See inside.", "IMG_2291 RoofQuote.txt", "Estimate")[0].text
        == "Roof Quote. Estimate. See inside."
    )
    assert (
        cut("Write to kim@example.org about 0163 296 0235 soon.")[0].text == "Write to about soon."
    )


@pytest.mark.parametrize(
    "text",
    [
        GERMAN,
        "Nous certifions que la maison est garantie contre l'incendie et les dégâts des eaux.",
        "Szanowni Państwo, uprzejmie proszę o rozwiązanie umowy ubezpieczenia mojego samochodu.",
        "Договор аренды",
        "请在月底之前支付房租。",
        "12,5;17,0;19,25\n" * 200,
    ],
)
def test_what_the_model_cannot_read_has_no_chunks(text):
    assert cut(text) == []


@given(st.text(max_size=3000), st.integers(1, 40))
def test_any_text_can_be_cut(text, repeats):
    chunks = cut(f"The first words of it {text}" * repeats)
    assert len(chunks) <= chunking.PER_DOCUMENT
    assert [it.first for it in chunks] == sorted(it.first for it in chunks)


def test_repeated_lines_are_halved_and_not_nibbled():
    chunks = cut("It is the same line.\n" * 256)
    assert len({chunk.size for chunk in chunks[1:]}) == 1
    assert chunks[1].size == 5 * 32
