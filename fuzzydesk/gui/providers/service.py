"""The provider's process: it owns a name on the session bus until nobody has asked for a while."""

import sys
from collections import deque
from contextlib import closing, suppress

from jeepney import HeaderFields, MatchRule, Message, message_bus, new_error, new_method_return

from fuzzydesk.app.searcher import UnusableIndexError
from fuzzydesk.desktop import APP_ID
from fuzzydesk.desktop.bus import call, connect
from fuzzydesk.gui.providers.finder import Finder
from fuzzydesk.gui.providers.protocols import Method, gnome_shell, krunner
from fuzzydesk.system import memory
from fuzzydesk.system.printable import printable
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.store import StoreError

NAME = f"{APP_ID}.SearchProvider"
IDLE_LIFE = 300.0  # seconds
_DO_NOT_QUEUE, _PRIMARY_OWNER = 4, 1


def serve(home: Home) -> int:
    memory.set_up()
    finder = Finder(home)
    interfaces = {
        "org.gnome.Shell.SearchProvider2": gnome_shell(finder),
        "org.kde.krunner1": krunner(finder),
    }
    try:
        bus = connect()
    except OSError as error:
        print(f"fuzzydesk: {error}", file=sys.stderr)
        return 2
    # The end of the session is an OSError.
    with bus, closing(finder), suppress(OSError):
        bus.filter(MatchRule(type="method_call"), queue=(calls := deque[Message]()))
        if call(bus, message_bus, "RequestName", "su", NAME, _DO_NOT_QUEUE) != (_PRIMARY_OWNER,):
            return 0
        with suppress(TimeoutError):
            while True:
                bus.send(_reply(interfaces, bus.recv_until_filtered(calls, timeout=IDLE_LIFE)))
        call(bus, message_bus, "ReleaseName", "s", NAME)
        while calls:  # those that came in between
            bus.send(_reply(interfaces, calls.popleft()))
    return 0


def _reply(interfaces: dict[str, dict[str, Method]], message: Message) -> Message:
    field = message.header.fields.get
    method = interfaces.get(field(HeaderFields.interface), {}).get(field(HeaderFields.member))
    if not method or method.takes != field(HeaderFields.signature, ""):
        return new_error(message, "org.freedesktop.DBus.Error.UnknownMethod")
    try:
        result = method.answer(*message.body)
    except (OSError, StoreError, UnusableIndexError) as error:
        return new_error(
            message, "org.freedesktop.DBus.Error.Failed", "s", (printable(str(error)),)
        )
    return new_method_return(message, *((method.gives, (result,)) if method.gives else ()))
