"""Recognises files whose purpose is to hold passwords, keys or recovery codes.

A word such as "password" never decides. The file must have the shape of data (a table, fields,
a list of codes, a lone token) and values that are neither placeholders nor prose.
"""

import csv
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise

PASSWORDS, KEYS, CODES = "passwords", "access keys", "recovery codes"

Field = tuple[str, str]


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SOURCE = _set(
    ".py .pyi .js .mjs .jsx .ts .tsx .java .kt .c .h .cc .cpp .hpp .cs .go .rs .rb .php .pl .pm"
    " .swift .lua .sql .css .tf .po .pot .ipynb .diff .patch"
)
_SHEETS = _set(".xlsx .xlsm .xls .ods")
_WRITING = _set(
    ".txt .md .markdown .rst .adoc .org .tex .html .htm .pdf .doc .docx .odt .rtf .pptx .epub"
    " .eml .emlx .msg .log .ics .vcf"
)
_SCRIPTS = _set(".sh .bash .zsh .bat .cmd .ps1")

_PASSWORD_WORDS = (
    *("passw", "passphrase", "passord", "kennw", "de passe", "contraseña", "contrasena", "senha"),
    *("palavra-passe", "wachtwoord", "hasło", "heslo", "lösenord", "adgangskode", "salasana"),
    *("jelszó", "parola", "şifre", "lozinka", "kata sandi", "mật khẩu", "парол", "κωδικός"),
    *("密码", "密碼", "パスワード", "비밀번호", "סיסמה", "كلمة المرور", "पासवर्ड", "รหัสผ่าน"),
)
_PASSWORD = "|".join(_PASSWORD_WORDS)
_RECOVERY_WORDS = (
    *("recovery", "backup", "back-up", "emergency", "seed", "mnemonic", "wallet", "factor", "2fa"),
    *("-step", "scratch", "wiederherst", "secours", "cupera", "cupéra", "herstel", "резервн"),
)
_RECOVERY = re.compile(
    r"(?:recovery|back-?up|emergency|scratch|2fa|two.factor|(?:2|two).step)[ _-]?"
    r"(?:verification |authentication )?code|recovery[ _-]?key|password.emergency.kit"
    r"|wiederherstellungs(?:code|schl)"
    r"|(?:code|cl[eé]|c[oó]digo|clave|chave|codici)s?.d[ei].(?:secours|r[eé]cup[eé]r|respaldo|backup)"
    r"|herstel(?:code|sleutel)|резервные.коды"
)
_SEED = re.compile(
    r"(?:seed|recovery|mnemonic|backup)[ _-]?(?:phrase|words|seed)|wallet.(?:seed|backup)"
)
_HINTS = {
    "example": r"(?<![a-z])(?:example|sample|template|dist|readme)s?(?![a-z])",
    "public": r"pub(?:lic)?[ _-]?key|\.pub$|sha\d|md5|checksum|hash|digest|fingerprint",
    "settings": r"(?<![a-z])env(?:rc)?(?![a-z])|tfvars",
    "codes": _RECOVERY.pattern,
    "seed": _SEED.pattern + r"|(?<![a-z])(?:seed|mnemonic|wallet)(?![a-z])",
    "passwords": _PASSWORD + r"|(?<![a-z])(?:logins|pwd?s?|credentials|creds|zugangsdaten)\b",
    "key": r"(?:key|token|secret)s?(?![a-z])",
}
_ANY_HINT = re.compile("|".join(_HINTS.values()))

