"""fuzzydesk and its peers, behind one interface. Each indexes a folder of files."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path
from typing import Any, Protocol

from benchmarks.datasets import model_folder
from fuzzydesk.userdata.home import Home

RECOLL_PYTHON = "/usr/bin/python3"  # Debian's python3-recoll is not for a virtual environment


class Engine(Protocol):
    name: str

    def index(self, folder: Path) -> None: ...

    def rank(self, queries: list[str], limit: int) -> list[list[str]]:
        """The paths of each query's best files."""


class Fuzzydesk:
    def __init__(self, home: Path, model: str = "default", meaning: bool = False) -> None:
        self.home, self._model, self._meaning = home, model, meaning
        variant = model if model != "default" else "with meaning" if meaning else ""
        self.name = f"fuzzydesk, {variant}" if variant else "fuzzydesk"
        self.environment = {**os.environ, "FUZZYDESK_HOME": str(home)}

    @staticmethod
    def command(*arguments: object) -> list[str]:
        return [sys.executable, "-m", "fuzzydesk", *map(str, arguments)]

    def index_command(self, folder: Path) -> list[str]:
        return self.command("index", folder)

    @property
    def complete_marker(self) -> Path:
        """It appears when all words are searchable."""
        return Home.at(self.home).index / "complete.json"

    def turn_meaning_on(self) -> None:
        _run(self.command("meaning", "on", "--model", model_folder()), environment=self.environment)

    def index(self, folder: Path) -> None:
        if self._meaning:
            self.turn_meaning_on()
        _run(self.index_command(folder), environment=self.environment)

    def rank(self, queries: list[str], limit: int) -> list[list[str]]:
        rankings: list[list[str]] = [[]]
        for line in self._batch(queries, limit, "--paths", "--weak"):
            rankings[-1].append(line) if line else rankings.append([])
        return rankings[:-1]

    def milliseconds(self, queries: list[str]) -> list[float]:
        """For the best 20 of each, with snippets and breakdowns."""
        return [answer["elapsed_ms"] for answer in self.answers(queries, 20)]

    def answers(self, queries: list[str], limit: int) -> list[dict[str, Any]]:
        return list(map(json.loads, self._batch(queries, limit, "--json")))

    def _batch(self, queries: list[str], limit: int, *options: str) -> list[str]:
        command = self.command("search", "-", *options, "--limit", limit, "--model", self._model)
        return _run(command, "\n".join(queries) + "\n", self.environment).splitlines()


class Recoll:
    """With its defaults, in a private configuration folder. A query matches any of its terms."""

    name = "Recoll"

    def __init__(self, home: Path) -> None:
        self.home, self.environment = home, dict(os.environ)

    @staticmethod
    def is_installed() -> bool:
        return shutil.which("recollindex") is not None

    def index_command(self, folder: Path) -> list[str]:
        self.home.mkdir(parents=True, exist_ok=True)
        if not (configuration := self.home / "recoll.conf").exists():
            configuration.write_text(f'topdirs = "{folder}"\n')
        return ["recollindex", "-c", str(self.home)]

    def index(self, folder: Path) -> None:
        _run(self.index_command(folder))

    def rank(self, queries: list[str], limit: int) -> list[list[str]]:
        return [answer["paths"] for answer in self._batch(queries, limit, "paths")]

    def milliseconds(self, queries: list[str]) -> list[float]:
        return [answer["elapsed_ms"] for answer in self._batch(queries, 20, "snippets")]

    def _batch(self, queries: list[str], limit: int, output: str) -> list[dict[str, Any]]:
        script = Path(__file__).with_name("recoll_client.py")
        command = [RECOLL_PYTHON, "-I", str(script), str(self.home), str(limit), output]
        return list(map(json.loads, _run(command, "\n".join(queries) + "\n").splitlines()))


class Tantivy:
    """The ceiling. It reads only UTF-8 text, and a query matches any of its terms."""

    name = "tantivy"
    _CLIENT = (sys.executable, "-I", str(Path(__file__).with_name("tantivy_client.py")))

    def __init__(self, home: Path) -> None:
        self.home, self.environment = home, dict(os.environ)

    def index_command(self, folder: Path) -> list[str]:
        return [*self._CLIENT, "index", str(self.home), str(folder)]

    def milliseconds(self, queries: list[str]) -> list[float]:
        lines = _run([*self._CLIENT, "search", str(self.home)], "\n".join(queries) + "\n")
        return [json.loads(line)["elapsed_ms"] for line in lines.splitlines()]


class StockWhoosh:
    name = "Whoosh, BM25F"

    def __init__(self, home: Path) -> None:
        self._home = home

    def index(self, folder: Path) -> None:
        from whoosh import analysis, fields, index

        self._home.mkdir(parents=True)
        text = fields.TEXT(analysis.StemmingAnalyzer())
        self._index = index.create_in(self._home, fields.Schema(path=fields.STORED, text=text))
        with self._index.writer(limitmb=512) as writer:
            for path in folder.rglob("*.txt"):
                writer.add_document(path=str(path), text=path.read_text("utf-8"))

    def rank(self, queries: list[str], limit: int) -> list[list[str]]:
        from whoosh import qparser

        parser = qparser.QueryParser("text", self._index.schema, group=qparser.OrGroup)
        with self._index.searcher() as searcher:
            found = (searcher.search(parser.parse(query), limit=limit) for query in queries)
            return [[hit["path"] for hit in hits] for hits in found]


class Fts5:
    name = "SQLite FTS5"

    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:")

    def index(self, folder: Path) -> None:
        self._database.execute(
            "CREATE VIRTUAL TABLE files USING fts5(path UNINDEXED, text, tokenize=porter)"
        )
        rows = ((str(path), path.read_text("utf-8")) for path in folder.rglob("*.txt"))
        self._database.executemany("INSERT INTO files VALUES (?, ?)", rows)

    def rank(self, queries: list[str], limit: int) -> list[list[str]]:
        select = "SELECT path FROM files WHERE files MATCH ? ORDER BY rank LIMIT ?"
        any_word = (" OR ".join(f'"{word}"' for word in query.split()) for query in queries)
        return [
            [path for (path,) in self._database.execute(select, (it, limit))] for it in any_word
        ]


def _run(command: list[str], stdin: str = "", environment: dict[str, str] | None = None) -> str:
    options: dict[str, Any] = {"capture_output": True, "check": True, "encoding": "utf-8"}
    return subprocess.run(command, input=stdin, env=environment, **options).stdout  # noqa: PLW1510
