"""A PDF page's text, without the faults that come from how it was drawn."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

import pypdfium2 as pdfium
from pypdfium2 import raw

# TeX draws an accent as a character of its own, over or under its letter.
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0302\u0303",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
_DOTTED = {"ı": "i", "ȷ": "j"}
# Four or more short pieces in a row, as PDFium makes of letters that stand a little apart.
_IN_PIECES = re.compile(
    r" [^\W\d]{1,2}(?: [^\W\d]{1,3}){2} [^\W\d]{1,2}\b|^(?:[^\W\d] ){2}[^\W\d]\b"
)
_SHORT_WORDS = re.compile(r"(?<!\S)(?:\S{1,4} ){2,}\S{1,4}(?!\S)")
_LINE = re.compile(r"[^\r\n]+")
_SHORTEST_WORDS = 2.6  # letters on average; the words of a line are longer in any alphabet
_WORD_GAP = 0.12  # of the letters' height, beyond the usual gap between them
_MAX_SPACING = 0.75  # likewise; letters further apart are the cells of a table
_NOT_DECODED = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_LATIN_PAIR = re.compile(r"(?=([a-z][a-z]))")
_VOWELS = frozenset("aeiouy")

# Its advice to programmers, as on meeting an XFA form, would reach the user's terminal.
logging.getLogger("pypdfium2").setLevel(logging.CRITICAL)


class PageText:
    def __init__(self, page: pdfium.PdfTextPage) -> None:
        self._page, self._drawn = page, page.get_text_range()
        self._is_simple = len(self._drawn) == page.count_chars()
        # By offset: what stands there instead, which is one character or none.
        self._edits = dict(self._accents()) | dict.fromkeys(self._false_spaces(), "")
        edits, drawn = self._edits, self._drawn
        self.text = "".join(edits.get(at, it) for at, it in enumerate(drawn)) if edits else drawn

    def characters(self) -> list[int]:
        """For each character of `text`, where it stands in the text as it is drawn."""
        return [at for at in range(len(self._drawn)) if self._edits.get(at) != ""]

    def index(self, offset: int) -> int:
        """PDFium's number for a character of the text as it is drawn."""
        if self._is_simple:
            return offset
        units = len(self._drawn[:offset].encode("utf-16-le", "surrogatepass")) // 2
        return raw.FPDFText_GetCharIndexFromTextIndex(self._page, units)

    def _box(self, offset: int) -> tuple[float, float, float, float]:
        return self._page.get_charbox(max(0, self.index(offset)), loose=True)

    def _accents(self) -> Iterator[tuple[int, str]]:
        drawn = self._drawn
        for found in _ACCENT.finditer(drawn):
            at, (left, _, right, _) = found.start(), self._box(found.start())
            for step in (1, -1):
                near = at + step * (2 if drawn[at + step : at + step + 1] == " " else 1)
                if not (
                    0 <= near < len(drawn) and drawn[near].isalpha() and drawn[near] not in _ACCENTS
                ):
                    continue
                letter = _DOTTED.get(drawn[near], drawn[near]) + _ACCENTS[found[0]]
                start, _, end, _ = self._box(near)
                is_on_it = start < (left + right) / 2 < end and abs(start - left) + abs(
                    end - right
                ) < 2 * (end - start)
                if (
                    is_on_it
                    and self._is_level(near)
                    and len(letter := unicodedata.normalize("NFC", letter)) == 1
                ):
                    yield from ((it, "") for it in range(min(at, near), max(at, near) + 1))
                    yield near, letter
                    if (
                        step == 1
                        and self._is_added_space(at - 1)
                        and start - self._box(at - 2)[2] < (end - start) / 4
                    ):
                        yield at - 1, ""
                    break

    def _is_level(self, offset: int) -> bool:
        """In a line that runs upwards, all characters are above each other."""
        angle = raw.FPDFText_GetCharAngle(self._page, self.index(offset))
        return min(angle, 6.283 - angle) < 0.5

    def _is_added_space(self, offset: int) -> bool:
        is_space = offset > 0 and self._drawn[offset] == " "
        return is_space and raw.FPDFText_IsGenerated(self._page, self.index(offset)) == 1

    def _false_spaces(self) -> Iterator[int]:
        for line in _LINE.finditer(self._drawn):
            if _IN_PIECES.search(line[0]):
                for run in _SHORT_WORDS.finditer(self._drawn, *line.span()):
                    words = run[0].split()
                    if len(run[0]) - len(words) < _SHORTEST_WORDS * len(words):
                        yield from self._inside_words(*run.span())

    def _inside_words(self, start: int, stop: int) -> Iterator[int]:
        """The spaces that are hardly wider than the usual gap between its letters."""
        letters = [at for at in range(start, stop) if self._drawn[at] != " "]
        boxes = list(map(self._box, letters))
        gaps = [following[0] - box[2] for box, following in pairwise(boxes)]
        height, usual = max(top - bottom for _, bottom, _, top in boxes), median(gaps)
        is_typed = (
            len(letters) > 3
            and self._drawn[start + 1 : stop : 2].isspace()
            and self._drawn[start:stop].isupper()
        )
        if 0.04 * height < usual < _MAX_SPACING * height and min(gaps) > usual / 3:
            for at, following, gap in zip(letters, letters[1:], gaps, strict=False):
                if (
                    following == at + 2
                    and gap < usual + _WORD_GAP * height
                    and (is_typed or self._is_added_space(at + 1))
                ):
                    yield at + 1


def is_garbled(text: str) -> bool:
    """Whether its fonts give other characters than they show, as when their tables are missing."""
    sample = text[len(text) // 4 :][:600] if len(text) > 800 else text
    marks = "".join(sample.split())
    if len(marks) < 40:
        return False
    if len(_NOT_DECODED.findall(marks)) > 0.25 * len(marks):
        return len(set(marks)) > 12 or "\ufffd" in marks  # and not only bullets or rules
    if not marks.isascii() and sum("\xc0" <= it <= "\xff" for it in marks) > 0.55 * len(marks):
        return True  # Cyrillic or Greek, taken for Western letters
    return _is_shuffled(sample, marks) and (
        sample is text or _is_shuffled(text, "".join(text.split()))
    )


def _is_shuffled(text: str, marks: str) -> bool:
    """In any language in Latin letters, vowels and consonants take turns most of the time."""
    if " the " in text or len(marks) < 100 or not marks.isascii():
        return False
    pairs = _LATIN_PAIR.findall(text.lower())
    if len(pairs) < 0.3 * len(marks) or sum(map(str.isdigit, marks)) > 0.12 * len(marks):
        return False
    turns = sum((first in _VOWELS) != (second in _VOWELS) for first, second in pairs)
    return turns < 0.5 * len(pairs) and len(set(pairs)) > 40