# Labels are matched in lower case, with a space between their words.
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\s_.:/*\"'\ufeff-]+")
_PASSWORD_LABEL = re.compile(
    r"(?!.*\b(?:has|is|use|show|hide|last|forgot|reset|change|require[sd]?|needs?)\b)"
    rf".*(?<!1)(?:{_PASSWORD.replace('-', ' ')})"  # "1Password" is a payee
    r"(?:ords?|orte?|örter|d|ь|и|s)?(?: ?\d| value| \(.*\))?"
    r"|(?:.* )?pwd?"
)
_KEY_LABEL = re.compile(
    r"(?!.*\b(?:public|publishable|page|next|sync|csrf|continuation|boarding|bus|ski)\b)"
    r"(?:.* )?"
    r"(?:(?:db|smtp|mail|user)?pass|\w*secret|secret (?:text|id)"
    r"|\w*token|auth|t?otp|credentials?|key (?:data|base)"
    r"|(?:api|access|secret|account|private|master|app|auth|signing|encryption|primary|license"
    r"|subscription|shared|stripe) ?key|psk)(?: ?\d)?"
)
_ACCOUNT_LABEL = re.compile(
    r"user|login|mail|account|url|uri|site|host|domain|server|service|name|title|network|ssid"
    r"|benutzer|konto|seite|dienst|utilisateur|identifiant|usu[aá]rio|utente|gebruiker|логин"
)
_NO_VALUE = re.compile(
    r"<.*>|\[.*\]|\(.*\)|\{.*\}|%.*%|@.*@|__.*__|\$[a-z_]+|\$[({].*|[\W_x]*|(.)\1+|\d{1,3}"
    r"|yes|no|ja|nein|oui|non|true|false|null|none|nil|n/?a|ok|on|off|set|string|text|required"
    r"|optional|hidden|weak|strong|medium|good|changed|expired|unknown|same|tbd|test|admin|root"
    r"|postgres|mysql|guest|user|pass|pwd|token|key|foo|bar|\d+[-./]\d+[-./]\d+(?:[ t].*)?"
    r"|[\^~<>=v]*\d+\.\d+\.[\dx*][\w.+-]*"
    r"|(?:\w+://|[~.]?/[a-z]+/|\./|[a-z]:\\|(?:var|local|data|env|os|process)\.).*"
    r"|[rfb]{1,2}[\"'].*[\"']"
)
_PLACEHOLDER = re.compile(
    rf"^(?:\D*(?:{_PASSWORD})\D*|(?:[a-z]+[_ -])*(?:secret|token|(?:api)?key)(?:[_ -][a-z]+)*)$"
    r"|change.?(?:me|this|it)|replace|example|placeholder|redacted|dummy|todo|your[ _-]|[_-]here"
    r"|xxxx|\*{4}|\.\.\.|\$\{\w+[:}]|\{\{.*\}\}|-----begin"
)
_ADDRESS = re.compile(r"\w+://\S+|(?:[\w.+-]+@)?(?:[a-z\d-]+\.)+[a-z]{2,}(?:/\S*)?")
_SYLLABLES = re.compile(r"[A-Z]?[a-z]{3,}")
_TOKEN = re.compile(r"[\w+/=.~:-]{16,}", re.ASCII)
_ISSUED_TOKEN = re.compile(
    r"(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k[-_]|hf_|npm_|pypi-|dop_v1_|AIza|eyJ"
    r"|AGE-SECRET-KEY-)[\w.=-]{20,}"
)
_PRIVATE_KEY_FILE = re.compile(
    r"(?:-+ ?BEGIN [A-Z\d ]{0,20}PRIVATE KEY.*|PuTTY-User-Key-File.*)"
    r"(?:\n(?:[\w-]+: .*|-+ ?(?:BEGIN|END) .*|[A-Za-z\d+/=]*+(?![^\n])))++"
)

# Exports that hold secrets even if their start shows none, by the JSON keys that tell them.
_EXPORTS = (
    ("Terraform state", ("terraform_version", "serial")),
    ("Terraform state", ("version", "serial", "lineage")),
    ("Terraform state", ("terraform_version", "resources")),
    (KEYS, ("private_key_id", "private_key", "client_email")),
    (PASSWORDS, ("encrypted", "items", "favorite")),
    (PASSWORDS, ("encrypted", "folders", "items")),
    (PASSWORDS, ("vaults", "items", "itemId")),
    (PASSWORDS, ("vaults", "items", "categoryUuid")),
    (PASSWORDS, ("uuid", "typeName", "secureContents")),
    (PASSWORDS, ("logins", "encryptedPassword", "encryptedUsername")),
)
_JSON_START = re.compile(r'(?://.*\s+)*+(?:\[\s*)*+\{\s*"')
_DESCRIPTION = re.compile(r"""\b(?:openapi|swagger|json-schema\.org|lockfileVersion)\b""")
# With its escapes resolved, a string ends only at a quote that the right punctuation follows.
_JSON_FIELD = re.compile(
    r'[{}]|"([^"\n]{1,60})"\s?:\s{0,9}(?:"(.*?)(?:"(?=\s*+(?:[,}]|\Z))|$))?', re.M
)
_KEEPASS = ("\nUserName", "\nPassword\n", "\nTitle\n", "\nURL\n")

_FIELD = re.compile(
    r"(?:(?:export|set|setx|[-*•]) +|\$env:)?"
    r"(//\S{1,200}:\w+|[^\W\d][\w./-]*+(?: [\w-]++){0,3}|_\w+)"
    r"[ \t]*+(=|[:：](?!//))[ \t]*(.*)"
)
_STRUCTURE = re.compile(r"\[.*\]|\S+|- \S+|\w+(?: \"\S+\")* \{|@\S+=\S+")
_SETTING_START = re.compile(
    r"(?:\s*+[#;].*+)*+\s*+(?:\[|---|machine\s|default\s|(?:export |set )?[^\s=:]++ *+[=:])"
)
_INSIDE = re.compile(
    r"://[^\s/:@]*+:([^\s/]+)@|(?i:password|pwd|accountkey|accesskey)=([^\s;&\"']+)"
    r'|"(?:access|refresh)_token": ?"([^"]+)'
)
_SECRET_LINE = re.compile(
    r"(?:(?:machine\s+\S+|default)\s+)?(?:(?:login|account)\s+\S+\s+)*+password\s+(\S+)"
    r"(?:\s+(?:login|account)\s+\S+)*"  # netrc
    r"|[\w.*/-]+:(?:\d{4,5}|\*):[\w*-]+:[\w.@*-]+:(\S+)"  # pgpass
    r"|\w+://[^\s/:@]*+:([^\s/]+)@\S+|https://(\w{20,})@\S+"
    r"|(?:.{0,60}[\s,\"])?otpauth(?:-migration)?://.{0,300}?(?:secret|data)=([\w%]{16,}).*"
)
_NETRC_LINE = re.compile(r"(?:(?:machine|login|account)\s+\S+\s*)+")

