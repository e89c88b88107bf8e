"""The session bus of Linux desktops."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from jeepney import AuthenticationError, DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

_PATIENCE = 15.0  # seconds; the bus may have to start the program that answers
_FILE_MANAGER = "org.freedesktop.FileManager1"


def connect() -> DBusConnection:
    """Raises OSError."""
    try:
        return open_dbus_connection()
    except (KeyError, ValueError, RuntimeError, AuthenticationError) as error:
        raise OSError("There is no session bus.") from error


def call(
    bus: DBusConnection, target: DBusAddress, method: str, signature: str, *body: object
) -> Any:
    """Raises OSError."""
    try:
        message = new_method_call(target, method, signature or None, body)
        return unwrap_msg(bus.send_and_get_reply(message, timeout=_PATIENCE))
    except DBusErrorResponse as error:
        raise OSError(str(error)) from error


def select_in_file_manager(paths: list[str]) -> bool:
    target = DBusAddress("/org/freedesktop/FileManager1", _FILE_MANAGER, _FILE_MANAGER)
    with suppress(OSError), connect() as bus:
        call(bus, target, "ShowItems", "ass", [Path(it).as_uri() for it in paths], "")
        return True
    return False
