"""Finding by meaning, with the real model."""

import json
import math

import numpy as np
import pytest

from fuzzydesk.ranking.scorer import score
from fuzzydesk.ranking.selection import Selection
from fuzzydesk.results import wording
from fuzzydesk.results.hits import Model
from fuzzydesk.results.related import Origin
from tests.desk import Desk
from tests.meaning.papers import GERMAN, PAPERS, WANTED, minutes

pytestmark = pytest.mark.slow

BURIED = (
    "The physician examined the patient's swollen ankle. An X-ray showed a fracture of the bone, "
    "so the leg was put in plaster at the hospital. The patient left on crutches, and will return "
    "to the orthopaedic clinic in six weeks to have the cast removed. Until then the injured limb "
    "must be kept raised, and painkillers may be taken. Physiotherapy will follow after healing."
)
MORE = {
    "long.txt": f"{minutes(4)}\n\n{BURIED}\n\n{minutes(3, first=4)}",
    "passing.txt": f"{minutes(2, first=9)} Someone left a sofa there. Ref QX7731 Zorblatt.",
    "diary.txt": f"{minutes(3, first=12)} The chair flies to Toronto, and has found termites.",
    "canada.txt": "A city break in Canada: Ontario, Montreal and Vancouver, by air.",
    "bugs.txt": "Ants, beetles and other insects are pests that can eat the wood of a house.",
    "Beach vacation 2024.jpg": b"\xff\xd8\xff",
    "IMG_0042.jpg": b"\xff\xd8\xff",
    "brief.txt": GERMAN,
    "письмо.txt": "Уважаемые господа, прошу расторгнуть договор страхования моего автомобиля.",
    "policy.md": "Motor cover for your automobile: the premium, the excess, and how to claim.",
}


@pytest.fixture(scope="module")
def papers(tmp_path_factory, model):
    return Desk(tmp_path_factory.mktemp("papers")).with_meaning(model).index(PAPERS | MORE)


def sources(hit):
    return {it.term: set(it.evidence) for part in hit.components for it in part.terms}


def marked(snippet):
    return {text.lower() for text, related in snippet.pieces() if related}


@pytest.mark.parametrize(("query", "name"), WANTED.items())
def test_a_file_is_found_by_words_that_it_lacks(papers, query, name):
    strong = [it for it in papers.strong(query) if it not in ("policy.md", "passing.txt")]
    assert strong == [name]


def test_a_file_about_the_word_beats_a_passing_mention(papers):
    assert list(papers.hits("sofa"))[:2] == ["scan04.txt", "passing.txt"]


@pytest.mark.parametrize("query", ["Zorblatt", "QX7731", "couch Zorblatt", "couch QX7731"])
def test_nothing_stands_in_for_a_rare_name_or_a_code(papers, query):
    hits = papers.hits(query)
    assert "passing.txt" in list(hits)[: len(query.split())]
    assert set(papers.strong(query)) <= {"passing.txt"}
    rare = query.split()[-1]
    assert not any("meaning" in sources(hits[it])[rare] for it in hits.keys() - {"passing.txt"})


@pytest.mark.parametrize("query", ["Toronto", "toronto", "termites"])
def test_a_rare_word_that_the_model_knows_comes_first_too(papers, query):
    first, second, *_ = papers.hits(query)
    assert (first, second in ("canada.txt", "bugs.txt")) == ("diary.txt", True)


def test_a_phrase_in_quotes_comes_before_what_is_only_near_it(desk, model):
    long = f"{minutes(20)} Somebody mentioned the car insurance. {minutes(20, first=20)}"
    desk.with_meaning(model).index(PAPERS | {"minutes.txt": long})
    assert list(desk.hits('"car insurance"'))[:2] == ["minutes.txt", "scan01.txt"]


def test_another_city_is_only_a_guess(papers):
    assert "lisbon.txt" in papers.hits("flight to Paris")
    assert papers.strong("flight to Paris") == []


def test_a_photo_is_found_by_what_its_name_means(papers):
    hits = papers.hits("seaside holiday photos")
    assert next(iter(hits)) == "Beach vacation 2024.jpg"
    assert "IMG_0042.jpg" not in hits
    assert wording.link_note(hits["Beach vacation 2024.jpg"]).startswith("its name is")


def test_the_words_that_carry_a_match_are_named_and_highlighted(papers):
    hit = papers.hits("car insurance")["scan01.txt"]
    assert {"automobile", "vehicle"} & set(hit.close_words)
    assert {"policy", "premium"} & set(hit.close_words)
    assert wording.link_note(hit) == f"close in meaning: {', '.join(hit.close_words)}"
    assert marked(hit.snippet) == set(hit.close_words)
    assert "close in meaning to this query" in wording.sentence(hit)


def test_snippet_and_preview_show_a_passage_deep_in_a_file(papers):
    ranking = papers.searcher.search("broken foot doctor")
    (hit,) = ranking.best(1)
    assert (hit.name, hit.weak) == ("long.txt", False)
    assert marked(hit.snippet)
    assert all(word in BURIED.lower() for word in marked(hit.snippet))
    preview = ranking.preview(hit)
    excerpt = preview.excerpt(preview.excerpt_at(preview.highlighted.start))
    opening = excerpt.highlights[preview.highlighted.opening - excerpt.first_highlight]
    assert 0 <= opening.start - excerpt.text.index(BURIED) < len(BURIED)


