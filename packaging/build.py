"""Builds an installer into dist/: python packaging/build.py deb | tar | windows | macos"""

import argparse
import sys

import for_linux
import for_macos
import for_windows
from freezing import DIST, FROZEN, freeze, run
from system_libraries import needed_glibc

TARGETS = {
    "deb": ("linux", for_linux.build_deb),
    "tar": ("linux", for_linux.build_tar),
    "windows": ("win32", for_windows.build_installer),
    "macos": ("darwin", for_macos.build_image),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+", choices=TARGETS)
    parser.add_argument(
        "--wine", metavar="PYTHON.EXE", help="build for Windows on Linux, with this Python"
    )
    parser.add_argument("--glibc", metavar="2.N", help="fail if the program needs a newer one")
    arguments = parser.parse_args()
    system = "win32" if arguments.wine else sys.platform
    for target in arguments.targets:
        if TARGETS[target][0] != system:
            parser.error(f"{target} can only be built on its own system")
    DIST.mkdir(exist_ok=True)
    if arguments.wine:
        run("wine", arguments.wine, "packaging/freezing.py")
    else:
        freeze()
    if system == "linux":
        _check_glibc(arguments.glibc)
    for target in arguments.targets:
        built = TARGETS[target][1]()
        print(f"Built {built} ({built.stat().st_size / 1e6:.0f} MB)")


def _check_glibc(limit: str | None) -> None:
    needed = needed_glibc(FROZEN)
    print("The program needs glibc {}.{} or newer.".format(*needed))
    if limit and needed > tuple(map(int, limit.split("."))):
        raise SystemExit(f"To run with glibc {limit}, it must be built on an older system.")


if __name__ == "__main__":
    main()
