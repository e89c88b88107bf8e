from io import BytesIO
from zipfile import ZipFile

import docx
import pytest

from fuzzydesk.extract.files import read_file
from fuzzydesk.extract.source import Options
from tests.extract.making import opendocument, saved, zipped


@pytest.fixture
def read(tmp_path):
    def read(data, name="a.xml"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        (document,) = read_file(str(tmp_path / name), Options(tmp_path))
        return document

    return read


def words(document):
    return " ".join(document.text.split())


CASES = {
    "ampersands": ('<a b="AT&T">Smith & Sons, R&D</a>', "AT&T Smith & Sons, R&D"),
    "address": ('<a b="?a=1&b=2&copy=3">?c=1&reg=2</a>', "?a=1&b=2&copy=3 ?c=1&reg=2"),
    "proper references": ('<a b="x&amp;y">p&amp;q&lt;r &#233;&#xE9;</a>', "x&y p&q<r éé"),
    "HTML entities": ('<a b="caf&eacute;">no&nbsp;gap &Uuml;bel</a>', "café no gap Übel"),
    "unknown entity": ("<a>one&two;three</a>", "one&two;three"),
    "surrogates": ('<a b="hi&#55357;&#56832;">&#233;&#xD83D;&#xDE00;yo</a>', "hi😀 é😀yo"),
    "surrogates after a reference": ("<a>&#233;&#55357;&#56832;</a>", "é😀"),
    "bad references": ("<a>a&#0;b&#27;c&#55357;d&#99999999;e&#156;f</a>", "a b c\ufffdd eœf"),
    "less than": ("<a>1 < 2, x<y then <b>bold</b> <3 <€5></a>", "1 < 2, x<y then bold <3 <€5>"),
    "less than in a value": ('<a b="I <3 <i>you</i> & me" c="too"/>', "I <3 <i>you</i> & me too"),
    "bad quotes": ('<a b="said "hi" twice">text</a>', '<a b="said "hi" twice">text'),
    "controls": ('<a b="one\x01two">three\x0bfour\uffffive</a>', "one two three four ive"),
    "CDATA": ("<a><![CDATA[R&D &amp; a<b <!-- c:d]]>e</a>", "R&D &amp; a<b <!-- c:de"),
    "end of CDATA alone": ("<a>one]]>two</a>", "one]]>two"),
    "comment": ("<a>one<!-- R&D -- two --->three</a>", "one R&D two - three"),
    "roots": ('<a>one</a>two<?xml version="1.0"?><a b="three"/>', "one two three"),
    "stray ends": ("<a>one</b>two</c>three</d></a>four", "one two three four"),
    "missing ends": ("<a><b>one<b>two<style>css<b/>three</a>four", "one two three four"),
    "prefixes": ('<p:a p:b="one" q:b="two" b="at 12:30">a:b</p:a>', "one two at 12:30 a:b"),
    "namespaces": ('<a xmlns="no uri" xmlns:p="u" xsi:nil="1"><p:b>one</p:b></a>', "one"),
    "names": ('<größe имя="one"><名前>two</名前></größe>', "one two"),
    "feed": ("<a>&lt;p&gt;in&lt;b&gt;line&lt;/b&gt; R&D</a>", "inline R&D"),
    "deep": ("<a>" * 5000 + "one" + "</a>" * 5000 + "two", "one two"),
}


@pytest.mark.parametrize("before", ["", "<x></y>& "], ids=["alone", "after errors"])
@pytest.mark.parametrize("case", CASES)
def test_no_word_is_lost_or_glued(read, case, before):
    markup, expected = CASES[case]
    document = read(f'{before}{markup}<z y="last"><![CDATA[word]]></z>')
    assert (words(document), document.problem) == (f"{before[7:]}{expected} last word", None)


@pytest.mark.parametrize(
    "end", ["two", '<b c="two', "<![CDATA[two", "<!-- two", "two</a", "two&am", "<b c='two'"]
)
def test_a_cut_off_file_keeps_its_last_word(read, end):
    text = read(f'<a b="one">{end}').text
    assert text.startswith("one\n")
    assert "two" in text


def test_what_stands_outside_the_markup_is_text(read):
    assert words(read('Warning: slow\n<?xml version="1.0"?><a b="one"/>')) == "Warning: slow one"
    assert words(read("Ask <jo@example.org> & Al if a<b")) == "Ask <jo@example.org> & Al if a<b"


@pytest.mark.slow
def test_a_huge_text_node_is_whole(read):
    text = "a:b R&D " + "somewhat:longer wörds " * 500_000 + "end"
    document = read(f'<a b="{text}">{text} <![CDATA[{text}]]></a>')
    assert document.text.split() == text.split() * 3


@pytest.mark.parametrize(
    ("declared", "actual", "text"),
    [
        ("ISO-8859-1", "latin-1", "Größe"),
        ("windows-1251", "cp1251", "Привет"),
        ("Shift_JIS", "shift_jis", "日本語"),
        ("UTF-16", "utf-16", "Größe"),
        ("UTF-32", "utf-32", "Größe"),
        ("UTF-16", "utf-8", "Größe"),
        ("UTF-16", "utf-8", "Sizes"),
        ("UTF-16", "utf-8", "Size"),
        ("unheard-of", "utf-8", "Größe"),
    ],
)
def test_any_declared_encoding(read, declared, actual, text):
    markup = f'<?xml version="1.0" encoding="{declared}"?><a b="{text} & co"/>'
    assert read(markup.encode(actual)).text == f"{text} & co"


def test_its_own_entities_are_expanded_and_outside_ones_are_not(read, tmp_path):
    outside = tmp_path / "outside.dtd"
    outside.write_text('<!ENTITY secret "classified">')
    document = read(
        f'<!DOCTYPE a SYSTEM "{outside.as_uri()}" [<!-- it\'s ] --><!ENTITY firm "Acme: Ltd">'
        f'<!ENTITY file SYSTEM "{outside.as_uri()}">]><a b="&firm;">R&D &firm; &secret; &file;</a>'
    )
    assert (words(document), document.problem) == ("Acme: Ltd R&D Acme: Ltd &secret; &file;", None)


RUNAWAY = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    "markup",
    [
        f'<!DOCTYPE a [<!ENTITY e0 "ha">{RUNAWAY}]><a>kept <b>&e10;</b></a>',
        '<!DOCTYPE a [<!ENTITY e "lost">]><a>kept</b>&e;</a>',
        '<a>kept<b c="lost" c="again"/></a>',
        "<a>kept" + "</b>" * 20_000 + "lost",
    ],
    ids=["runaway entity", "entity after an error", "repeated attribute", "endless ends"],
)
def test_lost_text_is_listed_and_the_rest_kept(read, markup):
    document = read(markup)
    assert document.text.startswith("kept")
    assert len(document.text) < 10_000_000
    assert document.problem.reason == "damaged"


