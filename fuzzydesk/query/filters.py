"""The values of `ext:`, `dir:`, `type:`, `size:` and `date:`."""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date, timedelta
from fractions import Fraction
from typing import TypeVar

from fuzzydesk.filetypes import TYPE_NAMES
from fuzzydesk.query.tree import Extension, Filter, Folder, Modified, OfType, Size

Bound = TypeVar("Bound", int, date)

_SIZE = re.compile(r"(\d{1,18}(?:\.\d{1,18})?)(?:([kmgt])(i?)b?|b?)")
_DATE = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?")
AGE = re.compile(r"(\d{1,4})([dwmy])")
_DAYS_AGO = {"today": 0, "yesterday": 1}
_TYPES = {
    name + end: it for it in TYPE_NAMES for name in TYPE_NAMES[it].split() for end in ("", "s")
}
_COMPARISON = re.compile(r"(>=|<=|>|<|=)?(.*)", re.DOTALL)
_NOT_IN_PATHS = re.compile("[\0\ud800-\udc7f\udd00-\udfff]")  # other surrogates stand for bytes

HINTS = {
    "ext": "ext: needs file extensions, such as ext:pdf,docx",
    "dir": "dir: needs a folder's name or path, such as dir:taxes",
    "size": "size: needs a size or a range, such as size:>1mb or size:10kb..2mb",
    "date": "date: needs a date, range or age, such as date:2024..2025-06, date:today or date:2w",
    "type": "type: needs one of " + ", ".join(it.split()[0] for it in TYPE_NAMES.values()),
}


def parse_filter(name: str, value: str) -> Filter:
    """Raises ValueError with a message for the user."""
    lower = value.lower()
    if name == "ext":
        extensions = tuple(filter(None, (part.strip("*. ") for part in lower.split(","))))
        if extensions and all(re.fullmatch(r"[\w+#.~-]+", part) for part in extensions):
            return Extension(extensions)
    elif name == "dir" and value.strip() and not _NOT_IN_PATHS.search(value):
        return Folder(value)
    elif name == "type" and all(it in _TYPES for it in lower.split(",")):
        return OfType(tuple(dict.fromkeys(_TYPES[it] for it in lower.split(","))))
    elif name == "date" and AGE.fullmatch(lower):
        return Modified(_date_span(lower, True)[0], None, text=lower)
    elif name == "size":
        return Size(*_parse_range(lower, _size_span), text=lower)
    elif name == "date":
        return Modified(*_parse_range(lower, _date_span), text=lower)
    raise ValueError(HINTS[name])


def _parse_range(
    text: str, span: Callable[[str, bool], tuple[Bound, Bound]]
) -> tuple[Bound | None, Bound | None]:
    first, dots, last = text.partition("..")
    if dots and (first or last):
        start = span(first, False)[0] if first else None
        stop = span(last, False)[1] if last else None
        if start is not None and stop is not None and start >= stop:
            raise ValueError(f"The range {text} ends before it starts")
        return start, stop
    operator, value = _COMPARISON.findall(text)[0]
    start, stop = span(value, operator in ("", "="))
    bounds = {">": (stop, None), ">=": (start, None), "<": (None, start), "<=": (None, stop)}
    return bounds.get(operator, (start, stop))


def _size_span(text: str, alone: bool) -> tuple[int, int]:
    match = _SIZE.fullmatch(text)
    if not match:
        raise ValueError(HINTS["size"])
    number, letter, binary = match.groups()
    unit = (1024 if binary else 1000) ** ("kmgt".index(letter) + 1) if letter else 1
    size = round(Fraction(number) * unit)
    if not alone:
        return size, size + 1
    # Nobody means 2,000,000 bytes exactly by `size:2mb`: take what rounds to it.
    step = max(1, unit // 10 ** len(number.partition(".")[2]))
    return size - step // 2, size - step // 2 + step


def _date_span(text: str, _alone: bool) -> tuple[date, date]:
    if text in _DAYS_AGO or AGE.fullmatch(text):
        start = _day_before(date.today(), text)
        return start, start + timedelta(days=1)
    match = _DATE.fullmatch(text)
    if not match:
        raise ValueError(HINTS["date"])
    year, month, day = match.groups()
    try:
        start = date(int(year), int(month or 1), int(day or 1))
        if day:
            return start, start + timedelta(days=1)
        if month:
            return start, (start + timedelta(days=31)).replace(day=1)
        return start, start.replace(year=start.year + 1)
    except (ValueError, OverflowError):
        raise ValueError(f"There is no such date as {text}") from None


def _day_before(today: date, age: str) -> date:
    count, unit = (_DAYS_AGO[age], "d") if age in _DAYS_AGO else (int(age[:-1]), age[-1])
    if unit in "dw":
        return today - timedelta(days=count * 7 if unit == "w" else count)
    months = today.year * 12 + today.month - 1 - (count * 12 if unit == "y" else count)
    year, month = max(months // 12, 1), months % 12 + 1
    return date(year, month, min(today.day, monthrange(year, month)[1]))