_CODE = re.compile(
    r"(?m)^(?:[a-z\d]{4} ){1,3}[a-z\d]{4}$|(?<![\w/.@=-])(?:\d{3,5} \d{3,5}(?: \d{4})?(?![\w-])"
    r"|(?:A3-)?[A-Za-z\d]{3,}+(?:-[A-Za-z\d]{3,}+)*+(?![\w/@=-]|\.\w))"
)
_BETWEEN_CODES = re.compile(r"(?:[\W_]|\d{1,2}(?!\d)|(?i:(?:already |un)?used))*+")
_GROUPED_CODE = re.compile(
    r"(?<![\w-])(?:A3-)?(?:[A-Z\d]{4,6}(?:- ?\n?| )){4,15}[A-Z\d]{4,6}(?![\w-])"
    r"|(?<![\w-])(?:[a-z\d]{4,6}-){4,15}[a-z\d]{4,6}(?![\w-])"
)
_GITHUB_CODES = re.compile(r"(?:[a-f\d]{5}-[a-f\d]{5}\s*){16}")
# Made-up codes, an IBAN and a span of years.
_SPECIMEN = re.compile(
    r"(?i)x{4}|^(?:0?1234.?5|abcd.?e)|^(.)\1{3}|^[a-z]{2}\d\d \w{4} \d{4} "
    r"|^(?:19|20)\d\d-(?:19|20)\d\d$"
)
_SEED_WORDS = re.compile(
    r"(?:^|:)(?:[\s\d.,)\"]++(?!(?:the|and|for|your|with|are|not|from|was|but)\b)[a-z]{3,8}\b)"
    r"{12,33}[ .\"]*$",
    re.M,
)
_SEED_LENGTHS = (12, 15, 18, 20, 21, 24, 25, 33)
_OPENING = 400
_MAX_CODE_SHEET = 3000  # a page; a longer text is a manual, whose codes are examples
_CUES = (*_PASSWORD_WORDS, "pass", "pw", "secret", "key", "token")
# Every header with a secret's label passes this, and little prose does.
_HEADER_CUE = re.compile(
    rf"{_PASSWORD}|pass(?![a-z])|pwd?(?![a-z])|secret|token|key.?(?:data|base)"
    r"|(?:api|access|account|private|master|app|auth|ing|tion|primary|license|shared|stripe).?key"
)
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
    *(word for word in _PASSWORD_WORDS if not word.isascii()),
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
    if text[0] in "[{/" and _JSON_START.match(text):
        return _in_json(text, hints)
    opening = text[:_OPENING]
    kind = _lone_key(text, hints)
    cued = bool(hints) or "assw" in text or _has_cue(opening)
    if cued:
        kind = kind or _recovery(text, hints) or _in_table(text, extension)
        kind = kind or _in_records(text, extension, hints)
    if cued or _SETTING_START.match(text):
        kind = kind or _in_settings(text, extension, hints)
    if cued or "@" in opening or "://" in opening:
        kind = kind or _unlabelled(text, hints)
    return kind


