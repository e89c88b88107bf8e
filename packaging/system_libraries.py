"""Which of the builder's libraries a Linux build takes along, and which it expects of a desktop."""

import os
import re
import subprocess
from collections.abc import Collection, Iterator
from pathlib import Path

# Every desktop has these, under these names. Most must also match its drivers, data or services.
ON_EVERY_DESKTOP = re.compile(
    r"ld-linux-[\w-]+\.so\.\d|lib(c|m|stdc\+\+)\.so\.6|lib(dl|resolv)\.so\.2|libpthread\.so\.0"
    r"|lib(rt|util|gcc_s|z|zstd|brotlicommon|brotlidec)\.so\.1"
    r"|lib(glib|gthread|gobject|gio)-2\.0\.so\.0|libdbus-1\.so\.3|libgssapi_krb5\.so\.2"
    r"|lib(EGL|GL|fontconfig)\.so\.1|libfreetype\.so\.6"
    r"|libwayland-(client|cursor)\.so\.0|libxkbcommon(-x11)?\.so\.0|libX11\.so\.6"
    r"|lib(X11-xcb|xcb|xcb-sync|xcb-xkb)\.so\.1|libxcb-(randr|render|shm|xfixes)\.so\.0"
)
# Qt's helpers are often not installed. They keep their names, by which the program loads them too.
_HELPERS = re.compile(r"libxcb-(cursor|icccm|image|keysyms|render-util|shape|util)\.so\.\d+")
# Python's differ in name or version between distributions. They get a name of their own, or the
# desktop's libraries, which need newer ones, would load these instead.
_RENAMED = re.compile(r"lib(bz2|crypt|crypto|expat|ffi|lzma|mpdec|sqlite3|ssl|uuid)\.so[.\d]+")


def programs_in(folder: Path) -> list[Path]:
    files = (it for it in sorted(folder.rglob("*")) if it.is_file() and not it.is_symlink())
    return list(filter(is_program, files))


def is_program(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def to_bundle(programs: Collection[Path], offered: dict[str, Path]) -> set[str]:
    """Those of the offered libraries that the programs need, and cannot expect."""
    chosen, waiting = set[str](), list(programs)
    while waiting:
        for name in _needs(waiting.pop()) & offered.keys() - chosen:
            if _HELPERS.fullmatch(name) or _RENAMED.fullmatch(name):
                chosen.add(name)
                waiting.append(offered[name])
    return chosen


def rename(libraries: Path) -> None:
    names = {
        path.name: path.name.replace(".so", "-fuzzydesk.so")
        for path in libraries.iterdir()
        if _RENAMED.fullmatch(path.name)
    }
    for old, new in names.items():
        _output("patchelf", "--set-soname", new, (libraries / old).rename(libraries / new))
    for program in programs_in(libraries):
        for old in _needs(program) & names.keys():
            _output("patchelf", "--replace-needed", old, names[old], program)


def check(folder: Path, libraries: Path) -> None:
    if lacking := sorted(_lacking(folder.resolve(), libraries.resolve())):
        raise SystemExit("\n".join(["Neither bundled nor on every desktop:", *lacking]))


def needed_glibc(folder: Path) -> tuple[int, int]:
    headers = _output("objdump", "--private-headers", *programs_in(folder))
    return max((int(a), int(b)) for a, b in re.findall(r" GLIBC_(\d+)\.(\d+)", headers))


def _lacking(folder: Path, libraries: Path) -> Iterator[str]:
    for program in programs_in(folder):
        if names := [it for it in _needs(program) if not ON_EVERY_DESKTOP.fullmatch(it)]:
            loaded = _output("ldd", program, LD_LIBRARY_PATH=str(libraries))  # as the launcher does
            for name in names:
                if f"\t{name} => {folder}/" not in loaded:
                    yield f"{name}, which {program.relative_to(folder)} needs"


def _needs(program: Path) -> set[str]:
    return set(re.findall(r"NEEDED +(\S+)", _output("objdump", "--private-headers", program)))


def _output(*command: object, **more: str) -> str:
    environment = os.environ | {"LC_ALL": "C"} | more
    return subprocess.check_output(list(map(str, command)), env=environment, encoding="utf-8")
