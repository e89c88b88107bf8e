"""A last word may be unfinished, also where it is a word already."""

import random
from collections import Counter

import numpy as np
import pytest

from fuzzydesk.app.answering import completed, ghost, glance
from fuzzydesk.index import counting
from fuzzydesk.index.inversion import OPENING_TOKENS
from fuzzydesk.query import tree
from fuzzydesk.results.wording import sentence
from fuzzydesk.schema import TEXT

FILES = {
    "scan1.txt": "Boarding pass for the flight to Lisbon",
    "manuel.txt": "Il ne faut pas ouvrir le boîtier. Ce n'est pas un jouet pour les enfants.",
    "march.txt": "Your payslip for March",
    "bill.txt": "Please pay within a week, as the law says that the buyer pays",
    "tax.txt": "The tax is due in May",
    "ride.txt": "The taxi is due in May",
    "letter.txt": "Our offer for your mortgage",
    "rates.txt": "Mortgage rates are off their peak",
    "x/Passport.jpg": "",
    "R-intro.txt": "An int is a number",
    "policy.txt": "Car insurance",
    "order.txt": "Car in red",
}


@pytest.fixture
def typed(desk):
    desk.index(FILES)
    return lambda text: [it.name for it in glance(desk.searcher, text, 9).hits if not it.weak]


def test_longer_words_are_found_until_a_space_ends_it(typed):
    assert typed("boarding pas") == ["scan1.txt"]
    assert set(typed("pas")) == {"scan1.txt", "manuel.txt", "Passport.jpg"}
    assert set(typed("pays")) == {"march.txt", "bill.txt"}
    assert typed("pays ") == ["bill.txt"]
    assert "letter.txt" in typed("mortgage off")
    assert (typed("car ins"), typed("R-int")) == (["policy.txt"], ["R-intro.txt"])


def test_the_word_itself_comes_first(typed):
    assert typed("tax") == ["tax.txt", "ride.txt"]


def test_the_reason_says_which_it_is(desk):
    hits = glance(desk.index(FILES).searcher, "tax", 9).hits[:2]
    reasons = ["This file has “tax”.", "This file has a word that begins with “tax”."]
    assert list(map(sentence, hits)) == reasons


def test_only_a_last_wanted_word_is_a_beginning(typed):
    assert typed("tax due") == ["tax.txt"]
    assert typed("may -tax") == ["ride.txt"]
    assert typed('"tax"') == ["tax.txt"]


@pytest.mark.parametrize(
    ("text", "grey"),
    [
        ("mortg", "age"),
        ("paysl", "ip"),
        ("type:ma", "il"),
        ("tax", ""),
        ("pays", ""),
        ("due pay", ""),
    ],
)
def test_a_finished_word_has_no_grey_ending(desk, text, grey):
    searcher = desk.index(FILES).searcher
    assert completed(searcher, text)
    assert ghost(searcher, text, completed(searcher, text)) == grey


@pytest.mark.parametrize("many", [0, 10**9])
def test_a_prefix_is_counted_alike_from_stems_and_from_positions(desk, monkeypatch, many):
    monkeypatch.setattr(counting, "MANY_POSITIONS", many)
    draw = random.Random(1)
    words = "wi-fi wifi Wi win winning wins w-2 wire-tap e-mail email ran run running the".split()
    words += [f"wi{n}x" for n in range(30)]
    desk.load({f"{n}.txt": " ".join(draw.choices(words, k=n * 70)) for n in range(30)})
    snapshot, analyser = desk.searcher.snapshot(), desk.searcher.corpus().analyser
    for prefix in ("w", "wi", "wif", "winn", "e", "em", "r"):
        pattern = analyser.pattern(tree.Prefix(prefix))
        spans, found = snapshot.spans(pattern, TEXT), snapshot.postings_of(pattern)
        assert dict(zip(found.docs, found.counts, strict=True)) == Counter(spans.docs)
        assert set(found.docs[found.opens]) == set(spans.docs[spans.first < OPENING_TOKENS])
        some = snapshot.spans(pattern, TEXT, np.array([0, 17]))
        assert some.first.tolist() == spans.first[np.isin(spans.docs, [0, 17])].tolist()