def _has_cue(opening: str) -> bool:
    words = opening.encode("ascii", "replace").translate(_LETTERS).split()
    return not _CUE_WORDS.isdisjoint(words) or (
        not opening.isascii() and _mentions(opening, _ACCENTED_CUES)
    )


def _mentions(text: str, words: tuple[str, ...]) -> bool:
    return any(map(text.lower().__contains__, words))


def _words(label: str) -> str:
    return _WORD_BREAK.sub(" ", label[:80]).strip().lower()


def _is_value(value: str) -> bool:
    """As against a state, a date, a path or a reference to a variable."""
    return len(value) >= 4 and not _NO_VALUE.fullmatch(value[:200].lower())


def _is_real(value: str) -> bool:
    return _is_value(value) and not _PLACEHOLDER.search(value[:200].lower())


def _is_strong(value: str) -> bool:
    """Like a password, and unlike a word, a number or an address."""
    return (
        len(value) >= 6
        and (" " not in value or len(re.findall(r"[!#$%^&*~|@\[\]{}]", value)) > 2)
        and bool(re.search(r"[A-Za-z]", value))
        and (bool(re.search(r"[\d#$%^&*+=@]|!.|[a-z][A-Z]\w*!", value)) or _is_random(value))
        and not _ADDRESS.fullmatch(value[:200])
        and _is_real(value)
    )


def _is_random(value: str) -> bool:
    return (
        bool(_TOKEN.fullmatch(value))
        and sum(map(len, _SYLLABLES.findall(value))) < 0.6 * len(value)
        and not re.fullmatch(r"[A-Z]+(?:_[A-Z\d]+)+|[\d.:-]+", value)
        and len(set(value)) > 7
        and _is_real(value)
    )


def _field_kind(label: str, value: str, lenient: bool) -> str:
    """`lenient` is for a file in which even a plain word under such a label is a password."""
    if len(value) < 4:
        return ""
    if (inside := _INSIDE.search(value[:500])) and (_is_real if lenient else _is_strong)(
        inside[inside.lastindex or 0]
    ):
        return PASSWORDS
    label = _words(label)
    if _PASSWORD_LABEL.fullmatch(label):
        return PASSWORDS if _is_strong(value) or (lenient and _is_real(value)) else ""
    if _KEY_LABEL.fullmatch(label):
        strong = _is_strong(value) and (lenient or len(value) >= 12)
        plain = lenient and len(value) >= 10 and " " not in value and _is_real(value)
        return KEYS if strong or plain or _is_random(value) else ""
    return KEYS if _ISSUED_TOKEN.fullmatch(value) and _is_random(value) else ""


def _summary(kinds: list[str]) -> str:
    found = [kind for kind in (PASSWORDS, KEYS) if kind in kinds]
    return " and ".join(found)


def _lone_key(text: str, hints: list[str]) -> str:
    if text[0] in "-P" and _PRIVATE_KEY_FILE.fullmatch(text):
        last = text.rpartition("\n")[2]
        whole = "END " in last or last.startswith("Private-MAC") or _is_random(last)
        return "a private key" if whole and re.search(r"[A-Za-z\d+/]{40}", text) else ""
    if len(text) > 2000 or text.count(" ") > 20 or "public" in hints:
        return ""
    if _GITHUB_CODES.fullmatch(text):
        return CODES
    named = "key" in hints or "passwords" in hints
    comments = "#" if named else ("# created: ", "# public key: ")
    lines = [line for line in text.split("\n") if line and not line.startswith(comments)]
    tokens = [line.strip().removeprefix("Bearer ") for line in lines]
    if not tokens or not all(map(_is_random, tokens)):
        return ""
    # A checksum or an id looks just like a key in hexadecimal, so there the name has to tell.
    alone = len(tokens) == 1 and re.fullmatch(r"(?=.*[a-z])(?=.*[A-Z])[\w+/-]{32,90}=*", text)
    return "a key" if named or alone or _ISSUED_TOKEN.fullmatch(tokens[0]) else ""


