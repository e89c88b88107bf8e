import os
import shutil
import threading
import time
from functools import partial

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QHeaderView, QWidget

from fuzzydesk.app.indexing import State, Status, running_status
from fuzzydesk.gui import launch, theme, tray
from fuzzydesk.gui.folders.dialog import FoldersDialog
from fuzzydesk.gui.folders.status import TimeLeft
from fuzzydesk.gui.instance import TOKEN, SingleInstance, Wish
from fuzzydesk.userdata.corrections import load_corrections
from fuzzydesk.userdata.searches import load_searches
from fuzzydesk.userdata.settings import load_settings
from tests import faults
from tests.desk import NOTES, linux_only, posix_only, wait_until
from tests.faults import constant

pytestmark = pytest.mark.slow


@linux_only
def test_the_first_run_suggests_folders_and_indexes_none_unasked(start, desk, monkeypatch):
    desk.write({"Documents/a.txt": "alpha", "Downloads/b.txt": "alpha"})
    monkeypatch.setenv("HOME", str(desk.folder))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    app = start()
    documents, downloads = app.window.welcome.choices.values()
    assert (documents.text(), desk.home.index.exists()) == ("Documents", False)
    downloads.click()
    app.window.welcome.start.click()
    app.until(lambda: desk.found("alpha") == ["Documents/a.txt"])


def test_problems_exclusions_pausing_and_removing(start, desk):
    desk.index({"cut.pdf": "%PDF-", "a.log": "xylophonist", "b.txt": "xylophonist too"})
    app = start()
    assert app.window.status.problems.text() == "1 could not be read"
    app.window.status.problems.click()
    dialog = app.window.findChild(FoldersDialog)
    app.settle()
    assert "not a valid PDF" in dialog.problems.list.topLevelItem(0).text(1)
    serial = desk.searcher.snapshot().columns.serial.max()
    dialog.problems.retry.click()
    app.until(lambda: desk.searcher.snapshot().columns.serial.max() == serial + 1)

    app.search("xylophonist")
    dialog.exclusions.own.setPlainText("*.log")
    dialog.exclusions.apply.click()
    app.until(lambda: app.names == ["b.txt"])
    app.window.commands.pause.trigger()
    app.until(lambda: "Paused" in app.window.status.text.text())
    dialog.folders.remove.click()
    app.until(lambda: app.window.welcome.isVisible() and b"xylophonist" not in desk.index_bytes())


@posix_only
def test_an_offline_folder_is_marked(start, desk, monkeypatch):
    desk.write(NOTES).unplug(monkeypatch)
    app = start()
    app.until(app.window.status.folders.isVisible)
    assert app.folders().folders.list.topLevelItem(0).text(1).startswith("Offline")
    assert len(app.search("hadoop")) == 5


def test_a_deleted_folder_is_listed_as_missing(start, desk):
    shutil.rmtree(desk.index(NOTES).folder)
    app = start()
    app.until(lambda: app.window.status.folders.text() == "1 folder missing")
    assert app.folders().folders.list.topLevelItem(0).text(1) == "Missing"
    app.until(lambda: app.search("hadoop") == [])


def test_a_path_works_as_an_exclusion(start, desk):
    desk.index({"Health/a.txt": "alpha", "Photos [2020]/b.txt": "alpha", "c.txt": "alpha"})
    app = start()
    tab = app.folders().exclusions
    tab.own.setPlainText(f"{desk.folder / 'Health'}\nPhotos [2020]/\nHelth")
    tab.apply.click()
    app.until(lambda: desk.found("alpha") == ["c.txt"] and tab.outcome.text())
    assert tab.outcome.text() == "2 documents left the index."
    assert tab.mistake.text() == "“Helth” matches no document in the index."


