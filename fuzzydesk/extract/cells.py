"""The values in iWork's tables, spelled as a search for an amount or a date expects them."""

from contextlib import suppress
from datetime import date, timedelta

_EPOCH = date(2001, 1, 1)


def number_text(value: float) -> str:
    return f"{value:.15g}"


def date_text(seconds: float) -> str:
    with suppress(OverflowError, ValueError):
        return (_EPOCH + timedelta(seconds=seconds)).isoformat()
    return ""
