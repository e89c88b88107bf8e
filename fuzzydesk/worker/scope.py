"""Which paths belong in the index."""

import os
from pathlib import Path

from pathspec import GitIgnoreSpec

from fuzzydesk.bundled import resource
from fuzzydesk.files import is_within
from fuzzydesk.home import Home
from fuzzydesk.settings import Settings


def built_in_exclusions() -> str:
    return resource("exclusions.txt").read_text("utf-8")


def check_exclusion(pattern: str) -> None:
    """Raises ValueError with a message for the user."""
    try:
        GitIgnoreSpec.from_lines([pattern])
    except ValueError:
        raise ValueError(f"“{pattern}” is not a valid gitignore pattern") from None


class Scope:
    def __init__(self, settings: Settings, home: Home) -> None:
        # Innermost first: a folder that was chosen itself is not bound by the patterns around it.
        self.roots = sorted({os.path.realpath(path) for path in settings.folders}, reverse=True)
        for pattern in settings.exclusions:
            check_exclusion(pattern)
        self._patterns = GitIgnoreSpec.from_lines(
            built_in_exclusions().splitlines() + settings.exclusions
        )
        self.left_out = {str(home.cache), str(home.data), *settings.forgotten}

    def root_of(self, path: str) -> str | None:
        return next((root for root in self.roots if is_within(path, root)), None)

    def skips(self, root: str, path: str, is_folder: bool) -> bool:
        """Whether a walk from `root` that has reached the path's parent leaves the path out."""
        if path in self.left_out or (is_folder and path in self.roots):
            return True
        return self._patterns.match_file(path[len(root) :].lstrip(os.sep) + "/" * is_folder)

    def excluding_pattern(self, path: str) -> str | None:
        """The pattern that keeps a file out, or one of the folders above it."""
        root = self.root_of(path) or path
        below = Path(path).relative_to(root)
        for place in [*(f"{folder}/" for folder in below.parents[-2::-1]), str(below)]:
            result = self._patterns.check_file(place)
            if result.include and result.index is not None:
                return str(self._patterns.patterns[result.index].pattern)
        return None

    def includes(self, path: str, is_folder: bool) -> bool:
        root = self.root_of(path)
        if root is None:
            return False
        folders = (str(parent) for parent in Path(path).parents if len(str(parent)) > len(root))
        if any(self.skips(root, folder, True) for folder in folders):
            return False
        return path == root or not self.skips(root, path, is_folder)
