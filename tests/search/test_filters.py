"""Fields, tags, kinds and ages; and their completion."""

import os
import time

import docx
import pytest

from fuzzydesk.app.answering import completed
from tests.desk import Desk
from tests.extract.making import saved


def message(sender, recipient, subject, more=""):
    return f"From: {sender}\nTo: {recipient}\nSubject: {subject}\n{more}\nHello Anna and Ben\n"


def report():
    document = docx.Document()
    document.add_paragraph("Figures")
    about = document.core_properties
    about.author, about.title, about.keywords = "Ben Okafor", "Harvest report", "orchard; pears"
    return saved(document)


FILES = {
    "a.eml": message("Anna Weiß <anna@example.com>", "ben@example.org", "Harvest"),
    "b.eml": message(
        "Ben Okafor <ben@example.org>",
        "anna@example.com",
        "Re: keys",
        "Reply-To: desk@helpline.example\nList-Id: Allotment news <plots.example.org>\n"
        "X-Gmail-Labels: Inbox,Receipts\n",
    ),
    "c.docx": report(),
    "d.md": "---\ntitle: 'Sunday stew'\nauthor: Mia Wong\n"
    "tags: [travel, winter]\n---\nA note about an orchard",
    "e.md": "Ideas #travel #home/garden for the winter",
    "f.vcf": "BEGIN:VCARD\nVERSION:2.1\n"
    "FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:J=C3=BCrgen Sch=\n=C3=A4fer\nEND:VCARD\n",
    "g.tex": r"\title{Prime \emph{gaps}}"
    "\n"
    r"\author{K. G\"odel} Die Pr\"ufung bei Erd\H{o}s, im Caf{\'e} an der Stra\ss{}e",
}
AGES = {"c.docx": 1, "d.md": 10, "e.md": 45, "f.vcf": 200, "g.tex": 800}


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("papers")).write(FILES)
    noon = time.mktime((*time.localtime()[:3], 12, 0, 0, 0, 0, -1))
    for name, days in AGES.items():
        os.utime(desk.folder / name, (noon - days * 86_400,) * 2)
    return desk.index()


@pytest.mark.parametrize(
    ("query", "letters"),
    [
        ("from:anna", "a"),
        ("from:weiss", "a"),
        ("from:anna@example.com", "a"),
        ('from:"ben okafor"', "b"),
        ("from:oka*", "b"),
        ("to:anna", "b"),
        ("hello -from:anna", "b"),
        ("subject:harvest", "a"),
        ("title:report", "c"),
        ("author:okafor", "bc"),
        ("title:stew author:mia", "d"),
        ('title:"prime gaps" author:gödel', "g"),
        ("helpline", "b"),
        ("allotment", "b"),
        ("tag:receipts", "b"),
        ("tag:orchard", "c"),
        ("#travel", "de"),
        ("#winter", "d"),
        ("#home/garden", "e"),
        ("type:mail", "ab"),
        ("okafor NOT type:mail", "c"),
        ("date:today", "ab"),
        ("date:yesterday", "c"),
        ("date:7d", "abc"),
        ("date:2w", "abcd"),
        ("date:3m", "abcde"),
        ("date:1y", "abcdef"),
        ("date:<1y", "g"),
        ('"jürgen schäfer"', "f"),
        ("prüfung erdős café straße", "g"),
    ],
)
def test_each_keeps_its_files(papers, query, letters):
    assert "".join(name[0] for name in papers.found(query)) == letters


@pytest.mark.slow
def test_an_unknown_prefix_is_text_with_a_hint(papers):
    answer = papers.json("search", "sender:anna")
    assert "“sender:” is no filter" in answer["hint"]
    assert "hint" not in papers.json("search", "from:anna 10:30 https://example.com")


@pytest.mark.slow
def test_an_unknown_type_names_the_known_ones(papers):
    result = papers.run("search", "type:banana")
    assert (result.returncode, "mail" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("from:ok", "from:okafor"),
        ("keys to:an", "keys to:anna"),
        ("#tr", "#travel"),
        ("type:ma", "type:mail"),
        ("date:y", "date:yesterday"),
        ("subj", "subject:"),
    ],
)
def test_completion(papers, text, first):
    assert completed(papers.searcher, text)[0] == first
