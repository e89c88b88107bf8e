"""The boxes of ISO's media files: the notes of a HEIC photo, and of a QuickTime film.

The libraries for HEIC either come under the GPL or are no longer kept, and notes need no decoder.
"""

from collections.abc import Iterator
from io import BytesIO
from typing import IO

_MAX_NOTES = 16 << 20


def boxes(stream: IO[bytes], start: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """The type of each, and where its content starts and ends."""
    while start + 8 <= end:
        stream.seek(start)
        size, kind, skipped = _number(stream, 4), stream.read(4), 8
        if size == 1:
            size, skipped = _number(stream, 8), 16
        if size < skipped:  # the last one may leave it open
            size = end - start
        yield kind, start + skipped, min(start + size, end)
        start += size


def children(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    return ((kind, data[start:end]) for kind, start, end in boxes(BytesIO(data), 0, len(data)))


def content(stream: IO[bytes], size: int, *path: bytes) -> bytes:
    """Of the first box with these types from the outside in; empty if there is none."""
    start, end = 0, size
    for wanted in path:
        found = (span for kind, *span in boxes(stream, start, end) if kind == wanted)
        start, end = next(found, (0, 0))
    stream.seek(start)
    return stream.read(min(end - start, _MAX_NOTES))


def heif_notes(stream: IO[bytes], size: int) -> tuple[bytes, bytes]:
    """Its EXIF and its XMP."""
    meta = dict(children(content(stream, size, b"meta")[4:]))
    listing, kinds = meta[b"iinf"], {}
    for _, entry in children(listing[8 if listing[0] else 6 :]):
        width = 2 if entry[0] == 2 else 4
        kinds[int.from_bytes(entry[4 : 4 + width])] = entry[6 + width :]
    exif, xmp, room = b"", b"", _MAX_NOTES
    for item, is_in_meta, start, length in _places(meta[b"iloc"]):
        if (kind := kinds.get(item, b"")).startswith(b"Exif") or b"rdf+xml" in kind:
            holder = BytesIO(meta[b"idat"]) if is_in_meta else stream
            holder.seek(start)
            room -= len(data := holder.read(min(length, room)))
            if kind.startswith(b"Exif"):
                exif += data
            else:
                xmp += data  # an iPhone adds one for each map of depth or brightness
    return exif[4 + int.from_bytes(exif[:4]) :], xmp


def _places(table: bytes) -> Iterator[tuple[int, bool, int, int]]:
    stream, version = BytesIO(table[6:]), table[0]
    (offset_size, length_size), (base_size, index_size) = (divmod(it, 16) for it in table[4:6])
    width = 4 if version == 2 else 2
    for _ in range(min(_number(stream, width), len(table))):
        item = _number(stream, width)
        method = _number(stream, 2) & 0xF if version else 0
        _, base = _number(stream, 2), _number(stream, base_size)
        for _ in range(_number(stream, 2) if length_size else 0):
            if stream.tell() + 6 >= len(table):
                return
            stream.read(index_size if version else 0)
            yield (
                item,
                method == 1,
                base + _number(stream, offset_size),
                _number(stream, length_size),
            )


def _number(stream: IO[bytes], size: int) -> int:
    return int.from_bytes(stream.read(size))
