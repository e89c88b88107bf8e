"""The pages of a document that are only pictures of their text."""

import re
from collections.abc import Callable

from PIL.Image import Image

from fuzzydesk.document import Document, OcrNeed, Problem, Reason
from fuzzydesk.extract import ocr
from fuzzydesk.extract.ocr import Sign
from fuzzydesk.extract.recogniser import Recogniser
from fuzzydesk.extract.source import Options

_FAILURES_IN_A_ROW = 3  # then the fault is Tesseract's, and the other pages can wait
_WORD = re.compile(r"\w+")


class Scans:
    """Has them recognised if that is wanted now, and says what is left."""

    def __init__(self, options: Options) -> None:
        self._options, self._recogniser = options, Recogniser(options)
        self._waiting: list[Sign] = []
        self._doubts: list[str] = []
        self._failures, self._remedy = 0, ""

    def read(self, text: str, picture: Callable[[], Image], sign: Sign = Sign.PICTURE) -> str:
        """`text` is what the page gives as it is."""
        if self._options.recognise_scans and self._failures < _FAILURES_IN_A_ROW:
            try:
                found = self._recogniser.read(picture())
            except ocr.RecognitionError as error:
                self._remedy, self._failures = str(error), self._failures + 1
            else:
                self._failures = 0
                self._doubts += [found.doubt] if found.doubt and sign is not Sign.SHAPES else []
                return _merged(text, found.text, sign is Sign.GARBLED and not found.doubt)
        self._waiting.append(sign)
        return text

    def report(self, document: Document, pages: int) -> None:
        document.awaits = OcrNeed.SCAN if self._waiting else OcrNeed.NOTHING
        if count := len(self._waiting) - self._waiting.count(Sign.SHAPES):
            what = (
                "It is a scan" if count == pages else f"It has scanned pages ({count} of {pages})"
            )
            if Sign.PICTURE not in self._waiting:
                what = f"Its text is stored garbled (on {count} of {pages} pages)"
            document.problem = Problem(Reason.NO_TEXT, f"{what}. {self._remedy or ocr.advice()}")
        elif self._doubts:
            where = f"{len(self._doubts)} of {pages} pages"
            detail = f"Tesseract could not make out {where}. {self._doubts[0]}"
            document.problem = Problem(Reason.NO_TEXT, detail)


def _merged(stored: str, seen: str, is_garbled: bool) -> str:
    """Tesseract also sees the stored text, which is the more exact unless it is garbled."""
    known, words = set(_WORD.findall(stored)), _WORD.findall(seen)
    if is_garbled and words and sum(word in known for word in words) < len(words) / 2:
        return seen
    new = (line for line in seen.split("\n") if not known.issuperset(_WORD.findall(line)))
    return "\n".join([stored, *new])
