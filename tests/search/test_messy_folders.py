"""What personal folders have, and test collections do not."""

import random

import pytest

from fuzzydesk.thesaurus import shingles
from tests.desk import NOTES

LETTER = (
    "We regret that the gazebo delivered in spring has a cracked lantern and a warped trellis, "
    "and ask for a refund of the deposit or a replacement before the wedding."
)
SIGNATURE = "\n--\nQuarry Lane Pottery, kilns and glazes, open daily beside the viaduct"
TOPICS = ["violin bow rosin concert", "kayak paddle river rapids", "chess rook gambit opening"]


def related(desk, word):
    return {found.word for found in desk.searcher.related(word)}


def test_ten_versions_of_a_letter_do_not_relate_its_words(desk):
    desk.load(NOTES | {f"letter {n}.txt": f"Draft {n}. {LETTER} Version {n}" for n in range(10)})
    assert related(desk, "gazebo") == set()
    assert len(desk.hits("gazebo")) == 10


@pytest.mark.slow
def test_versions_saved_one_by_one_count_once_too(desk):
    desk.index(NOTES)
    for number in range(3):
        desk.index({f"letter {number}.txt": f"{LETTER} Version {number}"})
    assert related(desk, "gazebo") == set()


def test_a_signature_does_not_relate_its_words(desk):
    chance = random.Random(0)
    bodies = (chance.sample(TOPICS[n % 3].split(), 3) for n in range(30))
    desk.load(
        NOTES
        | {f"{n}.txt": f"{' '.join(it)} until {n} now{SIGNATURE}" for n, it in enumerate(bodies)}
    )
    assert not related(desk, "pottery") & {"kilns", "glazes", "viaduct"}
    assert set() < related(desk, "violin") <= {"bow", "rosin", "concert"}


def test_short_signatures_are_found_where_only_a_sample_is_compared(desk, monkeypatch):
    chance = random.Random(0)
    words = ["".join(chance.choices("bcdfgklmnprt", k=7)) for _ in range(96)]
    signatures = [words[start : start + 8] for start in range(0, 96, 8)]
    mails = {
        f"{n}.txt": " ".join([*(f"w{n}x{i}" for i in range(40)), *signatures[n % 12]])
        for n in range(120)
    }
    monkeypatch.setattr(shingles, "MAX_SHINGLES", 600)  # a tenth, as in 100,000 files
    desk.load(mails)
    assert [related(desk, signature[0]) for signature in signatures] == [set()] * 12


def test_a_backup_of_everything_leaves_the_thesaurus_standing(desk):
    desk.load(NOTES | {f"backup/{name}": text for name, text in NOTES.items()})
    assert {"spark", "mapreduce"} <= related(desk, "hadoop")


def test_a_long_book_does_not_top_every_query(desk):
    chance = random.Random(0)
    words = " ".join(NOTES.values()).split() + [f"w{n}" for n in range(2000)]
    desk.load(NOTES | {"book.txt": " ".join(chance.choices(words, k=200_000))})
    for query in ("hadoop", "flour", "hotel flight", "spark mapreduce jobs", "tomato OR castle"):
        assert "book.txt" not in list(desk.hits(query))[:2]


def test_words_that_two_books_mention_in_passing_are_not_related(desk):
    books = {}
    for number in range(2):
        words = [f"w{number}x{n}" for n in range(20_000)] + ["lighthouse", "marmalade"]
        words += ["harpoon", "whale", "ocean"] * 50
        random.Random(number).shuffle(words)
        books[f"book {number}.txt"] = " ".join(words)
    desk.load(NOTES | books | {"zoo.txt": "The ocean is calm."})
    assert related(desk, "lighthouse") == set()
    assert set(desk.hits("lighthouse")) == set(books)
    assert "whale" in related(desk, "harpoon")
    assert "zoo.txt" in desk.hits("harpoon")


def test_an_author_is_found_and_is_no_related_word(desk):
    page = '<html><head><meta name="author" content="Accounts Office"></head><p>{}</p></html>'
    bodies = ("violin rosin", "rosin for the violin", "my violin needs rosin")
    desk.index(NOTES | {f"{n}.html": page.format(body) for n, body in enumerate(bodies)})
    assert related(desk, "violin") == {"rosin"}
    assert set(desk.hits("+accounts")) == {"0.html", "1.html", "2.html"}


def test_a_subject_weighs_more_than_a_word_used_in_passing(desk):
    about = {f"glacier {n}.txt": f"glacier {n} " * 4 for n in range(4)}
    passing = {f"{n}.txt": f"{n} recent" for n in range(4)}
    desk.load(NOTES | about | passing)
    glacier, recent = desk.hits("glacier recent")["glacier 0.txt"].components[0].terms
    assert (glacier.weight, recent.weight) == (1, pytest.approx(14 / 26))


def test_a_file_whose_name_or_title_is_the_query_comes_first(desk):
    desk.index(
        NOTES
        | {
            "rival.txt": "hadoop cluster, the summer of flour. " * 50,
            "Hadoop_Cluster.jpg": b"\xff\xd8\xff",
            "x.md": "# The summer of flour\nA story.",
        }
    )
    assert next(iter(desk.hits("hadoop cluster"))) == "Hadoop_Cluster.jpg"
    assert desk.hits("hadoop cluster")["Hadoop_Cluster.jpg"].score == 1
    assert next(iter(desk.hits("the summer of flour"))) == "x.md"


def test_related_words_are_words(desk):
    codes = "2024 0x1f INV_QX_77 {0} get_tx_len() {0} {0} tools/zq?ab=cd a1b2 {0} getValue {0}"
    codes += " XMLParser {0} kiln"
    texts = {f"{n}.txt": "pottery " + codes.format(n) for n in range(5)}
    assert related(desk.load(NOTES | texts), "pottery") == {"kiln"}
