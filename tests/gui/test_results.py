import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from fuzzydesk.extract.attachments import mark_as_untrusted
from fuzzydesk.gui.opening.urls import url_path
from fuzzydesk.results.listing import Facet, Sort
from fuzzydesk.results.wording import whereabouts
from tests.desk import linux_only, posix_only
from tests.extract.making import zipped

pytestmark = pytest.mark.slow


@pytest.fixture
def app(start, desk):
    desk.write(
        {
            "work/b.txt": "walrus " * 9,
            "work/copy of b.txt": "walrus " * 9,
            "work/C.html": "walrus among other words",
            "home/a.md": "walrus " + "and a long tail " * 50,
            "home/box.zip": zipped({"in/seal.txt": "seal", "setup.exe": "narwhal"}),
        }
    )
    for name, age in {"work/b.txt": 3e8, "work/copy of b.txt": 2e8, "home/a.md": 1e8}.items():
        os.utime(desk.folder / name, (age, age))
    desk.index()
    app = start()
    app.search("walrus")
    return app


def test_the_model_keeps_qts_rules(app, qtmodeltester):
    assert app.results.model.rowCount() == 3
    qtmodeltester.check(app.results.model)


def test_a_row_names_its_file_once(desk):
    titled = "# Walrus facts\nwalrus"
    box = zipped({"in/titled.md": titled, "in/plain.txt": "walrus"})
    desk.index({"titled.md": titled, "plain.txt": "walrus", "box.zip": box})
    places = {whereabouts(hit, [str(desk.folder)]) for hit in desk.hits("walrus").values()}
    top = desk.folder.name
    inside = f"{top}{os.sep}box.zip › in"
    assert places == {top, f"{top}{os.sep}titled.md", inside, f"{inside}/titled.md"}


def test_identical_copies_fold_into_one_row(app, opened):
    assert (app.names, app.results.model.copies(0)) == (["b.txt", "C.html", "a.md"], 1)
    menu = app.window.result_actions.menu()
    menu.actions()[-1].menu().actions()[0].trigger()
    app.settle()
    assert [url.fileName() for url in opened] == ["copy of b.txt"]


def test_narrowing_with_counts(app):
    app.choose(Facet.FOLDER, str(app.desk.folder / "work"))
    assert app.names == ["b.txt", "C.html"]
    counts = app.results.model.answer.listing.counts
    assert counts[Facet.TYPE] == {"Notes and text": 1, "Web pages": 1}
    assert counts[Facet.FOLDER][str(app.desk.folder / "home")] == 1
    app.choose(Facet.MODIFIED, "Past week")
    assert app.names == ["C.html"]
    app.edit.setFocus()
    app.type(" tail")
    assert "a.md" not in app.names
    app.type(" +long")
    app.results.widen.click()
    app.until(lambda: app.names == ["a.md"])


def test_related_results_can_be_shown_alone(sample):
    sample.search("hadoop")
    sample.choose(Facet.MATCH, "Related")
    assert "Spark tuning.txt" in sample.names
    assert "Cluster setup.docx" not in sample.names


@pytest.mark.parametrize(
    ("sort", "names"),
    [
        (Sort.NAME, ["a.md", "b.txt", "C.html"]),
        (Sort.DATE, ["C.html", "b.txt", "a.md"]),
        (Sort.SIZE, ["a.md", "b.txt", "C.html"]),
    ],
)
def test_sorting(app, sort, names):
    app.results.sort.setCurrentText(sort)
    app.settle()
    assert app.names == names


@linux_only
def test_a_member_opens_as_a_copy_and_a_program_is_only_shown(app, opened):
    for query in ("seal", "narwhal"):
        app.search(query)
        app.press(Qt.Key.Key_Return)
    seal, program = (Path(url_path(url)) for url in opened)
    assert (seal.name, seal.read_text()) == ("seal.txt", "seal")
    assert [path.name for path in program.iterdir()] == ["setup.exe"]
    app.session.close()
    assert not seal.exists()


