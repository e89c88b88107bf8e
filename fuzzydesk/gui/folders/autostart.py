"""Starting at login, each system's own way."""

import os
import plistlib
import re
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QSettings

from fuzzydesk.desktop.entry import desktop_entry
from fuzzydesk.system.processes import own_command

_RUN_KEY = r"HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Run"


def starts_at_login() -> bool:
    if sys.platform == "win32":
        return QSettings(_RUN_KEY, QSettings.Format.NativeFormat).contains("fuzzydesk")
    return _file().exists()


def start_at_login(wanted: bool) -> None:
    command = own_command("--background")
    if sys.platform == "win32":
        command[0] = re.sub(r"python\.exe$", "pythonw.exe", command[0])
        programs = QSettings(_RUN_KEY, QSettings.Format.NativeFormat)
        programs.remove("fuzzydesk")
        if wanted:
            programs.setValue("fuzzydesk", subprocess.list2cmdline(command))
    elif wanted:
        _file().parent.mkdir(parents=True, exist_ok=True)
        is_mac = sys.platform == "darwin"
        _file().write_bytes(_launch_agent(command) if is_mac else desktop_entry("--background"))
    else:
        _file().unlink(missing_ok=True)


def _file() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/LaunchAgents/fuzzydesk.plist"
    return Path(
        os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "autostart/fuzzydesk.desktop"
    )


def _launch_agent(command: list[str]) -> bytes:
    return plistlib.dumps({"Label": "fuzzydesk", "ProgramArguments": command, "RunAtLoad": True})
