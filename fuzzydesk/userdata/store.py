"""The user's own data, in versioned JSON files that are never overwritten unread."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fuzzydesk.system.durable import patiently, replace_bytes

VERSION = 1


class StoreError(Exception):
    """A file of the user's cannot be used. It has been left as it is."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path} {cause}. It was left as it is: correct it, or move it away.")


def read(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(patiently(path.read_bytes))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise StoreError(path, f"cannot be read ({error.strerror})") from None
    except (ValueError, RecursionError) as error:
        raise StoreError(path, f"is not valid JSON ({error})") from None
    if not isinstance(data, dict) or not isinstance(data.get("version", VERSION), int):
        raise StoreError(path, "does not hold fuzzydesk's data")
    if data.get("version", VERSION) > VERSION:
        raise StoreError(path, "was written by a newer fuzzydesk")
    return data


def update(path: Path, change: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    """Sets the keys that `change` returns, and keeps all others."""
    from filelock import FileLock  # slow to import, and a search never writes

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_name(".lock")):
        old = read(path)
        new = {"version": VERSION, **old, **change(old)}
        if new != old:
            text = json.dumps(new, indent=2, ensure_ascii=False) + "\n"
            # A file name that is not Unicode becomes a JSON escape.
            replace_bytes(path, text.encode("utf-8", "backslashreplace"))
