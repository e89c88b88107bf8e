"""The background task: vectors follow their files, and leave with them."""

import os
import time

import numpy as np
import pytest

from fuzzydesk.meaning import embedding, vectors
from fuzzydesk.meaning.chunk_vectors import ChunkVectors
from fuzzydesk.meaning.encoder import Encoder
from fuzzydesk.worker.control import Request, State
from fuzzydesk.worker.running import carry_out
from tests import faults
from tests.desk import posix_only, wait_until
from tests.faults import fault
from tests.meaning.papers import PAPERS, WANTED, minutes

pytestmark = pytest.mark.slow


@pytest.fixture
def embedded(monkeypatch):
    """The texts that the model is given, in this process."""
    texts, real = [], Encoder.text
    monkeypatch.setattr(Encoder, "text", lambda self, text: texts.append(text) or real(self, text))
    return texts


def pending(desk):
    return desk.searcher.meaning().pending


def finds_all(desk):
    return all(desk.strong(query)[:1] == [name] for query, name in WANTED.items())


def stored_vectors(desk, name, word):
    """The bytes of a file's first chunk, and of a word."""
    corpus = desk.searcher.corpus()
    wanted = np.zeros(corpus.snapshot.size, bool)
    wanted[corpus.snapshot.docs_of([str(desk.folder / name)])] = True
    (chunk,) = corpus.chunk_vectors.of_documents(wanted, 1).values()
    found = [chunk.tobytes(), vectors.pack(corpus.space().stored_word(word)).tobytes()]
    assert all(it in desk.index_bytes() for it in found)
    return found


def test_words_are_searchable_first_and_only_index_waits_for_vectors(desk, model):
    desk.with_meaning(model).write(PAPERS)
    carry_out(desk.home, [Request.SCAN], "a test", lambda _: None)
    assert desk.found("tenancy") == ["scan02.txt"]
    assert desk.json("status")["meaning"] == {
        "model": "all-MiniLM-L6-v2",
        "pending": len(PAPERS),
        "problem": None,
    }
    assert "17 documents cannot be found by meaning yet" in desk.run("search", "lease").stderr
    assert desk.run("index").returncode == 0
    assert pending(desk) == 0
    assert finds_all(desk)


def test_openings_come_first_and_recent_short_files_first_of_all(
    desk, model, embedded, monkeypatch
):
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    desk.write(
        {
            "a.txt": f"Old and long. {minutes(4)}",
            "b.txt": "Old and short.",
            "c.txt": "New and short.",
        }
    )
    for name in ("a.txt", "b.txt"):
        os.utime(desk.folder / name, (time.time() - 1e8,) * 2)
    desk.with_meaning(model).index()
    assert [text[:12] for text in embedded[:3]] == ["New and shor", "Old and shor", "Old and long"]
    assert len(embedded) > 3


def test_further_chunks_stay_within_the_budget(desk, model, monkeypatch):
    monkeypatch.setattr(embedding, "FURTHER_CHUNKS", 10)
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    desk.with_meaning(model).index({f"{n}.txt": minutes(6, 6 * n) for n in range(12)})
    counts = ChunkVectors(desk.searcher.snapshot()).counts
    assert counts.min() == 1
    assert 10 <= counts.sum() - 12 < 25


def test_an_edit_computes_only_what_has_changed(desk, model, embedded):
    text = minutes(12)
    desk.with_meaning(model).index({"a.txt": text})
    assert len(embedded) > 8
    embedded.clear()
    desk.index(
        {"a.txt": text.replace("item 7,", "item 7, which was the purchase of a trampoline,")}
    )
    assert len(embedded) == 1
    assert "trampoline" in embedded[0]
    assert len(ChunkVectors(desk.searcher.snapshot())) > 8


def test_renames_merges_and_a_new_language_compute_nothing(desk, model, embedded):
    desk.with_meaning(model)
    for name, text in PAPERS.items():
        desk.index({f"old/{name}": text})
    embedded.clear()
    (desk.folder / "old").rename(desk.folder / "new")
    desk.index().settle(language="german").index().settle(language="english").index()
    assert (embedded, pending(desk)) == ([], 0)
    assert desk.strong("lease") == ["new/scan02.txt"]
    assert "automobile" in [it.word for it in desk.searcher.related("car")]


def test_a_rescan_does_not_load_the_model(desk, model):
    desk.with_meaning(model).index(PAPERS).in_every_process(faults.no_model_runtime)
    assert desk.run("index").stderr == ""


