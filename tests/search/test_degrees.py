"""What the oracle leaves out of `docs/ranking.md`: forms, pieces, folders and typos."""

import pytest

from tests.desk import Desk

FILLER = " ".join(f"x{number}" for number in range(19))
# All are as long as the average, and have their word once, after the opening.
LAST_WORDS = {
    "1.txt": "wedding",
    "2.txt": "weddings",
    "3.txt": "wed",
    "4.txt": "bigWedding",
    "5.txt": "colour",
    "6.txt": "marten",
    "7.txt": "marten",
    "8.txt": "marken",
    "Dentist/9.txt": "none",
    "Old dentist/10.txt": "none",
    "parents.txt": "none",
    "mortgageoffer.txt": "none",
}
TF = 1 / (1 + 2.2)


def word(strength, m=1):
    return 0.45 / m + (1 - 0.45 / m) * strength


@pytest.fixture(scope="module")
def even(tmp_path_factory):
    files = {name: f"{FILLER} {last}" for name, last in LAST_WORDS.items()}
    return Desk(tmp_path_factory.mktemp("even")).index(files)


@pytest.mark.parametrize(
    ("query", "name", "source", "degree"),
    [
        ("wedding", "1.txt", "word", word(TF)),
        ("wedding", "2.txt", "word", word(TF * 0.85)),
        ("wedding", "3.txt", "word", word(TF * 0.3)),
        ("wedding", "4.txt", "word", word(TF * 0.7)),
        ("wedding colour", "3.txt", "word", word(TF * (1 - 0.7 / 2), m=2)),
        ("wedding colour", "4.txt", "word", word(TF * 0.7, m=2)),
        ("color", "5.txt", "word", word(TF * 0.85)),
        ("dentist", "Dentist/9.txt", "word", word(0.75)),
        ("dentist", "Old dentist/10.txt", "word", word(0.5 + 0.25 / 2**2)),
        ("mortgage", "mortgageoffer.txt", "word", word(0.6 + 0.4 * (8 / 13) ** 2)),
        ("rent", "parents.txt", "name", 0.3 * (1 + 4 / 7) / 2),
        ("marqen", "6.txt", "spelling", 0.9 * word(TF)),
        ("marqen", "8.txt", "spelling", 0.6 * word(TF)),
    ],
)
def test_each_degree(even, query, name, source, degree):
    term = even.hits(query)[name].components[0].terms[0]
    assert term.evidence[source] == pytest.approx(degree, abs=1e-6)
