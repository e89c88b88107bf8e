"""Turns finding by meaning on and off. It loads no NumPy, so it starts quickly."""

from collections.abc import Callable
from pathlib import Path

from fuzzydesk.meaning import model
from fuzzydesk.meaning.model import DOWNLOAD, LICENCE, NAME, ModelError, is_on
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import Settings, edit_settings

__all__ = ["DOWNLOAD", "LICENCE", "NAME", "ModelError", "is_on"]


def is_undecided(settings: Settings) -> bool:
    """Whether the download is still to be offered."""
    return settings.meaning is None and not is_on(settings)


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


def switch(home: Home, on: bool) -> None:
    """The worker then makes the vectors, or removes them."""
    edit_settings(home, lambda settings: setattr(settings, "meaning", on))
