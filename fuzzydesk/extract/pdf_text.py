"""A PDF page's text, without the faults that come from how it was drawn."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from ctypes import c_void_p, cast
from itertools import pairwise
from math import cos, inf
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
_REACH = 120  # characters, or about a line
_DOTTED = {"ı": "i", "ȷ": "j"}
_SHAPES = bytes(
    ord("a" if chr(it).isalpha() or it == ord("?") else " " if it < 33 else ".")
    for it in range(256)
)
# Short pieces in a row, as PDFium makes of letters that stand a little apart.
_IN_PIECES = re.compile(rb" a(?: a a[ .]|a? a{1,3} a{1,3} a | a{1,3} aa? aa? )")
_PIECES = [
    re.compile(rf"(?<!\S)(?:[^\s.]{{1,{n}}} +){{2,}}[^\s.]\S{{,{n}}}(?!\S)") for n in (4, 2, 1)
]
_TYPED_HEADING = re.compile(r"(?!ABC)(?=.*[AEIOUÀ-ÝА-Я])[^\Wa-z_]{5,}")
_LINE = re.compile(r"[^\r\n]+")
_SHORTEST_WORDS = 2.6  # letters on average; the words of a line are longer in any alphabet
_WORD_GAP = 0.12  # of the letters' height, beyond the usual gap between them
_MAX_SPACING = 0.75  # likewise; letters further apart are the cells of a table

# Its advice to programmers, as on meeting an XFA form, would reach the user's terminal.
logging.getLogger("pypdfium2").setLevel(logging.CRITICAL)


class PageText:
    def __init__(self, page: pdfium.PdfTextPage) -> None:
        self._page, self._drawn = page, page.get_text_range()
        self._is_simple = len(self._drawn) == page.count_chars()
        # By offset: what stands there instead, which is one character or none.
        self._edits: dict[int, str] = {}
        self._place_accents()
        self._join_spaced_letters()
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

    def _place_accents(self) -> None:
        """PDFium may give an accent long after its letter, and takes the detour for a space."""
        touched: list[int] = []
        for found in _ACCENT.finditer(self._drawn):
            at = found.start()
            reach = 2 if found[0].isascii() else _REACH  # code is full of ` and ^
            for near in (at + 1, at + 2, *range(at - 1, max(-1, at - 1 - reach), -1)):
                letter = self._edits.get(near, self._drawn[near : near + 1])
                letter = unicodedata.normalize(
                    "NFC", _DOTTED.get(letter, letter) + _ACCENTS[found[0]]
                )
                if len(letter) == 1 and letter.isalpha():
                    (left, bottom, right, top), (start, low, end, high) = map(self._box, (at, near))
                    is_in_line = min(top, high) - max(bottom, low) > (high - low) / 2
                    if start < (left + right) / 2 < end and is_in_line and self._is_level(near):
                        self._edits |= {at: "", near: letter}
                        touched += (at, near)
                        break
        for at in touched:
            self._close_up(at, -1)
            self._close_up(at, 1)

    def _close_up(self, at: int, step: int) -> None:
        if not self._is_added_space(at + step):
            return
        before, after = (self._next_kept(at + step, way) for way in (-1, 1))
        if before is not None and after is not None:
            (start, low, end, high), following = self._box(before), self._box(after)[0]
            if start < following < end + _WORD_GAP * (high - low):
                self._edits |= dict.fromkeys(range(before + 1, after), "")

    def _next_kept(self, at: int, step: int) -> int | None:
        for near in range(at + step, at + 8 * step, step):
            if not 0 <= near < len(self._drawn):
                break
            if self._edits.get(near) != "" and not self._is_added_space(near):
                return None if self._drawn[near].isspace() else near
        return None

    def _is_level(self, offset: int) -> bool:
        """In a line that runs upwards, all characters are above each other."""
        return cos(raw.FPDFText_GetCharAngle(self._page, self.index(offset))) > 0.8

    def _is_added_space(self, offset: int) -> bool:
        is_space = offset > 0 and self._drawn[offset : offset + 1] == " "
        return is_space and raw.FPDFText_IsGenerated(self._page, self.index(offset)) == 1

    def _join_spaced_letters(self) -> None:
        shapes = self._drawn.encode("ascii", "replace").translate(_SHAPES)  # far quicker to search
        if not _IN_PIECES.search(b" %b " % shapes):
            return
        for line in _LINE.finditer(self._drawn):
            if _IN_PIECES.search(b" %b " % shapes[slice(*line.span())]):
                for pattern in _PIECES:
                    for run in pattern.finditer(self._drawn, *line.span()):
                        self._edits |= dict.fromkeys(self._inside_words(run), "")

    def _inside_words(self, run: re.Match[str]) -> Iterator[int]:
        """The spaces that are hardly wider than the usual gap between its letters."""
        drawn, (start, stop), pieces = self._drawn, run.span(), run[0].split()
        letters = [at for at in range(start, stop) if drawn[at] != " "]
        if len(letters) >= _SHORTEST_WORDS * len(pieces):
            return
        boxes = list(map(self._box, letters))
        gaps = [following[0] - box[2] for box, following in pairwise(boxes)]
        height, usual = max(top - bottom for _, bottom, _, top in boxes), median(gaps)
        widest = usual + _WORD_GAP * height
        # The other words of its line stand further off, or these are just short words.
        outer = [boxes[0][0] - self._box(start - 2)[2]] if start - 2 >= run.pos else []
        outer += [self._box(stop + 1)[0] - boxes[-1][2]] if stop + 1 < run.endpos else []
        is_spaced = 0.04 * height < usual < _MAX_SPACING * height and min(gaps) > usual / 3
        if not is_spaced or max(outer, default=inf) <= widest:
            return
        is_typed = len(pieces) == len(letters) and _TYPED_HEADING.fullmatch("".join(pieces))
        for (at, following), gap in zip(pairwise(letters), gaps, strict=True):
            is_false = self._is_added_space(at + 1) and self._belong_together(at, following)
            if following == at + 2 and gap < widest and (is_typed or is_false):
                yield at + 1

    def _belong_together(self, *offsets: int) -> bool:
        """Letters do. Digits that were drawn one by one may be the cells of a table."""
        if all(self._drawn[at].isalpha() for at in offsets):
            return True
        drawn_by = (raw.FPDFText_GetTextObject(self._page, self.index(at)) for at in offsets)
        return len({cast(it, c_void_p).value for it in drawn_by}) == 1
