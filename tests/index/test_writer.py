import random

import numpy as np
import pytest

from fuzzydesk.index.merging import next_merge
from fuzzydesk.index.patterns import Word
from fuzzydesk.index.reader import IndexReader
from fuzzydesk.schema import CORRELATIONS
from fuzzydesk.thesaurus.lookup import Thesaurus
from tests.desk import Desk, contents, entry, learn_anew

WORDS = "Spark sparks tax taxes résumé C++ 上海 well\ufffeknown the rain rail wood fish".split()


def text(chance):
    return " ".join(chance.choices(WORDS, k=chance.choice([0, 3, 12, 1500])))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_after_random_changes_the_index_equals_a_fresh_one(desk, tmp_path_factory, seed):
    chance, files = random.Random(seed), {}
    writer = desk.writer()
    for _ in range(25):
        written = {f"{chance.randrange(30)}.txt": text(chance) for _ in range(chance.randrange(5))}
        deleted = chance.sample(sorted(files), min(len(files), chance.randrange(3)))
        files = {name: files[name] for name in files if name not in deleted} | written
        writer.update(
            [entry(str(desk.folder / name), content) for name, content in written.items()],
            [str(desk.folder / name) for name in deleted],
        )
        while parts := next_merge(writer.snapshot.readers, purge=chance.random() < 0.1):
            writer.merge(parts)
    learn_anew(writer)

    fresh = Desk(tmp_path_factory.mktemp("fresh"))
    fresh.folder = desk.folder
    fresh.load(files)
    assert contents(desk.searcher.snapshot()) == contents(fresh.searcher.snapshot())
    for query in ("spark", "tax -rain", '"well known" OR fis*'):
        worn, clean = ({n: hit.score for n, hit in it.hits(query).items()} for it in (desk, fresh))
        assert worn == pytest.approx(clean, abs=1e-5)


def test_a_stored_row_equals_one_worked_out_at_query_time(desk):
    chance = random.Random(0)
    words = ["".join(chance.choices("bcdfgklmnprt", k=6)) for _ in range(300)]
    texts = (chance.choices(words[start : start + 150], k=90) for start in [0, 50, 150] * 200)
    snapshot = desk.load({f"{n}.txt": " ".join(t) for n, t in enumerate(texts)}).searcher.snapshot()
    thesaurus, matrix = Thesaurus(snapshot), snapshot.sidecars[CORRELATIONS]
    assert len(matrix["stems"]) == len(words)
    for stem in matrix["stems"][::10].tolist():
        pattern = Word((stem,))
        stored = thesaurus.links(pattern, snapshot.postings_of(pattern))
        fresh = thesaurus.fresh_links(snapshot.term_freqs(pattern), np.array([stem], np.uint64))
        assert np.shares_memory(stored.strengths, matrix["strengths"])
        assert stored.stems.tolist() == fresh.stems.tolist()
        assert stored.strengths == pytest.approx(fresh.strengths, rel=1e-4)


def test_a_snapshot_outlives_the_files_it_was_made_from(desk):
    before = IndexReader(desk.load({"a.txt": "alpha", "b.txt": "beta"}).home.index).snapshot()
    expected = contents(before)
    writer = desk.writer()
    writer.update([], [str(desk.folder / "a.txt")])
    writer.purge()
    assert (before.count, writer.snapshot.size) == (2, 1)
    assert contents(before) == expected


def test_a_word_that_only_a_deleted_file_had_whole(desk):
    desk.load(
        {f"{n}.txt": f"the cap\ufffetions kiln glaze {n}" for n in range(3)} | {"x.txt": "tea"}
    )
    writer, gone = desk.writer(), str(desk.folder / "gone.txt")
    writer.update([entry(gone, "cap tions"), entry(str(desk.folder / "y.txt"), "soup")], [])
    writer.update([], [gone])
    learn_anew(writer)
    assert [found.word for found in desk.searcher.related("kiln")] == ["glaze"]
