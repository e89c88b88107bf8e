"""Finding any text within one document's preview."""

import pytest

from tests.extract.making import mail, pdf


def found(desk, wanted):
    ranking = desk.searcher.search("NOT absent")
    preview = ranking.preview(ranking.best(1)[0]).finding(wanted, 0)
    excerpts = map(preview.excerpt, range(preview.excerpt_count))
    return [it.text[mark.start : mark.stop] for it in excerpts for mark in it.highlights]


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        ("RÜCK", ["Rückgabe", "zurück"]),
        ("the  end", ["the\nend"]),
        ("(a+b)*", ["a+b"]),
        ("49.5", ["249.50"]),
        ("nowhere", []),
    ],
)
def test_any_piece_in_any_case(desk, wanted, words):
    desk.index(
        {"a.txt": "😀 Rückgabe of (a+b)* for 1,249.50 at the\nend " + "filler " * 9000 + "zurück"}
    )
    assert found(desk, wanted) == words


def test_no_match_is_lost_between_passages(desk):
    desk.index({"a.txt": "one two " * 3000})
    assert (len(found(desk, "one two")), len(found(desk, "two one"))) == (3000, 2999)


def test_on_every_page(desk):
    desk.index({"a.pdf": pdf("a walrus", "a seal", "walruses")})
    assert found(desk, "walrus") == ["walrus", "walruses"]


def test_a_mail_counts_only_what_its_text_shows(desk):
    desk.index({"a.eml": mail("Walrus day", "The walrus")})
    assert found(desk, "walrus") == ["walrus"]


def test_a_mails_snippet_does_not_repeat_its_subject(desk):
    desk.index({"a.eml": mail("Walrus day", "Come and see the walrus")})
    assert desk.hits("walrus")["a.eml"].snippet.text == "Come and see the walrus"