def test_an_ampersand_does_not_cost_an_opendocument_file(read):
    document = read(opendocument("<text:p>AT&T at 12:30&nbsp;sharp</text:p>"), "a.odt")
    assert (words(document), document.problem) == ("AT&T at 12:30 sharp", None)


@pytest.mark.parametrize("end", ["", "</text:p>", "</text:span>lost</text:p></office:text>"])
def test_a_broken_opendocument_part_is_listed_and_its_text_kept(read, end):
    content = f"<office:text><text:p>one</text:p><text:p>two{end}"
    package = zipped({"META-INF/manifest.xml": "<manifest/>", "content.xml": content})
    for document in read(package, "a.odt"), read(content, "a.fodt"):
        assert (words(document), document.problem.reason) == ("one two", "damaged")


@pytest.mark.parametrize(("end", "reason"), [("</package>", None), ("<item id=", "damaged")])
def test_a_book_with_broken_xml_is_read(read, end, reason):
    book = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="Q&A.opf"/></container>',
        "Q&A.opf": '<package xmlns="urn:opf"><dc:title>Pride & Prejudice</dc:title>'
        f'<item id="1" href="1.html" media-type="text/html"/>{end}',
        "1.html": "<p>a truth</p>",
    }
    document = read(zipped(book), "a.epub")
    assert (document.title, document.text) == ("Pride & Prejudice", "a truth")
    assert (document.problem and document.problem.reason) == reason


def test_an_ampersand_in_its_title_does_not_cost_a_word_file(read):
    made = docx.Document()
    made.core_properties.title = "Smith & Sons"
    made.add_paragraph("invoice")
    with ZipFile(BytesIO(saved(made))) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    parts["docProps/core.xml"] = parts["docProps/core.xml"].replace(b"&amp;", b"&")
    document = read(zipped(parts), "a.docx")
    assert (document.title, words(document), document.problem) == ("Smith & Sons", "invoice", None)
