from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzzydesk.query import tree as t
from fuzzydesk.query.parser import parse
from fuzzydesk.query.printer import to_text
from tests.strategies import trees

a, b, c = t.Word("a"), t.Word("b"), t.Word("c")


@pytest.mark.parametrize(
    ("queries", "expected"),
    [
        (["a b", "a AND b", "a & b", "a && b", "a ∧ b", "a∧b", "a - b", "(a)(b)"], t.And((a, b))),
        (["a OR b", "a | b", "a|b", "a ∨ b", "(a)OR(b)"], t.Or((a, b))),
        (["NOT a", "-a", "!a", "~a", "¬a", "¬ a", "NOT(a)", "-(a)"], t.Not(a)),
        (["a b OR c", "(a AND b) OR c"], t.Or((t.And((a, b)), c))),
        (["NOT a b"], t.And((t.Not(a), b))),
        (["a AND (b OR NOT c)"], t.And((a, t.Or((b, t.Not(c)))))),
        (["tax&return"], t.And((t.Word("tax"), t.Word("return")))),
        (["a or b"], t.And((a, t.Word("or"), b))),
        (['"big data"', "“big  data”", "„big data“"], t.Phrase("big data")),
        (["mortg*"], t.Prefix("mortg")),
        (['+"big data"'], t.Required(t.Phrase("big data"))),
        (["+(a OR b)"], t.Or((t.Required(a), t.Required(b)))),
        (["a NEAR/5 b"], t.Near(a, b, 5)),
        (["name:a", "Name:a", "+name:a"], t.InField(a)),
        (["-OR"], t.Not(t.Phrase("OR"))),
        (["ext:pdf,docx", "ext:.PDF,*.docx"], t.Extension(("pdf", "docx"))),
        (['dir:"My Taxes"'], t.Folder("My Taxes")),
        (["size:>1mb", "size:>1M", "size:1000001.."], t.Size(1_000_001, None, "")),
        (["size:<=1kib"], t.Size(None, 1025, "")),
        (["size:2mb"], t.Size(1_500_000, 2_500_000, "")),
        (["date:2024..2025-06"], t.Modified(date(2024, 1, 1), date(2025, 7, 1), "")),
        (["date:>2024-12"], t.Modified(date(2025, 1, 1), None, "")),
        (["date:2024-02-29"], t.Modified(date(2024, 2, 29), date(2024, 3, 1), "")),
    ],
)
def test_syntax(queries, expected):
    assert [parse(query) for query in queries] == [expected] * len(queries)


@pytest.mark.parametrize(
    "text",
    [
        "C++", "C#", "e-mail", "10:30", "Q&A", "AT&T", "why?", "wow!", "printf()", '5"',
        "--force", "~/notes", "Date:", "note:this", "ap@example.com",
        "https://example.com/a_(b)?x=1&other=2|3",
    ],
)  # fmt: skip
def test_text_that_only_looks_like_syntax(text):
    assert parse(text) == t.Word(text)


@pytest.mark.parametrize(
    ("query", "position", "words"),
    [
        ("(a OR", 5, "missing after “OR”"),
        ("x (a OR b", 2, "never closed"),
        ("a) b", 1, "never opened"),
        ("a AND OR b", 6, "missing before “OR”"),
        ("()", 1, "missing before"),
        ('a "b c', 2, "quotation mark"),
        ("size:big", 5, "size:>1mb"),
        ("a date:2024-13", 7, "no such date"),
        ("date:2025..2024", 5, "ends before"),
        ("ext:", 4, "extensions"),
        ("a NEAR/x b", 2, "distance"),
        ("a NEAR/2 (b c)", 2, "joins two"),
        ("a NEAR/2 b NEAR/2 c", 11, "joins two"),
        (" ?! ", 0, "no word"),
        ("(" * 5000 + "a", 100, "nested"),
        ("NOT " * 5000 + "a", 400, "nested"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_mistakes_have_a_position(query, position, words):
    with pytest.raises(t.QueryError) as error:
        parse(query)
    assert error.value.position == position
    assert words in error.value.message


@given(trees)
def test_a_printed_tree_parses_back(tree):
    assert parse(to_text(tree)) == tree


PIECES = [
    *"ab é上 ()\"“-+!~¬&|*:.,/#", " AND ", " OR ", "NOT", " NEAR/2 ", "name:", "ext:", "dir:",
    "size:>1", "date:2024", "http://", "long",
]  # fmt: skip


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_is_refused_with_a_position_or_round_trips(query):
    try:
        outcome = parse(query)
    except t.QueryError as error:
        outcome = error
    if isinstance(outcome, t.QueryError):
        assert 0 <= outcome.position <= len(query)
    else:
        assert parse(to_text(outcome)) == outcome
