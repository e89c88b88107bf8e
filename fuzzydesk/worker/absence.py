"""Says why a file is not in the index."""

import os

from fuzzydesk.home import Home
from fuzzydesk.settings import load_settings
from fuzzydesk.worker.scope import Scope


def why_not_indexed(home: Home, path: str) -> str:
    """`path` has its links resolved."""
    scope = Scope(load_settings(home), home)
    if not os.path.lexists(path):
        return "There is no such file."
    if os.path.isdir(path):
        return "It is a folder, and only files are results."
    if skip := scope.skip_of(path, False):
        return skip.why
    if not os.path.isfile(path):
        return "It is not an ordinary file."
    return "It has not been read yet."
