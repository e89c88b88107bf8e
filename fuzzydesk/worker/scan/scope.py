"""Which paths belong in the index."""

import os
import re
import stat
from collections.abc import Callable, Iterable
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple, TypeVar

from pathspec import GitIgnoreSpec

from fuzzydesk.system.file_access import is_marked_hidden
from fuzzydesk.system.paths import composed, ignores_case, is_within
from fuzzydesk.system.resources import built_in_exclusions
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import Settings
from fuzzydesk.worker.scan.clutter import HIDDEN, MAIL_SUBFOLDERS, clutter_kind, is_mail_folder
from fuzzydesk.worker.scan.exclusions import Patterns, check_exclusion, patterns_of

Answer = TypeVar("Answer")


class Cause(Enum):
    OUTSIDE = auto()
    FORGOTTEN = auto()
    PATTERN = auto()
    CLUTTER = auto()
    MARKED_HIDDEN = auto()  # this and the next are for a walk to find
    LINK = auto()


class Skip(NamedTuple):
    path: str  # the file itself, or the outermost folder around it that is left out
    cause: Cause
    detail: str = ""  # the pattern, or the kind of clutter

    @property
    def why(self) -> str:
        name = os.path.basename(self.path)
        return {
            Cause.FORGOTTEN: "It is in a folder that was forgotten, or in fuzzydesk's own.",
            Cause.PATTERN: f"The exclusion “{self.detail}” leaves it out.",
            Cause.CLUTTER: f"It is in “{name}”, which is {self.detail}. “!{name}/” brings it back.",
            Cause.MARKED_HIDDEN: f"“{name}” is marked as hidden. “!{name}” brings it back.",
        }.get(self.cause, "It is outside the folders that are searched.")


class Scope:
    def __init__(self, settings: Settings, home: Home) -> None:
        # Innermost first: a folder that was chosen itself is not bound by the patterns around it.
        self.roots = sorted({os.path.realpath(path) for path in settings.folders}, reverse=True)
        for line in settings.exclusions:
            check_exclusion(line)
        self._left_out = {str(home.cache), str(home.data), *settings.forgotten}
        self._rules = {root: _Rules(root, settings, self._left_out) for root in self.roots}
        self._folders: dict[str, Skip | None] = {}

    def refresh(self) -> None:
        """Before a scan: a folder may since have become a cache, or a mail folder."""
        self._folders = {}

    def root_of(self, path: str) -> str | None:
        return next((root for root in self.roots if is_within(path, root)), None)

    def skips(self, root: str, path: str, is_folder: bool) -> bool:
        """Whether a walk from `root` that has reached the path's parent leaves the path out."""
        return (is_folder and path in self.roots) or bool(self._skip(root, path, is_folder))

    def sieve(self, root: str, folder: str) -> Callable[[str], object]:
        """A quick test of a file's name in this folder, which all skipped files pass.

        Trying each pattern on each file would be most of a scan's time.
        """
        by_name, by_path = self._rules[root].by_name, self._rules[root].by_path
        if by_path is None:
            return by_name.match
        inside = (folder[len(root) :].replace(os.sep, "/") + "/").lstrip("/")
        return lambda name: by_name.match(name) or by_path.match(inside + name)

    def includes(self, path: str, is_folder: bool) -> bool:
        return self.skip_of(path, is_folder) is None

    def skip_of(self, path: str, is_folder: bool) -> Skip | None:
        root = self.root_of(path)
        if root is None:
            return Skip(path, Cause.OUTSIDE)
        if path == root:
            return None
        if skip := self._folder_skip(root, os.path.dirname(path)):
            return skip
        return self._skip(root, path, is_folder)

    def hides(self, root: str, path: str, status: os.stat_result) -> bool:
        """Whether an attribute leaves it out. For a name with a dot, the patterns decide."""
        if not is_marked_hidden(status) or os.path.basename(path).startswith("."):
            return False
        rules, tail = self._rules[root], "/" if stat.S_ISDIR(status.st_mode) else ""
        return rules.skips_hidden and not rules.ask(Patterns.brings_back, path, tail)

    def reveals(self, path: str, member: str) -> bool:
        """Whether a `!pattern` asks for this very file, so that its secrets are indexed too."""
        root = self.root_of(path)
        return root is not None and any(
            self._rules[root].ask(Patterns.brings_back, path, tail)
            for tail in ("", f"/{member}" if member else "")
        )

    def _folder_skip(self, root: str, folder: str) -> Skip | None:
        known = self._folders
        if folder not in known:
            steps, place, skip = Path(folder).relative_to(root).parts, root, None
            for step, following in zip(steps, [*steps[1:], ""], strict=False):
                place = os.path.join(place, step)
                if skip := self._skip(root, place, True, following in MAIL_SUBFOLDERS):
                    break
            known[folder] = skip
        return known[folder]

    def _skip(self, root: str, path: str, is_folder: bool, like_mail: bool = False) -> Skip | None:
        """`like_mail` stands in for a look at a folder that is offline."""
        if path in self._left_out:
            return Skip(path, Cause.FORGOTTEN)
        (folder, name), rules = os.path.split(path), self._rules[root]
        if not is_folder and not self.sieve(root, folder)(name):
            return None
        tail = "/" if is_folder else ""
        line = rules.ask(Patterns.excluding, path, tail)
        if not line and rules.ask(Patterns.brings_back, path, tail):
            return None
        if not line and name.startswith(".") and rules.skips_hidden:
            is_mail = is_folder and (
                is_mail_folder(path) or (like_mail and not os.path.isdir(path))
            )
            line = None if is_mail else HIDDEN
        if line:
            return Skip(path, Cause.PATTERN, line)
        kind = is_folder and clutter_kind(path)
        return Skip(path, Cause.CLUTTER, kind) if kind else None


