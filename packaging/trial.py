"""Starts an installed or frozen program, away from the checkout: python trial.py PROGRAM"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SPECIMEN_TEXT = "The heron stands in the reeds"


def try_out(program: Path) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        _try_commands(program, Path(scratch))
        _try_window(program, Path(scratch))


def try_meaning(program: Path) -> None:
    """For a program that has the model with it."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        found = _on_the_sample(program, Path(scratch), "search", "car insurance")
    if "close in meaning" not in found or "scan0017" not in found.partition("\n")[0]:
        raise SystemExit(f"{program} does not find by meaning:\n{found}")


def try_readers(program: Path, specimens: Path, readers: set[str]) -> None:
    """For a frozen program."""
    loaded = subprocess.check_output([program, "--load-readers"], encoding="utf-8").split()
    if lost := readers - set(loaded):
        raise SystemExit(f"{program} lacks {', '.join(sorted(lost))}")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        environment = {**os.environ, "FUZZYDESK_HOME": home}
        subprocess.run([program, "index", specimens], env=environment, check=True)
        search = [str(program), "search", "--exact", "--paths", f'"{SPECIMEN_TEXT}"']
        found = subprocess.check_output(search, env=environment, encoding="utf-8")
    if unread := [path.name for path in specimens.iterdir() if path.name not in found]:
        raise SystemExit(f"{program} does not read {', '.join(unread)}")


def _on_the_sample(program: Path, folder: Path, *words: str) -> str:
    environment = {**os.environ, "FUZZYDESK_HOME": str(folder / "unused")}  # not the builder's own
    command = [str(program), "--sample", *words]
    return subprocess.check_output(command, cwd=folder, env=environment, encoding="utf-8")


def _try_commands(program: Path, folder: Path) -> None:
    found, typo, status = (
        _on_the_sample(program, folder, *words)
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
