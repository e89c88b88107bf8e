"""Several results at once, other programs, facets and the table."""

import csv
import os
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from fuzzydesk.gui.opening.urls import url_path
from fuzzydesk.gui.results.model import Column
from fuzzydesk.results.listing import Facet, Sort
from tests.desk import linux_only, wait_until
from tests.extract.making import mail, pdf, picture, zipped
from tests.stage import service

pytestmark = pytest.mark.slow

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
FILES = {
    "Money/Car/2023/a.txt": "walrus " * 9,
    "Money/Car/2024/b.txt": "walrus walrus insurance",
    "Money/Bank/c.txt": "walrus at the bank, with more words",
    "Travel/d.txt": "walrus " + "boarding pass " * 30,
}


@pytest.fixture
def app(start, desk):
    app = desk.index(FILES) and start()
    assert app.search("walrus") == ["a.txt", "b.txt", "c.txt", "d.txt"]
    return app


def pick(app, *rows):
    view = app.results.view
    for number, row in enumerate(rows):
        app.click(
            view, view.visualRect(app.results.model.index(row, 0)).center(), *[CONTROL][:number]
        )


def paths(data):
    return [Path(url_path(url)) for url in data.urls()]


def test_several_are_opened_copied_dragged_and_exported(app, opened):
    pick(app, 3, 1)
    app.desk.write({"new.txt": "walrus " * 20})
    app.until(lambda: len(app.names) == 5)
    wanted = [app.desk.folder / "Money/Car/2024/b.txt", app.desk.folder / "Travel/d.txt"]
    app.press(Key.Key_Return)
    assert [Path(url_path(url)) for url in opened] == wanted
    app.press(Key.Key_C, CONTROL)
    assert paths(QGuiApplication.clipboard().mimeData()) == paths(app.actions.dragged()) == wanted
    app.actions.copy.trigger()
    app.settle()
    assert QGuiApplication.clipboard().text().splitlines() == list(map(str, wanted))
    app.actions.export_to(str(app.desk.root / "out.csv"))
    app.settle()
    with (app.desk.root / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["b.txt", "d.txt"]
    assert app.search("walrus ")[0] == "new.txt"


def test_opening_very_many_asks_first(start, desk, opened, monkeypatch):
    app = desk.index({f"{n}.txt": f"common {n}" for n in range(40)}) and start()
    app.search("common")
    app.results.view.setFocus()
    app.press(Key.Key_A, CONTROL)
    for answer, count in [(QMessageBox.StandardButton.No, 0), (QMessageBox.StandardButton.Yes, 40)]:
        monkeypatch.setattr(QMessageBox, "question", lambda *_, answer=answer: answer)
        app.press(Key.Key_Return)
        assert len(opened) == count


def test_copy_takes_selected_text_before_the_file(app):
    app.press(Key.Key_C, CONTROL)
    assert [it.name for it in paths(QGuiApplication.clipboard().mimeData())] == ["a.txt"]
    for widget, start in [(app.edit, "walrus"), (app.preview.text_view, "walrus walrus")]:
        widget.setFocus()
        widget.selectAll()
        app.press(Key.Key_C, CONTROL)
        assert QGuiApplication.clipboard().text().startswith(start)


def test_an_attachment_is_passed_on_alone(start, desk):
    app = desk.index({"a.eml": mail("Private", "Secret", {"bill.txt": b"narwhal"})}) and start()
    app.search("narwhal")
    assert [it.read_text() for it in paths(app.actions.dragged())] == ["narwhal"]


@pytest.mark.parametrize("inner", ["bill.txt", "narwhal.txt"])
def test_a_real_file_stands_before_its_copies(start, desk, opened, inner):
    text = b"A narwhal for sale"
    desk.write(
        {
            "bill.txt": text,
            "a.eml": mail("Hi", "Here", {inner: text}),
            "b.zip": zipped({inner: text}),
        }
    )
    os.utime(desk.folder / "bill.txt", (1e8, 1e8))
    app = desk.index() and start()
    app.search("+narwhal")
    assert (app.results.model.rowCount(), app.results.model.copies(0)) == (1, 2)
    app.press(Key.Key_Return)
    assert [Path(url_path(url)) for url in opened] == [desk.folder / "bill.txt"]
    assert next(iter(desk.hits("+sale"))) == "bill.txt"


@linux_only
def test_open_with(app, programs):
    pick(app, 0, 3)
    app.actions.open_with.aboutToShow.emit()
    editor, _, other = app.actions.open_with.actions()
    assert (editor.text(), other.text()) == ("Edit && Save", "&Another Program…")
    editor.trigger()
    folder = app.desk.folder
    app.until(
        lambda: programs.runs == [f"editor {folder}/Money/Car/2023/a.txt {folder}/Travel/d.txt"]
    )


@linux_only
def test_a_pdf_opens_at_the_page_in_view(start, desk, programs, opened):
    app = desk.index({"a b.pdf": pdf("a seal", "a walrus", "more", "the walrus again")}) and start()
    app.search("walrus")
    for runs, page in enumerate((2, 4), 1):
        app.press(Key.Key_Return)
        wait_until(lambda runs=runs: len(programs.runs) == runs)
        assert programs.runs[-1] == f"viewer --page-index={page} {desk.folder}/a b.pdf"
        app.preview.next.trigger()
        app.settle()
    app.search("seal")
    app.press(Key.Key_Return)
    assert [url.fileName() for url in opened] == ["a b.pdf"]


@linux_only
def test_show_in_folder_selects_the_file(app, bus, opened):
    from jeepney import new_method_return

    def answer(bus, message):
        calls.append(message.body[0])
        bus.send(new_method_return(message))

    calls, file = [], app.desk.folder / "Money/Car/2023/a.txt"
    with service("org.freedesktop.FileManager1", answer):
        app.actions.show.trigger()
        app.settle()
    assert (calls, opened) == ([[file.as_uri()]], [])
    app.actions.show.trigger()
    app.settle()
    assert [Path(url_path(url)) for url in opened] == [file.parent]


def test_the_folder_facet_drills_down(app):
    def offered():
        own = (it[1] for it in app.window.facets.options if it and it[0] is Facet.FOLDER)
        return [os.path.basename(it) for it in own]

    assert offered() == ["Money", "Travel"]
    for folder, options, names in [
        ("Money", "Money Car Bank Travel", "a b c"),
        ("Money/Car", "Money Car 2023 2024 Travel", "a b"),
        ("Money/Car/2024", "Money Car 2024 Travel", "b"),
        ("Money", "Money Car Bank Travel", "a b c"),
    ]:
        app.choose(Facet.FOLDER, str(app.desk.folder / folder))
        assert (sorted(offered()), [it[0] for it in app.names]) == (
            sorted(options.split()),
            names.split(),
        )


@pytest.mark.parametrize("way", ["typed over", "pasted over", "erased", "saved search"])
def test_a_facet_is_a_chip_and_goes_with_its_query(app, way):
    chip = app.window.panel.chips[Facet.FOLDER]
    app.choose(Facet.FOLDER, str(app.desk.folder / "Money"))
    app.edit.setFocus()
    app.type(" OR pass")
    assert (chip.isVisible(), chip.text(), "d.txt" in app.names) == (True, "Money", False)
    if way == "saved search":
        app.search("walrus boarding")
    elif way == "erased":
        for _ in range(len(app.edit.text) - 1):
            app.press(Key.Key_Backspace)
        app.type("alrus boarding")
    else:
        app.window.focus_search()
        (app.type if way == "typed over" else app.edit.insertPlainText)("walrus boarding")
        app.settle()
    assert (chip.isVisible(), app.names[0]) == (False, "d.txt")


def test_a_chip_drops_its_facet(app):
    app.choose(Facet.FOLDER, str(app.desk.folder / "Travel"))
    app.window.panel.chips[Facet.FOLDER].click()
    app.until(lambda: len(app.names) == 4)


def test_the_table_sorts_by_its_columns_and_is_remembered(app, start):
    tall = app.results.view.rowHeight(0)
    app.press(Key.Key_L, CONTROL)
    header = app.results.view.horizontalHeader()
    for column, order in [(Column.SIZE, "dacb"), (Column.SIZE, "bcad"), (Column.FOLDER, "cabd")]:
        app.click(header, QPoint(header.sectionViewportPosition(column) + 12, 6))
        assert "".join(it[0] for it in app.names) == order
        assert app.results.model.headerData(column, Qt.Orientation.Horizontal)[-1] in "↓↑"
        assert app.results.view.selected_runs == [range(1)]
    assert app.results.view.rowHeight(0) < tall / 2
    assert start().results.as_table.isChecked()


def test_a_row_without_a_snippet_is_short(start, desk):
    app = desk.index({"walrus.png": picture("x"), "a.txt": "walrus"}) and start()
    view = app.results.view
    for query, order in [("walrus", Sort.SCORE), ("walrus ", Sort.NAME)]:
        app.results.sort.setCurrentText(order)
        names = app.search(query)
        assert view.rowHeight(names.index("walrus.png")) < 0.7 * view.rowHeight(
            names.index("a.txt")
        )


def test_an_attached_photo_folds_into_the_real_one(start, desk):
    photo, other = picture("x"), picture("another")
    desk.write({"a/beach.png": photo, "b/beach.png": photo, "c.zip": zipped({"beach.png": other})})
    app = desk.index({"a.eml": mail("Hi", "Here", {"beach.png": photo})}) and start()
    app.search("beach")
    listing = app.results.model.answer.listing
    rows = [(bool(listing.document(row).member), listing.copies[row]) for row in range(3)]
    assert (sorted(rows), len(listing.docs)) == ([(False, 0), (False, 1), (True, 0)], 3)


def test_shift_selects_several_from_the_box(app):
    app.press(Key.Key_Down)
    for key in (Key.Key_Down, Key.Key_Down):
        app.press(key, Qt.KeyboardModifier.ShiftModifier)
    assert (app.results.view.selected_runs, app.edit.hasFocus()) == ([range(1, 4)], True)
