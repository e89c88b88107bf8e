"""Patterns for text with digits: all the ways to write an amount, a date or a code."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from fuzzydesk.analysis import values
from fuzzydesk.analysis.analyser import unstemmed_id
from fuzzydesk.analysis.tokens import COLON, COMMA, DASH, GROUP, POINT, SLASH, UNMARKED, fold
from fuzzydesk.index.patterns import AnyOf, Code, Neighbour, Pattern, Phrase, Word

_SHORTEST_CODE, _LONGEST_CODE = 6, 40
_PHONE_DIGITS = 8
_THOUSANDS = POINT + COMMA + GROUP
_IN_DATES = POINT + SLASH + DASH
_IN_CODES = UNMARKED + DASH + SLASH + GROUP
_NO_GROUP = UNMARKED + COLON + SLASH + DASH


def _number(*texts: object, marks: str = "", glued: str = "") -> Word:
    """`glued` is "*{}" if it may have a currency before it, and "{}*" for a unit after it."""
    own = list(dict.fromkeys(map(str, texts)))
    globs = tuple(map(glued.format, own)) if glued else ()
    return Word(tuple(map(unstemmed_id, own)), marks=marks, glued=globs)


@dataclass(frozen=True, slots=True)
class ValuePatterns:
    word: Callable[[str, bool], Word]  # from a spelling, and whether it may be part of a word
    exactly: Callable[[Iterable[str]], Word]

    def pattern(self, text: str, spellings: list[str]) -> Pattern:
        options: list[Word | Phrase | Code] = [self._as_typed(spellings)]
        if days := values.dates(text):
            options += (option for day in days for option in self._date(day))
        else:
            amounts = values.amounts(text)
            if amounts and isinstance(typed := options[0], Phrase):
                options[0] = _as_whole_number(typed, spellings)
            options += (option for amount in amounts for option in _amount(amount))
            options += self._codes(text, spellings)
        distinct = list(
            dict.fromkeys(
                it for it in options if not (isinstance(it, Phrase) and it.words == (options[0],))
            )
        )
        return AnyOf(tuple(distinct)) if len(distinct) > 1 else distinct[0]

    def _as_typed(self, spellings: list[str]) -> Word | Phrase:
        if len(spellings) == 1:
            word = self.word(spellings[0], True)
            if word.typed.isdecimal() and len(word.typed) == 2:  # too short to be found as a part
                return replace(word, glued=(f"{word.typed}*",))
            if word.typed.isdecimal() and len(word.typed) == 3:  # not in 1,250, but in 10.0.0.250
                return replace(word, marks=_NO_GROUP + POINT)
            return word
        marks = {POINT: POINT, COMMA: COMMA, COLON: COLON}
        return Phrase(
            tuple(replace(self.word(it, False), marks=marks.get(it[0], "")) for it in spellings)
        )

    def _codes(self, text: str, spellings: list[str]) -> Iterator[Code]:
        closed = "".join(map(fold, spellings))
        digits, signs = sum(map(str.isdigit, closed)), {word[0] for word in spellings}
        is_phone = digits >= _PHONE_DIGITS and digits == len(closed)
        dotted_phone = is_phone and closed[0] == "0"
        if (
            signs & {COMMA, COLON}
            or (POINT in signs and not dotted_phone)
            or len(closed) > _LONGEST_CODE
        ):
            return
        if len(closed) < _SHORTEST_CODE and not re.search(r"\D{3}", closed):
            return
        texts = [closed]
        if dotted_phone and not closed.startswith("00"):
            texts.append(closed[1:])  # as after a country's code
        elif is_phone and len(spellings) > 1 and text.startswith(("+", "00")):
            texts += (closed.lstrip("0"), "0" + closed[len(fold(spellings[0])) :])
        for own in texts:
            stretches = {
                run[start:stop]
                for run in re.findall(r"\D+", own)
                for stop in range(len(run) + 1)
                for start in range(stop)
            }
            letters = tuple((it, self.exactly([it])) for it in sorted(stretches))
            yield Code(own, _IN_CODES + POINT if is_phone else _IN_CODES, letters)

    def _date(self, day: date) -> Iterator[Word | Phrase]:
        y, m, d = day.year, day.month, day.day
        years, months, days = (y, f"{y % 100:02}"), (m, f"{m:02}"), (d, f"{d:02}")
        with_times = (f"{d:02}t{hour:02}" for hour in range(24))  # as in 2024-03-17T09:30
        yield Phrase(
            (
                _number(y),
                _number(*months, marks=_IN_DATES),
                _number(*days, *with_times, marks=_IN_DATES),
            )
        )
        for first, second in ((days, months), (months, days)):
            yield Phrase(
                (
                    _number(*first, marks=UNMARKED + DASH),
                    _number(*second, marks=_IN_DATES),
                    _number(*years, marks=_IN_DATES),
                )
            )
        # "17. 3. 2024", and names such as 2024_03_17
        yield Phrase((_number(*days), _number(*months, marks=UNMARKED), _number(y, marks=UNMARKED)))
        yield Phrase((_number(y), _number(f"{m:02}"), _number(f"{d:02}", marks=UNMARKED)))
        yield self.word(f"{day:%Y%m%d}", True)
        ordinal = _number(*days, *(f"{d}{end}" for end in ("st", "nd", "rd", "th", "er", "o")))
        name, filler = self.exactly(values.month_names()[m - 1]), self.exactly(values.DATE_FILLERS)
        yield Phrase((ordinal, name, _number(*years)))
        yield Phrase((ordinal, filler, name, _number(y)))
        yield Phrase((ordinal, filler, name, filler, _number(y)))
        yield Phrase((name, ordinal, _number(y)))
        signs = [self.exactly(it) for it in ("年년", "月월", "日일")]
        yield Phrase((_number(y), signs[0], _number(*months), signs[1], _number(*days), signs[2]))


def _as_whole_number(typed: Phrase, spellings: list[str]) -> Phrase:
    """Not inside a larger number, unless it could be part of an address or a dotted code."""
    groups = list(map(fold, spellings))
    first, after = _first_group(groups[0]), _THOUSANDS
    octets = all(len(it) < 4 and int(it) < 256 and it == str(int(it)) for it in groups)
    if all(it[0] == POINT for it in spellings[1:]) and (octets or len(groups[-1]) > 3):
        first, after = replace(first, marks=first.marks and first.marks + POINT), COMMA + GROUP
    return Phrase((first, *typed.words[1:]), Neighbour(after, 3) if len(groups[-1]) == 3 else None)


def _first_group(digits: str) -> Word:
    """Three digits after a thousands sign are the end of a larger number."""
    return _number(digits, marks=_NO_GROUP if len(digits) == 3 else "", glued="*{}")


def _amount(amount: values.Amount) -> Iterator[Phrase]:
    whole, fraction = amount
    wholes: list[tuple[Word, ...]]
    wholes = [] if len(whole) <= 3 and not fraction else [(_first_group(whole),)]
    if 3 < len(whole) < 16 and whole[0] != "0":
        indian = [*re.findall(r"\d\d?(?=(?:\d\d)*$)", whole[:-3]), whole[-3:]]  # 1,25,000
        for first, *groups in (f"{int(whole):,}".split(","), indian):
            marks = COMMA if len(groups[0]) == 2 else _THOUSANDS + UNMARKED
            rest = (_number(it, marks=marks, glued="{}*") for it in groups)
            wholes.append((_first_group(first), *rest))
    short = fraction.rstrip("0")
    for words in wholes:
        if not fraction:
            yield Phrase(words, Neighbour(_THOUSANDS, 3) if len(words) > 1 else None)
            continue
        yield Phrase(
            (
                *words,
                _number(
                    fraction, short or "0", short.ljust(2, "0"), marks=POINT + COMMA, glued="{}*"
                ),
            ),
            Neighbour(_THOUSANDS, 3) if len(fraction) == 3 else None,
        )
        if fraction == "00" and len(whole) > 2:
            yield _bare(words)


def in_cells(text: str) -> Phrase | None:
    """A spreadsheet stores 14.00 as 14. Anywhere else, that is more likely a day or an address."""
    small = (whole for whole, rest in values.amounts(text) if rest == "00" and len(whole) <= 2)
    return next((_bare((_number(whole),)) for whole in small), None)


def _bare(whole: tuple[Word, ...]) -> Phrase:
    """With no fraction, and not in a date or a time."""
    first = replace(whole[0], marks=UNMARKED, glued=())
    return Phrase((first, *whole[1:]), Neighbour(_THOUSANDS + COLON + SLASH + DASH))
