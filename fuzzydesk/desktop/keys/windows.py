"""The global key on Windows, which sends it to the thread that asked for it."""

import ctypes
import sys
import threading
from ctypes import wintypes

from fuzzydesk.desktop.keys import TAKEN, Combination, Events

assert sys.platform == "win32"

_WM_QUIT, _WM_HOTKEY, _MOD_NOREPEAT = 0x12, 0x312, 0x4000
_NAMED_KEYS = {"Space": 0x20, **{f"F{number}": 0x6F + number for number in range(1, 21)}}


class WindowsKey:
    def __init__(self, combination: Combination, events: Events) -> None:
        self._user32, self._has_queue = ctypes.WinDLL("user32"), threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=(combination, events), name="key", daemon=True
        )
        self._thread.start()

    def close(self) -> None:
        self._has_queue.wait()
        self._user32.PostThreadMessageW(self._thread.native_id, _WM_QUIT, 0, 0)
        self._thread.join()

    def _run(self, combination: Combination, events: Events) -> None:
        user32, message, key = self._user32, wintypes.MSG(), combination.key
        user32.PeekMessageW(ctypes.byref(message), None, 0, 0, 0)  # which makes the queue
        self._has_queue.set()
        code = _NAMED_KEYS.get(key) or ord(key)
        if not user32.RegisterHotKey(None, 1, combination.mask(2, 1, 4, 8) | _MOD_NOREPEAT, code):
            events.failed(TAKEN)
            return
        events.bound("")
        while user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
            if message.message == _WM_HOTKEY:
                events.pressed("")
        user32.UnregisterHotKey(None, 1)
