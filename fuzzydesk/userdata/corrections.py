"""What the user has taught the thesaurus. It is kept as words, so it outlives any index."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from fuzzydesk.userdata import store
from fuzzydesk.userdata.home import Home

DEFAULT_STRENGTH = 0.8


@dataclass(frozen=True, slots=True)
class Link:
    """Replaces what the files say of two words, both ways round. A strength of 0 cuts it."""

    term: str  # in the query language
    word: str
    strength: float


@dataclass(frozen=True, slots=True)
class Judgement:
    """A result marked as relevant or not, and how far that moved each link."""

    query: str
    path: str
    member: str
    relevant: bool
    steps: tuple[Link, ...]
    message: int = 0  # its key in a mailbox, where a rebuild may number its name anew
    digest: int = 0  # of its text, by which it is known after a rename

    def is_about(self, query: str, path: str, member: str, message: int) -> bool:
        if (self.query, self.path) != (query, path):
            return False
        if self.message and message:
            attachments = (it.partition("/")[2] for it in (self.member, member))
            return self.message == message and len(set(attachments)) == 1
        return self.member == member


Correction = Link | Judgement


def load_corrections(home: Home) -> list[Correction]:
    """Oldest first."""
    return _parse(home, store.read(home.corrections))


def edit_corrections(home: Home, edit: Callable[[list[Correction]], list[Correction]]) -> None:
    def change(data: dict[str, Any]) -> dict[str, Any]:
        return {"corrections": list(map(asdict, edit(_parse(home, data))))}

    store.update(home.corrections, change)


def undo(home: Home, correction: Correction) -> None:
    edit_corrections(home, lambda known: [other for other in known if other != correction])


def _parse(home: Home, data: dict[str, Any]) -> list[Correction]:
    try:
        return [
            _judgement(it) if "query" in it else _link(it) for it in data.get("corrections", [])
        ]
    except (TypeError, KeyError, ValueError):
        raise store.StoreError(home.corrections, "has a correction of an unknown form") from None


def _link(data: dict[str, Any]) -> Link:
    link = Link(str(data["term"]), str(data["word"]), float(data["strength"]))
    if not -1 <= link.strength <= 1:
        raise ValueError
    return link


def _judgement(data: dict[str, Any]) -> Judgement:
    query, path, member = (str(data[key]) for key in ("query", "path", "member"))
    steps = tuple(map(_link, data["steps"]))
    message, digest = (int(data.get(key, 0)) % 2**64 for key in ("message", "digest"))
    return Judgement(query, path, member, bool(data["relevant"]), steps, message, digest)
