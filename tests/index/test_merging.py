"""Merges give what inverting at once gives, also while commits go on."""

import errno
import random
import threading

import numpy as np
import pytest

from fuzzydesk.document import Document, Section
from fuzzydesk.index import field_merging, merging
from fuzzydesk.index.arrayfile import read_arrays
from fuzzydesk.index.building import invert_entries
from fuzzydesk.index.drafts import Draft
from fuzzydesk.index.entry import Stamp, make_entry
from fuzzydesk.schema import AUTHOR, SUBJECT, TITLE
from fuzzydesk.thesaurus import term_vectors
from fuzzydesk.thesaurus.stored_links import drift
from fuzzydesk.worker.tasks import Turn
from fuzzydesk.worker.tasks.merging import Merging
from tests.desk import NOTES, Desk, contents, entry, learn_anew, wait_until
from tests.index.test_sidecars import vectors

# One stem has more forms than a posting has bits.
WORDS = (
    "connect connects connected connecting connection connections connective connectivity"
    " connectedness connectedly tax taxes résumé resume C++ 上海 well\ufffeknown known wi-fi"
    " getValue 1,249.50 the and"
).split()
GERMAN = "Die Versicherung ist für das Haus und wird nicht von der Hausratversicherung bezahlt. "


def random_entry(chance, number):
    own = chance.sample(WORDS, 9)
    text = " ".join(chance.choices(own, k=[0, 3, 40, 40, 25_000][number % 5]))
    fields = {it: chance.choice(WORDS) for it in (TITLE, SUBJECT, AUTHOR) if chance.random() < 0.2}
    document = Document([Section(GERMAN * 4 + "known" if chance.random() < 0.2 else text)], fields)
    path = f"/{chance.choice(WORDS[:3])}/{chance.choice(WORDS[:12])}{number}.{chance.choice('ab')}"
    return make_entry(path, Stamp(1, 0, 0, 0), document)


def by_word(arrays, field):
    """What does not depend on the order of words that fold to the same."""
    return {
        name: sorted(bytes(it).split(b"\0")) if name.endswith("spellings.data") else it.tolist()
        for name, it in arrays.items()
        if name.partition(".")[0] == field
        and name.partition(".")[2]
        in "stems topical stem_words stem_postings docs counts large_rows large_counts flags starts"
        " gaps breaks fragments lengths distinct languages base_lengths spellings.data folded.data"
        " pieces.data codes values.data".split()
    }


@pytest.mark.parametrize("seed", range(4))
def test_a_merge_equals_inverting_the_live_documents(desk, tmp_path_factory, monkeypatch, seed):
    monkeypatch.setattr(field_merging, "STRETCH", 20_000)
    chance, writer = random.Random(seed), desk.writer()
    entries = [random_entry(chance, number) for number in range(30)]
    for start in range(0, 30, 6):
        writer.update(entries[start : start + 6], [])
    gone = {it.path for it in chance.sample(entries, 7 * (seed % 2))}
    writer.update([], list(gone))
    writer.merge(writer.snapshot.readers)
    kept = [it for it in entries if it.path not in gone]
    (segment,) = writer.snapshot.segments
    merged, fresh = read_arrays(segment.files[1]), invert_entries(kept, "english")
    assert segment.text.tokens > 1 << 16
    for field in ("text", "name", "folder", "extensions"):
        assert by_word(merged, field) == by_word(fresh, field) != {}
    other = Desk(tmp_path_factory.mktemp("fresh")).writer()
    other.update(kept, [])
    assert contents(writer.snapshot) == contents(other.snapshot)


@pytest.fixture
def held(monkeypatch):
    """A merge in a thread writes its files, and then waits for this."""
    written, go_on = threading.Event(), threading.Event()

    def merge(self, readers, real=Draft.merge):
        real(self, readers)
        if threading.current_thread() is not threading.main_thread():
            written.set()
            go_on.wait(60)

    monkeypatch.setattr(Draft, "merge", merge)
    yield written, go_on
    go_on.set()


def in_segments(desk):
    writer, names = desk.writer(), list(NOTES)
    for start in range(0, len(names), 3):
        writer.update(
            [entry(str(desk.folder / it), NOTES[it]) for it in names[start : start + 3]], []
        )
    return writer


