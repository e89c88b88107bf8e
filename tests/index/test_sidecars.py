"""A sidecar's rows follow their documents."""

import random

import numpy as np
import pytest

from fuzzydesk import schema
from fuzzydesk.index.sidecars import Table
from fuzzydesk.thesaurus.lookup import Thesaurus
from tests.desk import NOTES, entry, learn_anew

MARKS = "marks.1"


@pytest.fixture(autouse=True)
def declared(monkeypatch):
    monkeypatch.setattr(schema, "SIDECARS", (*schema.SIDECARS, MARKS))


def mark(writer, chance):
    """Gives about half of the documents a number and some rows."""
    with writer.commit() as commit:
        for segment in writer.snapshot.segments:
            docs = np.flatnonzero([chance.random() < 0.6 for _ in range(segment.size)])
            sizes = [chance.randrange(4) for _ in docs]
            rows = {"x": np.array([chance.random() for _ in range(sum(sizes))])}
            values = {"n": np.array([chance.randrange(999) for _ in docs], np.int32)}
            table = Table(docs, values, np.cumsum([0, *sizes]), rows)
            commit.set_sidecar(MARKS, table.pack(), segment.id)


def marks(snapshot):
    """By the document's text."""
    found = {}
    for reader in snapshot.readers:
        if MARKS in reader.sidecars:
            table = Table.read(reader.sidecars[MARKS])
            for place, doc in enumerate(table.docs.tolist()):
                if reader.live[doc]:
                    own = table.take(np.array([place]))
                    text = reader.segment.text_of(doc).passage(0).strip()
                    found[text] = (own.values["n"].tolist(), own.rows["x"].tolist())
    return found


def vectors(snapshot):
    thesaurus, found = Thesaurus(snapshot), {}
    for doc in np.flatnonzero(snapshot.live).tolist():
        own = thesaurus.term_vectors(np.array([doc]))
        found[snapshot.entry(doc).name] = (
            own.stems.tolist(),
            own.tfs.tolist(),
            thesaurus.learned_from[doc],
        )
    return found


@pytest.mark.parametrize("seed", range(3))
def test_through_merges_deletions_and_another_language(desk, seed):
    chance, writer = random.Random(seed), desk.writer()
    for batch in range(4):
        writer.update([entry(f"/{batch}-{n}", f"text {batch}-{n}") for n in range(6)], [])
    mark(writer, chance)
    writer.update([entry("/unmarked", "new")], ["/0-1", "/2-5", "/3-0"])
    expected = marks(writer.snapshot)
    assert 5 < len(expected) < 21
    writer.merge(writer.snapshot.readers[::-2])
    assert marks(writer.snapshot) == expected
    assert marks(desk.writer("german").snapshot) == expected


def test_through_a_rename_but_not_an_edit(desk):
    desk.index({f"old/{name}": text for name, text in NOTES.items()})
    mark(desk.writer(), random.Random(0))
    expected = marks(desk.searcher.snapshot())
    (desk.folder / "old").rename(desk.folder / "new")
    edited = next(name for name, text in NOTES.items() if text in expected)
    del expected[NOTES[edited]]
    assert marks(desk.index({f"new/{edited}": "edited"}).searcher.snapshot()) == expected


def test_another_version_is_dropped(desk, monkeypatch):
    mark(desk.load(NOTES).writer(), random.Random(0))
    monkeypatch.setattr(schema, "SIDECARS", (*schema.SIDECARS[:-1], "marks.2"))
    snapshot = desk.writer().snapshot
    assert (snapshot.count, marks(snapshot)) == (len(NOTES), {})


def test_term_vectors_keep_what_was_learned_across_segments(desk):
    writer = desk.writer()
    for names in (list(NOTES)[:6], list(NOTES)[6:]):
        writer.update([entry(f"/{name}", NOTES[name]) for name in names], [])
    writer.update(
        [
            entry("/backup.txt", NOTES["cluster.txt"]),
            entry("/x.txt", "a zebra sleeps beside the warm oven"),
        ],
        [],
    )
    learn_anew(writer)
    expected = vectors(writer.snapshot)
    assert sum(not learned_from for *_, learned_from in expected.values()) == 1
    writer.merge(writer.snapshot.readers[1:])
    assert vectors(writer.snapshot) == expected
    moved = [writer.snapshot.full_entry(doc) for doc in range(writer.snapshot.size)]
    for each in moved:
        each.path = f"/elsewhere{each.path}"
    writer.update(moved, writer.snapshot.paths(np.arange(writer.snapshot.size)))
    assert vectors(writer.snapshot) == expected
