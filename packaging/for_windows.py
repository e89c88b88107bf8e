"""The per-user installer. NSIS packs it on Windows and Linux alike."""

import os
import shutil
from pathlib import Path

from freezing import DIST, HERE, PROJECT, VERSION, run

_WORK = PROJECT / "build" / "win32"


def build_installer() -> Path:
    source, target = _WORK / "frozen" / "fuzzydesk", DIST / f"fuzzydesk-{VERSION}-setup.exe"
    shutil.copy(PROJECT / "LICENSE", source / "LICENSE.txt")
    makensis = shutil.which("makensis") or os.path.expandvars(
        r"%ProgramFiles(x86)%\NSIS\makensis.exe"
    )
    values = {
        "VERSION": VERSION,
        "SOURCE": source,
        "TARGET": target,
        "ICON": _WORK / "extras" / "fuzzydesk.ico",
    }
    defined = (f"-D{name}={value}" for name, value in values.items())
    run(makensis, "-V2", *defined, HERE / "windows" / "installer.nsi")
    return target
