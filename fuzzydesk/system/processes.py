"""What the standard library lacks for being a well-behaved process."""

import ctypes
import os
import signal
import subprocess
import sys
import threading

_PR_SET_PDEATHSIG = 1
_prctl = getattr(ctypes.CDLL(None), "prctl", None) if sys.platform == "linux" else None


def end_with_parent() -> None:
    """Works on Linux even while a parser is stuck holding the interpreter's lock."""
    if _prctl and sys.platform == "linux":
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def own_command(*arguments: str) -> list[str]:
    module = [] if getattr(sys, "frozen", False) else ["-m", "fuzzydesk"]
    return [sys.executable, *module, *arguments]


def start_outside(command: list[str], **environment: str) -> None:
    """A program that may outlive this one. Raises OSError."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        command,
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        env=outside_environment() | environment,
        start_new_session=True,
    )
    threading.Thread(target=process.wait, daemon=True).start()


def outside_environment() -> dict[str, str]:
    """For other programs, which must not load the libraries that a frozen fuzzydesk brings."""
    if not getattr(sys, "frozen", False):
        return dict(os.environ)
    own = ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH")
    environment = {name: value for name, value in os.environ.items() if name not in own}
    if original := os.environ.get("LD_LIBRARY_PATH_ORIG"):
        environment["LD_LIBRARY_PATH"] = original
    return environment
