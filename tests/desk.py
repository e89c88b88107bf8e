"""A folder of real files with a real index, and ways to use both."""

import gc
import json
import os
import pickle
import subprocess
import sys
import time
from bisect import bisect_right
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from fuzzydesk.app.meaning import get_model
from fuzzydesk.app.searcher import Searcher
from fuzzydesk.document import Document, Section
from fuzzydesk.index.entry import Stamp, make_entry
from fuzzydesk.index.writer import IndexWriter
from fuzzydesk.schema import FIELDS, TITLE
from fuzzydesk.thesaurus.learning import SIDECAR_BUILDERS, learn
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import edit_settings
from fuzzydesk.worker.control import Request, State, running_status
from fuzzydesk.worker.running import carry_out
from fuzzydesk.worker.scan import volumes

PROJECT = Path(__file__).resolve().parents[1]
SHARED = (PROJECT.parent / "shared").resolve()
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")

NOTES = {
    "cluster.txt": "Our Hadoop cluster runs Spark and MapReduce jobs on big data stored in HDFS.",
    "nightly.txt": "The nightly MapReduce job failed again. One Hadoop node had a full disk.",
    "migration.txt": "We move the Hadoop jobs from MapReduce to Spark before the summer.",
    "course.txt": "Course notes: Hadoop stores the data in HDFS, and Spark does the computing.",
    "intro.txt": "An Introduction to Big Data with Spark and MapReduce",
    "bread.txt": "Mix flour, water and salt. Let the dough rise, then bake it in a hot oven.",
    "pizza.txt": "Knead the dough from flour and water, top with tomato, and bake in the oven.",
    "soup.txt": "Simmer a big onion with tomato and salt. Store the soup in the fridge.",
    "cake.txt": "Beat butter and sugar, fold in the flour, and bake until the top is golden.",
    "lisbon.txt": "The flight to Lisbon leaves at noon. The hotel is a big house near the castle.",
    "packing.txt": "Pack the passport, the flight tickets and the hotel booking for the summer.",
    "japan.txt": "Travel notes: take the train from Tokyo to Kyoto, and book the hotel early.",
}


