"""One word or value in many spellings. Each is found, and highlighted as it stands."""

import openpyxl
import pytest

from fuzzydesk.analysis.dictionary import is_real_word, real_words
from tests.desk import NOTES, Desk
from tests.extract.making import mail, saved

# Each of the queries finds each of the texts, and none of the others.
GROUPS = [
    (
        ["1249.50", "1.249,50", "£1,249.50", "1249,5"],
        ["1,249.50", "1.249,50", "1249.50", "1 249,50", "1'249.50", "1249.5"],
        ["11,249.50", "1249.55", "1249:50"],
    ),
    (["250.00"], ["250.00", "250,00"], ["1,250.00", "250.001"]),
    (["7,45", "7.45"], ["7,45", "7.45"], ["7:45", "17,45", "7/45"]),
    (["89.90"], ["EUR89.90", "89.90EUR", "89,9kg"], ["EUR189.90", "89.905kg"]),
    (["1200", "1,200"], ["USD1,200", "1.200EUR", "EUR1200"], ["USD11,200"]),
    (["250"], ["250", "250GB"], ["1,250.00"]),
    (["15"], ["iPhone15", "15GB"], ["iPhone150"]),
    (["125000"], ["1,25,000", "125,000"], []),
    (["phd", "Ph.D."], ["Ph.D", "PhD"], []),
    (["bsc"], ["B.Sc"], ["b.sc"]),
    (["250.000"], ["250.000"], ["1.250.000"]),
    (["7:45"], ["7:45"], ["7,45"]),
    (["38500", "38,500"], ["38,500", "38.500", "38500"], ["138,500", "38,500,000"]),
    (
        ["02079460123", '"020 7946 0123"', "020-7946-0123"],
        ["020 7946 0123", "020-7946-0123", "02079460123", "020/79460123"],
        ["020 7946 01234"],
    ),
    (
        ["DE89370400440532013000", "DE89 3704 0044 0532 0130 00"],
        ["DE89 3704 0044 0532 0130 00", "DE89370400440532013000"],
        [],
    ),
    (["KX4471B", "kx-4471-b"], ["KX-4471-B", "KX 4471 B", "KX4471B"], ["KX-4471-C"]),
    (
        ["2024-03-17", "17.03.2024", "17/3/24", "17 March 2024", "March 17, 2024"],
        [
            *("2024-03-17", "17.03.2024", "17.3.24", "03/17/2024", "17 March 2024"),
            *("March 17, 2024", "17th of March 2024", "17. März 2024", "17 Mar 2024"),
            *("17 de marzo de 2024", "2024年3月17日", "20240317"),
        ],
        ["2024-03-18", "17.03.2025"],
    ),
    (["2019-04-05", "2019-05-04"], ["04/05/2019", "05.04.2019"], ["04/06/2019"]),
    (["wifi", "Wi-Fi"], ["Wi-Fi", "wifi", "WiFi"], ["wife"]),
    (["vat", "V.A.T."], ["V.A.T", "VAT"], ["vet"]),
    (["oreilly", "O'Reilly"], ["O'Reilly", "O’Reilly", "OReilly"], ["reilly"]),
    (["color", "colour"], ["color", "colours"], ["collar"]),
    (["organise", "organize"], ["organise", "organized"], []),
    (["four"], ["four"], ["for"]),
    (["Mueller", "Müller"], ["Müller", "Mueller"], []),
    (["poet"], ["poet"], ["pot"]),
    (["profile"], ["getUserProfile", "profile2"], ["unprofiled"]),
    (["كتابي", "کتابی"], ["كتابي", "کتابی"], []),
    (["1403", "۱۴۰۳"], ["۱۴۰۳", "١٤٠٣", "1403"], []),
    (["🎂"], ["🎂"], ["🎈"]),
    (["*burg"], ["Hamburg", "Augsburg"], ["burger"]),
    (["*7731*"], ["A77319", "7731"], ["7713"]),
    (["inv*25"], ["INV2025"], ["INV2026"]),
    (['"physics"'], ["Physics"], ["physical", "physic"]),
    (["#travel", "tag:travel"], ["#travel"], ["travel", "page#travel"]),
]


