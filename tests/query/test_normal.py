import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzydesk.query import tree as t
from fuzzydesk.query.normal import normal_form
from fuzzydesk.query.parser import parse
from tests.strategies import combinations

WORDS = [t.Word(letter) for letter in "abcde"]


def components(query, **options):
    return [
        " ".join("-" * literal.negated + literal.term.text for literal in component)
        for component in normal_form(parse(query), **options)
    ]


def holds(node, true):
    if isinstance(node, t.Not):
        return not holds(node.child, true)
    if isinstance(node, t.And | t.Or):
        return (all if isinstance(node, t.And) else any)(holds(c, true) for c in node.children)
    return node in true


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("a AND (b OR NOT c)", ["a b", "a -c"]),
        ("NOT (a OR b)", ["-a -b"]),
        ("NOT (a b)", ["-a", "-b"]),
        ("a OR a", ["a"]),
        ("a -a", []),
        ("a b OR a", ["a"]),
        ("(a OR b) (a OR c)", ["a", "b c"]),
        ("a OR b", ["a", "b"]),
        ("(a OR b) " * 40, ["a", "b"]),
    ],
)
def test_components(query, expected):
    assert components(query) == expected


def test_terms_with_one_identity_are_one_term():
    assert components("Tax OR tax", identity=lambda term: term.text.lower()) == ["Tax"]


@given(combinations(st.sampled_from(WORDS), max_leaves=12))
def test_normal_form_is_logically_equal_and_minimal(tree):
    form = [{(lit.term, lit.negated) for lit in part} for part in normal_form(tree)]
    for size in range(len(WORDS) + 1):
        for true in itertools.combinations(WORDS, size):
            found = any(all((term in true) != negated for term, negated in part) for part in form)
            assert found == holds(tree, true)
    assert not any(one <= other for one, other in itertools.permutations(form, 2))


def test_the_limit_is_4096_components():
    def pairs(count):
        return " ".join(f"(a{i} OR b{i})" for i in range(count))

    assert len(components(pairs(12))) == 4096
    assert len(components(" OR ".join(f"w{i}" for i in range(4096)))) == 4096
    for query in (pairs(13), pairs(500), " OR ".join(f"w{i}" for i in range(4097))):
        with pytest.raises(t.QueryError, match="4,096"):
            components(query)
