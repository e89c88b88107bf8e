"""Turns finding by meaning on and off. Importing it loads no NumPy."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from fuzzydesk.meaning import model
from fuzzydesk.meaning.model import DOWNLOAD, LICENCE, NAME, ModelError, is_on
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import Settings, edit_settings

__all__ = ["DOWNLOAD", "LICENCE", "NAME", "ModelError", "is_on"]


def is_undecided(settings: Settings) -> bool:
    """Whether the download is still to be offered."""
    return settings.meaning is None and not is_on(settings) and find_spec("onnxruntime") is not None


def offer_once(home: Home, settings: Settings) -> bool:
    """For a front that cannot take an answer. True only the first time."""
    is_due = is_undecided(settings) and not home.meaning_offered.exists()
    if is_due:
        home.meaning_offered.touch()
    return is_due


def needs_download(home: Home) -> bool:
    from fuzzydesk.meaning import fetching  # no search may load what reaches the network

    return not fetching.has_model(model.folder_of(home))


def get_model(
    home: Home, source: Path | None = None, report: Callable[[int, int], object] = lambda *_: None
) -> None:
    """From that folder; or else from the hub, unless it is here already."""
    from fuzzydesk.meaning import fetching

    if source:
        fetching.copy(source, home.models / model.NAME)
    elif needs_download(home):
        fetching.download(home.models / model.NAME, report)


def runtime_problem(home: Home) -> str:
    """Why the model cannot be run; empty if it can."""
    from fuzzydesk.meaning.encoder import LazyEncoder

    encoder = LazyEncoder(model.folder_of(home))
    encoder.get()
    return encoder.problem


def switch(home: Home, on: bool) -> None:
    """The worker then makes the vectors, or removes them."""
    edit_settings(home, lambda settings: setattr(settings, "meaning", on))


def without_meaning(problem: str) -> str:
    return f"Files are not found by meaning. {problem}"
