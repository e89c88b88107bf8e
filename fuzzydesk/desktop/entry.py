"""Desktop entries that start this very copy of fuzzydesk."""

import os
import re
from pathlib import Path

from fuzzydesk.desktop import APP_ID
from fuzzydesk.system.processes import own_command

_GENERATED = b"X-fuzzydesk-Generated=true\n"


def desktop_entry(*arguments: str) -> bytes:
    words = own_command(*arguments)
    quoted = ('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in words)
    line = " ".join(quoted).replace("\\", "\\\\").replace("%", "%%")
    return os.fsencode(
        f"[Desktop Entry]\nType=Application\nName=fuzzydesk\nIcon=fuzzydesk\nExec={line}\n"
    )


def install_entry() -> None:
    """Unless a package has. The portal gives a key only to a program that it can name."""
    own = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    shared = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    target, *others = (Path(it, "applications", f"{APP_ID}.desktop") for it in (own, *shared))
    if target.exists() and not target.read_bytes().endswith(_GENERATED):
        return  # the user's own
    if any(map(Path.exists, others)):
        target.unlink(missing_ok=True)  # or it would hide the package's
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(desktop_entry() + _GENERATED)
