"""Files in many languages in one index, with nothing set."""

from itertools import product
from string import ascii_lowercase

import pytest

from fuzzydesk.analysis.analyser import stem_ids
from tests.desk import NOTES, Desk, contents

TEXTS = {
    "de.txt": "Die Häuser sind alt, und die Hausratversicherung ist für uns nicht mehr günstig.",
    "fr.txt": "Les chevaux sont dans le pré, et nous avons payé les factures pour cette année.",
    "es.txt": "Las canciones que escuchamos en el coche son de los años que vivimos con ellos.",
    "nl.txt": "De huizen staan bij het water, en wij hebben ook een reisverzekering voor hen.",
    "ru.txt": "Мы долго гуляли по набережной и говорили о книгах.",
    "ar.txt": "ذهب الطلاب إلى المكتبة في الصباح لقراءة الكتب الجديدة",
    "en.txt": "The die was cast, and the war ended with a gift of running shoes.",
    "zh1.txt": "房屋租赁合同在三月签订，押金是两个月的房租。",
    "zh2.txt": "汽车保险在五月到期，合同需要续签。",
    "ja.txt": "東京の会議は来週の月曜日に始まります。",
    "th.txt": "สัญญาเช่าบ้านหมดอายุเดือนหน้า",
}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return Desk(tmp_path_factory.mktemp("mixed")).index(NOTES | TEXTS)


@pytest.mark.parametrize(
    ("query", "name", "marked"),
    [
        ("haus", "de.txt", "Häuser"),
        ("Versicherung", "de.txt", "Hausratversicherung"),
        ("versicherungen", "de.txt", "Hausratversicherung"),
        ("hausrat", "de.txt", "Hausratversicherung"),
        ("cheval", "fr.txt", "chevaux"),
        ("canción", "es.txt", "canciones"),
        ("huis", "nl.txt", "huizen"),
        ("verzekering", "nl.txt", "reisverzekering"),
        ("книга", "ru.txt", "книгах"),
        ("مكتبة", "ar.txt", "المكتبة"),
        ("shoe", "en.txt", "shoes"),
        ("dying", "en.txt", "die"),
    ],
)
def test_each_file_has_the_endings_of_its_own_language(mixed, query, name, marked):
    hits = mixed.hits(query, exact_only=True)
    assert list(hits) == [name]
    assert marked in [text for text, related in hits[name].snippet.pieces() if related is False]


def test_no_two_stems_of_any_languages_share_an_id():
    words = ["".join(it) for it in product(ascii_lowercase, "aeo", "nrtx")]
    languages = ["english", "dutch", "turkish", "german", "french", "danish", "spanish"]
    ids = [set(stem_ids(words, it).tolist()) for it in languages]
    assert len(set.union(*ids)) == sum(map(len, ids))


@pytest.mark.parametrize("part", ["kosten", "abrechnung", "miete", "vertrag"])
@pytest.mark.slow
def test_a_part_may_stand_anywhere(desk, part):
    desk.index({"a.txt": "Die Nebenkostenabrechnung und der Mietvertrag liegen bei."})
    assert desk.found(part) == ["a.txt"]


def test_unspaced_text_that_a_file_has_whole_scores_like_a_word(mixed):
    assert (
        mixed.hits("房屋租赁合同")["zh1.txt"].score >= mixed.hits('"房屋租赁合同"')["zh1.txt"].score
    )
    assert list(mixed.hits("房屋租赁合同"))[:2] == ["zh1.txt", "zh2.txt"]


def test_english_words_are_not_taken_for_compounds(mixed):
    assert mixed.found("reduce") != []  # MapReduce has a hump
    assert mixed.found("duction OR mato") == []


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("租赁合同押金", "zh1.txt"),
        ("保险合同什么时候到期", "zh2.txt"),
        ("月曜日の会議", "ja.txt"),
        ("บ้านสัญญาเช่า", "th.txt"),
    ],
)
def test_a_query_without_spaces_ranks_by_its_parts(mixed, query, name):
    assert next(iter(mixed.hits(query))) == name
    assert mixed.found(f'"{query}"') == []


@pytest.mark.slow
def test_foreign_stop_words_are_no_related_words(desk):
    letters = [
        "Die Miete für die Wohnung und den Garten ist nicht mehr zu bezahlen.",
        "Wir haben die Wohnung mit dem Garten, aber die Miete ist für uns nicht billig.",
        "Für den Garten der Wohnung zahlt er nicht, und die Miete bleibt wie sie ist.",
    ]
    desk.index(NOTES | {f"{number}.txt": text for number, text in enumerate(letters)})
    assert {it.word for it in desk.searcher.related("miete")} == {"wohnung", "garten"}


@pytest.mark.slow
def test_code_is_not_taken_for_a_language(desk):
    table = "\n".join(f"reg_{n} = skb_get(dev, ctrl_{n}); fd_set ifndef" for n in range(30))
    assert desk.index({"a.c": table}).searcher.snapshot().languages == ["english"]


def test_languages_survive_a_merge(mixed, desk):
    whole, writer = mixed.searcher.snapshot(), desk.writer()
    for doc in range(whole.size):
        writer.update([whole.full_entry(doc)], [])
    writer.merge(writer.snapshot.readers)
    assert contents(writer.snapshot) == contents(whole)
    for query in ("haus", "versicherung", "cheval", "dying", "книга"):
        ours, theirs = ([hit.path for hit in it.hits(f"+{query}").values()] for it in (desk, mixed))
        assert ours == theirs != []


@pytest.mark.slow
def test_a_link_holds_for_unspaced_text_that_no_file_has(desk):
    desk.index(NOTES | TEXTS).searcher.link("京都大学", "lisbon", 0.9)
    assert "lisbon.txt" in desk.hits("京都大学")
