"""Gives a document that is kept as a folder the form that it has as one file."""

import os
import stat
from collections.abc import Iterable
from io import BytesIO
from typing import IO
from zipfile import ZipFile

from fuzzydesk.extract.errors import in_the_cloud
from fuzzydesk.extract.limits import MAX_LOADED, BudgetError, too_large
from fuzzydesk.extract.source import Member, Parts, Source
from fuzzydesk.system.bundles import NEW_MAIN_PARTS, OLD_MAIN_PARTS
from fuzzydesk.system.file_access import is_dataless, open_shared, system_path

LOCKS = (".iwph", ".iwpv2")  # beside the parts of a document that has a password


def packed(folder: str) -> IO[bytes]:
    """A ZIP file of the parts that can hold text."""
    data, top = BytesIO(), system_path(folder)
    with ZipFile(data, "w") as package:
        for place, _, names in os.walk(top):
            for name in names:
                part = os.path.relpath(os.path.join(place, name), top)
                if _holds_text(part):
                    package.writestr(part, _content(os.path.join(folder, part), data.tell()))
    data.seek(0)
    return data


def from_entries(folder: str, entries: Iterable[Member], source: Source) -> Parts:
    """The same, from an archive. Its other entries stay members, and so does a plain XML file."""
    data, modified, failure = BytesIO(), None, None
    with ZipFile(data, "w") as package:
        for entry in entries:
            part = entry.name[len(folder) + 1 :]
            if not _holds_text(part) or part == "index.xml":
                yield entry
                continue
            source.budget.count_member()
            try:
                _check_size(data.tell() + (entry.size or 0))
                with entry.open() as stream:
                    content, modified = stream.read(MAX_LOADED), entry.modified
            except BudgetError:
                raise
            except Exception as error:
                failure = error
            else:
                source.budget.spend(len(content))
                package.writestr(part, content)
    if failure:
        yield Member.failing(folder, failure)
    elif package.filelist:
        yield Member.of(folder, data.getvalue(), modified)


def _holds_text(part: str) -> bool:
    return part in (*NEW_MAIN_PARTS, *OLD_MAIN_PARTS, *LOCKS) or part.endswith(".iwa")


def _check_size(size: int) -> None:
    if size > MAX_LOADED:
        raise too_large("As a document, it has", MAX_LOADED)


def _content(path: str, so_far: int) -> bytes:
    status = os.lstat(system_path(path))
    if is_dataless(status):
        raise in_the_cloud()
    _check_size(so_far + status.st_size)
    if not stat.S_ISREG(status.st_mode):  # links are never followed
        return b""
    with open_shared(path) as file:
        return file.read()
