"""Freezes the program from pinned dependencies, in an environment of its own."""

import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import system_libraries
from trial import try_meaning, try_out, try_readers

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
        system_libraries.rename(FROZEN / "_internal")
        system_libraries.check(FROZEN, FROZEN / "_internal")
    mac_app = FROZEN.with_suffix(".app") / "Contents/MacOS"
    program = (mac_app if sys.platform == "darwin" else FROZEN) / "fuzzydesk"
    try_out(program)
    try_meaning(program)
    readers = (PROJECT / "fuzzydesk" / "extract").glob("[!_]*.py")
    try_readers(program, EXTRAS / "specimens", {f"fuzzydesk.extract.{it.stem}" for it in readers})


def _tidy_interpreter() -> None:
    """It may carry debugging symbols, and look for libraries in the builder's own folders."""
    libraries = [*FROZEN.rglob("libpython*"), *FROZEN.rglob("lib-dynload/*.so")]
    if libraries:
        run("strip", "--strip-unneeded", *libraries)
        run("patchelf", "--remove-rpath", *libraries)


if __name__ == "__main__":
    freeze()
