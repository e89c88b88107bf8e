"""Windows names an encoding by a number, or only by the language that uses it."""

import codecs
import locale

_UNUSUAL = {
    1200: "utf-16-le",
    10000: "mac-roman",
    20127: "cp1252",
    20866: "koi8-r",
    21866: "koi8-u",
    28591: "cp1252",
    50220: "iso2022-jp",
    51932: "euc-jp",
    54936: "gb18030",
    **{28590 + part: f"iso8859-{part}" for part in range(2, 16)},
}
_LANGUAGES = {
    874: "th",
    932: "ja",
    936: "zh_CN zh_SG",
    949: "ko",
    950: "zh_TW zh_HK",
    1250: "cs hr hu pl ro sk sl sq",
    1251: "be bg kk mk ru uk",
    1253: "el",
    1254: "tr",
    1255: "he",
    1256: "ar fa ur",
    1257: "et lt lv",
}


def codec(code_page: int) -> str:
    """Python's name for it."""
    try:
        return codecs.lookup(_UNUSUAL.get(code_page, f"cp{code_page}")).name
    except LookupError:
        return "cp1252"


def code_page_of(locale_id: int) -> int:
    place = locale.windows_locale.get(locale_id & 0xFFFF, "")
    pages = (page for page, names in _LANGUAGES.items() if place.startswith(tuple(names.split())))
    return next(pages, 1252)
