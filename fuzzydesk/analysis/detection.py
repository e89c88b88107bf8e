"""Tells a document's language from a sample of its text."""

import regex

from fuzzydesk.analysis.analyser import LANGUAGES, stop_words_of

_SAMPLE = 400  # bytes
_PROSE = 700  # of CLD2's score; code and tables that it takes for a language get less
_REFUSED = regex.compile(r"[\p{Cc}\p{Cn}]")  # by CLD2
_NOT_LATIN = regex.compile(r"(?!\p{Latin})\p{L}")


def detect(text: bytes, default: str) -> str:
    """The default is for text that is too short, no prose, or in a language without a stemmer."""
    import pycld2  # no search needs it

    start = min(len(text) // 4, max(0, len(text) - _SAMPLE))  # past a letterhead
    sample = text[start : start + _SAMPLE]
    if (
        sample.count(b" the ") + sample.count(b" and ") > 1
    ):  # asking would add a tenth to the time of indexing
        return "english"
    plain = _REFUSED.sub(" ", sample.decode(errors="ignore"))
    reliable, _, ((name, _, _, score), *_) = pycld2.detect(plain, isPlainText=True)
    language = name.lower().partition("_")[0]
    if not reliable or language not in LANGUAGES:
        return default
    if language != "english" and score < _PROSE and plain.isascii():
        stop_words = stop_words_of(language).intersection(plain.lower().split())
        return language if len(stop_words) > 1 else default
    return language


def may_be_in(language: str, text: str) -> bool:
    """For a language in Latin script. Text that is too short to tell, or no prose, may be."""
    import pycld2

    if 4 * len(_NOT_LATIN.findall(text)) > len(text):
        return False
    reliable, _, ((name, _, _, score), *_) = pycld2.detect(
        _REFUSED.sub(" ", text), isPlainText=True
    )
    is_clear = reliable and (score >= _PROSE or not text.isascii())
    return name.lower() == language or not (is_clear or detect(text.encode(), language) != language)
