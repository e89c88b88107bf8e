import os
from datetime import datetime

import pytest

from fuzzydesk.results import wording
from tests.desk import NOTES, Desk

AT_WORK = {"cluster.txt", "nightly.txt", "migration.txt", "course.txt", "intro.txt"}


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    return Desk(tmp_path_factory.mktemp("notes")).index(NOTES)


def test_a_dozen_notes_are_enough_to_relate_hadoop_to_spark(notes):
    hits = notes.hits('"big data" AND hadoop')
    assert list(hits)[:2] == ["cluster.txt", "intro.txt"]
    assert set(hits) == AT_WORK
    assert not hits["intro.txt"].weak
    assert set(hits["intro.txt"].standing_in("related")) == {"spark", "mapreduce"}
    assert wording.sentence(hits["intro.txt"]).startswith(
        "This file has “big data”. It lacks “hadoop”, but has the related words mapreduce and spark"
    )


def test_one_alternative_does_not_borrow_the_context_of_another(notes):
    ranking = notes.searcher.search("hadoop OR flour")
    (hit,) = ranking.hits([ranking.best_in(str(notes.folder / "intro.txt"))])
    hadoop, flour = (part.terms[0] for part in hit.components)
    assert hadoop.via
    assert (flour.via, flour.membership) == ((), 0)


def test_a_required_word_has_no_stand_in(notes):
    assert set(notes.hits('"big data" +hadoop')) == AT_WORK - {"intro.txt"}


def test_a_stop_word_weighs_next_to_nothing_beside_others(notes):
    plain, padded = notes.hits("hadoop"), notes.hits("the hadoop")
    assert set(padded) == set(plain)
    assert padded["cluster.txt"].score == pytest.approx(plain["cluster.txt"].score, rel=0.05)


def test_words_are_shown_as_spelled_and_never_as_stems(desk):
    text = "Mortgages and Refinancing studies"
    desk.load(
        {"a.txt": f"loan {text}", "b.txt": f"{text} loan rate", "c.txt": "soup", "d.txt": "tea"}
    )
    related = {found.word for found in desk.searcher.related("loans")}
    assert related == {"mortgages", "refinancing", "studies"}


def test_the_setting_gives_doubtful_files_their_language(desk):
    desk.index({"a.txt": "Kinder"})
    assert desk.found("kind") == []
    assert desk.settle(language="german").index().found("kind") == ["a.txt"]


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("mixed"))
    desk.write(
        {
            "Taxes/invoice March.TXT": "solar roof with one more panel",
            "Taxes/old/big.log": "mortgage " * 200_000,
            "play.md": "To be or not to be. Is the panel solar? The invoice, by e-mail at 10:30",
        }
    )
    for name, day in {"play.md": (2024, 1, 1), "Taxes/old/big.log": (2025, 7, 1)}.items():
        os.utime(desk.folder / name, (0, datetime(*day).timestamp()))
    return desk.index()


INVOICE, LOG, PLAY = "Taxes/invoice March.TXT", "Taxes/old/big.log", "play.md"


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("invoices", [INVOICE, PLAY]),
        ("name:invoice", [INVOICE]),
        ("mortg*", [LOG]),
        ('"to be or not to be"', [PLAY]),
        ("solar NEAR/5 panel", [INVOICE, PLAY]),
        ("solar NEAR/4 panel", [PLAY]),
        ("e-mail 10:30", [PLAY]),
        ("ext:txt,md", [INVOICE, PLAY]),
        ("dir:taxes", [INVOICE, LOG]),
        ("dir:tax", []),
        ("dir:taxes/old OR ext:md", [LOG, PLAY]),
        ("size:>1mb", [LOG]),
        ("date:2024..2025-06", [PLAY]),
        ("NOT date:<=2025", [INVOICE]),
        ("solar -solar", []),
    ],
)
def test_operators_and_filters(mixed, query, names):
    assert mixed.found(query) == names


def test_filters_are_strict(mixed):
    assert list(mixed.hits("solar panel ext:md")) == [PLAY]
