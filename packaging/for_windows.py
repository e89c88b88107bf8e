"""The per-user installer."""

import os
import shutil
from pathlib import Path

from freezing import DIST, EXTRAS, FROZEN, HERE, PROJECT, VERSION, run, try_out


def build_installer() -> Path:
    try_out(FROZEN / "fuzzydesk.exe")
    shutil.copy(PROJECT / "LICENSE", FROZEN / "LICENSE.txt")
    target = DIST / f"fuzzydesk-{VERSION}-setup.exe"
    makensis = shutil.which("makensis") or os.path.expandvars(
        r"%ProgramFiles(x86)%\NSIS\makensis.exe"
    )
    values = {
        "VERSION": VERSION,
        "SOURCE": FROZEN,
        "TARGET": target,
        "ICON": EXTRAS / "fuzzydesk.ico",
    }
    run(
        makensis,
        "-V2",
        *(f"-D{name}={value}" for name, value in values.items()),
        HERE / "windows" / "installer.nsi",
    )
    return target
