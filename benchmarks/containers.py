"""The same files in each archive, photos, and archive bombs: python -m benchmarks.containers"""

import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import py7zr
import rars
from PIL import Image

from benchmarks.datasets import SHARED, Collection
from benchmarks.engines import Fuzzydesk
from benchmarks.measuring import measure, print_table
from fuzzydesk.app.searcher import Searcher
from fuzzydesk.userdata.home import Home

_PHOTOS = 10_000

Files = Iterator[tuple[str, bytes]]


def _texts() -> Files:
    texts = Collection(SHARED / "linux-doc").documents()
    return ((f"{number}.txt", text.encode()) for number, (_, text) in enumerate(texts))


def _bomb() -> Files:
    return ((f"{number}.txt", b"word " * 20_000_000) for number in range(25))


def _loose(files: Files, folder: Path) -> None:
    for name, data in files:
        (folder / name).write_bytes(data)


def _zip(files: Files, folder: Path) -> None:
    with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files:
            archive.writestr(name, data)


def _7z(files: Files, folder: Path) -> None:
    quickly = [{"id": py7zr.FILTER_LZMA2, "preset": 1}]
    with py7zr.SevenZipFile(folder / "a.7z", "w", filters=quickly) as archive:
        for name, data in files:
            archive.writestr(data, name)


def _rar(files: Files, folder: Path, solid: bool = False) -> None:
    builder = rars.RarBuilder(compression=1, solid=solid)
    for name, data in files:
        builder.add_bytes(data, name)
    builder.write(str(folder / "a.rar"))


def _photos(folder: Path) -> None:
    picture, tags = Image.new("RGB", (64, 48)), Image.Exif()
    tags.get_ifd(0x8769)[0x9003] = "2019:07:14 12:00:00"
    for number in range(_PHOTOS):
        tags[0x10E] = f"Holiday, day {number}"
        picture.save(folder / f"IMG_{number}.jpg", exif=tags)


def _indexed(make: Callable[[Path], None]) -> Sequence[object]:
    with tempfile.TemporaryDirectory() as scratch:
        engine, folder = Fuzzydesk(Path(scratch, "home")), Path(scratch, "files")
        folder.mkdir()
        make(folder)
        run = measure(engine.index_command(folder), engine.environment)
        searcher = Searcher(Home.at(engine.home))
        counts = f"{searcher.document_count():,}", len(searcher.problems())
    return f"{run.seconds:.1f} s", f"{run.megabytes:.0f} MB", *counts


def main() -> None:
    folders: dict[str, Callable[[Path], None]] = {
        "linux-doc as files": partial(_loose, _texts()),
        "as ZIP": partial(_zip, _texts()),
        "as 7z": partial(_7z, _texts()),
        "as RAR": partial(_rar, _texts()),
        "as solid RAR": partial(_rar, _texts(), solid=True),
        f"{_PHOTOS:,} photos with captions": _photos,
        "a 7z file that unpacks to 2.5 GB": partial(_7z, _bomb()),
    }
    rows = ((what, *_indexed(make)) for what, make in folders.items())
    print_table("First index", ["", "time", "memory", "documents", "listed as unread"], rows)


if __name__ == "__main__":
    main()