def test_each_side_of_an_or_has_its_own_meaning(papers):
    assert {"scan02.txt", "scan05.txt"} <= set(papers.strong("lease OR glasses"))


def test_meaning_does_not_stand_in_under_not_or_plus(papers):
    assert papers.hits("+lease") == {}
    assert "scan02.txt" not in papers.hits("+lease rent")
    hit = papers.hits("tenancy -lease")["scan02.txt"]
    assert (hit.exact, sources(hit)["lease"]) == (True, set())


def test_filters_hold_and_the_best_is_sought_among_what_passes(papers):
    assert list(papers.hits("car insurance ext:md")) == papers.strong("car insurance ext:md")
    assert papers.strong("car insurance ext:md") == ["policy.md"]
    assert "scan01.txt" not in papers.hits("car insurance -collision")


def test_a_typo_means_what_was_meant(papers):
    assert "scan01.txt" in papers.strong("automobiel insurance")


@pytest.mark.parametrize("query", ["Versicherung für Auto", "страхования автомобиля", "汽车保险"])
def test_it_has_no_say_on_a_query_in_another_language(papers, query):
    assert not any(
        "meaning" in it for hit in papers.hits(query).values() for it in sources(hit).values()
    )


def test_it_has_no_say_on_a_file_in_another_language(papers):
    hits = papers.hits("auto")
    assert "meaning" in sources(hits["scan01.txt"])["auto"]
    assert "meaning" not in sources(hits["brief.txt"])["auto"]
    assert "письмо.txt" not in hits


def test_the_textbook_model_knows_no_meaning(papers):
    assert papers.hits("lease", model=Model.TEXTBOOK) == {}


@pytest.mark.parametrize("query", ["scuba diving certificate", "trampoline", "violin teacher"])
def test_it_says_so_when_no_file_is_about_that(papers, query):
    answer = papers.json("search", query)
    assert (answer["strong"], answer["missing"]) == (0, query.split())
    assert all(hit["weak"] for hit in answer["hits"])
    result = papers.run("search", query, "--paths")
    assert (result.returncode, result.stdout) == (1, "")


QUERIES = [*WANTED, "hadoop cluster", "bake bread -pizza", "lease OR +flour oven", "the hotel"]


def test_every_number_adds_up_and_related_denies_no_word(papers):
    output = papers.run("search", "-", "--json", stdin="\n".join(QUERIES)).stdout
    hits = [hit for line in output.splitlines() for hit in json.loads(line)["hits"]]
    origins = set()
    for term in (it for hit in hits for part in hit["components"] for it in part["terms"]):
        total = 1 - math.prod(1 - it["degree"] for it in term["evidence"])
        expected = 1 - total if term["negated"] else total ** term["weight"]
        assert term["membership"] == pytest.approx(expected, abs=1e-9)
        for via in (it for it in term["via"] if it["source"] == "related"):
            row = {it.word[:3]: it.origin for it in papers.searcher.related(term["term"])}
            origins.add(row[via["word"][:3]])
    assert origins == {Origin.FILES, Origin.GENERAL}


@pytest.mark.parametrize("query", QUERIES)
def test_some_documents_score_as_they_do_among_all(papers, query):
    ranking, docs = papers.searcher.search(query), np.arange(0, len(PAPERS), 2)
    some = score(ranking.plan.components, ranking.memberships, Selection.of(docs))
    assert some.logs.tolist() == pytest.approx(ranking.log_scores(docs).tolist(), rel=1e-9)


def test_a_general_link_is_marked_and_can_be_cut(desk, model):
    desk.with_meaning(model).index(PAPERS)
    row = {it["word"]: it["origin"] for it in desk.json("related", "car")["related"]}
    assert (row["automobile"], row["vehicle"]) == ("general", "general")
    assert "(general knowledge)" in desk.run("related", "car").stdout
    assert "vehicle" in desk.hits("car")["scan01.txt"].close_words
    desk.run("related", "car", "--unlink", "vehicle")
    assert "vehicle" not in [it.word for it in desk.searcher.related("car")]
    hit = desk.hits("car")["scan01.txt"]
    assert "vehicle" not in [*hit.close_words, *(it.word for it in hit.components[0].terms[0].via)]


def test_a_surname_is_no_related_word(desk, model):
    subjects = "roof garden travel boat school dentist library parking choir".split()
    files = {
        f"{n}.txt": f"Harcourt: {subject} {'insurance premium' if n < 4 else 'letter'}"
        for n, subject in enumerate(subjects)
    }
    desk.index(files | {f"x{n}.txt": f"Item {n} of many." for n in range(30)})
    assert "harcourt" in [it.word for it in desk.searcher.related("insurance")]
    words = [it.word for it in desk.with_meaning(model).index().searcher.related("insurance")]
    assert ("premium" in words, "harcourt" in words) == (True, False)


def test_a_mark_helps_a_query_that_means_the_same(desk, model):
    desk.with_meaning(model).index(PAPERS).run(
        "mark", "car insurance", desk.folder / "cake.txt", "--relevant"
    )
    assert "mark" in sources(desk.hits("auto insurance")["cake.txt"])["auto"]
    assert "cake.txt" not in desk.strong("dog injections")
