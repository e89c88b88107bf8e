"""GNOME Shell's and KRunner's interfaces. Each method has its D-Bus name and signatures."""

from collections.abc import Callable
from typing import Any, NamedTuple

from fuzzydesk.gui.providers.finder import Description, Finder

_GONE = Description("No longer there", "", "", ["text-x-generic"], "")
_SHOW_IN_FOLDER = "folder"
_POSSIBLE_MATCH = 30  # KRunner's type; an exact match would push programs aside


class Method(NamedTuple):
    takes: str
    gives: str
    answer: Callable[..., Any]


def gnome_shell(finder: Finder) -> dict[str, Method]:
    def metas(results: list[str]) -> list[dict[str, tuple[str, str]]]:
        # The shell drops them all unless each one is described.
        described = ((result, finder.describe(result) or _GONE) for result in results)
        return [
            {
                "id": ("s", result),
                "name": ("s", it.name),
                "description": ("s", "  ·  ".join(filter(None, (it.place, it.snippet)))),
                "gicon": ("s", " ".join([". GThemedIcon", *it.icons])),
            }
            for result, it in described
        ]

    return {
        "GetInitialResultSet": Method("as", "as", lambda terms: finder.search(" ".join(terms))),
        # Afresh: one more word can bring up files that were no results before.
        "GetSubsearchResultSet": Method(
            "asas", "as", lambda _, terms: finder.search(" ".join(terms))
        ),
        "GetResultMetas": Method("as", "aa{sv}", metas),
        "ActivateResult": Method("sasu", "", lambda it, terms, _: finder.open(it, " ".join(terms))),
        "LaunchSearch": Method("asu", "", lambda terms, _: finder.carry_on(" ".join(terms))),
    }


def krunner(finder: Finder) -> dict[str, Method]:
    def match(text: str) -> list[tuple[object, ...]]:
        described = ((result, finder.describe(result)) for result in finder.search(text))
        return [
            (
                f"{result} {text}",  # `Run` is not told the query
                it.name,
                it.icons[0],
                _POSSIBLE_MATCH,
                0.8 - 0.01 * rank,
                {"subtext": ("s", it.place), "urls": ("as", [it.uri] if it.uri else [])},
            )
            for rank, (result, it) in enumerate(described)
            if it
        ]

    def run(match_id: str, action: str) -> None:
        result, _, text = match_id.partition(" ")
        if action == _SHOW_IN_FOLDER:
            finder.show_in_folder(result)
        else:
            finder.open(result, text)

    actions = [(_SHOW_IN_FOLDER, "Show in Folder", "document-open-folder")]
    return {
        "Actions": Method("", "a(sss)", lambda: actions),
        "Match": Method("s", "a(sssida{sv})", match),
        "Run": Method("ss", "", run),
    }
