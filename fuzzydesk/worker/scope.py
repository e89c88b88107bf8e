"""Which paths belong in the index."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from pathspec import GitIgnoreSpec, RegexPattern

from fuzzydesk.bundled import built_in_exclusions
from fuzzydesk.files import is_within
from fuzzydesk.home import Home
from fuzzydesk.settings import Settings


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
        self._reached: dict[str, bool] = {}
        self._left_out = {str(home.cache), str(home.data), *settings.forgotten}
        texts = [_text(it) for it in self._patterns.patterns if it.include]
        names = _expressions(f"/{text}" for text in texts if "/" not in text)
        self._by_name = _any_of(names + [re.escape(Path(it).name) + "$" for it in self._left_out])
        paths = _expressions(text for text in texts if "/" in text)
        self._by_path = _any_of(paths) if paths else None

    def root_of(self, path: str) -> str | None:
        return next((root for root in self.roots if is_within(path, root)), None)

    def skips(self, root: str, path: str, is_folder: bool) -> bool:
        """Whether a walk from `root` that has reached the path's parent leaves the path out."""
        if path in self._left_out or (is_folder and path in self.roots):
            return True
        folder, name = os.path.split(path)
        if is_folder or self.sieve(root, folder)(name):
            return self._patterns.match_file(path[len(root) :].lstrip(os.sep) + "/" * is_folder)
        return False

    def sieve(self, root: str, folder: str) -> Callable[[str], object]:
        """A quick test of a file's name in this folder, which all skipped files pass.

        Trying each pattern on each file would be most of a scan's time.
        """
        by_name, by_path = self._by_name, self._by_path
        if by_path is None:
            return by_name.match
        inside = (folder[len(root) :].replace(os.sep, "/") + "/").lstrip("/")
        return lambda name: by_name.match(name) or by_path.match(inside + name)

    def excluding_pattern(self, path: str) -> str | None:
        """The pattern that keeps a file out, or one of the folders above it."""
        root = self.root_of(path) or path
        below = Path(path).relative_to(root)
        for place in [*(f"{folder}/" for folder in below.parents[-2::-1]), str(below)]:
            result = self._patterns.check_file(place)
            if result.include and result.index is not None:
                return _text(self._patterns.patterns[result.index])
        return None

    def includes(self, path: str, is_folder: bool) -> bool:
        root = self.root_of(path)
        if root is None:
            return False
        if path == root:
            return True
        return self._reaches(root, os.path.dirname(path)) and not self.skips(root, path, is_folder)

    def _reaches(self, root: str, folder: str) -> bool:
        if folder not in self._reached:
            above = (
                str(it) for it in (Path(folder), *Path(folder).parents) if len(str(it)) > len(root)
            )
            self._reached[folder] = not any(self.skips(root, it, True) for it in above)
        return self._reached[folder]


def _text(pattern: RegexPattern) -> str:
    return str(pattern.pattern).rstrip("\r\n")


def _expressions(patterns: Iterable[str]) -> list[str]:
    """Of those that can match a file, to be matched from the start."""
    compiled = GitIgnoreSpec.from_lines(it for it in patterns if not it.endswith("/")).patterns
    sources = (re.sub(r"\(\?P<\w+>", "(?:", str(it.regex.pattern)) for it in compiled if it.regex)
    return [it[1:] if it[0] == "^" else f".*?{it}" for it in sources]


def _any_of(expressions: list[str]) -> re.Pattern[str]:
    # Most start with a star, and together they need only one pass over the text.
    star = "[^/]*"
    endings = "|".join(it.removeprefix(star) for it in expressions if it.startswith(star))
    others = [it for it in expressions if not it.startswith(star)]
    return re.compile("|".join([*others, f"{star}(?:{endings or '(?!)'})"]), re.DOTALL)