@pytest.mark.parametrize(("queries", "texts", "others"), GROUPS, ids=[it[0][0] for it in GROUPS])
def test_each_spelling_finds_and_marks_the_others(desk, queries, texts, others):
    names = {f"{chr(ord('a') + number)}.txt": text for number, text in enumerate(texts + others)}
    desk.load({name: f"Ça 😀 then {text} over" for name, text in names.items()})
    for query in queries:
        marked = {
            name: [text for text, related in hit.snippet.pieces() if related is False]
            for name, hit in desk.hits(query, exact_only=True).items()
        }
        assert marked == {
            name: [text.lstrip("#")] for name, text in names.items() if text in texts
        }, query


@pytest.mark.parametrize("part", ["192.168", "168.100.200", "100.200", "200", "123.4567"])
def test_a_part_of_an_address_or_a_dotted_code(desk, part):
    assert desk.load({"a.txt": "at 192.168.100.200 or 555.123.4567"}).found(part) == ["a.txt"]


@pytest.mark.slow
def test_amounts_in_cells(desk):
    book = openpyxl.Workbook()
    book.active.append(["Sofa", 1249.5, 300, 14])
    desk.index({"a.xlsx": saved(book), "b.csv": "item,count,price\nSofa,2,1249.50\nRug,7,45\n"})
    assert desk.found("1249.50") == desk.found("1.249,50") == ["a.xlsx", "b.csv"]
    hits = desk.index({"c.txt": "14 High Street", "d.txt": "£14.00"}).hits("14.00", exact_only=True)
    assert sorted(hits) == ["a.xlsx", "d.txt"]
    assert ("14", False) in hits["a.xlsx"].snippet.pieces()
    assert (desk.found("300.00"), desk.found("7.45")) == (["a.xlsx"], [])


@pytest.mark.slow
def test_the_form_as_typed_ranks_first(desk):
    dated = {f"{n}.eml": mail("Wed lunch", f"See you Wed, at {n}") for n in range(3)}
    long = "We have to talk about many things, " * 5 + "and about the wedding"
    desk.index(dated | {"plans.txt": long})
    assert next(iter(desk.hits("wedding"))) == "plans.txt"
    assert list(desk.hits("wed", exact_only=True))[-1] == "plans.txt"


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    more = {"cuba.txt": "Havana is in Cuba", "Mortgage/x.txt": "papers", "Itinerary.txt": "days"}
    return Desk(tmp_path_factory.mktemp("notes")).index(NOTES | more)


@pytest.mark.parametrize(
    ("typo", "word", "name"),
    [
        ("pasport", "passport", "packing.txt"),
        ("lisbno", "lisbon", "lisbon.txt"),
        ("gridge", "fridge", "soup.txt"),
        ("itinery", "itinerary", "Itinerary.txt"),
        ("morgage", "mortgage", "Mortgage/x.txt"),
    ],
)
@pytest.mark.slow
def test_a_near_spelling_stands_in_for_a_typo(notes, typo, word, name):
    first, hit = next(iter(notes.hits(typo).items()))
    (term,) = hit.components[0].terms
    assert (first, hit.exact, list(term.evidence)) == (name, False, ["spelling"])
    output = notes.run("search", typo, "--explain", "--limit", 1).stdout
    assert word in output.partition(name.rpartition("/")[2])[2]


@pytest.mark.parametrize("query", ["scuba", "bridge", "+pasport", '"pasport"', "1234"])
@pytest.mark.slow
def test_nothing_stands_in_for_a_real_word_or_a_required_one(notes, query):
    assert notes.hits(query) == {}


@pytest.mark.slow
def test_a_negated_typo_excludes_nothing(notes):
    assert "packing.txt" in notes.found("flight NOT pasport")


@pytest.mark.slow
def test_a_real_word_is_suggested_before_a_commoner_code(desk):
    desk.index({f"{n}.txt": f"load parport {n}" for n in range(5)} | {"id.txt": "my passport"})
    assert desk.json("search", "pasport")["suggestion"] == "passport"
    assert next(iter(desk.hits("pasport"))) == "id.txt"


@pytest.mark.slow
@pytest.mark.parametrize(
    "language",
    "arabic basque dutch english french german italian persian portuguese russian spanish".split(),
)
def test_each_word_list_can_be_searched(language):
    words = real_words(language)
    for word in [*words[:: len(words) // 300], max(words)]:
        assert is_real_word(word, [language])
        assert not is_real_word(f"{word}qx", [language])
