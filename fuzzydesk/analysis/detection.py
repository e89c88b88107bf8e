"""Tells a document's language from a sample of its text."""

from collections import Counter
from functools import cache
from typing import Any

from fuzzydesk.analysis.analyser import LANGUAGES, stop_list

_SAMPLE = 500  # bytes
_CONFIDENCE = 0.6
_SHORT = 200  # bytes; so little text may have no stop words
_CODES = {
    "ar": "arabic", "hy": "armenian", "eu": "basque", "ca": "catalan", "cs": "czech",
    "da": "danish", "nl": "dutch", "en": "english", "eo": "esperanto", "et": "estonian",
    "fi": "finnish", "fr": "french", "de": "german", "el": "greek", "hi": "hindi",
    "hu": "hungarian", "id": "indonesian", "ga": "irish", "it": "italian", "lt": "lithuanian",
    "ne": "nepali", "no": "norwegian", "fa": "persian", "pl": "polish", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sr": "serbian", "es": "spanish", "sv": "swedish",
    "ta": "tamil", "tr": "turkish",
}  # fmt: skip
_PLAINLY_ENGLISH = frozenset(b"the and with that this from you your which are have please".split())
_WORDS = bytes(
    ord(chr(b).lower()) if chr(b).isalpha() and b < 128 else b if b > 127 else 32
    for b in range(256)
)
# In UTF-8, the letters of all alphabets that have a stemmer start with C3 to E0.
_NOT_SUCH_A_LETTER = bytes(b for b in range(256) if not 0xC3 <= b <= 0xE0)


def detect(text: bytes, default: str) -> str:
    """The default is for text that is too short, or no prose."""
    start = min(len(text) // 4, max(0, len(text) - _SAMPLE))  # past a letterhead
    sample = text[start : start + _SAMPLE]
    # The library takes as long as indexing the text, and half a second to load. So it is asked
    # only about text with some sign of a language other than English.
    if sample.count(b" the ") > 1:
        return "english"
    words = set(sample.translate(_WORDS).split())
    english = len(words & _PLAINLY_ENGLISH)
    if _looks_foreign(sample, words, english):
        code, confidence = _identifier().classify(sample.decode(errors="ignore"))
        if confidence >= _CONFIDENCE and _CODES[code] in LANGUAGES:
            return _CODES[code]
    return "english" if english > 1 else default


def _looks_foreign(sample: bytes, words: set[bytes], english: int) -> bool:
    if len(sample.translate(None, _NOT_SUCH_A_LETTER)) > 2 + 3 * english:
        return True
    short = len(sample) < _SHORT and not english
    if short and any(len(word) > 13 for word in words):  # perhaps a compound
        return True
    languages = _foreign_stop_words()
    votes = Counter(it for word in words & languages.keys() for it in languages[word])
    return max(votes.values(), default=0) > (1 if short else 3 + english)


@cache
def _foreign_stop_words() -> dict[bytes, list[str]]:
    found: dict[bytes, list[str]] = {}
    english = set(stop_list("english"))
    for language in _CODES.values():
        for word in set(stop_list(language)) - english:
            if len(word) > 1:
                found.setdefault(word.encode(), []).append(language)
    return found


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(list(_CODES))
    return identifier
