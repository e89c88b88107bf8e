import signal

import psutil
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent

from fuzzydesk.gui.explaining.venn import shaded_regions
from fuzzydesk.gui.opening.urls import file_url
from fuzzydesk.system import isolated
from tests.desk import linux_only
from tests.extract.making import pdf

INTRODUCTION = "An Introduction to Big Data with Spark and MapReduce.pdf"


def marked(view):
    return [selection.cursor.selectedText() for selection in view.extraSelections()]


def test_the_breakdown_shows_each_component_and_their_sum(sample):
    sample.unfold().search('"big data" AND (hadoop OR NOT cloud)')
    hit = sample.results.current
    first, second = sorted((component.score for component in hit.components), reverse=True)
    assert f"1 − (1 − {first:.2f})(1 − {second:.2f}) = {hit.score:.2f}" in sample.explanation
    assert shaded_regions(hit) == [(True, True, True), (True, True, False), (True, False, False)]
    assert "venn:" in sample.breakdown.browser.toHtml()


def test_the_model_can_be_switched(sample):
    sample.search("hadoop")
    sample.breakdown.model.setCurrentIndex(1)
    sample.settle()
    assert sample.breakdown.title.text() == "Why 1.00"


@pytest.mark.parametrize(
    ("name", "said"),
    [
        (f"Work/{INTRODUCTION}", "is result 5 of"),
        ("Recipes/Apple cake.docx", "is not a result"),
        ("../exclusions.txt", "outside the folders"),
    ],
)
@pytest.mark.slow
def test_a_dropped_file_is_explained(sample, name, said):
    sample.search("hadoop")
    data = QMimeData()
    data.setUrls([file_url(f"{sample.desk.folder}/{name}")])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    drop = QDropEvent(
        QPointF(), actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    )
    sample.window.dropEvent(drop)
    sample.settle()
    assert said in sample.explanation
    assert drop.dropAction() == Qt.DropAction.CopyAction


def test_the_preview_opens_at_the_best_passage_of_a_huge_file(start, desk):
    filler = "filler 😀 words\n" * 50_000
    desk.index({"huge.txt": f"walrus {filler} Walruses eat clams {filler} clams"})
    app = start()
    app.search("walrus clams")
    view = app.preview.text_view
    assert (marked(view), app.preview.counter.text()) == (["Walruses", "clams"], "2 of 4")
    assert len(view.toPlainText()) < 20_000
    for step, words, counter in [
        (app.preview.next, ["Walruses", "clams"], "3 of 4"),
        (app.preview.next, ["clams"], "4 of 4"),
        (app.preview.next, ["walrus"], "1 of 4"),
        (app.preview.previous, ["clams"], "4 of 4"),
    ]:
        step.trigger()
        app.settle()
        assert (marked(view), app.preview.counter.text()) == (words, counter)


def test_literal_and_related_words_look_different(sample):
    sample.search("executor hadoop")
    selections = sample.preview.text_view.extraSelections()
    styles = {it.cursor.selectedText(): it.format.underlineStyle() for it in selections}
    assert styles["executor"] != styles["HDFS"]


def test_a_pdf_shows_its_page_with_highlights(start, desk):
    desk.index({"a.pdf": pdf("first page", "some words\nthen a walrus")})
    app = start()
    app.search("walrus")
    page = app.preview.page_view.page
    assert (app.preview.page_view.isVisible(), app.preview.place.text()) == (True, "p. 2")
    ((box,),) = page.boxes
    scale = page.image.width() / 595
    assert (box.x() / scale, box.y() / scale) == pytest.approx((109, 128), abs=4)
    app.preview.as_text.click()
    app.settle()
    assert marked(app.preview.text_view) == ["walrus"]


@linux_only
@pytest.mark.slow
def test_a_page_that_hangs_its_process_is_shown_as_text(start, desk, monkeypatch):
    def renderers():
        children = (it for it in psutil.Process().children() if it.status() != psutil.STATUS_ZOMBIE)
        return [it for it in children if it.pid not in before and "pdfium" in str(it.memory_maps())]

    desk.index({"a.pdf": pdf("a walrus"), "b.pdf": pdf("a narwhal")})
    app, before = start(), {it.pid for it in psutil.Process().children()}
    app.search("walrus")
    (renderer,) = renderers()
    renderer.send_signal(signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(isolated, "TIME_LIMIT", 0.3)
        app.search("+narwhal")
    assert (app.preview.text_view.isVisible(), marked(app.preview.text_view)) == (True, ["narwhal"])
    app.search("+walrus")
    assert (app.preview.page_view.isVisible(), renderer.is_running()) == (True, False)
    renderers()[0].kill()
    app.until(lambda: not renderers())
    app.search("walrus OR absent")
    app.preview.page_view.widened.emit()
    app.settle()
    assert app.preview.page_view.isVisible()
    app.session.close()
    assert renderers() == []
