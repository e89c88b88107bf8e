"""Whoosh's storage, made to survive a power cut and to notice damage."""

import json
import os
import unicodedata
from io import BytesIO
from pathlib import Path
from typing import Any

import Stemmer
from whoosh.filedb.filestore import FileStorage
from whoosh.filedb.structfile import StructFile
from whoosh.index import TOC
from xxhash import xxh3_64_digest

from fuzzydesk.files import patiently, sync_folder
from fuzzydesk.index.arrayfile import DamagedIndexError
from fuzzydesk.index.codec import schema

# Raise the number whenever the files, the analyser or what is extracted changes.
FORMAT = f"3 stemmer-{Stemmer.version()} unicode-{unicodedata.unidata_version}"
_WITH_READABLE_TEXT = ("2", "3")  # `Segment.entry` reads these, which saves offline text
INDEX_NAME = "MAIN"


class OutdatedIndexError(Exception):
    """The index was written in another format."""


class SealedStorage(FileStorage):
    """Ends each table of contents with a line of JSON and a checksum.

    The JSON, `notes`, says what Whoosh has no place for, and is committed with the rest.
    """

    def __init__(self, folder: Path, for_stored_text: bool = False) -> None:
        super().__init__(str(folder))
        self._for_stored_text = for_stored_text
        self.notes: dict[str, Any] = {}
        self.seal = b""

    def rename_file(self, oldname: str, newname: str, safe: bool = False) -> None:
        folder = Path(self.folder)
        with (folder / oldname).open("r+b") as file:
            notes = b"\n" + json.dumps({**self.notes, "format": FORMAT}).encode()
            checksum = xxh3_64_digest(file.read() + notes)
            file.write(notes + checksum)
            file.flush()
            os.fsync(file.fileno())
        sync_folder(folder)  # the files that it names must be there before it is
        super().rename_file(oldname, newname, safe)
        sync_folder(folder)  # and it must be there before the old ones go

    def open_file(self, name: str, **kwargs: Any) -> StructFile:
        data = patiently(Path(self.folder, name).read_bytes)
        if xxh3_64_digest(data[:-8]) != data[-8:]:
            raise DamagedIndexError(f"{name} fails its checksum")
        contents, _, notes = data[:-8].rpartition(b"\n")
        self.notes, self.seal = json.loads(notes), data[-8:]
        found = self.notes.pop("format")
        if found != FORMAT and not (
            self._for_stored_text and found.split()[0] in _WITH_READABLE_TEXT
        ):
            raise OutdatedIndexError
        return StructFile(BytesIO(contents), name=name, **kwargs)

    def read_contents(self) -> TOC:
        return TOC.read(self, INDEX_NAME, schema=_SCHEMA)


_SCHEMA = schema()
