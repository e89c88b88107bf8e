"""Reads an exclusion as people write it: a gitignore pattern, or simply a path."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from fuzzydesk.system.paths import composed, is_within, real_path, spelled_as_on_disk

_SPECIAL = re.compile(r"[\\\[\]*?]|^[#!]| $")
_ESCAPE = re.compile(r"\\([\\\[\]*?#! ])")
_BRACKET = re.compile(r"(?<!\\)[\[\]]|^#")
# `[2020]` and `[final draft]` repeat a character, which nobody does in a set of characters.
_NO_CHARACTER_SET = re.compile(r"\[(?!\[?:)[^\]]*?([^\W_])[^\]]*?\1[^\]]*\]")
_HERE = re.compile(r"\.\.?(?:[/\\]|$)")


def check_exclusion(line: str) -> None:
    """Raises ValueError with a message for the user."""
    if not any(map(_is_valid, _readings(line.removeprefix("!")))) or not line.removeprefix("!"):
        raise ValueError(f"“{line}” is neither a path nor a valid gitignore pattern")


def patterns_of(line: str, root: str) -> list[str]:
    """The gitignore patterns that an exclusion stands for in one watched folder."""
    sign, text = "!" if line.startswith("!") else "", line.removeprefix("!")
    readings = [*_readings(re.sub(r"^\.[/\\]", "/", text))]
    if (below := _below(text, root)) and sign + below != "!/*":
        readings += _readings(below)
    return [composed(sign + it) for it in dict.fromkeys(readings) if _is_valid(it)]


def as_stored(line: str, roots: list[str], working_folder: str | None = None) -> str:
    """Settles what only this moment can: where a relative path starts, and if it is literal."""
    sign, text = "!" if line.startswith("!") else "", line.removeprefix("!")
    in_root = any(_exists(os.path.join(root, text.lstrip("/"))) for root in roots)
    if working_folder and not text.startswith(("~", "/")):
        path = os.path.normpath(os.path.join(working_folder, text))
        watched = any(is_within(real_path(path), root) for root in roots)
        is_path = _HERE.match(text) or (os.path.dirname(text.rstrip("/")) and _exists(path))
        if is_path and watched and (_HERE.match(text) or not in_root):
            text = path
    if text and os.sep == "/" and (in_root or _exists(os.path.expanduser(text))):
        text = _escaped(text)
    return sign + text


def as_typed(line: str) -> str:
    """Undoes the escaping of `as_stored`, to tell whether two lines are the same."""
    return composed(_ESCAPE.sub(r"\1", line))


def _readings(text: str) -> Iterator[str]:
    """Where a text could be a pattern or a name, it is both: leaving out too little leaks."""
    forms = [text]
    if "\\" in text[1:] and text[0] != "\\":
        forms.append(text.replace("\\", "/"))
    for form in forms:
        if not _NO_CHARACTER_SET.search(form):
            yield form
        yield _BRACKET.sub(r"\\\g<0>", form)


def _below(text: str, root: str) -> str | None:
    """An absolute path as a pattern from the root on. None if it is no such path, or elsewhere."""
    path = os.path.expanduser(text)
    if not os.path.isabs(path) or "\0" in path:
        return None
    steps, root = Path(path).parts, spelled_as_on_disk(root)
    for depth in range(len(steps), 0, -1):
        head = os.path.join(*steps[:depth])
        for place in map(_resolved, {head, _ESCAPE.sub(r"\1", head)}):
            if place == root or (is_within(place, root) and os.path.islink(head)):
                linked = map(_escaped, Path(place).relative_to(root).parts)
                return "/" + ("/".join([*linked, *steps[depth:]]) or "*")
    # `/home` alone stays a pattern, for a folder of that name in the watched one.
    return "/*" if len(steps) > 2 and is_within(root, _resolved(path)) else None


def _resolved(path: str) -> str:
    return spelled_as_on_disk(os.path.realpath(path))


def _exists(path: str) -> bool:
    return "\0" not in path and os.path.lexists(spelled_as_on_disk(os.path.abspath(path)))


def _escaped(name: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", name)


def _is_valid(pattern: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        return False
    return True


class Patterns:
    """Gitignore patterns, each with the line that it came from."""

    def __init__(self, patterns: Iterable[tuple[str, str]], ignore_case: bool) -> None:
        self._fold = str.lower if ignore_case else str
        pairs = [(self._fold(pattern), line) for pattern, line in patterns if pattern]
        pairs = [pair for pair in pairs if not ignore_case or _is_valid(pair[0])]
        compiled = GitIgnoreSpec.from_lines(pattern for pattern, _ in pairs).patterns
        # pathspec also matches all that is below a folder. These match only the thing itself, so
        # that bringing a folder back leaves the other patterns in force inside it.
        self._rules = [
            (re.compile(re.sub(r"\(\?P<\w+>/\)", "/$", str(it.regex.pattern))), it.include, line)
            for it, (_, line) in zip(compiled, pairs, strict=True)
            if it.regex
        ][::-1]

    def excluding(self, path: str) -> str | None:
        """The folders around it are for the caller to ask about."""
        path = self._fold(path)
        last = (line if excludes else None for it, excludes, line in self._rules if it.search(path))
        return next(last, None)

    def brings_back(self, path: str) -> bool:
        return any(it.search(self._fold(path)) for it, excludes, _ in self._rules if not excludes)
