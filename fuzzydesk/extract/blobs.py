"""Takes pictures and other files out of a text that carries them as base64."""

import re
import string

_LINE = 60  # the shortest that programs wrap it to
_LEAST = 200  # hashes, signatures and tokens are shorter, and people do look for those
_ALPHABET = (string.ascii_letters + string.digits + "+/").encode()
_MARKS = bytes(byte in _ALPHABET for byte in range(256))
_HEX = re.compile(r"[\da-fA-F\s]*")
_SYLLABLES = re.compile(r"[A-Z]?[a-z]{3,}")
_RUN = re.compile(
    rf"(?<![A-Za-z\d+/])[A-Za-z\d+/]{{{_LINE},}}+"
    rf"(?:\s{{1,40}}[A-Za-z\d+/]{{{_LINE},}}+)*+(?:\s{{1,40}}(?=\S*[=\d+/])[A-Za-z\d+/]+=*(?=\n|\Z))?=*",
    re.ASCII,
)


def without_base64(text: str) -> str:
    if b"\1" * _LINE not in text.encode("ascii", "replace").translate(_MARKS):  # far quicker
        return text
    return _RUN.sub(lambda run: " " if _is_base64(run[0]) else run[0], text)


def _is_base64(run: str) -> bool:
    """And no list of hashes, genes or paths."""
    start = run[:2000]
    if len(run) < _LEAST or start.islower() or start.isupper() or _HEX.fullmatch(start):
        return False
    return sum(map(len, _SYLLABLES.findall(start))) < 0.5 * len(start)
