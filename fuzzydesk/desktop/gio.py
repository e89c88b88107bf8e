"""A Linux desktop's programs, from GIO. That comes with GLib, which Qt needs anyway."""

import ctypes
import os
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_void_p
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from fuzzydesk.system.processes import outside_environment


class Program(NamedTuple):
    id: str  # the name of its desktop entry
    name: str
    command: str  # with a code such as %U where the files go


class _List(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("next", c_void_p), ("previous", c_void_p))


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL("libgio-2.0.so.0")


def _call(name: str, result: Any, *values: int | bytes | None) -> Any:
    function = _library()[f"g_{name}"]
    function.restype = result
    return function(*(c_void_p(it) if isinstance(it, int) else it for it in values))


def _taken(info: int) -> Program:
    texts = (_call(f"app_info_get_{it}", c_char_p, info) for it in ("id", "name", "commandline"))
    program = Program(*(os.fsdecode(it or b"") for it in texts))
    _call("object_unref", None, info)
    return program


def programs_for(mime_type: str) -> list[Program]:
    """The default one first."""

    def infos(node: int | None) -> Iterator[int]:
        while node:
            item = ctypes.cast(node, POINTER(_List)).contents
            yield item.data
            node = item.next

    head = _call("app_info_get_all_for_type", c_void_p, mime_type.encode())
    found = list(map(_taken, infos(head)))
    _call("list_free", None, head)
    return list(dict.fromkeys([*filter(None, [default_for(mime_type)]), *found]))


def default_for(mime_type: str) -> Program | None:
    info = _call("app_info_get_default_for_type", c_void_p, mime_type.encode(), 0)
    return _taken(info) if info else None


def launch(program: Program, paths: list[str]) -> None:
    """Raises OSError."""
    if not (info := _call("desktop_app_info_new", c_void_p, os.fsencode(program.id))):
        raise OSError(f"{program.name} is no longer installed.")
    context, outside = _call("app_launch_context_new", c_void_p), outside_environment()
    for name in os.environ.keys() - outside.keys():
        _call("app_launch_context_unsetenv", None, context, os.fsencode(name))
    for name, value in outside.items():
        _call("app_launch_context_setenv", None, context, os.fsencode(name), os.fsencode(value))
    uris, head = [Path(path).as_uri().encode() for path in paths], None
    for uri in uris:
        head = _call("list_append", c_void_p, head, uri)
    started = _call("app_info_launch_uris", ctypes.c_int, info, head, context, None)
    _call("list_free", None, head)
    for own in (context, info):
        _call("object_unref", None, own)
    if not started:
        raise OSError(f"{program.name} could not be started.")
