"""What the user has chosen."""

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields
from types import NoneType
from typing import Any

import Stemmer

from fuzzydesk.system.paths import is_within, real_path
from fuzzydesk.userdata import store
from fuzzydesk.userdata.home import Home

LANGUAGES = tuple(name for name in Stemmer.algorithms() if "porter" not in name)


@dataclass(slots=True)
class Settings:
    folders: list[str] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)  # left out, though inside `folders`
    language: str = "english"
    exclusions: list[str] = field(default_factory=list)  # after the built-in patterns
    recognise_scans: bool = True
    image_folders: list[str] = field(default_factory=list)  # where pictures are read too
    paused: bool = False
    meaning: bool | None = None  # None until the user has chosen

    def add_folder(self, folder: str) -> None:
        if folder not in self.folders:
            self.folders.append(folder)
        self.forgotten = [path for path in self.forgotten if path != folder]

    def read_images(self, folder: str, wanted: bool) -> None:
        self.image_folders = [path for path in self.image_folders if not is_within(path, folder)]
        if wanted:
            self.image_folders.append(folder)

    def remove_folder(self, folder: str) -> None:
        """Other watched folders inside or around it stay."""
        self.folders = [path for path in self.folders if path != folder]
        self.image_folders = [path for path in self.image_folders if path != folder]

    def forget_folder(self, folder: str) -> None:
        """With all that is below it, also where a watched folder is around it."""
        self.read_images(folder, False)
        self.folders = [path for path in self.folders if not is_within(real_path(path), folder)]
        self.forgotten = [
            path
            for path in dict.fromkeys([*self.forgotten, folder])
            if any(is_within(path, real_path(watched)) for watched in self.folders)
        ]


def load_settings(home: Home) -> Settings:
    return _parse(home, store.read(home.settings))


def edit_settings(home: Home, edit: Callable[[Settings], object]) -> None:
    def change(data: dict[str, Any]) -> dict[str, Any]:
        settings = _parse(home, data)
        edit(settings)
        return asdict(settings)

    store.update(home.settings, change)


def _parse(home: Home, data: dict[str, Any]) -> Settings:
    settings = Settings()
    for name in (known.name for known in fields(Settings) if known.name in data):
        value, kind = data[name], type(getattr(settings, name))
        kind = bool if kind is NoneType and value is not None else kind
        items = value if isinstance(value, list) else []
        if not isinstance(value, kind) or not all(isinstance(item, str) for item in items):
            raise store.StoreError(home.settings, f"has the wrong kind of value for “{name}”")
        setattr(settings, name, list(value) if isinstance(value, list) else value)
    if settings.language not in LANGUAGES:
        raise store.StoreError(home.settings, f"names an unknown language, “{settings.language}”")
    settings.folders = [os.path.abspath(os.path.expanduser(path)) for path in settings.folders]
    return settings
