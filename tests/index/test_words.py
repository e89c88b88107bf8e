"""Each spelling is found, and its highlight lands on exactly its characters."""

import os
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzzydesk.analysis.tokens import fold, spans, spellings
from fuzzydesk.index.inversion import tokenize
from tests.desk import Desk, linux_only


def decomposed(text):
    return unicodedata.normalize("NFD", text)


CASES = [
    ("the ﬁnancial year", "financial", "ﬁnancial"),
    ("quite under\u00adstandable now", "understandable", "understandable"),
    (decomposed("un étudiant ici"), "etudiant", decomposed("étudiant")),
    ("in der Straße hier", "strasse", "Straße"),
    ("GROSSE Pause", "große", "GROSSE"),
    (decomposed("my résumé here"), "résumé", decomposed("résumé")),
    ("我家在上海东边", "上海", "上海"),
    ("私は日本語を勉強します", "日本語", "日本語"),
    ("使用Python编程", "python", "Python"),
    ("ﾃﾞｰﾀﾍﾞｰｽです", "データベース", "ﾃﾞｰﾀﾍﾞｰｽ"),
    (decomposed("오늘 학교에서 만나요"), "학교", decomposed("학교")),
    ("ฉันชอบภาษาไทยมาก", "ภาษา", "ภาษา"),
    ("मुझे हिन्दी पसंद है", "हिन्दी", "हिन्दी"),
    ("هذا كِتَاب جديد", "كتاب", "كِتَاب"),
    ("Η ΟΔΟΣ είναι", "οδός", "ΟΔΟΣ"),
    ("Зелёная Ёлка тут", "елка", "Ёлка"),
    ("in İstanbul today", "istanbul", "İstanbul"),
    ("😀😀 𝒳 then giraffe", "giraffe", "giraffe"),
    ("written in C++, mostly", "C++", "C++"),
    ("written in C#.", "c#", "C#"),
    ("written in C too", "C", "C"),
    ("see #20220705_1755 for", "#20220705_1755", "20220705_1755"),
    ("see #20220706_1756 for", "1756", "1756"),
    ("pay INV-2025-05128 soon", "INV-2025-05128", "INV-2025-05128"),
    ("pay INV-2025-05129 soon", "05129", "05129"),
    ("mail ap@example.com now", "ap@example.com", "ap@example.com"),
    ("mail bo@sample.org now", "sample", "sample"),
    ("The IT budget", "IT", "IT"),
    ("and my last will", "will", "will"),
    ("ask O’Brien first", "O'Brien", "O’Brien"),
    ("filler words " * 160_000 + "zebra", "zebra", "zebra"),
    ("，".join(["天气很好"] * 4000) + "北京", "北京", "北京"),
]


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    files = {f"{number}.txt": text for number, (text, _, _) in enumerate(CASES)}
    return Desk(tmp_path_factory.mktemp("words")).index(files)


@pytest.mark.parametrize("number", range(len(CASES)), ids=[query for _, query, _ in CASES])
def test_only_its_own_file_is_found_and_marked(words, number):
    _, query, marked = CASES[number]
    hits = words.hits(query, exact_only=True)
    assert list(hits) == [f"{number}.txt"]
    pieces = hits[f"{number}.txt"].snippet.pieces()
    assert [text for text, related in pieces if related is False] == [marked]


@pytest.mark.parametrize(
    ("encoding", "text", "query"),
    [
        ("utf-16", "The warm blanket is here", "blanket"),
        ("utf-16-be", "The warm blanket is here", "blanket"),
        ("utf-8-sig", "Blanket first", "blanket"),
        ("cp1252", "Le cœur a ses raisons que la raison ne connaît point, déjà.", "cœur"),
        ("shift_jis", "私は毎日、図書館で日本語を勉強しています。", "図書館"),
        ("koi8-r", "Мы долго гуляли по набережной и говорили о книгах.", "набережной"),
        ("utf-8", "plain words\r\n" * 100_000 + "naïve Zürich", "zürich"),
    ],
    ids=lambda value: value[:12],
)
@pytest.mark.slow
def test_encodings(desk, encoding, text, query):
    assert desk.index({"NOTE": text.encode(encoding)}).found(query) == ["NOTE"]


def test_a_name_as_macos_saves_it(desk):
    assert len(desk.index({decomposed("테스트_맥.txt"): "x"}).found("테스트")) == 1


@linux_only
def test_a_name_that_is_not_utf_8(desk):
    desk.index({os.fsdecode(b"caf\xe9 menu.txt"): "espresso"})
    (hit,) = desk.hits("espresso menu").values()
    assert os.fsencode(hit.path).endswith(b"/caf\xe9 menu.txt")
    assert desk.run("search", "espresso", "-0").stdout == f"{hit.path}\0"
    assert desk.json("search", "espresso")["hits"][0]["path"] == hit.path


@settings(max_examples=1000)
@given(st.text("aBC12+#_ .,:-'’/é٣\u00a0", max_size=14) | st.text(max_size=12))
def test_the_index_the_query_and_the_highlighter_see_the_same_tokens(text):
    found, _ = tokenize([text.encode()], np.arange(2), np.zeros(1, np.uint8))
    indexed = [found.spellings[word] for word in found.words[: found.starts[1]]]
    assert list(map(fold, indexed)) == list(map(fold, spellings(text)))
    assert [it[0] < " " and it[0] for it in indexed] == [
        it[0] < " " and it[0] for it in spellings(text)
    ]
    assert len(indexed) == len(spans(text))
