import os
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QWidget

from fuzzydesk.gui.instance import Wish
from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.userdata.preferences import load_preferences
from fuzzydesk.userdata.searches import Opening, edit_searches
from tests.desk import NOTES

pytestmark = pytest.mark.slow

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def summon(app):
    app.qtbot.addWidget(another_program := QWidget())
    with app.qtbot.waitActive(another_program):
        another_program.show()
    app.window.presence.obey(Wish(quick=True))
    app.until(app.quick.edit.hasFocus)
    app.settle()
    return app


def rows(shortlist):
    named = (
        (title, it.name if isinstance(it, DocumentInfo) else it) for title, it in shortlist.rows
    )
    groups = {}
    for title, name in named:
        groups.setdefault(title, []).extend(filter(None, [name]))
    return groups


def test_three_letters_and_enter_open_the_file(sample, opened, qtbot):
    sample.window.hide()
    qtbot.keyClicks(summon(sample).quick.edit, "mor")
    sample.press(Key.Key_Return)
    assert [url.fileName() for url in opened] == ["Mortgage offer.docx"]
    assert (sample.quick.isVisible(), sample.window.isVisible()) == (False, False)
    assert summon(sample).quick.edit.text == ""
    assert rows(sample.quick.list)["Recently opened"] == ["Mortgage offer.docx"]


def test_what_was_opened_comes_first_until_the_history_is_cleared(sample, opened):
    summon(sample).type("hadoop")
    before = rows(sample.quick.list)[""]
    for key in (Key.Key_Down, Key.Key_Down, Key.Key_Return):
        sample.press(key)
    summon(sample).type("hadoop")
    assert rows(sample.quick.list)[""][0] == before[2] == opened[0].fileName()
    sample.press(Key.Key_Return, CONTROL)
    assert (sample.edit.text, sample.names[0], sample.quick.isVisible()) == (
        "hadoop",
        before[2],
        False,
    )
    assert "You opened it for this query before." in sample.explanation
    assert "1.00 opened" in sample.unfold().explanation
    sample.window.commands.clear_history.trigger()
    sample.settle()
    assert (sample.names[:3], "opened" in sample.explanation) == (before[:3], False)


def test_the_list_stays_still_while_its_files_are_opened(sample, opened):
    before = sample.search("hadoop")
    sample.select(before[2])
    sample.press(Key.Key_Return)
    sample.session.index_changed.emit()
    sample.settle()
    assert (sample.names, len(opened)) == (before, 1)


def test_an_empty_box_offers_recent_files_and_saved_searches(start, desk, opened):
    desk.write(NOTES)
    for age, name in enumerate(NOTES):
        os.utime(desk.folder / name, (1e9 + age, 1e9 + age))
    app = desk.index() and start()
    app.search("oven")
    app.press(Key.Key_D, CONTROL)
    app.press(Key.Key_Escape)
    for key in (Key.Key_Return, Key.Key_Down, Key.Key_Down, Key.Key_Return):
        app.press(key)
    assert [url.fileName() for url in opened] == ["packing.txt"]
    for groups in (rows(app.window.start_page.recents), rows(summon(app).quick.list)):
        assert groups["Recently opened"] == ["packing.txt"]
        assert groups["Recently changed"][:2] == ["japan.txt", "lisbon.txt"]
        assert groups["Saved searches"] == ["oven"]
    for key in [Key.Key_Down] * 9 + [Key.Key_Return]:
        app.press(key)
    assert (app.quick.edit.text, set(rows(app.quick.list)[""])) >= (
        "oven",
        {"bread.txt", "pizza.txt"},
    )


def test_it_says_when_there_is_nothing_and_opens_no_guess_unseen(sample, opened, qtbot):
    qtbot.keyClicks(summon(sample).quick.edit, "scuba diving hotel")
    sample.press(Key.Key_Return)
    assert sample.quick.status.text() == "No file has “scuba” or “diving”"
    assert list(rows(sample.quick.list)) == ["Nothing matches well. The closest guesses"]
    sample.type(" size:big")
    sample.press(Key.Key_Return)
    assert ("size: needs a size" in sample.quick.status.text(), opened) == (True, [])


def test_it_stays_to_say_why_a_file_does_not_open(start, desk, opened):
    app = desk.settle(paused=True).index(NOTES) and start()
    summon(app).type("tokyo")
    app.press(Key.Key_C, CONTROL)
    assert [it.fileName() for it in QGuiApplication.clipboard().mimeData().urls()] == ["japan.txt"]
    (desk.folder / "japan.txt").unlink()
    app.press(Key.Key_Return)
    assert (app.quick.isVisible(), "no longer there" in app.quick.status.text()) == (True, True)
    app.failures.clear()


def test_escape_or_another_window_closes_it(sample):
    summon(sample).type("tax")
    sample.press(Key.Key_Escape)
    assert not sample.quick.isVisible()
    summon(sample).window.activateWindow()
    sample.until(sample.quick.isHidden)


def test_without_folders_it_shows_the_welcome(start):
    app = start()
    app.window.hide()
    app.window.presence.obey(Wish(quick=True))
    assert (app.window.welcome.isVisible(), app.quick.isVisible()) == (True, False)


def test_choosing_the_key(sample):
    option = sample.folders("options").options.key
    option.edit.setKeySequence(QKeySequence("Shift+A"))
    assert "needed for typing" in option.mistake.text()
    option.usual.click()
    sample.settle()
    assert load_preferences(sample.desk.home).quick_key == "Ctrl+Shift+Space"


def test_the_main_window_learns_what_was_opened_elsewhere(sample):
    last = sample.search("hadoop")[-1]
    opening = Opening("hadoop", str(next(Path(sample.desk.folder).rglob(last))))
    edit_searches(sample.desk.home, lambda it: it.remember(opening))
    sample.until(lambda: sample.session.searches.opened)
    assert sample.search("Hadoop")[0] == last


def test_in_the_background_a_key_that_fails_leaves_the_window_in_reach(sample):
    sample.window.hide()
    sample.session.prefer(quick_key="Ctrl+Volume Up")  # which no system's listener takes
    sample.window.presence.start(Wish(background=True))
    assert sample.window.isHidden()
    sample.until(sample.window.isMinimized)


def test_carrying_on_keeps_the_order_and_the_chosen_result(sample):
    sample.search("bread")
    sample.results.sort.setCurrentText("By name")
    summon(sample).type("hadoop")
    order = rows(sample.quick.list)[""]
    sample.press(Key.Key_Down)
    sample.press(Key.Key_Return, CONTROL)
    assert (sample.names, sample.results.current.name) == (order, order[1])


def test_the_grey_completion_agrees_with_the_first_result(start, desk):
    app = desk.index({"Mortgage.txt": "Terms", "a.txt": "x " * 99 + "mortality " * 3}) and start()
    summon(app).type("mort")
    assert (rows(app.quick.list)[""][0], app.quick.edit.ghost) == ("Mortgage.txt", "gage")
