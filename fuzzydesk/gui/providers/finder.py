"""What both desktops ask for: a few results, their descriptions, and opening one."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QMimeDatabase

from fuzzydesk.app.answering import glance
from fuzzydesk.app.indexing import Request, submit
from fuzzydesk.app.searcher import Searcher, UnusableIndexError
from fuzzydesk.gui.opening import programs
from fuzzydesk.query.tree import QueryError
from fuzzydesk.results.hits import DocumentInfo, Hit
from fuzzydesk.results.wording import whereabouts
from fuzzydesk.system.durable import remove_tree
from fuzzydesk.system.printable import printable
from fuzzydesk.system.processes import own_command, start_outside
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.searches import Opening, edit_searches
from fuzzydesk.userdata.store import StoreError

_RESULTS = 10


class Description(NamedTuple):
    name: str
    place: str
    snippet: str
    icons: list[str]  # names in the icon theme, the most fitting first
    uri: str  # empty for a document inside a file


class Finder:
    """A result's id is its document's, so it outlasts this process."""

    def __init__(self, home: Home) -> None:
        self._searcher, self._types = Searcher(home), QMimeDatabase()
        self._hits: dict[str, Hit] = {}  # of the last search
        self._copies: list[Path] = []
        self._asked_for_repair = False
        self._searcher.warm_up()

    def close(self) -> None:
        for folder in self._copies:
            remove_tree(folder)

    def search(self, text: str) -> list[str]:
        """Strong results only: the desktop has no way to say that one is a guess."""
        self._hits = {}
        try:
            if text.strip() and (found := glance(self._searcher, text, _RESULTS)).strong:
                self._hits = {str(hit.id): hit for hit in found.hits}
            self._asked_for_repair = False
        except (QueryError, StoreError):
            pass
        except UnusableIndexError:
            if not self._asked_for_repair:
                submit(self._searcher.home, Request.CHECK)
                self._asked_for_repair = True
        return list(self._hits)

    def describe(self, result: str) -> Description | None:
        if not (document := self._document(result)):
            return None
        kind = self._types.mimeTypeForFile(document.name, QMimeDatabase.MatchMode.MatchExtension)
        place = whereabouts(document, self._searcher.corpus().roots)
        snippet = document.snippet.text if isinstance(document, Hit) else ""
        icons = ["folder"] if document.is_folder else [kind.iconName(), kind.genericIconName()]
        uri = "" if document.member else Path(document.path).as_uri()
        return Description(
            printable(document.heading), printable(place), printable(snippet), icons, uri
        )

    def open(self, result: str, text: str) -> None:
        """Raises OSError."""
        query = text
        with suppress(QueryError):
            found = glance(self._searcher, text, _RESULTS)
            query, self._hits = found.query, {str(hit.id): hit for hit in found.hits}
        document = self._existing(result)
        path, safe = programs.prepare(self._searcher.home, document)
        if document.member:
            self._copies.append(Path(path).parent)
        page = document.snippet.page if isinstance(document, Hit) else None
        if not safe:
            self._select(path)
        elif not programs.open_at_page(path, page):
            programs.hand_over(path)
        opening = Opening(query, document.path, document.member)
        edit_searches(self._searcher.home, lambda it: it.remember(opening))

    def show_in_folder(self, result: str) -> None:
        self._select(self._existing(result).path)

    def carry_on(self, text: str) -> None:
        start_outside(own_command(f"--query={text}"), PYINSTALLER_RESET_ENVIRONMENT="1")

    def _select(self, path: str) -> None:
        if not programs.select_in_folder([path]):
            programs.hand_over(os.path.dirname(path))

    def _existing(self, result: str) -> DocumentInfo:
        if not (document := self._document(result)):
            raise FileNotFoundError("The file is no longer in the index.")
        return document

    def _document(self, result: str) -> DocumentInfo | None:
        with suppress(ValueError, OverflowError, UnusableIndexError):
            return self._hits.get(result) or self._searcher.document(int(result))
        return None
