import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QTextCharFormat

from fuzzydesk.userdata.searches import load_searches
from tests.desk import NOTES

pytestmark = pytest.mark.slow

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def test_from_an_empty_start_to_a_breakdown(start, desk, monkeypatch, opened):
    monkeypatch.setattr(
        "PySide6.QtWidgets.QFileDialog.getExistingDirectory", lambda *_: str(desk.folder)
    )
    desk.write(NOTES)
    app = start()
    assert app.window.welcome.isVisible()
    assert not desk.home.index.exists()

    app.window.welcome.offer.choice.setChecked(False)
    app.window.welcome.choose.click()
    app.until(lambda: app.window.status.text.text() == "12 documents  ·  Up to date")
    assert app.unfold().edit.hasFocus()
    app.type('"big data" AND hadoop')
    app.press(Key.Key_Down)
    assert app.results.current.name == "intro.txt"
    assert "It lacks “hadoop”, but has the related words" in app.explanation
    big_data, hadoop = app.results.current.components[0].terms
    assert f"{big_data.membership:.2f} × {hadoop.membership:.2f} =" in app.explanation

    desk.write({"fresh.txt": "Big data on Hadoop: big data, Hadoop, Spark"})
    app.until(lambda: app.names[0] == "fresh.txt")
    assert app.results.current.name == "intro.txt"
    app.press(Key.Key_Return)
    assert [url.fileName() for url in opened] == ["intro.txt"]


def test_the_sample_button(start):
    app = start()
    app.window.welcome.offer.choice.setChecked(False)
    app.window.welcome.sample.click()
    app.until(lambda: "Cluster setup.docx" in app.names)


def test_a_half_typed_word_stands_for_its_completions(sample):
    sample.type("MORTG")
    assert sample.names[0] == "Mortgage offer.docx"
    assert "Reads as: MORTG*" in sample.window.panel.reading.text()
    sample.press(Key.Key_Tab)
    assert sample.edit.text == "MORTGage"


def test_a_mistake_is_underlined_and_the_results_stay(sample):
    before = sample.search("bread")
    sample.search("bread 😀 size:big")
    assert sample.names == before
    assert "size: needs a size" in sample.window.panel.reading.text()
    formats = sample.edit.document().firstBlock().layout().formats()
    wave = QTextCharFormat.UnderlineStyle.WaveUnderline
    assert [(it.start, it.length) for it in formats if it.format.underlineStyle() == wave] == [
        (14, 3)
    ]


def test_did_you_mean(sample):
    sample.search('"big dtaa" OR ahdoop OR mortage ')
    sample.press(Key.Key_Tab)
    sample.press(Key.Key_Return)
    assert sample.edit.hasFocus()
    assert sample.edit.text == '"big data" OR hadoop OR mortgage'


def test_lower_case_operators_get_a_hint(sample):
    sample.search('bread or "this or that" not pizza')
    sample.window.panel.offer.click()
    assert sample.edit.text == 'bread OR "this or that" NOT pizza'


def test_pasted_lines_become_one(sample):
    data = QMimeData()
    data.setText("tax\r\nreturn")
    sample.edit.insertFromMimeData(data)
    assert sample.edit.text == "tax return"


def test_enter_opens_the_result_of_what_was_typed(sample, opened):
    sample.search("bread")
    sample.window.search_for("mortgage")
    sample.press(Key.Key_Return)
    assert [url.fileName() for url in opened] == ["Mortgage offer.docx"]


def test_saved_searches_and_history(sample, start):
    sample.search("tax refund")
    sample.press(Key.Key_D, CONTROL)
    sample.search("knee exercises")
    sample.press(Key.Key_Return)

    again = start()
    queries = [it for _, it in again.window.start_page.recents.rows if isinstance(it, str)]
    assert queries == ["tax refund", "knee exercises"]
    again.type("kn")
    assert again.edit.ghost == "ee exercises"
    again.window.commands.clear_history.trigger()
    again.settle()
    stored = load_searches(again.desk.home)
    assert (stored.saved, stored.history) == (["tax refund"], [])
