"""The global key on Wayland, where the desktop asks the user, and may choose another key."""

import socket
import threading
from collections import deque
from contextlib import suppress
from typing import Any

from jeepney import DBusAddress, HeaderFields, MatchRule, Message, message_bus
from jeepney.io.blocking import DBusConnection

from fuzzydesk.desktop import APP_ID
from fuzzydesk.desktop.bus import call, connect
from fuzzydesk.desktop.keys import KEYSYMS, Combination, Events

_NAME, _PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
_SHORTCUTS = DBusAddress(_PATH, _NAME, "org.freedesktop.portal.GlobalShortcuts")
_REGISTRY = DBusAddress(_PATH, _NAME, "org.freedesktop.host.portal.Registry")
_MODIFIERS = {"Ctrl": "CTRL", "Alt": "ALT", "Shift": "SHIFT", "Meta": "LOGO"}
_INSTEAD = "In its keyboard settings, give a key the command “fuzzydesk --quick”."


class PortalKey:
    def __init__(self, combination: Combination, events: Events) -> None:
        names = [*map(_MODIFIERS.__getitem__, combination.modifiers), KEYSYMS[combination.key]]
        self._trigger, self._events = "+".join(names), events
        self._signals: deque[Message] = deque()
        self._bus: DBusConnection | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="key", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """The portal ends the session with the connection."""
        self._closed = True
        if self._bus:
            with suppress(OSError):
                self._bus.sock.shutdown(socket.SHUT_RDWR)
        self._thread.join()

    def _run(self) -> None:
        try:
            with connect() as self._bus:
                if not self._closed:
                    self._listen(self._bus)
        except OSError:
            if not self._closed:
                self._events.failed(f"This desktop did not give fuzzydesk the key. {_INSTEAD}")

    def _listen(self, bus: DBusConnection) -> None:
        with suppress(OSError):  # it must come first, and older portals lack it
            call(bus, _REGISTRY, "Register", "sa{sv}", APP_ID, {})
        call(bus, message_bus, "AddMatch", "s", MatchRule(type="signal", sender=_NAME).serialise())
        bus.filter(MatchRule(type="signal"), queue=self._signals)
        wanted = {"description": ("s", "Quick search"), "preferred_trigger": ("s", self._trigger)}
        # Desktops remember the key by this name, and would ignore a new wish under an old one.
        shortcuts = [(f"quick-search-{self._trigger}", wanted)]
        options = {
            "handle_token": ("s", "create"),
            "session_handle_token": ("s", "fuzzydesk"),
            "shortcuts": ("a(sa{sv})", shortcuts),  # where Plasma 5 looks for them
        }
        session = self._ask(bus, "CreateSession", "a{sv}", options)["session_handle"][1]
        request = (session, shortcuts, "", {"handle_token": ("s", "bind")})
        bound = self._ask(bus, "BindShortcuts", "oa(sa{sv})sa{sv}", *request)
        self._report(bound.get("shortcuts", ("", []))[1])
        while True:
            signal = bus.recv_until_filtered(self._signals)
            match signal.header.fields[HeaderFields.member], signal.body:
                case "Activated", (own, _, _, details) if own == session:
                    self._events.pressed(details.get("activation_token", ("s", ""))[1])
                case "ShortcutsChanged", (own, changed) if own == session:
                    self._report(changed)
                case "Closed", _:
                    raise ConnectionAbortedError

    def _ask(self, bus: DBusConnection, method: str, signature: str, *body: object) -> Any:
        """The answer comes as a signal, after as long as the user takes."""
        (request,) = call(bus, _SHORTCUTS, method, signature, *body)
        is_answer = MatchRule(member="Response", path=request).matches
        while not is_answer(signal := bus.recv_until_filtered(self._signals)):
            continue
        refusal, results = signal.body
        if refusal:
            raise PermissionError
        return results

    def _report(self, shortcuts: list[tuple[str, dict[str, tuple[str, str]]]]) -> None:
        triggers = (details.get("trigger_description", ("s", ""))[1] for _, details in shortcuts)
        if trigger := next(filter(None, triggers), ""):
            self._events.bound(trigger)
        else:
            self._events.failed(f"This desktop has set no key for fuzzydesk yet. {_INSTEAD}")