class _Rules:
    """The patterns of one watched folder."""

    def __init__(self, root: str, settings: Settings, left_out: Iterable[str]) -> None:
        self._root = root
        lines, chosen = built_in_exclusions().splitlines(), settings.exclusions
        # `!.*` lifts that one built-in pattern. It asks for no key file, and for no secret.
        lifted = {f"!{it}" for it in lines if f"!{it}" in chosen and it not in chosen}
        self.skips_hidden = f"!{HIDDEN}" not in lifted
        built_in = [(it, it) for it in lines if it != HIDDEN and f"!{it}" not in lifted]
        own = [
            (it, line) for line in chosen if line not in lifted for it in patterns_of(line, root)
        ]
        self._exact, self._folded = Patterns(built_in + own, False), Patterns(built_in + own, True)
        texts = [it for it, _ in built_in + own if it and it[0] not in "!#"] + [HIDDEN]
        names = _expressions(f"/{text}" for text in texts if "/" not in text)
        self.by_name = _any_of(names + [re.escape(Path(it).name) + "$" for it in left_out])
        paths = _expressions(text for text in texts if "/" in text)
        self.by_path = _any_of(paths) if paths else None

    def ask(self, question: Callable[[Patterns, str], Answer], path: str, tail: str) -> Answer:
        """The file system is asked about letter case only where that would change the answer."""
        relative = composed(path[len(self._root) :].lstrip(os.sep).replace(os.sep, "/") + tail)
        exact, folded = question(self._exact, relative), question(self._folded, relative)
        return folded if bool(exact) != bool(folded) and ignores_case(path) else exact


def _expressions(patterns: Iterable[str]) -> list[str]:
    """To be matched from the start, in any letter case: they find all files that may match."""
    texts = [it for it in patterns if not it.endswith("/")]
    if any("[!" in it or "[^" in it for it in texts):
        return [""]  # ignoring case would make such a set smaller
    compiled = GitIgnoreSpec.from_lines(texts).patterns
    sources = (re.sub(r"\(\?P<\w+>", "(?:", str(it.regex.pattern)) for it in compiled if it.regex)
    # A name in another Unicode form can match these only once it is composed.
    accents = [r".*[^\0-\x7f]"] if any(not it.isascii() or "?" in it for it in texts) else []
    return [it[1:] if it[0] == "^" else f".*?{it}" for it in sources] + accents


def _any_of(expressions: list[str]) -> re.Pattern[str]:
    # Most start with a star, and together they need only one pass over the text.
    star = "[^/]*"
    endings = "|".join(it.removeprefix(star) for it in expressions if it.startswith(star))
    others = [it for it in expressions if not it.startswith(star)]
    either = "|".join([*others, f"{star}(?:{endings or '(?!)'})"])
    return re.compile(either, re.DOTALL | re.IGNORECASE)