@linux_only
def test_only_what_is_known_to_be_a_document_is_opened(start, desk, opened):
    documents = ["a.pdf", "b.DOCX", "c.jpg"]
    others = "d.url e.chm f.xll g.pkg h.iso i.py j.pdf.exe k.tar.scr l m.desktop".split()
    own = {"n": "note", "o.py": "print()", "p.url": "[InternetShortcut]", "q": "#!/bin/sh"}
    desk.write(own | {"box.zip": zipped({name: name for name in documents + others})})
    (desk.folder / "q").chmod(0o755)
    desk.index()
    app = start()
    app.search("NOT zebra")
    for name in [*documents, *others, *own]:
        app.select(name)
        app.window.result_actions.open.trigger()
        app.settle()
    paths = [Path(url_path(url)) for url in opened]
    assert len(paths) == len(documents + others) + len(own)
    assert [path.name for path in paths if path.is_file()] == [*documents, "n", "o.py"]
    assert [path.stat().st_mode & 0o777 for path in paths[:3]] == [0o400] * 3


def test_a_copy_is_marked_as_coming_from_elsewhere(tmp_path):
    (copy := tmp_path / "a.docx").touch()
    assert mark_as_untrusted(copy, "win32")
    assert "ZoneId=3" in Path(f"{copy}:Zone.Identifier").read_text()


@pytest.mark.skipif(sys.platform != "darwin", reason="needs macOS")
def test_a_copy_is_quarantined(tmp_path):
    (copy := tmp_path / "a.docx").touch()
    assert mark_as_untrusted(copy)
    assert b"fuzzydesk" in subprocess.check_output(["xattr", "-p", "com.apple.quarantine", copy])


@linux_only
def test_a_name_that_is_not_utf_8_opens(start, desk, opened):
    desk.index({os.fsdecode(b"caf\xe9 #1%.txt"): "espresso"})
    app = start()
    app.search("espresso")
    app.window.grab()
    app.press(Qt.Key.Key_Return)
    assert Path(url_path(opened[0])).read_text() == "espresso"


def test_more_like_this(sample):
    sample.search("name:pizza")
    sample.window.result_actions.similar.trigger()
    sample.settle()
    assert "Sourdough bread.md" in sample.names[:4]


def test_far_rows_are_fetched_as_they_come_into_sight(start, desk):
    desk.index({f"{n}.txt": f"common {n}" for n in range(1500)})
    app = start()
    app.search("common")
    app.results.view.setFocus()
    app.press(Qt.Key.Key_End)
    assert app.results.current.name == app.names[1499]
    assert app.results.model.hit(700) is None


@posix_only
def test_markup_and_formulas_stay_text(start, desk):
    desk.index({"=SUM(1) <b>x.md": "# <i>y</i> &amp;\n<b>x</b> <img src=a> marker"})
    app = start()
    app.search('marker "<b>x</b>"')
    assert "<b>x</b>" in app.explanation
    assert "&lt;b&gt;x&lt;/b&gt;" in app.window.panel.reading.text()
    assert "<b>x</b> <img src=a>" in app.preview.text_view.toPlainText()
    assert "&lt;b&gt;x.md" in app.results.model.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    app.window.result_actions.export_to(str(desk.root / "out.csv"))
    app.settle()
    with (desk.root / "out.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["name"], row["title"]) == ("'=SUM(1) <b>x.md", "<i>y</i> &amp;")
    assert float(row["score"]) == app.results.current.score


@pytest.mark.slow
def test_a_matching_folder_is_a_result_and_opens(start, desk, opened):
    desk.index({"Dentist/march.txt": "Invoice", "other.txt": "Invoice"})
    app = start()
    assert app.search("dentist") == ["Dentist", "march.txt"]
    app.press(Qt.Key.Key_Return)
    assert [Path(url_path(url)) for url in opened] == [desk.folder / "Dentist"]
    assert app.search("dentist invoice")[0] == "march.txt"


def test_guesses_are_folded_behind_one_line(sample):
    strong, pane = sample.search("mortgage "), sample.results
    assert (pane.count.text(), pane.verdict.isVisible()) == (f"{len(strong)} results", False)
    folded = int(pane.fold.text().split()[1])
    pane.fold.click()
    sample.settle()
    assert sample.names[: len(strong)] == strong
    assert (len(sample.names), pane.count.text()) == (
        len(strong) + folded,
        f"{len(strong)} results",
    )
    assert sample.search("mortgages ") == strong


def test_the_window_says_when_nothing_is_strong(sample):
    assert 0 < len(sample.search("scuba diving hotel")) <= 5
    pane = sample.results
    assert (pane.verdict.isVisible(), pane.count.isVisible()) == (True, False)
    assert pane.lacking.text() == "No file has “scuba” or “diving”. These are the closest guesses."
    assert not sample.window.result_actions.export.isEnabled()
    sample.search("scuba ")
    assert pane.advice.text().startswith("No file has “scuba”.")
