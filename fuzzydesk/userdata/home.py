"""Where fuzzydesk keeps the user's data, and where its cache."""

import os
import zlib
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass(frozen=True, slots=True)
class Home:
    data: Path  # what the user made, and must never lose
    cache: Path  # what can be rebuilt from their files
    shares_models_of: "Home | None" = None

    @classmethod
    def at(cls, folder: str | Path) -> "Home":
        root = Path(folder).expanduser().resolve()
        return cls(root, root / "cache")

    @classmethod
    def default(cls) -> "Home":
        if folder := os.environ.get("FUZZYDESK_HOME"):
            return cls.at(folder)
        places = platformdirs.PlatformDirs("fuzzydesk", appauthor=False)
        return cls(places.user_config_path.resolve(), places.user_cache_path.resolve())

    def create(self) -> None:
        for folder in (self.data, self.cache, self.requests):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self.cache.stat().st_mode & 0o077:
            self.cache.chmod(0o700)

    @property
    def settings(self) -> Path:
        return self.data / "settings.json"

    @property
    def corrections(self) -> Path:
        return self.data / "thesaurus.json"

    @property
    def searches(self) -> Path:
        return self.data / "searches.json"

    @property
    def layout(self) -> Path:
        return self.data / "window.json"

    @property
    def models(self) -> Path:
        """Not in the cache, as only the user may have one fetched again."""
        return (self.shares_models_of or self).data / "models"

    def lock(self, name: str) -> Path:
        """Not in the cache: a lock that is deleted while it is held keeps nobody out."""
        return self.data / f".{name}-{zlib.crc32(os.fsencode(self.cache)):08x}.lock"

    @property
    def opened(self) -> Path:
        """Copies of attachments and archive entries, for other programs to open."""
        return self.cache / "opened"

    @property
    def index(self) -> Path:
        return self.cache / "index"

    @property
    def status(self) -> Path:
        return self.cache / "status.json"

    @property
    def meaning_offered(self) -> Path:
        return self.cache / "meaning-offered"

    @property
    def requests(self) -> Path:
        return self.cache / "requests"
