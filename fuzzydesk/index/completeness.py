"""Whether the index has all files. A file beside it says so, and a kill leaves that file absent."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from fuzzydesk.system.durable import replace_bytes

_NAME = "complete.json"


def mark_complete(index: Path, roots: list[str]) -> None:
    replace_bytes(index / _NAME, json.dumps(roots).encode())


def mark_incomplete(index: Path) -> None:
    (index / _NAME).unlink(missing_ok=True)


def is_complete(index: Path, folders: Iterable[str]) -> bool:
    try:
        scanned = json.loads((index / _NAME).read_bytes())
    except (OSError, ValueError):
        scanned = []
    return all(os.path.realpath(folder) in scanned for folder in folders)
