"""Random queries for property tests."""

from hypothesis import strategies as st

from fuzzydesk.query import tree as t
from fuzzydesk.query.parser import join, parse


def combinations(terms, max_leaves=8):
    def groups(nodes):
        several = st.lists(nodes, min_size=2, max_size=3)
        return st.builds(join, st.sampled_from([t.And, t.Or]), several) | st.builds(t.Not, nodes)

    return st.recursive(terms, groups, max_leaves=max_leaves)


def text_terms(words):
    word = st.sampled_from(words)
    texts = st.one_of(
        st.builds(t.Word, word),
        st.builds(t.Word, word),
        st.builds(t.Prefix, word.map(lambda text: text[:3])),
        st.builds(t.Phrase, st.lists(word, min_size=2, max_size=3).map(" ".join)),
    )
    placed = texts | st.builds(t.Near, texts, texts, st.integers(1, 6))
    return st.one_of(texts, placed, st.builds(t.Required, placed), st.builds(t.InField, placed))


filters = st.sampled_from(
    ["ext:pdf,docx", "dir:taxes", 'dir:"My Files"', "size:>1mb", "date:2024..2025-06"]
).map(parse)
trees = combinations(text_terms(["tax", "C++", "e-mail", "Q&A", ".net", "上海", "or"]) | filters)
