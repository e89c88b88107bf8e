"""The global key on macOS. Unlike an event tap, this needs no permission."""

import ctypes
from ctypes import byref, c_int32, c_uint32, c_ulong, c_void_p

from fuzzydesk.desktop.keys import TAKEN, Combination, Events

_KEYBOARD, _HOT_KEY_PRESSED, _SIGNATURE = int.from_bytes(b"keyb"), 5, int.from_bytes(b"fzdk")
_Handler = ctypes.CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)
# A key's code is its place on a US keyboard.
_PLACES = "ASDFHGZXCV.BQWERYT123465.97.80.OU.IP.LJ.K....NM"
_F1_ON = (
    122,
    120,
    99,
    118,
    96,
    97,
    98,
    100,
    101,
    109,
    103,
    111,
    105,
    107,
    113,
    106,
    64,
    79,
    80,
    90,
)
CODES = {
    "Space": 49,
    **{key: code for code, key in enumerate(_PLACES) if key != "."},
    **{f"F{number}": code for number, code in enumerate(_F1_ON, 1)},
}


class _Pair(ctypes.Structure):
    """Both `EventTypeSpec` and `EventHotKeyID`."""

    _fields_ = (("kind", c_uint32), ("number", c_uint32))


class MacKey:
    """For the main thread, whose event loop delivers the key."""

    def __init__(self, combination: Combination, events: Events) -> None:
        self._carbon = carbon = ctypes.CDLL("/System/Library/Frameworks/Carbon.framework/Carbon")
        self._key, self._handler = c_void_p(), c_void_p()
        if combination.modifiers in (("Alt",), ("Alt", "Shift")):
            events.failed("macOS keeps ⌥ alone for typing. Add ⌘ or Control.")
            return

        def pressed(*_: object) -> int:
            events.pressed("")
            return 0

        self._callback = _Handler(pressed)  # kept, or it would be freed
        carbon.GetApplicationEventTarget.restype = c_void_p
        target, kind = (
            c_void_p(carbon.GetApplicationEventTarget()),
            _Pair(_KEYBOARD, _HOT_KEY_PRESSED),
        )
        carbon.InstallEventHandler(
            target, self._callback, c_ulong(1), byref(kind), None, byref(self._handler)
        )
        code, mask = CODES[combination.key], combination.mask(0x100, 0x800, 0x200, 0x1000)
        if carbon.RegisterEventHotKey(
            code, mask, _Pair(_SIGNATURE, 1), target, 0, byref(self._key)
        ):
            events.failed(TAKEN)
        else:
            events.bound("")

    def close(self) -> None:
        if self._key:
            self._carbon.UnregisterEventHotKey(self._key)
        if self._handler:
            self._carbon.RemoveEventHandler(self._handler)
