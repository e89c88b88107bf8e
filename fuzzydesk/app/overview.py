"""The state of index and worker, for a front that stays open and asks again and again."""

from dataclasses import dataclass, field

from fuzzydesk.app.searcher import Searcher
from fuzzydesk.index.completeness import is_complete
from fuzzydesk.userdata.settings import Settings, load_settings
from fuzzydesk.userdata.store import StoreError
from fuzzydesk.worker.control import Request, Status, running_status, submit


@dataclass(frozen=True, slots=True)
class Overview:
    settings: Settings = field(default_factory=Settings)
    status: Status = field(default_factory=Status)
    documents: int = 0
    problems: int = 0
    error: str = ""
    complete: bool = True
    no_meaning: str = ""  # why it does not work although it is on


class Monitor:
    """It also has the worker repair an index that cannot be searched."""

    def __init__(self, searcher: Searcher, settings: Settings) -> None:
        self._searcher, self._settings = searcher, settings
        self._version: tuple[object, ...] = ()
        self._asked_for_repair = False

    def look(self) -> tuple[Overview, tuple[object, ...]]:
        """Also returns a value that changes whenever results may have."""
        searcher, home = self._searcher, self._searcher.home
        status = running_status(home) or Status()
        try:
            self._settings = settings = load_settings(home)
            asked, self._asked_for_repair = self._asked_for_repair, bool(searcher.trouble())
            if self._asked_for_repair:
                if not asked:
                    submit(home, Request.CHECK)
                return Overview(settings, status), self._version
            corpus = searcher.corpus()
            encoder = corpus.encoder and corpus.encoder.get()  # so that no search waits for it
            snapshot, self._version = (
                corpus.snapshot,
                (corpus, searcher.overrides(corpus), bool(encoder)),
            )
        except StoreError as error:
            return Overview(self._settings, status, error=str(error)), self._version
        problems = len(snapshot.problem_docs) + len(status.unreadable)
        complete = is_complete(home.index, settings.folders)
        no_meaning = corpus.encoder.problem if corpus.encoder else ""
        overview = Overview(
            settings, status, snapshot.count, problems, status.error, complete, no_meaning
        )
        return overview, self._version
