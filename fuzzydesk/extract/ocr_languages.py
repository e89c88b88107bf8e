"""Chooses among Tesseract's languages. Each one that it reads in slows it."""

import locale
from collections.abc import Iterable
from contextlib import suppress

import pycld2

from fuzzydesk.extract.ocr import installed

_MOST = 4
# By script, as Tesseract names it. Each language has its ISO 639-1 code, and Tesseract's.
_SCRIPTS = {
    "Latin": "en:eng de:deu fr:fra es:spa it:ita pt:por nl:nld pl:pol tr:tur sv:swe da:dan no:nor "
    "fi:fin cs:ces sk:slk hu:hun ro:ron hr:hrv sl:slv et:est lv:lav lt:lit is:isl ca:cat eu:eus "
    "gl:glg ga:gle cy:cym sq:sqi bs:bos mt:mlt af:afr id:ind ms:msa vi:vie tl:fil sw:swa az:aze "
    "uz:uzb la:lat eo:epo",
    "Cyrillic": "ru:rus uk:ukr bg:bul sr:srp be:bel mk:mkd kk:kaz mn:mon",
    "Greek": "el:ell",
    "Arabic": "ar:ara fa:fas ur:urd",
    "Hebrew": "he:heb iw:heb yi:yid",
    "Han": "zh:chi_sim zh-Hant:chi_tra ja:jpn",
    "Japanese": "ja:jpn",
    "Katakana": "ja:jpn",
    "Korean": "ko:kor",
    "Hangul": "ko:kor",
    "Devanagari": "hi:hin mr:mar ne:nep",
    "Bengali": "bn:ben",
    "Tamil": "ta:tam",
    "Telugu": "te:tel",
    "Kannada": "kn:kan",
    "Malayalam": "ml:mal",
    "Thai": "th:tha",
    "Armenian": "hy:hye",
    "Georgian": "ka:kat",
}
_BY_CODE = dict(pair.split(":") for pairs in _SCRIPTS.values() for pair in pairs.split())
_BY_NAME = {name.lower(): _BY_CODE[code] for name, code in pycld2.LANGUAGES if code in _BY_CODE}

Languages = tuple[str, ...]


def likely(of_the_users_files: Iterable[str]) -> Languages:
    """All that are installed if they are few, or else the user's own and English."""
    own = [_BY_NAME.get(name, "") for name in of_the_users_files]
    with suppress(ValueError):
        own.append(_BY_CODE.get((locale.getlocale()[0] or "").partition("_")[0], ""))
    languages = [name for name in installed() if name not in ("osd", "equ", "snum")]
    if len(languages) <= _MOST:
        return _usable([*own, "eng", *languages]) or ("eng",)
    return _usable([*_usable(own)[: _MOST - 1], "eng"]) or _usable(languages)


def of_script(script: str, preferred: Languages) -> Languages:
    """Empty if none is installed."""
    known = [pair.partition(":")[2] for pair in _SCRIPTS.get(script, "").split()]
    return _usable([*(it for it in preferred if it in known), *known])[:2]


def of_text(text: str) -> Languages:
    """Its language, if that is clear and installed."""
    reliable, _, ((_, code, _, _), *_) = pycld2.detect(
        "".join(filter(str.isprintable, " ".join(text.split()))), isPlainText=True
    )
    return _usable([_BY_CODE.get(code, "")]) if reliable else ()


def _usable(languages: list[str]) -> Languages:
    return tuple(name for name in dict.fromkeys(languages) if name in installed())[:_MOST]
