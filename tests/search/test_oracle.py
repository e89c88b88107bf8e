"""The product against `docs/ranking.md`, in folders that reach each limit of the model."""

import random
from collections import Counter
from functools import cache, partial
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzydesk.query import tree
from fuzzydesk.query.normal import normal_form
from fuzzydesk.query.printer import to_text
from fuzzydesk.results.hits import Model
from tests.desk import Desk, entry, learn_anew
from tests.search import oracle
from tests.search.oracle import File, Term
from tests.strategies import combinations

# No ending that a stemmer would take off, and too short to be refused as an extension.
A, B, C, D, E, F, COMMON = (
    [start + "".join(letters) for letters in product("aou", "bdgkmnv", "kpz")][:size]
    for start, size in zip("bdfklmz", [50, 50, 30, 30, 14, 5, 63], strict=True)
)
STOP_WORDS = sorted(oracle.STOP_WORDS)


def prose(chance, topic, length, pure=False):
    sources = [topic, STOP_WORDS, COMMON, A + B + C + D + E]
    shares = [12, 2, 0, 0] if pure else [12, 2, 3, 0.5]
    chosen = chance.choices(sources, shares, k=length)
    return " ".join(words[int(len(words) * chance.random() ** 1.6)] for words in chosen)


def random_files(count, seed, topics=(A, B, C, D, E), pure=False):
    chance = random.Random(seed)
    for number in range(count):
        topic = chance.choice(topics)
        name, title = (chance.sample(topic[:5], chance.choice([0, 0, 0, 1, 2])) for _ in range(2))
        name = " ".join([*name, str(number)]) + chance.choice([".txt", ".pdf"])
        yield File(name, prose(chance, topic, chance.randint(6, 60), pure), " ".join(title))


def unusual_files(seed):
    text = partial(prose, random.Random(seed))
    return [
        File("book.txt", f"{text(A, 1300)} {F[0]} {E[0]} {D[3]}"),
        File("tome.txt", f"{text(B, 900)} {F[0]} {F[1]} {E[0]}"),
        File("essay.txt", f"{text(C, 120)} {text(D, 120)}"),
        # So few words share their context that some reach its cap.
        *(File(f"memo {n}.md", text(F, 4 + n, pure=True)) for n in range(5)),
        File(f"{A[0]}.txt", text(A, 20)),
        File(f"{A[0]} {A[1]}.pdf", text(B, 20), f"{A[0]} {B[0]} {C[0]}"),
        File(f"the {A[0]} of {A[1]}.txt", text(A, 25), f"the {B[0]}"),
        File(f"{B[0]} {B[0]} {B[1]}.txt", text(C, 25)),
        File(f"odd.{A[0]}", text(C, 20)),
        File(f"odder.{A[1]}", f"{text(C, 20)} {A[1]}"),
        File("nameonly.txt", text(A, 20), "titleonly"),
        File(f"{A[1]} {C[0]}.pdf", ""),
        File("filler.txt", "the of and the"),
    ]


# The seeds leave no near-tie at any limit, yet put files close to both sides of each cut-off.
# Tests check both.
FOLDERS = {
    "large": [*random_files(180, seed=1), *unusual_files(seed=1)],
    "middling": [*random_files(60, seed=10)],
    "small": [*random_files(19, seed=33)],
    "crowded": [*random_files(360, seed=1, topics=[E, E, E, C])],  # E[0] is in over 200 files
    "plain": [*random_files(19, seed=2, topics=[E[:6], E[4:10], E[8:]], pure=True)],
}
# Each is an OR of ANDs. A prefix fits one word only, but gets its links at query time.
USUAL = [
    A[0],
    B[1],
    C[0],
    E[0],
    f"{A[0]} {A[1]}",
    f"{C[1]} {D[0]} {COMMON[0]}",
    f"{A[0]} OR {D[1]}",
]
QUERIES = {
    "large": [
        *USUAL,
        F[0],
        f"{A[0]}*",
        f"{F[0]}*",
        "pdf",
        "nameonly",
        f"titleonly {A[2]}",
        f"absent {B[0]}",
        f"{B[0]} {B[1]}",
        f"{F[1]} {D[3]}",
        f"{A[0]} {A[0]} {B[0]}",
        "the of",
        f"the {B[0]}",
        f"the {A[0]} of {A[1]}",
        f"+{A[0]}",
        f"+{A[0]} {F[0]}",
        f"+{C[0]} {E[9]}",
        f"+the {C[0]}",
        f"{A[0]} -{A[1]}",
        f"{A[0]} {B[0]} -{C[0]} -the",
        f"-{A[0]}",
        f"{A[0]} {A[1]} OR {B[0]} -{B[1]}",
        f"{A[0]} {B[0]} OR {A[0]} {C[0]}",
        f"{A[0]} ext:pdf",
        f"{C[0]} {C[1]} -ext:pdf",
        f"{D[0]} OR ext:md",
    ],
    "middling": USUAL,
    "small": [*USUAL, f"{A[0]} OR -{B[0]}"],
    "crowded": [E[0], f"{E[0]}*"],
}
CASES = [(folder, query) for folder, queries in QUERIES.items() for query in queries]
word_queries = combinations(st.sampled_from([*E, "absent"]).map(tree.Word), max_leaves=5)


