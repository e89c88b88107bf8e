"""Documents that macOS keeps as a folder, and shows as one file."""

import os
import stat
from contextlib import suppress

from fuzzydesk.system.file_access import system_path

EXTENSIONS = (".pages", ".numbers", ".key")
MAIN_PARTS = (
    "Index.zip",
    os.path.join("Index", "Document.iwa"),
    *(name + packing for name in ("index.xml", "index.apxl") for packing in ("", ".gz")),
)


def main_part(folder: str) -> os.stat_result | None:
    """The state of the file that every save rewrites. None if the folder is no such document."""
    for name in MAIN_PARTS if folder.lower().endswith(EXTENSIONS) else ():
        with suppress(OSError):
            status = os.lstat(system_path(os.path.join(folder, name)))
            if stat.S_ISREG(status.st_mode):
                return status
    return None


def bundle_around(path: str) -> str:
    """The document that the path is part of, or else the path itself."""
    lowered = path.lower()
    for extension in EXTENSIONS:
        if extension + os.sep in lowered:
            folder = path
            while folder != (above := os.path.dirname(folder)):
                if main_part(folder := above):
                    return folder
    return path
