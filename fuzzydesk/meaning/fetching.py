"""Gets the model's files. This is the only code that uses the network."""

import os
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from filelock import FileLock

from fuzzydesk.meaning import model
from fuzzydesk.meaning.model import ModelError, ModelFile
from fuzzydesk.system.durable import replace_bytes

Report = Callable[[int, int], object]  # bytes so far, and in all

_TIMEOUT = 60  # seconds of silence
_READ_SIZE = 1 << 18


def has_model(folder: Path) -> bool:
    with suppress(ModelError):
        return all(model.read(folder, file) for file in model.FILES)
    return False


def download(target: Path, report: Report = lambda *_: None) -> None:
    """`HF_ENDPOINT` names a mirror, as it does for the hub's own clients."""
    hub = (os.environ.get("HF_ENDPOINT") or model.HUB).rstrip("/")
    total, found = sum(file.size for file in model.FILES), dict[ModelFile, bytes]()
    for file in model.FILES:
        url = f"{hub}/{model.REPOSITORY}/resolve/{model.REVISION}/{file.path}"
        data, before = bytearray(), sum(map(len, found.values()))
        try:
            with urlopen(url, timeout=_TIMEOUT) as answer:
                while len(data) <= file.size and (piece := answer.read(_READ_SIZE)):
                    data += piece
                    report(before + len(data), total)
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            cause = getattr(cause, "strerror", None) or cause
            raise ModelError(f"The model could not be fetched from {hub}: {cause}.") from None
        found[file] = _checked(file, bytes(data), hub)
    _store(found, target)


def copy(source: Path, target: Path) -> None:
    """From a folder that is laid out like the model's repository, or that has just the files."""
    found = {}
    for file in model.FILES:
        path = next(filter(Path.is_file, (source / file.path, source / file.name)), None)
        if not path:
            raise ModelError(f"{source} has no {file.name}, which is part of {model.REPOSITORY}.")
        with path.open("rb") as stream:
            found[file] = _checked(file, stream.read(file.size + 1), str(source))
    _store(found, target)


def _checked(file: ModelFile, data: bytes, source: str) -> bytes:
    if not file.is_intact(data):
        raise ModelError(
            f"{file.name} from {source} fails its checksum: it is damaged, "
            f"or not that of {model.REPOSITORY}."
        )
    return data


def _store(files: dict[ModelFile, bytes], target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_name(".lock")):
        for file, data in files.items():
            replace_bytes(target / file.name, data)