@cache
def model(folder):
    files = FOLDERS[folder]
    return oracle.Folder(files, {it: entry(it.name, it.text).digest / 2**64 for it in files})


@cache
def expected(folder, query):
    parts = (Counter(part.split()) for part in query.replace("*", "").split(" OR "))
    components = [[Term(it.lstrip("-"), it[0] == "-", n) for it, n in p.items()] for p in parts]
    return oracle.Search(model(folder), components)


def components(query):
    return [[Term(it.term.text, it.negated, it.repeats) for it in p] for p in normal_form(query)]


@pytest.fixture(scope="module")
def searchers(tmp_path_factory):
    found = {}
    for folder, files in FOLDERS.items():
        desk = Desk(tmp_path_factory.mktemp(folder))
        writer = desk.writer()
        writer.update([entry(str(desk.folder / it.name), it.text, it.title) for it in files], [])
        learn_anew(writer)
        found[folder] = desk.searcher
    return found


def all_scores(ranking):
    return np.exp(ranking.log_scores(np.arange(ranking.snapshot.size)))


def close(found, wanted):
    """To float32's precision. `pytest.approx` would take most of these tests' time."""
    return found.keys() == wanted.keys() and all(abs(found[k] - wanted[k]) < 1e-6 for k in found)


def check_term(term, factor):
    strengths = list(factor.via.values())
    found = {
        "membership": term.membership,
        "weight": term.weight,
        **term.evidence,
        **{f"via {it.word}": it.strength for it in term.via},
        **{f"via {place}": it.strength for place, it in enumerate(term.via)},
        "via_rest": term.via_rest,
    }
    wanted = {
        "membership": factor.membership,
        "weight": factor.weight,
        **factor.evidence,
        # By word and by place, so that equally strong words may come in either order.
        **{f"via {it.word}": factor.via.get(it.word, 0) for it in term.via},
        **{f"via {place}": strength for place, strength in enumerate(strengths[:6])},
        "via_rest": oracle.algebraic_sum(strengths[6:]),
    }
    assert close(found, wanted), f"{term.term}\n{found}\n{wanted}"


@pytest.mark.parametrize(("folder", "query"), CASES)
def test_scores_breakdowns_and_the_list_equal_the_oracles(searchers, folder, query):
    ranking, search = searchers[folder].search(query), expected(folder, query)
    hits = {hit.name: hit for hit in ranking.hits(np.flatnonzero(ranking.snapshot.live))}
    for file in FOLDERS[folder]:
        hit = hits[file.name]
        for component, factors in zip(hit.components, search.factors[file], strict=True):
            by_text = {term.text: factor for term, factor in factors.items()}
            assert len(component.terms) == len(by_text)
            for term in component.terms:
                check_term(term, by_text[term.term.removesuffix("*")])
        assert hit.exact == search.is_literal(file), file.name
    scores = {file.name: score for file, score in search.scores.items()}
    assert close({name: hit.score for name, hit in hits.items()}, scores)
    assert close({name: all_scores(ranking)[it.doc] for name, it in hits.items()}, scores)
    order = ranking.order().tolist()
    assert {name for name, hit in hits.items() if hit.doc in order} == {
        file.name for file in search.listed
    }


def test_the_queries_reach_every_limit_and_no_near_tie():
    for case in CASES:
        expected(*case)
    assert model("large").reached >= {
        "length",
        "opening",
        "burstiness",
        "term vector",
        "links",
        "weakest link",
        "support of a link",
        "support in feedback",
        "feedback files",
        "feedback words",
        "context",
        "best grade",
    }
    assert "sample" in model("crowded").reached
    assert model("small").n < 25 < model("middling").n < 120 < model("large").n
    parts = (part for file in expected("large", A[0]).factors.values() for part in file)
    assert any(len(factor.via) > 6 for part in parts for factor in part.values())
    for folder in QUERIES:
        assert min(model(folder).margins.values()) > 1e-5, (folder, model(folder).margins)


@pytest.mark.parametrize("folder", ["large", "middling", "small"])
def test_files_lie_close_to_both_sides_of_the_cut_off(folder):
    ratios = [
        grade / search.cut_off
        for search in (expected(folder, query) for query in QUERIES[folder])
        for file, grade in search.grades.items()
        if grade and not search.is_literal(file)
    ]
    assert any(0.95 < it < 1 for it in ratios)
    assert any(1 < it < 1.05 for it in ratios)


@pytest.mark.parametrize("folder", FOLDERS)
def test_no_files_share_a_run_of_seven_words(folder):
    texts = (file.text.split() for file in FOLDERS[folder])
    runs = [run for it in texts for run in {tuple(it[n : n + 7]) for n in range(len(it) - 6)}]
    assert len(runs) == len(set(runs))


@given(word_queries)
def test_the_default_scorer_equals_a_scalar_one(searchers, query):
    scores = all_scores(searchers["plain"].search(to_text(query)))
    wanted = oracle.Search(model("plain"), components(query)).scores.values()
    assert scores.tolist() == pytest.approx(list(wanted), abs=1e-6)


@given(word_queries)
def test_the_textbook_scorer_equals_a_scalar_one(searchers, query):
    scores = all_scores(searchers["plain"].search(to_text(query), Model.TEXTBOOK))
    texts = [file.text for file in FOLDERS["plain"]]
    assert scores.tolist() == pytest.approx(oracle.textbook_scores(texts, components(query)))