def wait_until(condition, seconds=60):
    """The deadline only keeps a failure from hanging; it measures nothing."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result


def entry(path, text, title=""):
    return make_entry(path, Stamp(len(text), 0, 0, 0), Document([Section(text)], {TITLE: title}))


def learn_anew(writer):
    with writer.commit() as commit:
        learn(writer.snapshot).add_to(commit)


class Desk:
    def __init__(self, root):
        self.root = root.resolve()
        self.folder = self.root / "files"
        self.folder.mkdir(exist_ok=True)
        self.home = Home.at(self.root / "home")
        self.searcher = Searcher(self.home)
        self.environment = {
            **os.environ,
            "FUZZYDESK_HOME": str(self.home.data),
            "PYTHONPATH": str(PROJECT),
        }
        self._processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            family = []
            with suppress(psutil.Error):
                family = psutil.Process(process.pid).children(recursive=True)
            for member in [process, *family]:
                with suppress(psutil.Error):
                    member.kill()
            process.wait()
            process.stdout.close()
        for note in self.root.glob("faults*.failed"):
            pytest.fail(f"A fault could not be applied:\n{note.read_text()}")

    def write(self, files):
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def settle(self, **values):
        def change(settings):
            settings.add_folder(str(self.folder))
            for key, value in values.items():
                setattr(settings, key, value)

        edit_settings(self.home, change)
        return self

    def with_meaning(self, model):
        get_model(self.home, model)
        return self.settle(meaning=True)

    def index(self, files=()):
        self.write(dict(files)).settle()._stand_back()
        if program := os.environ.get("FUZZYDESK_PROGRAM"):  # to test a frozen one
            subprocess.run([program, "index"], env=self.environment, check=True)
        else:
            carry_out(self.home, [Request.SCAN, Request.EMBED], "a test", lambda _: None)
            self._stand_back()
        return self

    def _stand_back(self):
        """Windows lets nobody change or delete a file that this process has mapped."""
        if sys.platform == "win32":
            self.searcher = Searcher(self.home)
            gc.collect()

    def writer(self, language="english"):
        self.home.create()
        return IndexWriter(self.home.index, language, SIDECAR_BUILDERS)

    def load(self, texts):
        """Straight into the index, for tests of the model that need many."""
        writer = self.writer()
        writer.update([entry(str(self.folder / name), text) for name, text in texts.items()], [])
        learn_anew(writer)
        return self

    def unplug(self, monkeypatch, mount_point=None):
        """Indexes the folder while it is on a drive, and takes that away. Returns where to."""
        mount_point = mount_point or self.folder
        with monkeypatch.context() as patch:
            mounts = volumes.mount_table() | {str(mount_point): False}
            patch.setattr(volumes, "mount_table", lambda: mounts)
            carry_out(self.settle().home, [Request.SCAN], "a test", lambda _: None)
        return mount_point.rename(self.root / "away")

    def watch(self, *faults):
        """A running `fuzzydesk watch` that has caught up."""
        self.write({"first.txt": "primer"})
        process = self.start("watch", self.folder, faults=faults)
        self.wait_for("primer", ["first.txt"])
        wait_until(lambda: self.state() is State.IDLE)
        return process

    def in_every_process(self, *faults):
        """For all commands from now on, and for their readers too."""
        (self.root / "sitecustomize.py").write_text(self._applying(faults))
        self.environment["PYTHONPATH"] += os.pathsep + str(self.root)

    def state(self):
        return (status := running_status(self.home)) and status.state

    def serial(self):
        """It grows by one for each document that is written."""
        return int(self.searcher.snapshot().columns.serial.max())

    def label(self, path, member=""):
        name = Path(os.path.relpath(path, self.folder)).as_posix()
        return f"{name}:{member}" if member else name

    def hits(self, query, **options):
        ranking = self.searcher.search(query, **options)
        return {self.label(hit.path, hit.member): hit for hit in ranking.hits(ranking.order())}

    def strong(self, query):
        return [name for name, hit in self.hits(query).items() if not hit.weak]

    def found(self, query):
        """The literal matches."""
        ranking = self.searcher.search(query, exact_only=True)
        entries = map(ranking.snapshot.entry, ranking.order().tolist())
        return sorted(self.label(found.path, found.member) for found in entries)

    def wait_for(self, query, names):
        wait_until(lambda: self.found(query) == sorted(names))

    def problems(self):
        return {self.label(e.path, e.member): e.problem.reason for e in self.searcher.problems()}

    def index_bytes(self):
        while True:
            self.searcher.snapshot()  # on Windows, an old one would keep its files on the disk
            if sys.platform == "win32":
                gc.collect()
            with suppress(FileNotFoundError, PermissionError):  # a commit came in between
                files = (
                    path
                    for path in self.home.cache.rglob("*.*")
                    if path.suffix not in (".lock", ".tmp")
                )
                return b"".join(map(Path.read_bytes, files))

    def run(self, *arguments, stdin=None, cwd=None, **environment):
        self._stand_back()
        return subprocess.run(
            [sys.executable, "-m", "fuzzydesk", *map(str, arguments)],
            input=stdin,
            cwd=cwd,
            env={**self.environment, **environment},
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=300,
            check=False,
        )

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)

    def start(self, *arguments, faults=()):
        code = f"{self._applying(faults)}\nfrom fuzzydesk.__main__ import main\nmain()"
        process = subprocess.Popen(
            [sys.executable, "-c", code, *map(str, arguments)],
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )
        self._processes.append(process)
        return process

    def _applying(self, faults):
        file = self.root / f"faults{len(list(self.root.glob('faults*')))}"
        file.write_bytes(pickle.dumps(faults))
        return f"import tests.faults\ntests.faults.apply({str(file)!r})"


def contents(snapshot):
    """All that a search can learn of an index, whatever its segments are."""
    documents = {}
    for part in snapshot.readers:
        segment, docs = part.segment, part.live.nonzero()[0].tolist()
        words = {doc: [] for doc in docs}
        for declared in FIELDS:
            if not (field := segment.field(declared)):
                continue
            spellings, starts = field.dictionary.spellings.to_list(), field.starts.tolist()
            numbers, positions = field.by_word.by_span().between(0, field.tokens)
            found = list(zip(positions.tolist(), (spellings[it] for it in numbers), strict=True))
            for position, word in found + [(it, "") for it in {*field.gaps.tolist()} - {*starts}]:
                if (owner := bisect_right(starts, position) - 1) in words:
                    words[owner].append((declared.name, position - starts[owner], word))
        for doc in docs:
            stored, passages = segment.stored.entry(doc), segment.text_of(doc)
            text = "".join(map(passages.passage, range(len(passages))))
            assert (stored.path, stored.member) not in documents
            documents[stored.path, stored.member] = (text, sorted(words[doc]), stored.problem)
    return documents
