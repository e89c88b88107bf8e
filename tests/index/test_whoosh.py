"""Whoosh's own way in, and `fuzzydesk check`."""

import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest
from whoosh.index import open_dir
from whoosh.qparser import QueryParser

from fuzzydesk.app.check import check
from fuzzydesk.index import building
from tests.desk import NOTES, Desk, entry, wait_until
from tests.extract.making import mail

FILES = NOTES | {
    "offer.txt": "Two mortgages for the Café, by e-mail from 京都 in C++",
    "overdue.eml": mail("Overdue books", "Please return the atlas"),
}


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    return Desk(tmp_path_factory.mktemp("notes")).index(FILES)


def search(desk, query):
    index = open_dir(desk.home.index)
    with index.searcher() as searcher:
        hits = searcher.search(QueryParser("text", index.schema).parse(query), limit=None)
        return [desk.label(hit["path"]) for hit in hits]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        *((it, ["offer.txt"]) for it in ("mortgage", "MORTGAGED", "cafe", "e-mail", "京都", "c++")),
        *((it, ["offer.txt"]) for it in ("mortg*", "text_words:*gages", "mortgage NOT hadoop")),
        *((it, ["overdue.eml"]) for it in ("sender:bucherei", "subject:book", "recipients:reader")),
        ('"baking the oven"', []),
        ('"baked in the ovens"', ["pizza.txt"]),
        ("name:japan OR lisbon", ["japan.txt", "lisbon.txt"]),
        *((it, []) for it in ("mail-e", "subject:atlas", "author:nobody", '"com please"', "zebra")),
    ],
)
def test_its_parser_uses_our_analyser(notes, query, names):
    assert sorted(search(notes, query)) == names


def test_it_ranks_across_segments_and_skips_deleted_documents(desk):
    writer = desk.writer("german")
    texts = {"a": "ein Haus am See " * 3, "b": "die Häuser", "c": "kein Haus, " + "nur Wald " * 40}
    for name, text in texts.items():
        writer.update([entry(str(desk.folder / it), text) for it in (name, f"gone{name}")], [])
    writer.update([], [str(desk.folder / f"gone{name}") for name in texts])
    assert search(desk, "häusern") == ["a", "b", "c"]


def test_a_program_needs_no_import_of_ours(notes):
    code = """import sys, whoosh.index, whoosh.qparser
index = whoosh.index.open_dir(sys.argv[1])
query = whoosh.qparser.QueryParser("text", index.schema).parse("ovens")
print(len(index.searcher().search(query)))"""
    command = [sys.executable, "-c", code, notes.home.index]
    assert subprocess.check_output(command, env=notes.environment).strip() == b"2"


def test_check_passes_a_sound_index(notes):
    result = notes.run("check", "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["ok"], report["faults"]) == (0, True, [])
    assert report["files"] == len(
        [it for it in notes.home.index.iterdir() if it.suffix in (".toc", ".arrays")]
    )
    assert report["queries"] > 30


@pytest.mark.parametrize("seed", range(4))
def test_check_raises_no_false_alarm(desk, seed):
    words = "the a or not to Straße ﬁne naïve İstanbul 上海 ภาษา हिन्दी "
    words += "well\ufffeknown well known C# x_y ǅ"
    chance, writer = random.Random(seed), desk.writer()
    for batch in range(3):
        texts = (" ".join(chance.choices(words.split(), k=chance.randrange(9))) for _ in range(9))
        writer.update([entry(f"/well {batch}{n}", it, it[:6]) for n, it in enumerate(texts)], [])
        writer.update([], [f"/well {batch}3"])
    findings = check(desk.home)
    assert (findings.faults, findings.queries > 10) == ([], True)


@pytest.mark.parametrize("pattern", ["MAIN_*.arrays", "inverted*", "term_v*", "correl*", "*.toc"])
@pytest.mark.parametrize("lost", [False, True])
def test_check_finds_damage_to_any_file(desk, pattern, lost):
    (file,) = desk.load(NOTES).home.index.glob(pattern)
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.unlink()
    if not lost:
        file.write_bytes(data)
    (fault,) = check(desk.home).faults
    assert file.name in fault or "table of contents" in fault


def test_check_finds_postings_that_are_not_those_of_the_stored_text(desk, monkeypatch):
    def shifted(entries, real=building.TextLayout):
        return real(
            [
                replace(it, passages=other.passages)
                for it, other in zip(entries, entries[::-1], strict=True)
            ]
        )

    monkeypatch.setattr(building, "TextLayout", shifted)
    assert "does not find" in check(desk.load(NOTES).home).faults[0]


@pytest.mark.slow
def test_check_exits_with_2_and_leaves_the_repair_to_the_writer(desk):
    def damage():
        with max(desk.home.index.glob("inverted*"), key=lambda it: it.stat().st_size).open(
            "ab"
        ) as file:
            file.write(b"!")

    assert (desk.run("check").returncode, desk.home.index.exists()) == (0, False)
    desk.index(NOTES)
    damage()
    assert [desk.run(it).returncode for it in ("check", "check", "index", "check")] == [2, 2, 0, 0]
    desk.watch()
    desk.run("index")
    damage()
    assert "now repairs" in desk.run("check").stderr
    wait_until(lambda: not list(desk.home.requests.iterdir()) and not desk.run("check").returncode)
