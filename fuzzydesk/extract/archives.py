"""ZIP and tar archives, and single compressed files."""

import bz2
import gzip
import lzma
import os
import re
import tarfile
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cache, partial
from io import BufferedReader
from typing import IO, Any
from zipfile import ZipFile, ZipInfo

import zstandard
from pathspec import GitIgnoreSpec

from fuzzydesk.extract.errors import locked, unknown_method
from fuzzydesk.extract.source import Member, Source
from fuzzydesk.extract.text import encoding_of
from fuzzydesk.system.resources import built_in_exclusions

_ENCRYPTED, _UTF_8_NAME = 0x1, 0x800
_ZIP_METHODS = {1: "Shrink", 6: "Implode", 9: "Deflate64", 93: "Zstandard", 95: "XZ", 98: "PPMd"}
_DOT_OF_MAIL_FOLDER = re.compile(r"(?<![^/])\.(?=[^/]+/(?:cur|new)/)")  # .Sent/cur/ is not hidden


def _open_zstandard(packed: IO[bytes]) -> IO[bytes]:
    unpacker = zstandard.ZstdDecompressor()
    reader: Any = unpacker.stream_reader(packed, read_across_frames=True, closefd=False)
    return BufferedReader(reader)


_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
    b"\x28\xb5": _open_zstandard,
}


def zip_members(package: ZipFile, source: Source) -> Iterator[Member]:
    entries = [entry for entry in package.infolist() if not entry.is_dir()]
    source.budget.check_entries(entry.file_size for entry in entries)
    # Names that do not say they are UTF-8 are in whatever the packing computer used.
    unmarked = {
        entry: entry.filename.encode("cp437")
        for entry in entries
        if not (entry.flag_bits & _UTF_8_NAME or entry.filename.isascii())
        and entry.filename == entry.orig_filename  # or an extra field has given it in Unicode
    }
    encoding = encoding_of(b"\n".join(unmarked.values())) or "cp437"
    for entry in entries:
        name = unmarked[entry].decode(encoding, "replace") if entry in unmarked else entry.filename
        if not is_excluded(name := name.replace("\\", "/")):
            yield zip_member(package, entry, name)


def zip_member(package: ZipFile, entry: ZipInfo, name: str) -> Member:
    def unpack() -> IO[bytes]:
        if entry.flag_bits & _ENCRYPTED:
            raise locked()
        try:
            return package.open(entry)
        except NotImplementedError:
            method = _ZIP_METHODS.get(entry.compress_type, "an unknown method")
            raise unknown_method(method) from None

    return Member(name, unpack, entry.file_size, time.mktime((*entry.date_time, 0, 0, -1)))


def read_packed(source: Source) -> Iterator[Member]:
    decompress = _DECOMPRESSORS.get(source.stream.read(2), nullcontext)
    source.stream.seek(0)
    with decompress(source.stream) as plain:
        is_tar = plain.read(262)[257:] == b"ustar" or ".tar" in source.name.lower()[-8:]
    source.stream.seek(0)
    with decompress(source.stream) as plain:
        if is_tar:
            yield from _tar_members(plain, source)
        else:
            yield Member(os.path.splitext(os.path.basename(source.name))[0], lambda: plain)


def _tar_members(stream: IO[bytes], source: Source) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r|", encoding="utf-8") as archive:
        for entry in archive:
            source.options.progress()
            spent = source.budget.unpacked
            source.budget.check(entry.size)
            if entry.isfile() and not is_excluded(entry.name):
                unpack: Callable[[], Any] = partial(archive.extractfile, entry)
                yield Member(entry.name, unpack, entry.size, entry.mtime)
            source.budget.reach(spent + entry.size)


def is_excluded(name: str) -> bool:
    name = "/".join(step for step in name.split("/") if step not in (".", ".."))
    return _exclusions().match_file(_DOT_OF_MAIL_FOLDER.sub("", name))


@cache
def _exclusions() -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(built_in_exclusions().splitlines())
