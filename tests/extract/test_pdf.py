"""Text that a PDF draws oddly, and the pages that need Tesseract."""

import io

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFDictionary, PDFStream

from fuzzydesk.document import OcrNeed
from fuzzydesk.extract.garbling import is_garbled
from fuzzydesk.extract.page_image import render
from tests.desk import NOTES
from tests.extract.making import pdf, picture
from tests.extract.reading import read, words

PROSE = "\n".join(NOTES.values())
PAPER = picture("Scanned lighthouse keeper")


def spaced(text, gap):
    return lambda canvas: canvas.drawString(72, 700, text, charSpace=gap)


def as_tex_draws(text, accents_last=False):
    """An accent in `text` comes before its letter."""

    def draw(canvas):
        x, marks = 72, []
        for character in text:
            if character in "¨´`¸":
                marks.append((x + 1, 700.5, character))
            else:
                canvas.drawString(x, 700, character)
                x += canvas.stringWidth(character)
            while marks and not accents_last:
                canvas.drawString(*marks.pop())
        for mark in marks:
            canvas.drawString(*mark)

    return draw


@pytest.mark.parametrize("gap", [1, 2.5, 4, 7])
@pytest.mark.parametrize("text", ["CERTIFICATE", "TAX RETURN 2024", "Annual Report of a Trust"])
def test_a_letter_spaced_heading(tmp_path, text, gap):
    assert words(read(tmp_path, "a.pdf", pdf(spaced(text, gap)))[""]) == text


@pytest.mark.parametrize("accents_last", [False, True])
def test_accents_as_tex_draws_them(tmp_path, accents_last):
    data = pdf(as_tex_draws("Die Pr¨ufung f¨ur ´el`eves gar¸con", accents_last))
    assert words(read(tmp_path, "a.pdf", data)[""]) == "Die Prüfung für élèves garçon"


@pytest.mark.parametrize(
    "text",
    [
        "it´s `echo` a^e",
        "I am a b c d or so",
        "y a t il un an",
        "Vitamins A B C D E K help",
        "Sizes S M L X",
        "A B C D",
    ],
)
def test_short_words_and_marks_beside_a_letter_stay(tmp_path, text):
    assert words(read(tmp_path, "a.pdf", pdf(text))[""]) == text


def test_a_word_after_mended_ones_is_marked_in_its_place(tmp_path):
    def draw(canvas):
        spaced("CERTIFICATE", 4)(canvas)
        canvas.drawString(300, 342, "walrus")

    (tmp_path / "a.pdf").write_bytes(pdf(draw))
    (heading,), (word,) = render(str(tmp_path / "a.pdf"), 1, 595, [(0, 0), (1, 1)]).boxes
    assert (heading[2] - heading[0] > 100, word[0], word[3]) == (
        True,
        pytest.approx(300, abs=2),
        pytest.approx(500, abs=2),
    )


def scan(stamp="", height=800, in_form=False, image=PAPER, mode=0):
    def draw(canvas):
        if in_form:
            canvas.beginForm("scan")
            canvas.drawImage(ImageReader(io.BytesIO(image)), 0, 0, 1, 1)
            canvas.endForm()
            canvas.saveState()
            canvas.scale(595, 842)
            canvas.doForm("scan")
            canvas.restoreState()
        else:
            canvas.drawImage(ImageReader(io.BytesIO(image)), 0, 0, 595, 842)
        text = canvas.beginText(72, height)
        text.setTextRenderMode(mode)
        text.textLines(stamp)
        canvas.drawText(text)

    return draw


def dark():
    Image.new("L", (99, 99), 60).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


STAMP = "Case 2:24-cv-01187 Document 12 Filed 03/04/24 Page 1 of 9"
SCANS = {
    "a stamp in the margin": [scan(STAMP)] * 2,
    "a stamp across it": [scan(STAMP, 400)],
    "a stamp across each of two": [scan(STAMP, 400), scan(STAMP, 400, image=picture("Other"))],
    "inside a form object": [scan("Page 1", in_form=True)],
    "a garbled layer": [PROSE.translate({code: code - 3 for code in range(97, 123)})],
}
NO_SCANS = {
    "recognised by the scanner": [scan(STAMP, 400, mode=3)],
    "a letter on printed paper": [scan(PROSE[:500], 600)],
    "slides on one background": [scan(STAMP, 400), scan(STAMP.upper(), 400)],
    "a photo with its caption": [scan(STAMP, 400, image=dark())],
}


@pytest.mark.parametrize("name", [*SCANS, *NO_SCANS])
def test_which_pages_wait_for_tesseract(tmp_path, name):
    document = read(tmp_path, "a.pdf", pdf(*(SCANS | NO_SCANS)[name]))[""]
    assert (document.awaits is OcrNeed.SCAN, bool(document.problem)) == (name in SCANS,) * 2


def numbered_as_they_come(text, first):
    order = list(dict.fromkeys(text))
    return "".join(chr(first + order.index(character)) for character in text)


@pytest.mark.parametrize(
    "text",
    [
        *("".join(chr(max(1, ord(it) + shift)) for it in PROSE) for shift in (-29, 1, 4, 10, 29)),
        *(numbered_as_they_come(PROSE, first) for first in (1, 33, 0xF020)),
        ("Уважаемый клиент, проверка дымохода состоится " * 3).encode("cp1251").decode("cp1252"),
    ],
    ids=range(9),
)
def test_garbled_layers(text):
    assert is_garbled(text)


@pytest.mark.parametrize(
    "text",
    [
        PROSE.upper(),
        "Przedsiębiorstwo zwróciło nadpłacony czynsz, a wszystkie dokumenty przesłano pocztą. " * 3,
        "for (int i = 0; i < n; ++i) { total += values[i] * weights[i]; } /* sum */\n" * 9,
        "".join(f"{n:02}.03.2024 AB-{n * 7919} 1.234,{n:02} EUR\n" for n in range(40)),
        "Mae'r cwmni wedi cyhoeddi y bydd yn cynnal cyfarfod cyhoeddus ddydd Mawrth i drafod "
        "cynlluniau newydd ar gyfer yr ysgol a chyflwyno'r wybodaeth ddiweddaraf i bawb.",
        "Contents " + ". " * 300,
    ],
    ids=range(6),
)
def test_odd_text_is_not_garbled(text):
    assert not is_garbled(text)


def test_an_xfa_form_is_read_without_advice_on_the_terminal(desk):
    def form(canvas):
        canvas.drawString(72, 700, "Please wait")
        markup = "<xdp><template><text>Surname</text><script>hidden</script></template>"
        markup += "<xfa:datasets><a>puffin</a></xfa:datasets></xdp>"
        packet = canvas._doc.Reference(PDFStream(content=markup))
        canvas._doc.Catalog.AcroForm = PDFDictionary({"XFA": packet})

    done = desk.write({"a.pdf": pdf(form)}).run("index", desk.folder)
    assert "XFA" not in done.stdout + done.stderr
    assert (desk.found("surname puffin"), desk.found("hidden")) == (["a.pdf"], [])


def test_a_chart_waits_for_tesseract_without_being_listed(tmp_path):
    def chart(canvas):
        for n in range(200):
            canvas.line(n, 0, n, 99)

    document = read(tmp_path, "a.pdf", pdf("text", chart))[""]
    assert (document.awaits, document.problem) == (OcrNeed.SCAN, None)