def test_what_changes_during_a_merge_holds_after_it(desk, held):
    writer, (written, go_on) = in_segments(desk), held
    writer.start_merge(writer.snapshot.readers)
    assert written.wait(60)
    gone = [
        str(desk.folder / it) for it in ("cluster.txt", *list(NOTES)[-3:])
    ]  # and a whole segment
    writer.update([entry(str(desk.folder / "soup.txt"), "xylophonist")], gone)
    learn_anew(writer)
    expected = contents(writer.snapshot), vectors(writer.snapshot)
    go_on.set()
    writer.finish_merges(None)
    assert (contents(writer.snapshot), vectors(writer.snapshot)) == expected
    assert (len(writer.snapshot.readers), desk.found("onion OR xylophonist")) == (2, ["soup.txt"])


def test_a_purge_also_takes_what_a_running_merge_has_written(desk, held):
    writer, (written, go_on) = in_segments(desk), held
    writer.start_merge(writer.snapshot.readers)
    assert written.wait(60)
    writer.update([], [str(desk.folder / "japan.txt")])
    assert b"kyoto" in desk.index_bytes()
    go_on.set()
    writer.purge()
    assert b"kyoto" not in desk.index_bytes()


def test_segments_grow_until_they_are_full_and_no_further(desk, monkeypatch):
    monkeypatch.setattr(merging, "MAX_DOCS", 100)
    writer, rewritten = desk.writer(), 0
    for batch in range(60):
        writer.update([entry(f"/{batch}-{n}", "word") for n in range(5)], [])
        while readers := merging.next_merge(writer.snapshot.readers):
            rewritten += sum(it.count for it in readers)
            writer.merge(readers)
        assert len(writer.snapshot.readers) < 10
    assert 50 < max(it.size for it in writer.snapshot.segments) <= 100
    assert rewritten < 4 * writer.snapshot.count


def test_a_command_ends_with_the_large_merges_done(desk, monkeypatch):
    monkeypatch.setattr(merging, "MAX_DOCS", 20)
    names, segments = list(NOTES), []
    for start in range(0, len(names), 3):
        desk.index({name: NOTES[name] for name in names[start : start + 3]})
        segments.append(len(desk.searcher.snapshot().readers))
    assert (segments, len(desk.found("hadoop"))) == ([1, 2, 3, 1], 4)


def test_a_merge_that_has_no_room_is_done_without(desk, monkeypatch):
    def merge(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(merging, "MAX_DOCS", 20)
    writer = in_segments(desk)
    before = contents(writer.snapshot)
    monkeypatch.setattr(Draft, "merge", merge)
    task, turn = Merging(writer), Turn(False, True, True, 0)
    assert task.effort(turn)
    while task.effort(turn):
        task.step(turn)
    assert contents(writer.snapshot) == before
    writer.update([], [str(desk.folder / "soup.txt")])
    with pytest.raises(OSError, match="No space"):  # but a purge is not
        wait_until(lambda: task.step(turn))


def test_learning_in_stretches_gives_the_same(desk, monkeypatch):
    writer = in_segments(desk)
    writer.merge(writer.snapshot.readers)
    learn_anew(writer)
    expected = vectors(writer.snapshot), desk.searcher.related("hadoop")
    monkeypatch.setattr(term_vectors, "STRETCH", 20)
    learn_anew(writer)
    assert (vectors(writer.snapshot), desk.searcher.related("hadoop")) == expected


def test_a_rebuild_does_not_wait_for_learning(desk, monkeypatch):
    monkeypatch.setattr(term_vectors, "BULK", 0)
    desk.load(NOTES).writer("german")
    assert "mapreduce" in [it.word for it in desk.searcher.related("hadoop")]


def test_a_first_index_leaves_its_vectors_to_learning_even_if_a_merge_comes_between(
    desk, monkeypatch
):
    from fuzzydesk.thesaurus.learning import learn

    monkeypatch.setattr(term_vectors, "BULK", 0)
    writer = in_segments(desk)
    assert not any(stems for stems, *_ in vectors(writer.snapshot).values())
    assert len(desk.found("hadoop")) == 4
    learned = learn(writer.snapshot)
    writer.merge(writer.snapshot.readers)
    with writer.commit() as commit:
        learned.add_to(commit)
    assert drift(writer.snapshot) == 1
    learn_anew(writer)
    assert drift(writer.snapshot) == 0
    assert np.all([len(stems) for stems, *_ in vectors(writer.snapshot).values()])
