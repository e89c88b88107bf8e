"""Author, sender, recipients and subject; and that a new field needs only its declaration."""

import shutil

import docx
import pytest

from tests.desk import PROJECT, Desk, contents
from tests.extract.making import mail, saved


def letter(text, author):
    document = docx.Document()
    document.add_paragraph(text)
    document.core_properties.author = author
    return saved(document)


FILES = {
    "kiln.docx": letter("The kiln needs a new burner", "Ines Marchetti"),
    "signed.docx": letter("Regards, Tobias Renner", "Tobias Renner"),
    "overdue.eml": mail("Overdue books", "Please return the atlas"),
    "empty.eml": mail("Nothing follows", ""),
}


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    return Desk(tmp_path_factory.mktemp("papers")).index(FILES)


@pytest.mark.parametrize(
    ("query", "name", "shown"),
    [
        ('"ines marchetti"', "kiln.docx", "Ines Marchetti"),
        ("burner marchetti", "kiln.docx", "Marchetti"),
        ('"overdue books"', "overdue.eml", "Overdue books"),
        ("atlas desk@library.example", "overdue.eml", "desk@library.example"),
        ("follows reader@example.com", "empty.eml", "reader@example.com"),
    ],
)
def test_plain_words_find_each_field_and_show_it(papers, query, name, shown):
    assert papers.found(query) == [name]
    snippet = papers.hits(query)[name].snippet
    assert shown in [text for text, related in snippet.pieces() if related is False]


@pytest.mark.parametrize(
    "pair", ["burner ines", "books bücherei", "example reader", "com please", "renner tobias"]
)
def test_nothing_runs_from_one_field_into_the_next(papers, pair):
    one, other = pair.split()
    assert papers.found(f"{one} {other}")
    assert papers.found(f'"{pair}"') == papers.found(f'"{one} {other[:3]}"') == []
    assert papers.found(f"{one}-{other[:3]}*") == []
    if pair not in ("renner tobias", "example reader"):  # these are neighbours the other way round
        assert papers.found(f"{one} NEAR/1 {other}") == papers.found(f"{other} NEAR/1 {one}") == []


def test_an_author_whom_the_body_names_counts_once(papers):
    (term,) = papers.hits("renner")["signed.docx"].components[0].terms
    assert term.frequency == 1


def test_a_message_has_its_sender_for_an_author(papers):
    hit = papers.hits("follows")["empty.eml"]
    assert (hit.title, hit.author) == ("Nothing follows", "Bücherei <desk@library.example>")
    assert hit.problem is None


def test_messages_that_differ_only_in_a_field_are_no_copies(desk):
    desk.index({"a.eml": mail("Plums", "ripe"), "b.eml": mail("Pears", "ripe")})
    assert len(set(desk.searcher.snapshot().columns.digest.tolist())) == 2


def test_fields_and_their_gaps_survive_merges(papers, desk):
    whole, writer = papers.searcher.snapshot(), desk.writer()
    for doc in range(whole.size):  # so that some segments lack a field altogether
        doomed = whole.full_entry((doc + 1) % whole.size)
        doomed.path = "/doomed"
        writer.update([doomed, whole.full_entry(doc)], [])
    writer.update([], ["/doomed"])
    writer.merge(writer.snapshot.readers)
    assert contents(writer.snapshot) == contents(whole)


@pytest.mark.slow
def test_a_new_field_takes_one_declaration_and_one_line_in_an_extractor(desk):
    page = "<meta name=description content='zeppelin airship'><p>Blimps"
    desk.write({"a.html": page, "b.txt": "a long note that mentions a zeppelin " * 2})
    desk.run("index", desk.folder)
    changed = desk.root / "changed"
    for folder in ("fuzzydesk", "resources"):
        shutil.copytree(PROJECT / folder, changed / folder)

    def edit(file, old, new):
        path = changed / "fuzzydesk" / file
        assert path.read_text("utf-8").count(old) == 1
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")

    edit(
        "schema.py",
        "\nAUTHOR =",
        '\nSUMMARY = Field("summary", prefix="summary", label="Summary", prominence=0.9)\nAUTHOR =',
    )
    fill = """
    from fuzzydesk.schema import SUMMARY
    document.fields[SUMMARY] = page.css_first("meta[name=description]").attributes["content"]
    # Inline markup"""
    edit("extract/html.py", "\n    # Inline markup", fill)
    edit("document.py", "EXTRACTION_VERSION = ", "EXTRACTION_VERSION = 1 + ")

    def run(*arguments):
        return desk.run(*arguments, cwd=changed, PYTHONPATH=str(changed)).stdout

    assert run("search", "summary:zeppelin", "--paths").split() == [str(desk.folder / "a.html")]
    assert "zeppelin: in the summary" in run("search", "zeppelin", "--limit", 1, "--explain")
    assert "sound" in run("check")
