"""The global key on X11."""

import select
import socket
import struct
import threading
from contextlib import closing
from itertools import product

from fuzzydesk.desktop.keys import KEYSYMS, TAKEN, Combination, Events
from fuzzydesk.desktop.xcb import Connection

_KEY_PRESS, _KEY_RELEASE, _MAPPING_NOTIFY = 2, 3, 34
_LOCKS = (0, 2, 16, 18)  # a grab holds for just one state of Caps Lock and Num Lock


class X11Key:
    def __init__(self, combination: Combination, events: Events) -> None:
        self._combination, self._events = combination, events
        self._grabs: set[tuple[int, int]] | None = None
        self._stop, self._stopped = socket.socketpair()
        self._thread = threading.Thread(target=self._run, name="key", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.close()
        self._thread.join()

    def _run(self) -> None:
        try:
            with self._stopped, closing(Connection()) as server:
                self._grab(server)
                try:
                    self._listen(server)
                finally:  # the server may take its time to notice a closed connection
                    self._ungrab(server)
        except OSError as error:
            self._events.failed(str(error))

    def _listen(self, server: Connection) -> None:
        released, stop = None, self._stopped.fileno()
        while not server.is_broken:
            for event in server.events():
                kind, time = struct.unpack_from("B3xI", event)
                if kind == _KEY_RELEASE:
                    released = time
                elif kind == _KEY_PRESS and time != released:  # or the key is being held
                    self._events.pressed("")
                elif kind == _MAPPING_NOTIFY:
                    self._grab(server)
            if stop in select.select([server.fileno(), stop], [], [])[0]:
                return

    def _grab(self, server: Connection) -> None:
        mask, codes = (
            self._combination.mask(4, 8, 1, 64),
            server.keycodes(KEYSYMS[self._combination.key]),
        )
        grabs = set(product(codes, (mask | locks for locks in _LOCKS)))
        if grabs == self._grabs:
            return
        self._ungrab(server)
        self._grabs = grabs
        if not grabs:
            self._events.failed("This keyboard layout has no such key.")
        elif all(server.grab(*it) for it in grabs):
            self._events.bound("")
        else:
            self._ungrab(server)
            self._events.failed(TAKEN)

    def _ungrab(self, server: Connection) -> None:
        for grab in self._grabs or ():
            server.ungrab(*grab)
