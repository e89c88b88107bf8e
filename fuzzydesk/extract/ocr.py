"""Finds and runs Tesseract."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from enum import Enum, auto
from functools import cache

from fuzzydesk.system.processes import end_with_parent, outside_environment

SECONDS_PER_PICTURE = 300
DOTS_PER_INCH, MAX_PIXELS = 300, 5000  # of a page that is drawn for it
# A program started from a menu often has a PATH without these, and Windows' installer adds none.
_USUAL_PLACES = {
    "darwin": ["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin", "~/homebrew/bin"],
    "linux": ["/home/linuxbrew/.linuxbrew/bin", "~/.linuxbrew/bin"],
    "win32": [
        r"%ProgramFiles%\Tesseract-OCR",
        r"%ProgramFiles(x86)%\Tesseract-OCR",
        r"%LocalAppData%\Programs\Tesseract-OCR",
        r"%LocalAppData%\Tesseract-OCR",
        r"~\scoop\apps\tesseract\current",
    ],
}
_HOW_TO_INSTALL = {
    "darwin": "with Homebrew: brew install tesseract",
    "win32": "winget install UB-Mannheim.TesseractOCR",
}


class Sign(Enum):
    """Why a page needs it."""

    PICTURE = auto()
    GARBLED = auto()
    SHAPES = auto()  # which may be letters or only a chart, so it is no problem meanwhile


class RecognitionError(Exception):
    """Tesseract has failed, perhaps only this time. The message is a sentence for the user."""


def tesseract() -> str | None:
    usual = (
        os.path.expanduser(os.path.expandvars(it)) for it in _USUAL_PLACES.get(sys.platform, ())
    )
    name = "tesseract.exe" if sys.platform == "win32" else "tesseract"
    # By whole paths: Windows would also look in the current folder, which may be the user's.
    places = filter(os.path.isabs, [*os.get_exec_path(), *_registered_places(), *usual])
    return next(filter(None, (shutil.which(os.path.join(it, name)) for it in places)), None)


def _registered_places() -> list[str]:
    """Where Windows' installer was told to put it."""
    places: list[str] = []
    if sys.platform == "win32":
        import winreg

        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with suppress(OSError), winreg.OpenKey(hive, r"Software\Tesseract-OCR") as key:
                places.append(str(winreg.QueryValueEx(key, "InstallDir")[0]))
    return places


def advice() -> str:
    if tesseract():
        return "While OCR is on, its text is recognised after all other work."
    how = _HOW_TO_INSTALL.get(sys.platform, "on Debian: apt install tesseract-ocr")
    return f"To turn OCR on, install Tesseract ({how})."


@cache
def installed() -> list[str]:
    """Its languages, and `osd` if it can tell a page's turn and script."""
    return [name.strip() for name in run(["--list-langs"], b"").splitlines()[1:]]


def run(arguments: list[str], data: bytes) -> str:
    try:
        return subprocess.run(
            [tesseract() or "tesseract", *arguments],
            input=data,
            capture_output=True,
            check=True,
            timeout=SECONDS_PER_PICTURE,
            env={**outside_environment(), "OMP_THREAD_LIMIT": "1"},
            preexec_fn=end_with_parent if sys.platform == "linux" else None,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ).stdout.decode("utf-8", "replace")
    except (subprocess.SubprocessError, OSError) as error:
        no_language = b"Failed loading language" in (getattr(error, "stderr", None) or b"")
        cause = "finds no language data" if no_language else "could not read it"
        raise RecognitionError(f"Tesseract {cause}. It will be tried again.") from None
