"""Whoosh's table of contents, made to survive a power cut and to notice damage."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any

from whoosh.fields import STORED, Schema
from whoosh.filedb.filestore import FileStorage
from whoosh.filedb.structfile import StructFile
from whoosh.index import TOC
from xxhash import xxh3_64_digest

from fuzzydesk import document, schema
from fuzzydesk.analysis import analyser
from fuzzydesk.index import stored
from fuzzydesk.index.blocks import DamagedIndexError, UnusableIndexError
from fuzzydesk.index.migration import OLD_FORMATS
from fuzzydesk.system.durable import patiently, sync_folder

INDEX_NAME = "MAIN"
INVERTED_FORMAT = 3  # raise it when the arrays that `building.py` makes change


class OutdatedIndexError(UnusableIndexError):
    """Another version wrote the index."""


def _derivation() -> str:
    fields = [(it.name, it.in_text, it.is_name) for it in schema.FIELDS]
    return json.dumps([INVERTED_FORMAT, analyser.VERSION, fields, schema.SIDECARS])


@dataclass(slots=True)
class CommitData:
    """What Whoosh has no place for. It is committed with the table of contents."""

    language: str = "english"
    format: str = field(default_factory=lambda: str(stored.FORMAT))  # of the stored documents
    extraction: int = field(default_factory=lambda: document.EXTRACTION_VERSION)
    derivation: str = field(default_factory=_derivation)  # how all the rest was made from them
    next_serial: int = 0
    sidecars: dict[str, str] = field(default_factory=dict)  # files, for those of the whole index

    @classmethod
    def parse(cls, text: bytes) -> "CommitData":
        data = json.loads(text)
        number = data["format"].split()[0]
        if number == str(stored.FORMAT):
            return cls(**data)
        if number in map(str, OLD_FORMATS):
            return cls(data["language"], number, extraction=0, derivation="")
        raise OutdatedIndexError

    @property
    def has_current_text(self) -> bool:
        return (self.format, self.extraction) == (str(stored.FORMAT), document.EXTRACTION_VERSION)

    @property
    def is_current(self) -> bool:
        return self.has_current_text and self.derivation == _derivation()


class SealedStorage(FileStorage):
    """Ends each table of contents with a line of `CommitData` and a checksum.

    Whoosh's own storage stops reading before them, so its `open_dir` works too.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__(str(folder))
        self.data = CommitData()  # that of the last one read, and for the next one written
        self.checksum = b""

    def rename_file(self, oldname: str, newname: str, safe: bool = False) -> None:
        folder = Path(self.folder)
        with (folder / oldname).open("r+b") as file:
            line = b"\n" + json.dumps(asdict(self.data)).encode()
            checksum = xxh3_64_digest(file.read() + line)
            file.write(line + checksum)
            file.flush()
            os.fsync(file.fileno())
        sync_folder(folder)  # the files that it names must be there before it is
        super().rename_file(oldname, newname, safe)
        sync_folder(folder)  # and it must be there before the old ones go

    def delete_file(self, name: str) -> None:
        # Whoosh would also take those of a merge that is under way. The writer sees to them.
        if not name.endswith(".arrays"):
            super().delete_file(name)

    def open_file(self, name: str, **kwargs: Any) -> StructFile:
        data = patiently(Path(self.folder, name).read_bytes)
        if xxh3_64_digest(data[:-8]) != data[-8:]:
            raise DamagedIndexError(f"{name} fails its checksum")
        contents, _, line = data[:-8].rpartition(b"\n")
        self.data, self.checksum = CommitData.parse(line), data[-8:]
        return StructFile(BytesIO(contents), name=name, **kwargs)

    def read_contents(self) -> TOC:
        return TOC.read(self, INDEX_NAME, schema=_ANY_SCHEMA)

    def is_unchanged(self, checksum: bytes) -> bool:
        """Whether the only table of contents has this checksum. Quicker than reading it."""
        with suppress(OSError):
            names = [name for name in os.listdir(self.folder) if name.endswith(".toc")]
            if len(names) == 1:
                with open(os.path.join(self.folder, names[0]), "rb", buffering=0) as file:
                    file.seek(-8, os.SEEK_END)
                    return file.read() == checksum
        return False

    def committed_files(self) -> list[str]:
        """The latest table of contents, and then all the files that it names."""
        contents = self.read_contents()
        files = [file for listed in contents.segments for file in listed.files]
        return [f"_{INDEX_NAME}_{contents.generation}.toc", *files, *self.data.sidecars.values()]


_ANY_SCHEMA = Schema(path=STORED)  # any schema spares Whoosh unpickling the real one