def _in_json(text: str, hints: list[str]) -> str:
    if _DESCRIPTION.search(text, 0, 1000):
        return ""
    if "example" not in hints:
        for kind, keys in _EXPORTS:
            if all(f'"{key}"' in text for key in keys) and '"properties"' not in text[:500]:
                return kind
    if kind := _recovery(text, hints):
        return kind
    if not _mentions(text, (*_CUES, "auth", "@")):
        return ""
    fields = list(_json_fields(text))
    logins = "example" not in hints and any(
        _ADDRESS.fullmatch(value[:200]) and "@" not in value and _is_account(label)
        for label, value in fields
    )
    kinds = [
        KEYS
        if value.startswith("otpauth://") and _SECRET_LINE.fullmatch(value)
        else _field_kind(label, value, logins and label.lower() == "password" and value.isascii())
        for label, value in fields
    ]
    return _if_dense(kinds, len(fields))


def _if_dense(kinds: list[str], fields: int) -> str:
    """One secret among hundreds of fields is not what the file is for."""
    return _summary(kinds) if 60 * sum(map(bool, kinds)) >= fields else ""


def _is_account(label: str) -> bool:
    return bool(_ACCOUNT_LABEL.search(label.lower()))


def _json_fields(text: str) -> Iterator[Field]:
    """Also those written as {"type": "password", "value": ...}."""
    members: dict[str, str] = {}
    for found in _JSON_FIELD.finditer(text):
        if found[2]:
            members[found[1].lower()] = found[2]
            yield found[1], found[2]
        elif not found[1]:
            if "value" in members:
                for key in members.keys() & {"type", "designation", "name", "key"}:
                    yield members[key], members["value"]
                if "keyname" in members:  # Azure's are just "key1" and "key2"
                    yield "access key", members["value"]
            members = {}


def _lines(text: str, most: int = 400) -> list[str]:
    return list(islice(filter(None, map(str.strip, text.split("\n", 4 * most))), most))


def _in_settings(text: str, extension: str, hints: list[str]) -> str:
    """Env files and their kin, where every line is a setting."""
    lines = [line[:1000] for line in _lines(text, 1000) if not line.startswith(("#", ";", "// "))]
    named, written = "settings" in hints, extension in _WRITING
    # In a document or a script, one line of anything else makes the settings an example or a part.
    allowed = 0 if written or extension in _SCRIPTS else len(lines) // (2 if named else 5)
    if 3 * text.count("otpauth://") >= len(lines) > 3:  # each may have its account's name above it
        allowed = len(lines)
    fields, kinds = [], []
    for line in lines:
        if secret := _SECRET_LINE.fullmatch(line):
            kinds.append(PASSWORDS if _is_real(secret[secret.lastindex or 0]) else "")
        elif field := _FIELD.fullmatch(line):
            fields.append(field)
        elif not _STRUCTURE.fullmatch(line) and not _NETRC_LINE.fullmatch(line):
            allowed -= 1
            if allowed < 0:
                return ""
    if _DESCRIPTION.search(text, 0, 1000):
        return ""
    for label, sign, rest in (field.groups() for field in fields):
        quoted = re.match(r"""(["'])(.*?)\1""", rest)
        value = quoted[2] if quoted else rest.partition(" #")[0].strip()
        # "Password: ..." is how people write notes, and "PASS: ..." how tests report.
        if sign != "=" and (
            label == "PASS" or (written and not _is_random(value) and "_" not in label)
        ):
            continue
        if re.fullmatch(r"(?i)(?:private|preshared)[ -]?key", label):
            continue  # WireGuard's, which is cut out so that the rest can be indexed
        variable = sign == "=" and label.isupper() and " " not in value
        lenient = "example" not in hints and (named or variable)
        kind = _field_kind(label, value, lenient)
        keyed = lenient and label.upper().endswith(("KEY", "SALT", "DSN", "WEBHOOK"))
        kinds.append(kind or (KEYS if keyed and "PUB" not in label and _is_random(value) else ""))
    return _summary(kinds) if named else _if_dense(kinds, len(fields))


