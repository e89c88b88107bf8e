"""The bundled sample folder."""

import gc
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from fuzzydesk.system.paths import real_path
from fuzzydesk.system.resources import resource
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import Settings, edit_settings, load_settings
from fuzzydesk.userdata.store import StoreError


def sample_folder() -> str:
    return real_path(str(resource("sample")))


@contextmanager
def sample_home() -> Iterator[Home]:
    """A home that watches the sample, and is thrown away afterwards.

    It has the user's own model, and their choice about meaning.
    """
    own, meaning = Home.default(), None
    with suppress(StoreError):
        meaning = load_settings(own).meaning

    def set_up(settings: Settings) -> None:
        settings.add_folder(sample_folder())
        settings.meaning = meaning

    with tempfile.TemporaryDirectory(prefix="fuzzydesk-", ignore_cleanup_errors=True) as folder:
        home = replace(Home.at(folder), shares_models_of=own)
        edit_settings(home, set_up)
        try:
            yield home
        finally:
            if sys.platform == "win32":
                gc.collect()  # it deletes no mapped file, and cycles hold on to the index
