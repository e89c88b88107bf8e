"""Reads amounts and dates, however they are written."""

import re
from contextlib import suppress
from datetime import date
from functools import cache
from typing import NamedTuple

from fuzzydesk.analysis.tokens import MARKS, fold, folded_words
from fuzzydesk.system.resources import resource

_GROUP_SIGNS = "".join(sign for sign in MARKS if sign not in ":/-‐‑٫٬") + " "
_AMOUNT = re.compile(
    rf"(?P<whole>[1-9]\d{{0,2}}(?P<sign>[{_GROUP_SIGNS}])\d{{3}}(?:(?P=sign)\d{{3}})*|\d+)"
    r"(?:(?!(?P=sign))[.,](?P<fraction>\d+))?"
)
_DECIMAL = re.compile(r"(\d+)[.,](\d+)")
_NUMERIC_DATE = re.compile(r"(\d{4}|\d\d?)([-./])(\d\d?)\2(\d{4}|\d\d?)")
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th|er|o)?")
DATE_FILLERS = ("of", "de", "del")
_AROUND = re.compile(r"^\W+|\b\W+$")


class Amount(NamedTuple):
    whole: str
    fraction: str  # as it was written; empty for a whole number


def amounts(text: str) -> list[Amount]:
    """Each reading: "1,249" is a thousand and more, or one and a bit."""
    text, found = _plain(text), []
    if match := _AMOUNT.fullmatch(text):
        found.append(Amount(re.sub(r"\D", "", match["whole"]), match["fraction"] or ""))
    if match := _DECIMAL.fullmatch(text):
        found.append(Amount(match[1], match[2]))
    return list(dict.fromkeys(found))


def dates(text: str) -> list[date]:
    """Each reading: 03/04/2024 is in April, or in March."""
    readings: list[tuple[str, int, int]] = []
    if match := _NUMERIC_DATE.fullmatch(_plain(text)):
        first, sign, middle, last = match.groups()
        if len(first) == 4:
            readings = [(first, int(middle), int(last))]
        elif len(last) == 4 or (len(last) == 2 and (sign != "." or len(first + middle) == 4)):
            readings = [(last, int(middle), int(first)), (last, int(first), int(middle))]
    elif len(words := [it for it in folded_words(text) if it not in DATE_FILLERS]) == 3:
        *rest, year = words
        for day, name in (rest, rest[::-1]):
            if re.fullmatch(r"\d{4}", year) and (number := _DAY.fullmatch(day)):
                months = enumerate(month_names(), 1)
                readings += ((year, month, int(number[1])) for month, it in months if name in it)
    found = []
    for year, month, day_number in readings:
        century = 0 if len(year) == 4 else 2000 if int(year) < 60 else 1900
        with suppress(ValueError):
            found.append(date(century + int(year), month, day_number))
    return [it for it in dict.fromkeys(found) if 1600 < it.year < 2200]


@cache
def month_names() -> list[frozenset[str]]:
    """Folded, from January on."""
    lines = resource("months.txt").read_text("utf-8").splitlines()
    columns = zip(*(line.split(",") for line in lines if not line.startswith("#")), strict=True)
    return [frozenset(folded_words(" ".join(column))) for column in columns]


def _plain(text: str) -> str:
    """Without a currency sign or punctuation around it, and in ASCII digits."""
    text = _AROUND.sub("", text).replace("٫", ".").replace("٬", ",")
    return re.sub(r"\d+", lambda digits: fold(digits[0]), text)
