"""Search collections in BEIR format, as folders of text files."""

import gzip
import json
import os
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs
import regex

from benchmarks.measuring import made
from fuzzydesk.meaning import fetching, model

SHARED = Path(__file__).resolve().parents[2] / "shared" / "collections"
EXCERPT = 2500
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")  # many scripts write vowels as marks

Judgements = dict[str, dict[str, int]]


@dataclass(frozen=True)
class Collection:
    folder: Path
    boolean: bool = False  # use `queries-boolean.jsonl`, which is in our query language

    @property
    def name(self) -> str:
        return f"{self.folder.name} Boolean" if self.boolean else self.folder.name

    @property
    def is_topical(self) -> bool:
        """Whether it counts toward the mean. The others ask for one known file instead."""
        return not self.boolean and not self.folder.name.startswith(("linux-doc", "qmsum", "xquad"))

    def documents(self) -> Iterator[tuple[str, str]]:
        for record in _records(next(self.folder.glob("corpus.jsonl*"))):
            yield record["_id"], f"{record.get('title', '')}\n{record['text']}"

    def write_files(self, target: Path) -> Path:
        target.mkdir(parents=True)
        for name, text in self.documents():
            (target / f"{name}.txt").write_text(text, "utf-8")
        return target

    def queries(self) -> dict[str, str]:
        """Those that have judgements. Prose is reduced to its words, in lower case."""
        judged = self.judgements()
        file = self.folder / ("queries-boolean.jsonl" if self.boolean else "queries.jsonl")
        texts = {row["_id"]: row["text"] for row in _records(file) if row["_id"] in judged}
        if self.boolean:
            return texts
        return {key: " ".join(_WORD.findall(text.lower())) for key, text in texts.items()}

    def judgements(self) -> Judgements:
        places = (self.folder / name for name in ("qrels.tsv", "qrels/test.tsv", "qrels/dev.tsv"))
        judged: Judgements = {}
        for line in next(filter(Path.exists, places)).read_text("utf-8").splitlines()[1:]:
            query, document, grade = line.split("\t")
            judged.setdefault(query, {})[document] = int(grade)
        return judged


@dataclass(frozen=True)
class Household:
    """One household's folder, and model-labelled queries of several kinds, typed as they are."""

    folder: Path = SHARED.parent / "household"

    def write_files(self, target: Path) -> Path:
        for record in _records(self.folder / "files.jsonl.gz"):
            path = target / record["path"]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(record["text"], "utf-8")
            modified = time.mktime(time.strptime(record["modified"], "%Y-%m-%d"))
            os.utime(path, (modified, modified))
        return target

    def queries(self) -> dict[str, list[tuple[str, dict[str, int]]]]:
        """By kind, each with the grades of its relevant files, by path. `nothing` has none."""
        found: dict[str, list[tuple[str, dict[str, int]]]] = {}
        for record in _records(self.folder / "queries.jsonl"):
            found.setdefault(record["kind"], []).append((record["text"], record["relevant"]))
        return found


def model_folder() -> Path:
    """The embedding model, fetched once for all tests and benchmarks."""
    folder = platformdirs.user_cache_path("fuzzydesk-development") / model.NAME
    if not fetching.has_model(folder):
        fetching.download(folder)
    return folder


def write_excerpts(source: Collection, target: Path, count: int) -> Path:
    """A large folder of random excerpts, a thousand to a subfolder."""
    text = "\n".join(text for _, text in source.documents())
    chance = random.Random(0)
    for number in range(count):
        folder = target / f"{number // 1000:03}"
        folder.mkdir(parents=True, exist_ok=True)
        start = chance.randrange(len(text) - EXCERPT)
        (folder / f"{number}.txt").write_text(text[start : start + EXCERPT], "utf-8")
    return target


def excerpts_in(work: Path, count: int) -> Path:
    source = Collection(SHARED / "linux-doc")
    return made(work / f"excerpts-{count}", lambda target: write_excerpts(source, target, count))


def _records(file: Path) -> Iterator[dict[str, Any]]:
    with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
        yield from (json.loads(line) for line in lines if line.strip())
