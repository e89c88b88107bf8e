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
    if scope.root_of(path) is None:
        return "It is outside the folders that are searched."
    if pattern := scope.excluding_pattern(path):
        return f"The exclusion “{pattern}” leaves it out."
    if not scope.includes(path, False):
        return "It is in a folder that was forgotten, or in fuzzydesk's own."
    if not os.path.isfile(path):
        return "It is not an ordinary file."
    return "It has not been read yet."
