"""What a reader is given, and what it gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import IO

from fuzzydesk.document import Document, Earlier
from fuzzydesk.extract.limits import Budget


@dataclass(frozen=True, slots=True)
class Options:
    scratch: Path | None = None  # for members too large for memory; None is the system's
    recognise_scans: bool = False
    recognise_images: bool = False
    progress: Callable[[], None] = lambda: None  # called now and then, while a file is not stuck
    at_message: Callable[[int], None] = lambda _: None  # is told the key, and 0 afterwards
    languages: tuple[str, ...] = ()  # of the user's files, the most common first


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    stream: IO[bytes]  # seekable, and at its start
    size: int
    options: Options
    budget: Budget
    earlier: Earlier | None = None
    is_imported: bool = False  # its text becomes part of another document's


@dataclass(frozen=True, slots=True)
class Member:
    """A message, attachment or archive entry. It can be opened until the next one is asked for."""

    name: str
    open: Callable[[], IO[bytes]]
    size: int | None = None
    modified: float | None = None
    key: int = 0  # this and the next: what a message is known by, and a hash of what it says
    digest: int = 0
    is_object: bool = False  # a part of a document, such as a formula, which need have no text
    # For a message that is no file of its own. It is read by this, and `open` writes it out.
    parts: "Callable[[], Parts] | None" = None

    @classmethod
    def of(cls, name: str, data: bytes, modified: float | None = None) -> "Member":
        return cls(name, lambda: BytesIO(data), len(data), modified)

    @classmethod
    def failing(cls, name: str, error: Exception) -> "Member":
        """One that is only listed, with the reason why it cannot be read."""

        def refuse() -> IO[bytes]:
            raise error

        return cls(name, refuse)


# A format that can hold other files yields them, and its own text if it has any.
Parts = Iterator[Document | Member]
Reader = Callable[[Source], Document | Parts]
