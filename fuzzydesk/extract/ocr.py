"""Text in pictures, through Tesseract."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache

from fuzzydesk.document import LINE_END_HYPHEN, Document, OcrNeed, Problem, Reason, Section
from fuzzydesk.extract.source import Source
from fuzzydesk.system.processes import end_with_parent, outside_environment

SECONDS_PER_PICTURE = 300
_MAX_LANGUAGES = 4  # each one slows it
# A program started from a menu often has a PATH without these.
_USUAL_PLACES = {
    "darwin": ["/opt/homebrew/bin", "/usr/local/bin"],
    "win32": [os.path.expandvars(r"%ProgramFiles%\Tesseract-OCR")],
}
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])-\n(?=[^\W\d])")


class RecognitionError(Exception):
    """Tesseract has failed, perhaps only this time. The message is a sentence for the user."""


def tesseract() -> str | None:
    places = [*os.get_exec_path(), *_USUAL_PLACES.get(sys.platform, ())]
    return shutil.which("tesseract", path=os.pathsep.join(places))


def advice() -> str:
    if tesseract():
        return "While OCR is on, its text is recognised after all other work."
    return "To turn OCR on, install Tesseract (on Debian: apt install tesseract-ocr)."


def read_image(source: Source) -> Document:
    try:
        pages = recognise(source.stream.read()).rstrip("\f").split("\f")
    except RecognitionError as error:
        return Document(problem=Problem(Reason.NO_TEXT, str(error)), awaits=OcrNeed.IMAGE)
    return Document([Section(text, n if len(pages) > 1 else 0) for n, text in enumerate(pages, 1)])


def recognise(picture: bytes) -> str:
    """Give it pictures only: Tesseract takes anything else for a list of files to open."""
    text = _run(["stdin", "stdout", "-l", _languages()], picture).replace("\r\n", "\n")
    return _BROKEN_WORD.sub(LINE_END_HYPHEN, text)


@cache
def _languages() -> str:
    installed = [name for name in _run(["--list-langs"], b"").splitlines()[1:] if name != "osd"]
    return "+".join(installed) if 0 < len(installed) <= _MAX_LANGUAGES else "eng"


def _run(arguments: list[str], data: bytes) -> str:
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
