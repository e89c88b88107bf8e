"""Freezes the program from pinned dependencies, in an environment of its own."""

import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent
WORK, DIST = PROJECT / "build" / sys.platform, PROJECT / "dist"
EXTRAS = WORK / "extras"  # see `extras.py`
FROZEN = WORK / "frozen" / "fuzzydesk"
VERSION: str = runpy.run_path(str(PROJECT / "fuzzydesk" / "__init__.py"))["__version__"]


def run(*command: object, folder: Path = PROJECT) -> None:
    subprocess.run(list(map(str, command)), check=True, cwd=folder)


def output(*command: object, folder: Path = PROJECT) -> str:
    return subprocess.check_output(list(map(str, command)), cwd=folder, encoding="utf-8")


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def freeze() -> None:
    environment = WORK / "environment"
    python = environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        venv.create(environment, with_pip=True)
    install = (python, "-m", "pip", "install", "--quiet", "--no-deps")
    run(*install, "--requirement", HERE / "requirements.txt")
    run(*install, "--no-build-isolation", "--force-reinstall", PROJECT)
    run(python, HERE / "extras.py", fresh(EXTRAS), folder=WORK)
    places = ("--distpath", fresh(FROZEN.parent), "--workpath", fresh(WORK / "pyinstaller"))
    run(
        python,
        "-m",
        "PyInstaller",
        "--log-level=WARN",
        *places,
        HERE / "fuzzydesk.spec",
        folder=WORK,
    )
    if sys.platform == "linux":
        _tidy_interpreter()
    mac_app = FROZEN.with_suffix(".app") / "Contents/MacOS"
    try_out((mac_app if sys.platform == "darwin" else FROZEN) / "fuzzydesk")


def _tidy_interpreter() -> None:
    """It may carry debugging symbols, and look for libraries in the builder's own folders."""
    libraries = [*FROZEN.rglob("libpython*"), *FROZEN.rglob("lib-dynload/*.so")]
    if libraries:
        run("strip", "--strip-unneeded", *libraries)
        run("patchelf", "--remove-rpath", *libraries)


def try_out(program: Path) -> None:
    """Searches the sample, which has files of six formats, and opens the window."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        found = output(program, "--sample", "search", '"big data" AND hadoop', folder=folder)
        status = output(program, "--sample", "status", folder=folder)
        if "related through" not in found or "Could not be read" in status:
            raise SystemExit(f"The frozen program fails on the sample:\n{found}\n{status}")
        _try_window(program, folder)


def _try_window(program: Path, home: Path) -> None:
    """It has started once its worker has learned the thesaurus of a folder."""
    (home / "files").mkdir()
    (home / "files" / "note.txt").write_text("A note")
    (fresh(home / "home") / "settings.json").write_text('{"folders": ["files"]}')
    environment = {
        **os.environ,
        "QT_QPA_PLATFORM": "offscreen",
        "FUZZYDESK_HOME": str(home / "home"),
    }
    with subprocess.Popen([program], cwd=home, env=environment) as window:
        try:
            deadline = time.monotonic() + 120
            while not any(home.glob("home/cache/index/matrix*")):
                if window.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit("The frozen program's window or worker does not start.")
                time.sleep(0.2)
        finally:
            window.terminate()


if __name__ == "__main__":
    freeze()