def test_changes_wait_for_no_search_and_outlast_quitting(start, desk):
    desk.index(NOTES | {"diary.txt": "xylophonist"})
    app, search_may_end = start(), threading.Event()
    app.until(lambda: app.session.overview.status.state is State.IDLE)
    tab = app.folders().exclusions
    app.window.open_thesaurus("hadoop")
    app.settle()
    app.session.search_lane.run("search", search_may_end.wait)
    app.session.file_lane.run(None, search_may_end.wait)
    try:
        app.session.change(partial(time.sleep, 0.3))  # so that the others are still waiting
        app.window.thesaurus.words.other.setText("elephant")
        app.window.thesaurus.words.other.returnPressed.emit()
        app.session.change_searches(lambda searches: searches.toggle_saved("tax"))
        tab.own.setPlainText("diary.txt")
        tab.apply.click()
        app.session.close()
    finally:
        search_may_end.set()
    assert [it.word for it in load_corrections(desk.home)] == ["elephant"]
    assert load_searches(desk.home).saved == ["tax"]
    assert load_settings(desk.home).exclusions == ["diary.txt"]
    assert desk.found("xylophonist") == []
    if os.name == "posix":  # Windows keeps what the window has mapped, until the next start
        assert b"xylophonist" not in desk.index_bytes()


@posix_only
def test_the_cache_is_rebuilt_under_the_window(start, desk):
    desk.index(NOTES)
    app = start()
    app.until(lambda: app.session.overview.status.state is State.IDLE)
    desk.home.cache.rename(desk.root / "bin")
    app.search("hadoop")
    app.until(lambda: len(app.names) == 5 and app.session.overview.complete)


def test_time_left():
    estimate = TimeLeft()
    said = [estimate.update(Status(State.READING, 10 * now, 1900), now) for now in (0, 10, 180)]
    assert said == ["", "about 3 minutes left", "about 10 seconds left"]


def test_a_crashed_worker_is_restarted(start, desk):
    desk.index(NOTES)
    app = start()
    app.until(lambda: app.session.overview.status.pid not in (0, os.getpid()))
    psutil.Process(app.session.overview.status.pid).kill()
    desk.write({"new.txt": "phoenix"})
    app.search("phoenix")
    app.until(lambda: app.names == ["new.txt"])


def test_damage_is_repaired_and_reported_once(start, desk):
    desk.write(NOTES).run("index", desk.folder)
    os.truncate(min(desk.home.index.glob("MAIN_*.arrays")), 100)
    app = start()
    app.search("hadoop")
    app.until(lambda: len(app.names) == 5 and app.session.overview.status.state is State.IDLE)
    assert sum("damaged" in message for message in app.messages) == 1
    app.failures.clear()


def test_the_layout_is_remembered(sample, start):
    sample.search("hadoop")
    sample.window.panes.setSizes([0, 1, 1])
    sample.window.quit()
    again = start()
    again.search("hadoop")
    assert again.window.panes.sizes()[0] == 0


def test_it_fits_a_small_screen_and_every_control_has_a_name(sample):
    sample.search("hadoop ext:pdf size:<1mb date:2000.. dir:work name:spark")
    for command in ("thesaurus", "folders", "build"):
        getattr(sample.window.commands, command).trigger()
    sample.settle()
    for widget in [sample.window, *sample.window.findChildren(QWidget)]:
        if widget.isWindow():
            assert widget.minimumSizeHint().width() <= 1024
            assert widget.minimumSizeHint().height() <= 640
        is_control = isinstance(widget, QAbstractButton | QAbstractItemView | QComboBox)
        if is_control and widget.isVisible() and not isinstance(widget, QHeaderView):
            assert widget.accessibleName() or widget.text()


def test_tab_reaches_every_pane(sample):
    sample.search("name:tuning ")
    reached = set()
    for _ in range(25):
        sample.press(Qt.Key.Key_Tab)
        reached.add(sample.window.focusWidget())
    panes = (sample.window.facets, sample.results.view, sample.breakdown.browser)
    assert reached >= {sample.edit, *panes, sample.preview.text_view}


def test_the_theme_is_chosen_and_remembered(sample, start, qapp):
    try:
        sample.folders("options").options.theme.setCurrentText("Dark")
        sample.settle()
        assert theme.colours() is theme.DARK
        theme.apply(qapp, theme.LIGHT)
        start()
        assert theme.colours() is theme.DARK
    finally:
        qapp.styleHints().unsetColorScheme()
        theme.apply(qapp, theme.LIGHT)


