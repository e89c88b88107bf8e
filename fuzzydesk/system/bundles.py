"""Documents that macOS keeps as a folder, and shows as one file."""

import os
import re
import stat
from collections.abc import Collection
from contextlib import suppress

from fuzzydesk.system.file_access import is_in_the_cloud, system_path

NAME = re.compile(r"\.(?:pages|numbers|key)$", re.IGNORECASE)
# Matches up to the end of such a folder's name, in a path that goes on.
IN_A_BUNDLE = re.compile(r".*?\.(?:pages|numbers|key)(?=[/\\])", re.IGNORECASE | re.DOTALL)
NEW_MAIN_PARTS = ("Index.zip", "Index/Document.iwa")
OLD_MAIN_PARTS = ("index.xml.gz", "index.xml", "index.apxl.gz", "index.apxl")
_BESIDE_AN_OLD_ONE = {"buildVersionHistory.plist", "QuickLook", "thumbs", "Contents"}


def main_part_among(parts: Collection[str]) -> str | None:
    """By their paths inside it. A web site has an `index.xml` too, but among other files."""
    tops = {part.partition("/")[0] for part in parts if not part.startswith((".", "__MACOSX"))}
    is_apples = len(tops) == 1 or not tops.isdisjoint(_BESIDE_AN_OLD_ONE)
    return next(filter(parts.__contains__, NEW_MAIN_PARTS + OLD_MAIN_PARTS * is_apples), None)


def main_part_in_zip(names: Collection[str]) -> str | None:
    """It may have the document's whole folder in it."""
    folder = os.path.commonprefix([it for it in names if not it.startswith("__MACOSX")])
    inside = {name.removeprefix(folder[: folder.find("/") + 1]): name for name in names}
    return main_part_among(names) or inside.get(main_part_among(inside) or "")


def main_part(folder: str) -> os.stat_result | None:
    """The state of the file that every save rewrites. None if the folder is no such document."""
    if NAME.search(folder) and not is_in_the_cloud(folder):
        with suppress(OSError):
            parts = os.listdir(system_path(folder))
            if main := main_part_among(
                [NEW_MAIN_PARTS[1] if it == "Index" else it for it in parts]
            ):
                status = os.lstat(system_path(os.path.join(folder, os.path.normpath(main))))
                return status if stat.S_ISREG(status.st_mode) else None
    return None


def bundle_around(path: str) -> str:
    """The document that the path is part of, or else the path itself."""
    found = IN_A_BUNDLE.match(path)
    return found[0] if found and main_part(found[0]) else path
