"""Finds the files of `resources/`."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def resource(*parts: str) -> Path:
    # A wheel has them inside the package, a checkout beside it.
    installed = _PACKAGE / "resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)


def built_in_exclusions() -> str:
    return resource("exclusions.txt").read_text("utf-8")
