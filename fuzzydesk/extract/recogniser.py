"""Reads a page with Tesseract: the right way up, and in its own language."""

import re
from contextlib import suppress
from io import BytesIO
from itertools import groupby
from typing import NamedTuple

from PIL.Image import Image

from fuzzydesk.document import LINE_END_HYPHEN
from fuzzydesk.extract import ocr, ocr_languages
from fuzzydesk.extract.ocr_languages import Languages
from fuzzydesk.extract.source import Options

# Of Tesseract's confidence, from 0 to 100. Print has about 95, and print upside down about 35.
_GOOD, _LEGIBLE, _RUBBISH = 80, 60, 30
_PAGE_OF_TEXT = 60  # characters; fewer that make no sense are patterns in a photo
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])-\n(?=[^\W\d])")
_SPACE_IN_CJK = re.compile(r"(?<=[\u3000-\u30ff\u4e00-\u9fff]) (?=[\u3000-\u30ff\u4e00-\u9fff])")
_ORIENTATION = re.compile(r"Rotate: (\d+).*Script: (\w+)", re.DOTALL)


class Recognised(NamedTuple):
    text: str
    doubt: str = ""  # why much of it was left out, as a sentence


class _Line(NamedTuple):
    text: str
    confidence: float


class _Attempt(NamedTuple):
    turn: int  # in degrees, clockwise
    languages: Languages
    lines: list[_Line]

    @property
    def size(self) -> int:
        return sum(len(line.text) for line in self.lines)

    @property
    def confidence(self) -> float:
        return sum(len(line.text) * line.confidence for line in self.lines) / (self.size or 1)

    @property
    def worth(self) -> float:
        return sum(len(it.text) * max(0, it.confidence - _RUBBISH) ** 2 for it in self.lines)

    def text(self, least: int = _RUBBISH) -> str:
        text = "\n".join(line.text for line in self.lines if line.confidence >= least)
        return _BROKEN_WORD.sub(LINE_END_HYPHEN, _SPACE_IN_CJK.sub("", text))


class Recogniser:
    """For the pages of one document: each is first tried as the one before it was read."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._last: _Attempt | None = None

    def read(self, page: Image) -> Recognised:
        usual = ocr_languages.likely(self._options.languages)
        turn, languages = self._last[:2] if self._last else (0, usual)
        best, script = self._attempt(page, turn, languages), ""
        if best.lines and best.confidence < _GOOD:
            turn, script = self._orientation(page)
            own = () if script in ("", "Latin") else ocr_languages.of_script(script, usual)
            best = self._best_way(page, best, turn, [(*own, *usual[:1])] * bool(own) + [usual])
        if (own := ocr_languages.of_text(best.text())) and own[0] not in best.languages:
            again = self._attempt(page, best.turn, (*own, *best.languages[:1]))
            best = max(again, best, key=lambda it: it.worth)
        if best.confidence >= _LEGIBLE:
            self._last = best
            return Recognised(best.text())
        return Recognised(best.text(_GOOD), _doubt(script) if best.size > _PAGE_OF_TEXT else "")

    def _best_way(
        self, page: Image, first: _Attempt, turn: int, choices: list[Languages]
    ) -> _Attempt:
        """Tries Tesseract's guess at the turn, and then every other."""
        guessed = [(turn, it) for it in choices if turn >= 0]
        best = first
        for way in dict.fromkeys(guessed + [(it, choices[-1]) for it in (0, 180, 90, 270)]):
            if way != first[:2]:
                best = max(best, self._attempt(page, *way), key=lambda it: it.worth)
            is_as_guessed = guessed == [way] and best.turn == turn
            if best.confidence >= (_LEGIBLE if is_as_guessed else _GOOD):
                break
        return best

    def _attempt(self, page: Image, turn: int, languages: Languages) -> _Attempt:
        arguments = ["-l", "+".join(dict.fromkeys(languages)), "-c", "tessedit_create_tsv=1"]
        table = self._run(page.rotate(-turn, expand=True), arguments)
        rows = (line.split("\t", 11) for line in table.splitlines()[1:])
        words = (row for row in rows if len(row) == 12 and row[11].strip())
        lines = []
        for _, group in groupby(words, key=lambda row: row[2:5]):  # block, paragraph and line
            line = [(row[11], float(row[10])) for row in group]
            weight = sum(len(word) * confidence for word, confidence in line)
            size = sum(len(word) for word, _ in line)
            lines.append(_Line(" ".join(word for word, _ in line), weight / size))
        return _Attempt(turn, languages, lines)

    def _orientation(self, page: Image) -> tuple[int, str]:
        """Tesseract's guess at the turn and the script. It has none for a page of few words."""
        with suppress(ocr.RecognitionError):
            if found := _ORIENTATION.search(self._run(page, ["--psm", "0"])):
                return int(found[1]), found[2]
        return -1, ""

    def _run(self, page: Image, arguments: list[str]) -> str:
        self._options.progress()
        page.save(data := BytesIO(), "PPM")  # anything but a picture is a list of files to it
        return ocr.run(["stdin", "stdout", *arguments], data.getvalue())


def _doubt(script: str) -> str:
    if script in ("", "Latin") or ocr_languages.of_script(script, ()):
        return "It may be faint, or handwritten."
    return f"It may be handwritten, or need a language for Tesseract in {script} script."
