"""Gives a document that is kept as a folder the form that it has as one file."""

import os
import re
import stat
from io import BytesIO
from typing import IO
from zipfile import ZipFile

from fuzzydesk.extract.errors import in_the_cloud
from fuzzydesk.extract.limits import MAX_LOADED, too_large
from fuzzydesk.system.bundles import MAIN_PARTS
from fuzzydesk.system.file_access import is_dataless, open_shared, system_path

# As it is named in a ZIP file, which may have the whole folder in it.
MAIN_PART = re.compile(
    r"(?:[^/]+/)?(?:Index\.zip|Index/Document\.iwa|index\.(?:xml|apxl)(?:\.gz)?)"
)
LOCKS = (".iwph", ".iwpv2")  # beside the parts of a document that has a password


def packed(folder: str) -> IO[bytes]:
    """A ZIP file of the parts that can hold text."""
    data, top = BytesIO(), system_path(folder)
    with ZipFile(data, "w") as package:
        for place, _, names in os.walk(top):
            for name in names:
                part = os.path.relpath(os.path.join(place, name), top)
                if part in MAIN_PARTS or part in LOCKS or name.endswith(".iwa"):
                    content = _content(os.path.join(folder, part), data.tell())
                    package.writestr(part, content)
    data.seek(0)
    return data


def _content(path: str, so_far: int) -> bytes:
    status = os.lstat(system_path(path))
    if is_dataless(status):
        raise in_the_cloud()
    if so_far + status.st_size > MAX_LOADED:
        raise too_large("As a document, it has", MAX_LOADED)
    if not stat.S_ISREG(status.st_mode):  # links are never followed
        return b""
    with open_shared(path) as file:
        return file.read()
