"""Recognises files whose purpose is to hold passwords, keys or recovery codes.

A word such as "password" never decides. The file must have the shape of data (a table, fields,
a list of codes, a lone token) and values that are neither placeholders nor prose.
"""

import os
import re

from fuzzydesk.extract.credentials.fields import in_json, in_records, in_settings
from fuzzydesk.extract.credentials.recovery import RECOVERY, SEED, in_recovery_sheet
from fuzzydesk.extract.credentials.tables import in_table, in_unlabelled
from fuzzydesk.extract.credentials.values import (
    CODES,
    ISSUED_TOKEN,
    OPENING,
    PASSWORD,
    PASSWORD_WORDS,
    PASSWORDS,
    is_random,
    mentions,
    word_set,
)

_SOURCE = word_set(
    ".py .pyi .js .mjs .jsx .ts .tsx .java .kt .c .h .cc .cpp .hpp .cs .go .rs .rb .php .pl .pm"
    " .swift .lua .sql .css .tf .po .pot .ipynb .diff .patch"
)
_HINTS = {
    "example": r"(?<![a-z])(?:example|sample|template|dist|readme)s?(?![a-z])",
    "public": r"pub(?:lic)?[ _-]?key|\.pub$|sha\d|md5|checksum|hash|digest|fingerprint",
    "settings": r"(?<![a-z])env(?:rc)?(?![a-z])|tfvars",
    "state": r"\.tfstate(?:\.\d+)?(?:\.backup)?$",
    "codes": RECOVERY.pattern,
    "seed": SEED.pattern + r"|(?<![a-z])(?:seed|mnemonic|wallet)(?![a-z])",
    "passwords": PASSWORD + r"|(?<![a-z])(?:logins|pwd?s?|credentials|creds|zugangsdaten)\b",
    "key": r"(?:key|token|secret)s?(?![a-z])",
}
_ANY_HINT = re.compile("|".join(_HINTS.values()))
_PRIVATE_KEY_FILE = re.compile(
    r"(?:-+ ?BEGIN [A-Z\d ]{0,20}PRIVATE KEY.*|PuTTY-User-Key-File.*)"
    r"(?:\n(?:[\w-]+: .*|-+ ?(?:BEGIN|END) .*|[A-Za-z\d+/=]*+(?![^\n])))++"
)
# Exports that their header tells: Zoho Vault's, and payment cards with their codes.
_EXPORT_HEADER = re.compile(
    r"(?=.*secretdata).*password name"
    r"|(?=.*\b(?:cc|card)[ _]?number\b).*[,;\t]\"?(?:code|cv[cv]2?)\b"
)
_JSON_START = re.compile(r'(?://.*\s+)*+(?:\[\s*)*+\{\s*"')
_SETTING_START = re.compile(
    r"(?:\s*+[#;].*+)*+\s*+(?:\[|---|machine\s|default\s|(?:export |set )?[^\s=:]++ *+[=:])"
)
_ONE_TOKEN = re.compile(r"(?![a-zA-Z]{1,19}$)\S+")  # and not just a word
_GITHUB_CODES = re.compile(r"(?:[a-f\d]{5}-[a-f\d]{5}\s*){16}")
# Looking up a text's first words in a set is several times quicker than searching it for each cue.
_LETTERS = bytes(ord(chr(n).lower()) if chr(n).isalpha() and n < 128 else 32 for n in range(256))
_CUE_WORDS = frozenset(
    b"password passwords passwort pass pw pwd passphrase passord kennwort passe contrasena"
    b" senha wachtwoord heslo adgangskode"
    b" salasana parola lozinka sandi secret key apikey token accesskey secretkey secretaccesskey"
    b" otpauth code codes keys kit phrase words seed wallet clave chave codici backupcodes"
    b" wiederherstellungscode wiederherstellungscodes herstelcode herstelcodes".split()
)
_ACCENTED_CUES = (
    *(word for word in PASSWORD_WORDS if not word.isascii()),
    *("código", "clé ", "schlüssel", "резервн"),
)


def name_hint(name: str) -> str:
    """All that `secret_kind` takes from a name, besides its extension."""
    name = name.lower()
    if not _ANY_HINT.search(name):
        return ""
    return " ".join(hint for hint, pattern in _HINTS.items() if re.search(pattern, name))


def secret_kind(name: str, text: str) -> str:
    """What completes "It holds ...", or "" if the file may be indexed."""
    extension = os.path.splitext(name)[1].lower()
    text = text.lstrip("\ufeff").strip()
    if extension in _SOURCE or not text:
        return ""
    hints = name_hint(name).split()
    if "state" in hints:
        return "Terraform state"
    if extension == ".key" and _ONE_TOKEN.fullmatch(text) and "public" not in hints:
        return "a key"
    if text[0] in "[{/" and _JSON_START.match(text):
        return in_json(text, hints)
    opening = text[:OPENING]
    if extension in (".csv", ".tsv") and "\n" in text and _EXPORT_HEADER.match(opening.lower()):
        return PASSWORDS
    kind = _lone_key(text, hints)
    cued = bool(hints) or "assw" in text or _has_cue(opening)
    if cued:
        kind = kind or in_recovery_sheet(text, hints) or in_table(text, extension)
        kind = kind or in_records(text, extension, hints)
    if cued or _SETTING_START.match(text):
        kind = kind or in_settings(text, extension, hints)
    if cued or "@" in opening or "://" in opening:
        kind = kind or in_unlabelled(text, hints)
    return kind


def mentions_password(text: str) -> bool:
    return mentions(text, PASSWORD_WORDS)


def _has_cue(opening: str) -> bool:
    words = opening.encode("ascii", "replace").translate(_LETTERS).split()
    return not _CUE_WORDS.isdisjoint(words) or (
        not opening.isascii() and mentions(opening, _ACCENTED_CUES)
    )


def _lone_key(text: str, hints: list[str]) -> str:
    if text[0] in "-P" and _PRIVATE_KEY_FILE.fullmatch(text):
        last = text.rpartition("\n")[2]
        whole = "END " in last or last.startswith("Private-MAC") or is_random(last)
        return "a private key" if whole and re.search(r"[A-Za-z\d+/]{40}", text) else ""
    if len(text) > 2000 or text.count(" ") > 20 or "public" in hints:
        return ""
    if _GITHUB_CODES.fullmatch(text):
        return CODES
    named = "key" in hints or "passwords" in hints
    comments = "#" if named else ("# created: ", "# public key: ")
    lines = [line for line in text.split("\n") if line and not line.startswith(comments)]
    tokens = [line.strip().removeprefix("Bearer ") for line in lines]
    if not tokens or not all(map(is_random, tokens)):
        return ""
    # A checksum or an id looks just like a key in hexadecimal, so there the name has to tell.
    alone = len(tokens) == 1 and re.fullmatch(r"(?=.*[a-z])(?=.*[A-Z])[\w+/-]{32,90}=*", text)
    return "a key" if named or alone or ISSUED_TOKEN.fullmatch(tokens[0]) else ""
