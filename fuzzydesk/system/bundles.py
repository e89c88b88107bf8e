"""Documents that macOS keeps as a folder, and shows as one file."""

import os
import re
import stat
from contextlib import suppress

from fuzzydesk.system.file_access import is_in_the_cloud, system_path

EXTENSIONS = (".pages", ".numbers", ".key")
_IN_A_PATH = re.compile(rf"\.(?:pages|numbers|key)(?={re.escape(os.sep)})", re.IGNORECASE)
MAIN_PARTS = (
    "Index.zip",
    os.path.join("Index", "Document.iwa"),
    *(name + packing for name in ("index.xml", "index.apxl") for packing in ("", ".gz")),
)


def main_part(folder: str) -> os.stat_result | None:
    """The state of the file that every save rewrites. None if the folder is no such document."""
    if not folder.lower().endswith(EXTENSIONS) or is_in_the_cloud(folder):
        return None
    for name in MAIN_PARTS:
        with suppress(OSError):
            status = os.lstat(system_path(os.path.join(folder, name)))
            if stat.S_ISREG(status.st_mode):
                return status
    return None


def bundle_around(path: str) -> str:
    """The document that the path is part of, or else the path itself."""
    ends = (found.end() for found in _IN_A_PATH.finditer(path))
    return next((path[:end] for end in ends if main_part(path[:end])), path)
