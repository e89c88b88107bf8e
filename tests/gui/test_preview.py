import io
import random

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QTextCursor

from tests.extract.making import mail, mailbox, pdf, zipped

pytestmark = pytest.mark.slow

Key, CONTROL, SHIFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def photo(kind, **options):
    Image.new("RGB", (300, 100), "red").save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def current(view):
    (own,) = (
        it
        for it in view.extraSelections()
        if it.format.foreground().style() != Qt.BrushStyle.NoBrush
    )
    return QTextCursor(own.cursor)


def test_the_preview_has_most_of_the_side_and_the_arithmetic_unfolds(sample, start):
    sample.search('"big data" AND (hadoop OR NOT cloud)')
    assert sample.preview.height() > 0.7 * sample.window.details.height()
    folded = sample.breakdown.browser.toHtml()
    assert (folded.count("bar:"), "venn:" in folded, "×" in folded) == (2, False, False)
    sample.press(Key.Key_R, CONTROL)
    again = start()
    again.search("big hadoop")
    assert ("venn:" in again.breakdown.browser.toHtml(), "×" in again.explanation) == (True, True)


@pytest.mark.parametrize("points", [9, 11, 15])
def test_a_score_stays_on_one_line_in_any_font(sample, points):
    browser = sample.unfold().breakdown.browser
    browser.setFont(QFont("DejaVu Sans", points))
    sample.search("the hadoop cluster OR pizza")
    block, lines = browser.document().begin(), []
    while block.isValid():
        if block.text().replace(".", "").isdecimal():
            lines.append(block.layout().lineCount())
        block = block.next()
    assert len(lines) > 3
    assert set(lines) == {1}


def test_the_current_match_is_in_view_at_any_size(start, desk):
    draw = random.Random(1)
    paragraphs = (
        "filler words " * draw.choice([1, 5, 300]) + "walrus" * (n % 9 == 8) for n in range(80)
    )
    app = desk.index({"a.html": "".join(f"<p>{it}</p>" for it in paragraphs)}) and start()
    app.search("walrus")
    view = app.preview.text_view
    for size in [(1900, 1100), (900, 600), (1400, 800)] * 3:
        for change in (app.preview.next.trigger, lambda size=size: app.window.resize(*size)):
            change()
            app.settle()
            assert view.viewport().rect().contains(view.cursorRect(current(view)))


def test_pictures_show_themselves_upright_and_have_thumbnails(start, desk):
    turned = Image.Exif()
    turned[0x112] = 6
    drawing = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 3 1'>"
    drawing += "<path d='M0 0h3v1H0' fill='red'/><text/></svg>"
    files = {"a.JPG": photo("JPEG", exif=turned), "b.webp": photo("WEBP"), "c.svg": drawing}
    desk.index(files | {"box.zip": zipped({"d.png": photo("PNG")}), "e.png": "no picture"})
    app = start()
    app.search("type:picture")
    view = app.preview.picture_view
    for name, ratio in {"a.JPG": 1 / 3, "b.webp": 3, "c.svg": 3, "d.png": 3}.items():
        app.select(name)
        assert view.isVisible()
        assert view.image.width() / view.image.height() == pytest.approx(ratio, rel=0.01)
        corner = app.results.view.visualRect(app.results.view.currentIndex()).topLeft()
        colour = app.results.view.viewport().grab().toImage().pixelColor(corner + QPoint(28, 28))
        assert colour.rgb() == pytest.approx(QColor("red").rgb(), abs=0x30303)
    app.select("e.png")
    assert (view.isVisible(), list(desk.home.opened.iterdir())) == (False, [])
    assert app.preview.text_view.isVisible()


def test_a_mail_has_labelled_headers_and_attachments(start, desk, opened):
    files = {"<b>bill.txt": b"to pay", "box.zip": zipped({"deep.txt": "x"})}
    desk.index(
        {
            "in.mbox": mailbox(
                mail("Other", "Hi", {"x.txt": b"x"}), mail("Walrus <i>", "A walrus", files)
            )
        }
    )
    app = start()
    app.search("walrus library")
    text = app.preview.envelope.text()
    for part in [
        ">From<",
        "Bücherei &lt;desk@<span",
        ">To<",
        ">Date<",
        "Mar 2014",
        "&lt;i&gt;",
        "box.zip",
    ]:
        assert part in text
    assert ("x.txt" in text, "deep" in text, "<b>" in text) == (False, False, False)
    assert (app.preview.text_view.toPlainText().strip(), app.preview.counter.text()) == (
        "A walrus",
        "1 of 1",
    )
    app.preview.envelope.linkActivated.emit("0")
    app.settle()
    assert [url.fileName() for url in opened] == ["_b_bill.txt"]
    app.search("pay")
    assert not app.preview.envelope.isVisible()


def test_text_is_selected_on_a_page(start, desk, qtbot):
    app = desk.index({"a.pdf": pdf("first line\nthen a walrus\nand a seal")}) and start()
    app.search("line walrus")
    view, left = app.preview.page_view, Qt.MouseButton.LeftButton
    scale, scrolled = (
        view.viewport().width() / view.page.image.width(),
        view.verticalScrollBar().value(),
    )
    (line,), (walrus,) = view.page.boxes

    def at(x, box):
        return QPoint(round(x * scale), round(box.center().y() * scale) - scrolled)

    qtbot.mousePress(view.viewport(), left, pos=at(line.left(), line))
    qtbot.mouseMove(view.viewport(), at(walrus.right() + 90, walrus))
    qtbot.mouseRelease(view.viewport(), left)
    app.press(Key.Key_C, CONTROL)
    assert QGuiApplication.clipboard().text() == "line\nthen a walrus"
    qtbot.mouseDClick(view.viewport(), left, pos=at(walrus.center().x(), walrus))
    assert view.selected_text == "walrus"


def test_finding_within_the_preview(start, desk):
    app = desk.index({"a.pdf": pdf("a walrus", "Sealed", "nothing", "two seals")}) and start()
    app.search("walrus")
    app.press(Key.Key_F, CONTROL | SHIFT)
    app.type("seal")
    seen = []
    for _ in range(3):
        seen.append(
            (
                app.preview.place.text(),
                app.preview.counter.text(),
                len(app.preview.page_view.page.boxes[0]),
            )
        )
        app.press(Key.Key_Return)
    assert seen == [("p. 2", "1 of 2", 1), ("p. 4", "2 of 2", 1), ("p. 2", "1 of 2", 1)]
    app.type("x")
    assert app.preview.counter.text() == "Not found"
    app.press(Key.Key_Escape)
    assert (app.preview.place.text(), app.preview.counter.text(), app.edit.hasFocus()) == (
        "p. 1",
        "1 of 1",
        True,
    )


def test_a_scan_that_was_not_read_still_shows_its_page(start, desk):
    scan = photo("PDF")
    app = desk.settle(recognise_scans=False).index({"scan.pdf": scan}) and start()
    app.search("scan")
    assert app.preview.page_view.isVisible()