def test_what_was_left_out_is_included_with_one_click(start, desk):
    app = desk.index({".notes/a.txt": "alpha", "b.txt": "alpha"}) and start()
    dialog = app.folders("skipped")
    rows = dialog.skipped.list
    assert rows.topLevelItem(0).text(1) == "1 folder"
    rows.topLevelItem(0).setExpanded(True)
    rows.itemWidget(rows.topLevelItem(0).child(0), 2).click()
    app.until(lambda: len(desk.found("alpha")) == 2)
    assert rows.topLevelItem(0).child(0).text(2) == "Included"
    app.until(lambda: dialog.exclusions.own.toPlainText().endswith(".notes"))


def test_a_late_tray_takes_the_window_in(start, desk, monkeypatch):
    monkeypatch.setattr(tray, "LOOK_EVERY", 20)
    app = desk.index(NOTES) and start()
    app.window.hide()
    app.window.presence.start(Wish(background=True))
    assert (app.window.isMinimized(), app.window.presence.tray.icon) == (True, None)
    monkeypatch.setattr(tray.QSystemTrayIcon, "isSystemTrayAvailable", lambda: True)
    app.until(lambda: app.window.presence.tray.icon and app.window.isHidden())


def test_the_dock_icon_brings_the_window_back(sample):
    sample.window.hide()
    sample.window.presence.follow_dock(Qt.ApplicationState.ApplicationInactive)
    assert sample.window.isHidden()
    sample.window.presence.follow_dock(Qt.ApplicationState.ApplicationActive)
    assert sample.window.isVisible()


def test_a_second_start_passes_on_its_wish_and_its_right_to_the_focus(desk, qtbot):
    desk.home.create()
    instance = SingleInstance(desk.home)
    assert instance.claim(Wish())
    desk.environment[TOKEN] = "granted"
    with qtbot.waitSignal(instance.summoned, timeout=60_000) as called:
        second = desk.start("--quick")
    assert (called.args, second.wait(30)) == ([Wish(quick=True, token="granted")], 0)


def test_rich_text_follows_the_colour_scheme(sample, qapp):
    sample.unfold().search("hadoop")
    theme.apply(qapp, theme.DARK)
    try:
        sample.until(lambda: theme.DARK.muted in sample.breakdown.browser.toHtml())
    finally:
        theme.apply(qapp, theme.LIGHT)


@linux_only
def test_start_at_login(sample, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    entry, login = tmp_path / "autostart/fuzzydesk.desktop", sample.folders().options.login
    login.click()
    sample.settle()
    assert '"--background"' in entry.read_text()
    login.click()
    sample.until(lambda: not entry.exists())


@posix_only
def test_one_instance_which_leaves_no_process_behind(desk):
    desk.home.create()
    for stale in (desk.home.lock("window"), desk.home.cache / "window.lock"):
        stale.touch()  # as after a power cut
    first = desk.write(NOTES).settle().start()
    worker = psutil.Process(wait_until(lambda: running_status(desk.home)).pid)
    assert desk.run().returncode == 0
    assert first.poll() is None
    first.terminate()
    assert (first.wait(30), worker.is_running()) == (0, False)


@linux_only
@pytest.mark.parametrize(
    ("lack", "said"),
    [
        (constant(launch, "ALWAYS", {"libnone.so": "libnone1"}), "apt install libnone1"),
        (faults.no_qt_platform, "platform plugin"),
    ],
)
def test_a_machine_that_cannot_show_it_is_told_why(desk, lack, said):
    process = desk.start(faults=[lack])
    assert said in process.communicate()[0]
    assert process.returncode == 2


def test_excluded_text_leaves_the_disk_while_a_neighbour_is_previewed(start, desk):
    app = desk.index({"a.log": "xylophonist", "b.txt": "alpha"}) and start()
    app.search("alpha")
    app.until(lambda: app.preview.excerpt)
    tab = app.folders().exclusions
    tab.own.setPlainText("*.log")
    tab.apply.click()
    app.until(lambda: b"xylophonist" not in desk.index_bytes())