def _in_records(text: str, extension: str, hints: list[str]) -> str:
    """Lists of "Website: / Login: / Password:", as people and some managers write them."""
    if extension == ".xml" and all(label in text for label in _KEEPASS):
        return PASSWORDS
    if "assw" not in text and not _mentions(text[:_OPENING], (*_PASSWORD_WORDS, "pw")):
        return ""
    lines = _lines(text)
    passwords, accounts, prose = [], set(), 0
    for line in lines:
        if not (field := _FIELD.fullmatch(line[:300])):
            prose += len(line) if line.count(" ") > 4 else 0
        elif _PASSWORD_LABEL.fullmatch(_words(field[1])):
            value = field[3]
            passwords += (
                [value] if _is_real(value) and (" " not in value or _is_strong(value)) else []
            )
        elif _is_account(field[1]) and field[3]:
            accounts.add(field[1])
    if not passwords or 4 * prose > sum(map(len, lines)) or len(lines) > 15 * len(passwords):
        return ""
    if len(passwords) > 2 or (len(passwords) == 2 and accounts and not prose):
        return PASSWORDS if len(set(passwords)) > 1 or _is_strong(passwords[0]) else ""
    # A single login counts only if it is complete, and all there is.
    exported = len(accounts) >= 3 and all(
        _FIELD.fullmatch(line[:300]) or " " not in line for line in lines
    )
    exported = exported and extension not in (".eml", ".emlx", ".msg")
    return PASSWORDS if exported or ("passwords" in hints and not prose) else ""


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    if separator.startswith(" "):
        rows = [re.split(separator, line.strip()) for line in lines]
    else:
        with suppress(csv.Error):
            rows += csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [[cell.strip(" '") for cell in row] for row in rows if re.search(r"\w", "".join(row))]


def _in_table(text: str, extension: str) -> str:
    sheets = text.split("\n\n", 50) if extension in _SHEETS else []
    for sheet in (text, *sheets[1:]):
        lines = [line for line in sheet.split("\n", 200)[:200] if line.strip()]
        for at, line in enumerate(lines[:8]):
            if len(line) > 500 or "BEGIN " in line or not _HEADER_CUE.search(line.lower()):
                continue
            for separator in ("\t", ",", ";", "|", ":", " {2,}", " +"):
                if separator[0] in line and (kind := _under_header(lines, at, separator)):
                    return kind
    return ""


def _under_header(lines: list[str], at: int, separator: str) -> str:
    header = [_words(cell) for row in _rows([lines[at]], separator) for cell in row]
    labels = [label for label in header if label]
    columns = {
        column: PASSWORDS if _PASSWORD_LABEL.fullmatch(label) or label == "pass" else KEYS
        for column, label in enumerate(header)
        if _PASSWORD_LABEL.fullmatch(label) or _KEY_LABEL.fullmatch(label)
    }
    if not columns or len(labels) < 2 or any(label.count(" ") > 5 for label in labels):
        return ""
    rows = _rows(lines[at + 1 :], separator)
    above = _rows(lines[:at], separator)
    accounts = sum(_is_account(label) for n, label in enumerate(header) if n not in columns)
    # A header comes first, so a full row above it makes this a row, as in a table of translations.
    if any(len(list(filter(None, row))) >= len(labels) > 2 for row in above) and not accounts:
        return ""
    spaced = separator in (" +", ":")  # which is true of prose too
    if spaced and 2 * accounts < len(labels) - 1:
        return ""
    fitting = [row for row in rows if (len(row) == len(header) if spaced else len(row) > 1)]
    # A sentence has commas too.
    fitting = [row for row in fitting if len(row) == len(header) or row[0].count(" ") < 6]
    addressed = any(_ADDRESS.fullmatch(cell[:200]) for row in fitting for cell in row)
    if 3 * len(fitting) < 2 * len(rows):
        return ""
    for column, kind in columns.items():
        values = [row[column] for row in fitting if column < len(row) and row[column]]
        if kind == KEYS:
            secrets = list(filter(_is_strong, values))
            secrets = [it for it in secrets if len(it) >= 16 or (accounts and it != it.upper())]
        elif accounts > (", " in lines[at]) and not spaced and header[column] != "pass":
            secrets = list(filter(_is_value if addressed and accounts > 1 else _is_real, values))
            secrets = [it for it in secrets if accounts > 1 or " " not in it]
            # A few words over and over are a status, such as "rotated".
            if not any(map(_is_strong, secrets)) and 2 * len(set(secrets)) <= len(secrets):
                secrets = []
        else:
            secrets = [it for it in values if _is_strong(it) and it != it.upper()]
        if secrets and 2 * len(secrets) >= len(values):
            return kind
    return ""