def test_a_new_name_is_read_too(desk, model):
    desk.with_meaning(model).index({"scan1.txt": "As agreed, here it is."})
    assert desk.hits("puppy") == {}
    (desk.folder / "scan1.txt").rename(desk.folder / "dog.txt")
    assert list(desk.index().hits("puppy")) == ["dog.txt"]


@pytest.mark.parametrize("way", ["delete", "edit", "forget", "secret", "off"])
def test_vectors_leave_the_disk_with_their_text(desk, model, way):
    desk.with_meaning(model).index(PAPERS | {"own/x.csv": "The xylophone lesson is on Tuesday."})
    found = stored_vectors(desk, "own/x.csv", "xylophone")
    if way == "forget":
        desk.run("forget", desk.folder / "own")
    elif way == "off":
        desk.run("meaning", "off")
    elif way == "delete":
        (desk.folder / "own/x.csv").unlink()
        desk.index()
    else:
        secret = "name,url,username,password\nbank,https://bank.example,kim,Tq7xylophonist9\n"
        desk.index({"own/x.csv": secret if way == "secret" else "Something else."})
    assert not any(it in desk.index_bytes() for it in found)
    assert finds_all(desk) is (way != "off")


def test_a_word_keeps_its_vector_while_any_file_has_it(desk, model):
    desk.with_meaning(model).index({"a.txt": "An automobile.", "b.txt": "The automobile again."})
    for name in ("a.txt", "b.txt"):
        desk.index({"a.txt": "An automobile.", "b.txt": "The automobile again."})
        (desk.folder / name).unlink()
        assert [it.word for it in desk.index().searcher.related("car")] == ["automobile"]


def test_a_damaged_sidecar_is_made_again(desk, model):
    desk.with_meaning(model).index(PAPERS)
    for file in desk.home.index.glob("chunk_vectors*"):
        file.write_bytes(file.read_bytes()[:-9])
    assert desk.run("check").returncode == 2
    assert desk.run("index").returncode == 0
    assert finds_all(desk)


def test_a_running_watch_follows_the_switch_and_new_files(desk, model):
    desk.watch()
    desk.run("meaning", "on", "--model", model)
    desk.write(PAPERS)
    wait_until(lambda: finds_all(desk))
    assert desk.run("meaning", "off").returncode == 0
    assert (desk.json("status")["meaning"], list(desk.home.index.glob("[cw]*_vectors*"))) == (
        None,
        [],
    )


def test_a_pause_holds_it(desk, model):
    desk.index(PAPERS).with_meaning(model).settle(paused=True).start("watch")
    wait_until(lambda: desk.state() is State.PAUSED)
    time.sleep(1.5)  # longer than it waits for quiet
    assert pending(desk) == len(PAPERS)
    desk.settle(paused=False)
    wait_until(lambda: not pending(desk))


def test_a_low_battery_holds_it(desk, model):
    desk.index({f"{n}.txt": f"Note number {n} of many." for n in range(60)}).with_meaning(model)
    desk.start("watch", faults=[fault(faults.battery_is_low_until, desk.root / "mains")])
    wait_until(lambda: desk.state() is State.ON_BATTERY)
    assert pending(desk) == 60
    (desk.root / "mains").touch()
    wait_until(lambda: not pending(desk))


@posix_only
def test_after_a_kill_it_goes_on_where_it_was(desk, model, embedded):
    files = PAPERS | {f"m{n}.txt": minutes(1, n) for n in range(150)}
    desk.index(files).with_meaning(model)
    process = desk.start("index", faults=[fault(faults.model_takes, 0.1)])
    wait_until(lambda: pending(desk) < len(files))
    process.kill()
    process.wait()
    left = pending(desk)
    embedded.clear()
    desk.index()
    assert 0 < len(embedded) == left
    assert finds_all(desk)


def test_the_signs_find_the_nearest_vectors():
    chance = np.random.default_rng(0)
    stored = vectors.unit(chance.normal(size=(5000, 384)))
    query, usable = vectors.unit(stored[:20].sum(axis=0)), np.arange(5000) != 3
    packed = vectors.pack(stored)
    found = vectors.SignIndex(vectors.columns(packed)["signs"]).candidates(query, usable, 600)
    assert set(range(20)) - set(found.tolist()) == {3}
    assert len(found) < 1200
    assert vectors.cosines(packed, query) == pytest.approx(stored @ query, abs=0.005)
