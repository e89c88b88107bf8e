"""The bundled sample folder."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from fuzzydesk.system.paths import real_path
from fuzzydesk.system.resources import resource
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import edit_settings


def sample_folder() -> str:
    return real_path(str(resource("sample")))


@contextmanager
def sample_home() -> Iterator[Home]:
    """A home that watches the sample, and is thrown away afterwards."""
    with tempfile.TemporaryDirectory(prefix="fuzzydesk-", ignore_cleanup_errors=True) as folder:
        home = Home.at(folder)
        edit_settings(home, lambda settings: settings.add_folder(sample_folder()))
        yield home
