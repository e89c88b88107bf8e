"""Writes icons, licences, the model, the man page and completions, in the build environment."""

import re
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from fuzzydesk import __version__
from fuzzydesk.cli.arguments import build_parser
from fuzzydesk.meaning import fetching, model
from fuzzydesk.system.resources import resource

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_PATHS = ("folders", "folder", "file")
# The model's runtime asks for these, and never loads them.
_NOT_SHIPPED = ("huggingface-hub", "protobuf", "flatbuffers")


def write_icons(target: Path) -> None:
    renderer = QSvgRenderer(str(resource("icons", "fuzzydesk.svg")))
    for size in (48, 128, 256, 1024):
        image = QImage(size, size, QImage.Format.Format_ARGB32)
        image.fill(0)
        with QPainter(image) as painter:
            renderer.render(painter)
        image.save(str(target / f"{size}.png"))
    for kind in ("ico", "icns"):
        Image.open(target / "1024.png").save(target / f"fuzzydesk.{kind}")


def _dependencies(name: str, found: dict[str, metadata.Distribution]) -> None:
    distribution = metadata.distribution(name)
    if distribution.name not in found:
        found[distribution.name] = distribution
        for required in map(Requirement, distribution.requires or ()):
            applies = not required.marker or required.marker.evaluate({"extra": ""})
            if applies and required.name not in _NOT_SHIPPED:
                _dependencies(required.name, found)


def write_licences(target: Path) -> None:
    found: dict[str, metadata.Distribution] = {}
    _dependencies("fuzzydesk", found)
    python = (Path(it, "LICENSE.txt") for it in (sysconfig.get_path("stdlib"), sys.base_prefix))
    texts = {
        "Qt and PySide6": [Path(__file__).with_name("qt-notice.txt")],
        "Python": list(filter(Path.exists, python)),
        model.NAME: [
            Path(__file__).with_name(it) for it in ("model-notice.txt", f"{model.LICENCE}.txt")
        ],
    }
    texts["Qt and PySide6"] += sorted(Path(__file__).with_name("licences").iterdir())
    for distribution in [*found.values(), metadata.distribution("pyinstaller")]:
        about = distribution.metadata
        named = about.get_all("License-Expression", about.get_all("License", [""]))[0].partition(
            "\n"
        )[0]
        files = (it for it in distribution.files or () if _LICENCE_FILE.search(str(it)))
        own = (it for it in files if ".dist-info" in str(it) or it.parent.name == "onnxruntime")
        paths = (Path(str(it.locate())) for it in own)
        texts[f"{distribution.name} {distribution.version}  {named}"] = list(paths)
    with (target / "THIRD-PARTY-LICENSES.txt").open("w", encoding="utf-8") as notices:
        for title, paths_of_one in texts.items():
            print("=" * 80, title, "=" * 80, sep="\n", file=notices)
            for path in paths_of_one:
                print(path.read_text("utf-8", "replace"), file=notices)


def write_manuals(target: Path) -> None:
    import shtab
    from argparse_manpage.manpage import Manpage

    parser = build_parser()
    about = {
        "project_name": "fuzzydesk",
        "version": __version__,
        "description": "search your own files",
    }
    (target / "fuzzydesk.1").write_text(
        str(Manpage(parser, _data=about, format="single-commands-section")), "utf-8"
    )
    for commands in (it.choices for it in parser._actions if isinstance(it.choices, dict)):
        for argument in (it for command in commands.values() for it in command._actions):
            if argument.dest in _PATHS:
                argument.complete = shtab.FILE if argument.dest == "file" else shtab.DIRECTORY
    for shell in ("bash", "zsh"):
        (target / f"completion.{shell}").write_text(shtab.complete(parser, shell), "utf-8")


if __name__ == "__main__":
    write_icons(Path(sys.argv[1]))
    write_licences(Path(sys.argv[1]))
    fetching.download(Path(sys.argv[1], "model"))
    if sys.platform == "linux":
        write_manuals(Path(sys.argv[1]))
