"""Files for `trial.py`, in the formats whose codecs a frozen program loses most easily."""

import bz2
import lzma
from pathlib import Path

import py7zr
import rars
from PIL import ExifTags, Image
from trial import SPECIMEN_TEXT


def write_specimens(folder: Path) -> None:
    folder.mkdir()
    text = (SPECIMEN_TEXT + "\n").encode() * 20
    (folder / "a.txt.bz2").write_bytes(bz2.compress(text))
    (folder / "a.txt.xz").write_bytes(lzma.compress(text))
    for codec in ("LZMA2", "PPMD", "ZSTD", "BROTLI"):
        filters = [{"id": getattr(py7zr, f"FILTER_{codec}")}]
        with py7zr.SevenZipFile(folder / f"{codec}.7z", "w", filters=filters) as archive:
            archive.writestr(text, "a.txt")
    rar = rars.RarBuilder()
    rar.add_bytes(text, "a.txt")
    (folder / "a.rar").write_bytes(rar.to_bytes())
    exif = Image.Exif()
    exif[ExifTags.Base.ImageDescription] = SPECIMEN_TEXT
    for kind in ("jpg", "png", "tif", "webp"):
        Image.new("RGB", (8, 8)).save(folder / f"a.{kind}", exif=exif)
