import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from whoosh import query as whoosh
from whoosh.index import open_dir
from whoosh.query.spans import SpanNear

from fuzzydesk.query import tree
from fuzzydesk.query.printer import to_text
from fuzzydesk.results.hits import Model
from tests.desk import Desk, entry
from tests.search import oracle
from tests.strategies import combinations, filters, text_terms

# Each is its own stem, and no stop word.
WORDS = "spark sport tax tank rain rail wood wool fish film gold salt milk corn".split()
any_queries = combinations(text_terms([*WORDS, "the"]) | filters, max_leaves=5)
models = st.sampled_from(Model)


def random_texts(seed, count):
    chance = random.Random(seed)
    topics = [chance.sample(WORDS, 6) for _ in range(5)]
    return [
        " ".join(chance.choices(chance.choice(topics), k=chance.randint(2, 24)))
        for _ in range(count)
    ]


TEXTS = random_texts(1, 19)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return Desk(tmp_path_factory.mktemp("small")).load({f"{n}.txt": t for n, t in enumerate(TEXTS)})


@pytest.fixture(scope="module")
def worn(tmp_path_factory):
    """Several segments, with deletions, and words in names and titles."""
    desk = Desk(tmp_path_factory.mktemp("worn")).load({"first.txt": "the tax"})
    writer, chance = desk.writer(), random.Random(2)
    for seed in range(3):
        names = [f"{chance.choice(WORDS)} {n}.{chance.choice(['pdf', 'txt'])}" for n in range(20)]
        paths = [str(desk.folder / name) for name in names]
        texts = random_texts(seed, 20)
        writer.update(
            [entry(p, t, t[:9] * (seed == 1)) for p, t in zip(paths, texts, strict=True)], []
        )
        writer.update([], chance.sample(paths, 4))
    return desk


@settings(max_examples=150)
@given(any_queries, models)
def test_every_breakdown_recomputes_to_its_score(worn, query, model):
    ranking = worn.searcher.search(to_text(query), model)
    for hit in ranking.hits(np.flatnonzero(ranking.snapshot.live)):
        assert hit.score == pytest.approx(oracle.algebraic_sum(c.score for c in hit.components))
        for component in hit.components:
            assert component.score == pytest.approx(
                math.prod(t.membership for t in component.terms)
            )
            for term in component.terms:
                assert 0 <= term.membership <= 1
                total = oracle.algebraic_sum(term.evidence.values())
                expected = 1 - total if term.negated else total**term.weight
                assert term.membership == pytest.approx(expected, abs=1e-9)
                through_words = [term.evidence.get(it, 0) for it in ("related", "context")]
                assert oracle.algebraic_sum(
                    [term.via_rest, *(it.strength for it in term.via)]
                ) == pytest.approx(oracle.algebraic_sum(through_words), abs=1e-9)


class Near(SpanNear):
    def estimate_size(self, reader):  # Whoosh needs it inside And, and lacks it
        return 1


def in_whoosh(node, fields=("text", "name", "title")):
    def spans(term, field):
        if isinstance(term, tree.Prefix):
            return whoosh.Or([whoosh.Term(field, w) for w in WORDS if w.startswith(term.text)])
        if isinstance(term, tree.Near):
            sides = [spans(term.left, field), spans(term.right, field)]
            return Near(*sides, slop=term.distance, ordered=False)
        if isinstance(term, tree.Word):
            return whoosh.Term(field, term.text)
        return whoosh.Phrase(field, term.text.split())

    match node:
        case tree.And(children):
            return whoosh.And([in_whoosh(child) for child in children])
        case tree.Or(children):
            return whoosh.Or([in_whoosh(child) for child in children])
        case tree.Not(child):
            return whoosh.AndNot(whoosh.Every(), in_whoosh(child))
        case tree.Required(term):
            return in_whoosh(term)
        case tree.InField(term):
            return in_whoosh(term, ["name"])
        case tree.Prefix(text):
            return whoosh.Or([whoosh.Prefix(f"{field}_words", text) for field in fields])
    return whoosh.Or([spans(node, field) for field in fields])


@settings(max_examples=150)
@given(combinations(text_terms(WORDS), max_leaves=4))
@pytest.mark.slow
def test_literal_matches_equal_those_of_whooshs_own_searcher(worn, query):
    index = open_dir(worn.home.index)
    with index.searcher() as searcher:
        docs = searcher.docs_for_query(in_whoosh(query))
        expected = sorted(worn.label(searcher.stored_fields(doc)["path"]) for doc in docs)
    assert worn.found(to_text(query)) == expected


@given(any_queries, models)
def test_every_literal_match_is_listed_and_no_deleted_file(worn, query, model):
    ranking = worn.searcher.search(to_text(query), model)
    assert ranking.listed[ranking.exact].all()
    assert ranking.snapshot.live[ranking.listed].all()


@given(any_queries)
def test_a_file_with_no_evidence_is_never_listed(worn, query):
    for hit in worn.hits(to_text(query)).values():
        wanted = [term for part in hit.components for term in part.terms if not term.negated]
        assert hit.exact or any(term.present or term.via for term in wanted)


@pytest.mark.parametrize("word", WORDS)
def test_files_with_the_word_come_before_files_without_it(worn, word):
    exact = [hit.exact for hit in worn.hits(word).values()]
    assert exact == sorted(exact, reverse=True)


@given(st.sampled_from(WORDS), st.sampled_from(WORDS), models)
def test_exclusion_excludes(small, wanted, banned, model):
    for name in small.hits(f"{wanted} -{banned}", model=model):
        assert banned not in TEXTS[int(name.removesuffix(".txt"))].split()
