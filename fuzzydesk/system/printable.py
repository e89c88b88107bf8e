"""Makes text fit to show. A file's name or text stays on its line, and commands nothing."""

import re

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_UNDECODABLE = re.compile("[\ud800-\udfff]")


def without_controls(text: str) -> str:
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def printable(text: str) -> str:
    return _UNDECODABLE.sub("\ufffd", without_controls(text))


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