def _unlabelled(text: str, hints: list[str]) -> str:
    """Logins with no header: by the file's name, or by where the odd-looking column stands."""
    if "passwords" in hints and "example" not in hints:
        lines = _lines(text, 100)
        cells = [re.split(r"[\s,;|\"]+|: ", line[:300]) for line in lines]
        hits = sum(len(line) <= 8 and any(map(_is_password, line)) for line in cells)
        mostly = 3 * hits >= len(lines) if hits > 2 else 2 * hits >= len(lines)
        terse = all(line.count(" ") < (10 if hits > 1 else 4) for line in lines)
        if mostly and terse:
            return PASSWORDS
    first = text[:500].partition("\n")[0]
    separator = max(",;\t", key=first.count)
    if first.count(separator) < 2 or first.count(", ") > 1:
        return ""
    rows = _rows(text.split("\n", 60)[:60], separator)
    hits = sum(map(_is_login_row, rows))
    return PASSWORDS if hits and 2 * hits >= len(rows) else ""


def _is_password(value: str) -> bool:
    """With no label to go by, ids and dates must not pass."""
    return _is_strong(value) and not re.fullmatch(r"[A-Z\d_/:.-]+|[a-f\d-]+|\W*[\d.,]+\w*", value)


def _is_login_row(row: list[str]) -> bool:
    # Enpass writes each label before its value.
    if any(_PASSWORD_LABEL.fullmatch(_words(a)) and _is_strong(b) for a, b in pairwise(row[:30])):
        return any(cell.lower() in ("username", "e-mail", "email") for cell in row)
    if len(row) == 3:
        site, user, password = row
        return "@" in user and bool(_ADDRESS.fullmatch(site[:200])) and _is_password(password)
    # Keeper's: folder, title, login, password, address, notes, shared folder.
    if len(row) < 6 or " " in row[2] or row[3] in row[4]:
        return False
    return _is_password(row[3]) and "://" in row[4]


def _recovery(text: str, hints: list[str]) -> str:
    if len(text) > _MAX_CODE_SHEET or not (hints or _mentions(text[:_OPENING], _RECOVERY_WORDS)):
        return ""
    lowered = text.replace("İ", "I").lower()  # the one letter that would shift the positions
    cue = _SEED.search(lowered)
    if cue or "seed" in hints:
        for found in _SEED_WORDS.finditer(": " + lowered[cue.end() if cue else 0 :]):
            if len(re.findall("[a-z]+", found[0])) in _SEED_LENGTHS:
                return "a recovery phrase"
    cue = _RECOVERY.search(lowered)
    if "codes" not in hints and not cue:
        return ""
    text = text if "codes" in hints or not cue else text[cue.end() :]
    if re.search(r"(?i)(?<![@.])\b(?:example|sample|looks? like)\b(?![@.]\w)", text[:1500]):
        return ""
    for found in _GROUPED_CODE.finditer(text):
        groups = re.split(r"[\s-]+", found[0])
        mixed = sum(not group.isalpha() for group in groups) > 1 or " " not in found[0]
        if mixed and len(set(groups)) > 4 and not _SPECIMEN.search(found[0]):
            return CODES
    run: list[str] = []
    end = 0
    for found in _CODE.finditer(text):
        if not 6 <= len(found[0]) <= 64 or _SPECIMEN.search(found[0]):
            continue
        if run and (
            len(found[0]) != len(run[0]) or not _BETWEEN_CODES.fullmatch(text, end, found.start())
        ):
            run = []
        run.append(found[0])
        end = found.end()
        if len(set(run)) >= 4 and sum(not code.isalpha() for code in run) >= 3:
            return CODES
    # Some services give one code only.
    last = text.rsplit(None, 1)[-1] if text.strip() else ""
    alone = len(lowered) < 100 and len(last) >= 8 and _CODE.fullmatch(last) and _is_strong(last)
    return CODES if alone else ""
