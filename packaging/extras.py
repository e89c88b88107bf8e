"""Writes icons, the model, specimens, the man page and completions, in the build environment."""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from specimens import write_specimens

from fuzzydesk import __version__
from fuzzydesk.cli.arguments import build_parser
from fuzzydesk.meaning import fetching
from fuzzydesk.system.resources import resource

_PATHS = ("folders", "folder", "file")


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
    write_specimens(Path(sys.argv[1], "specimens"))
    fetching.download(Path(sys.argv[1], "model"))
    if sys.platform == "linux":
        write_manuals(Path(sys.argv[1]))
