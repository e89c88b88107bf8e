"""What would keep files from being read, so that a front can say it beforehand."""

from fuzzydesk.extract import ocr
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import load_settings
from fuzzydesk.worker.scan.exclusions import patterns_of


def ocr_advice() -> str | None:
    """How to install Tesseract; None if it is there."""
    return None if ocr.tesseract() else ocr.advice()


def exclusions_of_all(home: Home, folder: str) -> list[str]:
    """Those of the user's exclusions that leave out the whole folder."""
    return [line for line in load_settings(home).exclusions if "/*" in patterns_of(line, folder)]
