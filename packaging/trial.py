"""Starts an installed or frozen program, away from the checkout: python trial.py PROGRAM"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def try_out(program: Path) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        _try_commands(program, Path(scratch))
        _try_window(program, Path(scratch))


def _try_commands(program: Path, folder: Path) -> None:
    found, typo, status = (
        subprocess.check_output([str(program), "--sample", *words], cwd=folder, encoding="utf-8")
        for words in (["search", '"big data" AND hadoop'], ["search", "morgage"], ["status"])
    )
    if "related through" not in found or "mortgage" not in typo or "Could not be read" in status:
        raise SystemExit(f"{program} fails on the sample:\n{found}\n{typo}\n{status}")


def _try_window(program: Path, folder: Path) -> None:
    """It has started once its worker has learned the thesaurus of a folder."""
    home, files = folder / "home", folder / "files"
    for made in (home, files):
        made.mkdir()
    (files / "note.txt").write_text("A note")
    (home / "settings.json").write_text('{"folders": ["files"]}')
    environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "FUZZYDESK_HOME": str(home)}
    with subprocess.Popen([program], cwd=folder, env=environment) as window:
        try:
            deadline = time.monotonic() + 120
            while not any(home.glob("cache/index/correlations*")):
                if window.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"The window or the worker of {program} does not start.")
                time.sleep(0.2)
        finally:
            window.terminate()


if __name__ == "__main__":
    try_out(Path(sys.argv[1]))
