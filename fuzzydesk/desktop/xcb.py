"""A connection of our own to the X server, for what Qt does not ask of it."""

import ctypes
import struct
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_int, c_uint8, c_uint32, c_void_p
from functools import cache
from itertools import count, takewhile
from typing import Any

_ASYNCHRONOUS, _CLIENT_MESSAGE, _TO_WINDOW_MANAGER = 1, 33, 0x180000
_FROM_PAGER = 2  # a window manager always obeys a pager, as it acts for the user


class _Screens(ctypes.Structure):
    _fields_ = (("data", POINTER(c_uint32)), ("rem", c_int), ("index", c_int))


@cache
def _function(library: str, name: str, result: Any, *arguments: Any) -> Any:
    function = ctypes.CDLL(library)[name]
    function.restype, function.argtypes = result, arguments
    return function


def _taken(address: int | None, size: int) -> bytes:
    """The start of what the library has allocated for us, which is then freed."""
    data = ctypes.string_at(address, size) if address else b""
    ctypes.CDLL(None).free(c_void_p(address))
    return data


class Connection:
    def __init__(self) -> None:
        self._handle = _function("libxcb.so.1", "xcb_connect", c_void_p, c_char_p, c_void_p)(
            None, None
        )
        if self.is_broken:
            self.close()
            raise OSError("The X server cannot be reached.")
        setup = self._call("get_setup", result=c_void_p)
        screens = _function("libxcb.so.1", "xcb_setup_roots_iterator", _Screens, c_void_p)(setup)
        self._root = screens.data[0]

    def _call(self, name: str, *values: int | bytes, result: Any = c_uint32) -> Any:
        types = (c_char_p if isinstance(it, bytes) else ctypes.c_size_t for it in values)
        return _function("libxcb.so.1", f"xcb_{name}", result, c_void_p, *types)(
            self._handle, *values
        )

    def _succeeds(self, request: str, *values: int | bytes) -> bool:
        cookie = self._call(f"{request}_checked", *values)
        return not _taken(self._call("request_check", cookie, result=c_void_p), 1)

    @property
    def is_broken(self) -> bool:
        return bool(self._call("connection_has_error"))

    def fileno(self) -> int:
        return self._call("get_file_descriptor", result=c_int)

    def close(self) -> None:
        self._call("disconnect", result=None)

    def events(self) -> Iterator[bytes]:
        """Those that have arrived."""
        while event := _taken(self._call("poll_for_event", result=c_void_p), 32):
            yield event

    def keycodes(self, name: str) -> set[int]:
        """The keys that give this keysym in the layout of the moment."""
        keysym = _function("libxkbcommon.so.0", "xkb_keysym_from_name", c_uint32, c_char_p, c_int)
        library = "libxcb-keysyms.so.1"
        look_up = _function(
            library, "xcb_key_symbols_get_keycode", POINTER(c_uint8), c_void_p, c_uint32
        )
        table = _function(library, "xcb_key_symbols_alloc", c_void_p, c_void_p)(self._handle)
        codes = look_up(table, keysym(name.encode(), 0))
        found = set(takewhile(bool, map(codes.__getitem__, count()))) if codes else set()
        ctypes.CDLL(None).free(codes)
        _function(library, "xcb_key_symbols_free", None, c_void_p)(table)
        return found

    def grab(self, keycode: int, mask: int) -> bool:
        """False if another program has it."""
        return self._succeeds(
            "grab_key", 0, self._root, mask, keycode, _ASYNCHRONOUS, _ASYNCHRONOUS
        )

    def ungrab(self, keycode: int, mask: int) -> None:
        self._succeeds("ungrab_key", keycode, self._root, mask)

    def activate(self, window: int) -> None:
        name = b"_NET_ACTIVE_WINDOW"
        cookie = self._call("intern_atom", 0, len(name), name)
        if reply := _taken(self._call("intern_atom_reply", cookie, 0, result=c_void_p), 12):
            (atom,) = struct.unpack_from("I", reply, 8)
            event = struct.pack("BBHIII16x", _CLIENT_MESSAGE, 32, 0, window, atom, _FROM_PAGER)
            self._succeeds("send_event", 0, self._root, _TO_WINDOW_MANAGER, event)
