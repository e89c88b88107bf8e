"""Writes the third-party notices for what is shipped, and refuses anything that has none."""

import json
import os
import re
import sys
import sysconfig
import tomllib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from importlib.metadata import Distribution
from pathlib import Path
from typing import Any

from licensing import TEXTS, texts_for

_KNOWN = tomllib.loads(Path(__file__).with_name("notices.toml").read_text("utf-8"))
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi", ".html")
_COMPILED = (".so", ".pyd", ".dll", ".dylib")
_PREFACE = """fuzzydesk comes with the works below. The licences that they name follow at the end.
Where a work offers a choice of licences, it is used under the first one whose text is there.
Where a licence leaves the copyright holders blank, they are those named with the work."""


@dataclass(frozen=True)
class Notice:
    title: str
    licence: str  # an SPDX expression
    text: str


@dataclass
class Shipment:
    sources: list[Path]  # where each file comes from, other than shared libraries
    libraries: dict[str, Path] = field(default_factory=dict)  # by their place in the program
    own: Collection[Path] = ()  # the folders of the build's own files


def write(shipment: Shipment, installed: Iterable[Distribution], target: Path) -> None:
    faults: list[str] = []
    notices = list(_notices(shipment, installed, faults))
    texts = set[str]()
    for notice in notices:
        if (needed := texts_for(notice.licence)) is None:
            faults.append(f"{notice.title} is under {notice.licence!r}, which is not accepted")
        texts |= needed or set()
    if faults:
        raise SystemExit("\n".join(["See packaging/notices.toml:", *faults]))
    sections = {f"{it.title}  ({it.licence})": it.text for it in notices}
    sections |= {name: (TEXTS / f"{name}.txt").read_text("utf-8") for name in sorted(texts)}
    with target.open("w", encoding="utf-8") as file:
        print(_PREFACE, file=file)
        for title, text in sections.items():
            print("", "=" * 80, title, "=" * 80, text.strip(), sep="\n", file=file)


def _notices(
    shipment: Shipment, installed: Iterable[Distribution], faults: list[str]
) -> Iterator[Notice]:
    owners = {_key(it.locate()): wheel for wheel in installed for it in wheel.files or ()}
    used: dict[Distribution, list[Path]] = {}
    for source in [*shipment.sources, *shipment.libraries.values()]:
        if owner := owners.get(_key(source)):
            used.setdefault(owner, []).append(source)
    for source in shipment.sources:
        is_own = any(map(source.is_relative_to, shipment.own))
        if not (is_own or _key(source) in owners or _is_pythons(source)):
            faults.append(f"{source} belongs to no package")
    wheels = {_name(wheel): wheel for wheel in used}
    crates = {name: list(_crates(wheel)) for name, wheel in wheels.items()}
    yield Notice("Python", "PSF-2.0", _pythons_licence())
    for name in sorted(wheels.keys() - {"fuzzydesk"}):
        is_compiled = any(source.suffix in _COMPILED for source in used[wheels[name]])
        if is_compiled and not crates[name] and not _is_looked_into(name):
            faults.append(f"{name} has compiled code, and nothing says what is inside it")
        yield _wheels_notice(wheels[name], faults)
    every_crate = {(it["name"], it["version"]): it for found in crates.values() for it in found}
    yield from (_crates_notice(every_crate[key]) for key in sorted(every_crate))
    yield from _parts(wheels, {name for name, _ in every_crate}, shipment.libraries, faults)


def _parts(
    wheels: Collection[str], crates: set[str], libraries: Collection[str], faults: list[str]
) -> Iterator[Notice]:
    """What `notices.toml` adds."""
    present = {"python", *wheels} | ({"rust"} if crates else set())
    unknown = set(libraries)
    unknown_crates = {it for it in crates if it.endswith("-sys")} - set(_KNOWN["only_bindings"])
    for part in _KNOWN["part"]:
        files = {it for it in libraries if re.search(part.get("files", "^$"), it, re.IGNORECASE)}
        own_crates = {it for it in crates if re.fullmatch(part.get("crates", ""), it)}
        if files or own_crates or present.intersection(part.get("inside", ())):
            yield Notice(part["name"], part["licence"], part["notice"])
        unknown -= files
        unknown_crates -= own_crates
    faults += (f"the library {it} has no notice" for it in sorted(unknown))
    faults += (f"the library in the crate {it} has no notice" for it in sorted(unknown_crates))


def _wheels_notice(wheel: Distribution, faults: list[str]) -> Notice:
    name, about = _name(wheel), wheel.metadata
    declared = about.get_all("License-Expression") or about.get_all("License") or [""]
    texts = [
        Path(str(it.locate())).read_text("utf-8", "replace")
        for it in wheel.files or ()
        if _LICENCE_FILE.search(str(it)) and it.suffix not in _CODE + _COMPILED
    ]
    if not texts:
        if name not in _KNOWN["copyright"]:
            faults.append(f"{name} has no licence file")
        texts = [_KNOWN["copyright"].get(name, "")]
    links = [*about.get_all("Home-page", []), *about.get_all("Project-URL", [])]
    licence = _KNOWN["licence"].get(name, declared[0].partition("\n")[0])
    text = "\n\n".join(["\n".join(links), *dict.fromkeys(texts)])
    return Notice(f"{wheel.name} {wheel.version}", licence, text)


def _crates(wheel: Distribution) -> Iterator[dict[str, Any]]:
    """The Rust libraries that the wheel's bill of materials lists."""
    for file in wheel.files or ():
        if file.parent.name == "sboms" and file.suffix == ".json":
            for part in json.loads(file.read_text("utf-8")).get("components", ()):
                if (
                    part.get("purl", "").startswith("pkg:cargo/")
                    and part.get("scope") != "excluded"
                ):
                    yield part


def _crates_notice(crate: dict[str, Any]) -> Notice:
    licences = [
        it.get("expression") or it["license"].get("id", "") for it in crate.get("licenses", ())
    ]
    licence = licences[0] if len(licences) == 1 else " AND ".join(f"({it})" for it in licences)
    holders = crate.get("author") or f"the authors of {crate['name']}"
    links = [it["url"] for it in crate.get("externalReferences", ()) if it["type"] == "vcs"]
    text = "\n".join([f"Copyright {holders}", *links])
    return Notice(f"The Rust crate {crate['name']} {crate['version']}", licence, text)


def _is_looked_into(name: str) -> bool:
    return name in _KNOWN["complete"] or any(name in it.get("inside", ()) for it in _KNOWN["part"])


def _pythons_licence() -> str:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    for path in (path for folder in folders for path in folder.glob("LICENSE*.txt")):
        return path.read_text("utf-8", "replace")
    raise SystemExit(f"The Python in {sys.base_prefix} has no LICENSE.txt.")


def _is_pythons(source: Path) -> bool:
    elsewhere = [Path(sys.base_prefix, it) for it in ("DLLs", "Resources")]  # Windows, macOS
    folders = [Path(sysconfig.get_path("stdlib")), *elsewhere]
    is_inside = any(source.resolve().is_relative_to(it.resolve()) for it in folders)
    return is_inside and "site-packages" not in source.parts


def _name(wheel: Distribution) -> str:
    return re.sub(r"[-_.]+", "-", wheel.name).lower()


def _key(path: object) -> str:
    return os.path.normcase(os.path.realpath(str(path)))
