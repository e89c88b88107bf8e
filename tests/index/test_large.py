"""Documents and batches that do not fit into memory at once."""

import datetime
import random
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from openpyxl.comments import Comment

from fuzzydesk.analysis.tokens import fold, folded_words
from fuzzydesk.extract import text, workbooks
from fuzzydesk.extract.files import read_file
from fuzzydesk.extract.source import Options
from fuzzydesk.index import building, inversion, large, segment
from tests import faults
from tests.desk import NOTES, Desk, contents, linux_only
from tests.extract.making import saved
from tests.faults import fault

WORDS = "Spark sparks tax taxes résumé C++ 上海 well\ufffeknown the rain a_b/c fish".split()


def mixed(chance, count):
    return " ".join(
        chance.choice(WORDS) if chance.random() < 0.6 else chance.randbytes(2).hex()
        for _ in range(count)
    )


@pytest.fixture
def small_limits(monkeypatch):
    def shrink():
        monkeypatch.setattr(inversion, "MAX_WORDS", 3000)
        monkeypatch.setattr(segment, "MAX_TOKENS", 30_000)
        monkeypatch.setattr(large, "SLICE", 9000)

    return shrink


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_the_index_is_the_same_as_if_all_had_fitted(desk, tmp_path_factory, small_limits, seed):
    chance = random.Random(seed)
    files = NOTES | {f"{n}.txt": mixed(chance, size) for n, size in enumerate([40_000, 5000, 5000])}
    whole = Desk(tmp_path_factory.mktemp("whole"))
    whole.folder = desk.folder
    expected = whole.load(files).searcher.snapshot()
    small_limits()
    snapshot = desk.load(files).searcher.snapshot()
    assert (len(expected.readers), sum(it.segment.is_outsize for it in snapshot.readers)) == (1, 1)
    assert contents(snapshot) == contents(expected)
    for part in snapshot.readers:
        field = part.segment.text.dictionary
        words = [fold(field.spellings[word]) for word in field.starting_with("")]
        assert words == sorted(map(fold, field.spellings.to_list()))
    for name in ("lengths", "distinct_stems"):
        assert np.array_equal(np.sort(getattr(snapshot, name)), np.sort(getattr(expected, name)))
    for query in ("+tax", '+"well known"', "+ab*", '+"rain fish"', f"+{files['0.txt'].split()[0]}"):
        ours, theirs = (
            {n: (hit.score, hit.snippet) for n, hit in it.hits(query).items()}
            for it in (desk, whole)
        )
        assert ours == theirs != {}
    assert "mapreduce" in [it.word for it in desk.searcher.related("hadoop")]


def test_a_document_that_memory_cannot_hold_costs_only_itself(desk, monkeypatch):
    def invert(found, real=building.invert):
        if "glutton" in found.spellings:
            raise MemoryError
        return real(found)

    def invert_large(*_):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(building, "invert", invert)
        patch.setattr(building, "invert_large", invert_large)
        desk.index(NOTES | {"huge.txt": "glutton"})
    assert (desk.problems(), len(desk.found("hadoop"))) == ({"huge.txt": "too_large"}, 4)
    assert (desk.index().problems(), desk.found("glutton")) == ({}, ["huge.txt"])


@linux_only
@pytest.mark.slow
def test_ids_are_indexed_under_a_cap_on_memory(desk):
    ids = random.Random(0).randbytes(6_000_000).hex("\n", 4)
    cap = fault(faults.resource_limit, "RLIMIT_DATA", 500_000_000)
    assert (
        desk.write(NOTES | {"ids.txt": ids}).start("index", desk.folder, faults=[cap]).wait() == 0
    )
    assert (desk.found(ids[-8:]), desk.problems()) == (["ids.txt"], {})


def test_an_endless_word_is_cut(desk):
    desk.load({"a.txt": "start " + "0f" * 200_000 + " the end"})
    assert desk.hits("end")["a.txt"].snippet.text.endswith("the end")
    stored = desk.searcher.snapshot().readers[0].segment.stored
    assert max(len(stored.passage_text(it)) for it in stored.passages_of(0)) < 70_000


ROWS = "".join(f"<tr><td><p>cell{n}</p></td><td>é{n}</td><td>x</td></tr>" for n in range(300))
LONG = {
    "a.txt": " ".join(f"wörd{n}" for n in range(3000)),
    "a.md": "# Title\n" + "**bold** words\n" * 900,
    "a.json": "[" + ",".join(['"first\\nsecond"'] * 900) + "]",
    "a.vcf": "BEGIN:VCARD\nFN:Ann\n a\nEND:VCARD\n" * 500,
    "a.html": f"<title>Title</title><table><tr><td><table>{ROWS}</table><td>one<td>two</table>"
    f"<script>{'<p>markupword ' * 900}</script><!--{'<div>markupword ' * 900}--><p>end",
}


@pytest.mark.parametrize("name", LONG)
def test_a_text_read_in_sections_has_the_same_words(desk, monkeypatch, name):
    path = str(desk.write(LONG).folder / name)
    (whole,) = read_file(path, Options())
    monkeypatch.setattr(text, "SECTION", 1000)
    (cut,) = read_file(path, Options())
    assert (len(whole.sections), len(cut.sections) > 3) == (1, True)
    assert (cut.title, folded_words(cut.text)) == (whole.title, folded_words(whole.text))


def test_a_workbook_read_in_pieces_has_the_same_words_on_each_sheet(desk, monkeypatch):
    def words():
        (document,) = read_file(str(desk.folder / "a.xlsx"), Options())
        return [(part.page, word) for part in document.sections for word in part.text.split()]

    book = openpyxl.Workbook()
    for name, rows in (("Empty", 0), ("Long", 900), ("Short", 3)):
        sheet = book.create_sheet(name)
        for row in range(rows):
            sheet.append([f"text{row}", row / 4, datetime.date(2024, 3, 1 + row % 28)])
    book["Long"]["A1"].comment = Comment("cell remark", "")
    book["Long"].oddFooter.center.text = "printed footer"
    desk.write({"a.xlsx": saved(book)})
    whole = words()
    monkeypatch.setattr(workbooks, "PIECE", 20_000)
    with ZipFile(desk.folder / "a.xlsx") as package:
        assert workbooks.is_huge(package)
        assert len(list(workbooks.smaller_workbooks(package))) > 6
    assert sorted(words()) == sorted(whole)
    assert (3, "remark") in whole
