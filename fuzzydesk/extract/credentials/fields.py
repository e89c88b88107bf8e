"""Secrets under labels: JSON, settings files and lists of logins."""

import re
from collections.abc import Iterator

from fuzzydesk.extract.credentials.recovery import in_recovery_sheet
from fuzzydesk.extract.credentials.values import (
    ADDRESS,
    ISSUED_TOKEN,
    KEY_LABEL,
    KEYS,
    OPENING,
    PASSWORD_LABEL,
    PASSWORD_WORDS,
    PASSWORDS,
    PLAINLY_SECRET,
    first_lines,
    is_account,
    is_random,
    is_real,
    is_strong,
    label_words,
    mentions,
    word_set,
)

Field = tuple[str, str]
_WRITING = word_set(
    ".txt .md .markdown .rst .adoc .org .tex .html .htm .pdf .doc .docx .odt .rtf .pptx .epub"
    " .eml .emlx .msg .log .ics .vcf"
)
_SCRIPTS = word_set(".sh .bash .zsh .bat .cmd .ps1")
_LOGIN_NAME = re.compile(r"(?!user)[a-z][a-z\d.@_+-]{1,60}")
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
_INSIDE = re.compile(
    r"://[^\s/:@]*+:([^\s/]+)@|(?i:password|pwd|accountkey|accesskey)=([^\s;&\"']+)"
    r'|"(?:access|refresh)_token": ?"([^"]+)'
)
_SECRET_LINE = re.compile(
    r"(?:(?:machine\s+\S+|default)\s+)?(?:(?:login|account)\s+\S+\s+)*+password\s+(\S+)"
    r"(?:\s+(?:login|account)\s+\S+)*"  # netrc
    r"|[\w.*/-]+:(?:\d{4,5}|\*):[\w*-]+:[\w.@*-]+:(\S+)"  # pgpass
    r"|\w+://[^\s/:@]*+:([^\s/]+)@\S+|https://(\w{20,})@\S+"
    r"|(?:.{0,60}[\s,\"])?otpauth(?:-migration)?://.{0,300}?(?:secret|data)=([\w%]{8,}).*"
)
_NETRC_LINE = re.compile(r"(?:(?:machine|login|account)\s+\S+\s*)+")
_CUES = (*PASSWORD_WORDS, "pass", "pw", "secret", "key", "token")


def _field_kind(label: str, value: str, lenient: bool) -> str:
    """`lenient` is for a file in which even a plain word under such a label is a password."""
    if len(value) < 4:
        return ""
    if (inside := _INSIDE.search(value[:500])) and (is_real if lenient else is_strong)(
        inside[inside.lastindex or 0]
    ):
        return PASSWORDS
    label = label_words(label)
    if PASSWORD_LABEL.fullmatch(label):
        return PASSWORDS if is_strong(value) or (lenient and is_real(value)) else ""
    if KEY_LABEL.fullmatch(label):
        lenient = lenient or bool(PLAINLY_SECRET.search(label))
        strong = is_strong(value) and (lenient or len(value) >= 12)
        plain = lenient and len(value) >= 10 and " " not in value and is_real(value)
        return KEYS if strong or plain or is_random(value) else ""
    return KEYS if ISSUED_TOKEN.fullmatch(value) and is_random(value) else ""


def _summary(kinds: list[str]) -> str:
    found = [kind for kind in (PASSWORDS, KEYS) if kind in kinds]
    return " and ".join(found)


def in_json(text: str, hints: list[str]) -> str:
    if _DESCRIPTION.search(text, 0, 1000):
        return ""
    if "example" not in hints:
        for kind, keys in _EXPORTS:
            if all(f'"{key}"' in text for key in keys) and '"properties"' not in text[:500]:
                return kind
    if kind := in_recovery_sheet(text, hints):
        return kind
    if not mentions(text, (*_CUES, "auth", "@")):
        return ""
    fields = list(_json_fields(text))
    logins = "example" not in hints and any(
        (ADDRESS.fullmatch(value[:200]) and "@" not in value and is_account(label))
        or (label == "username" and _LOGIN_NAME.fullmatch(value) and "[" in text)  # in a list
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


def in_settings(text: str, extension: str, hints: list[str]) -> str:
    """Env files and their kin, where every line is a setting."""
    lines = [
        line[:1000] for line in first_lines(text, 1000) if not line.startswith(("#", ";", "// "))
    ]
    named, written = "settings" in hints, extension in _WRITING
    # In a document or a script, one line of anything else makes the settings an example or a part.
    allowed = 0 if written or extension in _SCRIPTS else len(lines) // (2 if named else 5)
    if 3 * text.count("otpauth://") >= len(lines) > 3:  # each may have its account's name above it
        allowed = len(lines)
    fields, kinds = [], []
    for line in lines:
        if secret := _SECRET_LINE.fullmatch(line):
            kinds.append(PASSWORDS if is_real(secret[secret.lastindex or 0]) else "")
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
            label == "PASS" or (written and not is_random(value) and "_" not in label)
        ):
            continue
        if re.fullmatch(r"(?i)(?:private|preshared)[ -]?key", label):
            continue  # WireGuard's, which is cut out so that the rest can be indexed
        variable = sign == "=" and label.isupper() and " " not in value
        lenient = "example" not in hints and (named or variable)
        kind = _field_kind(label, value, lenient)
        keyed = lenient and label.upper().endswith(("KEY", "SALT", "DSN", "WEBHOOK"))
        kinds.append(kind or (KEYS if keyed and "PUB" not in label and is_random(value) else ""))
    return _summary(kinds) if named else _if_dense(kinds, len(fields))


def in_records(text: str, extension: str, hints: list[str]) -> str:
    """Lists of "Website: / Login: / Password:", as people and some managers write them."""
    if extension == ".xml" and all(label in text for label in _KEEPASS):
        return PASSWORDS
    if "assw" not in text and not mentions(text[:OPENING], (*PASSWORD_WORDS, "pw")):
        return ""
    lines = first_lines(text)
    passwords, accounts, prose = [], set(), 0
    for line in lines:
        if not (field := _FIELD.fullmatch(line[:300])):
            prose += len(line) if line.count(" ") > 4 else 0
        elif PASSWORD_LABEL.fullmatch(label_words(field[1])):
            value = field[3]
            passwords += (
                [value] if is_real(value) and (" " not in value or is_strong(value)) else []
            )
        elif is_account(field[1]) and field[3]:
            accounts.add(field[1])
    if not passwords or 4 * prose > sum(map(len, lines)) or len(lines) > 15 * len(passwords):
        return ""
    if len(passwords) > 2 or (len(passwords) == 2 and accounts and not prose):
        return PASSWORDS if len(set(passwords)) > 1 or is_strong(passwords[0]) else ""
    # A single login counts only if it is complete, and all there is.
    exported = len(accounts) >= 3 and all(
        _FIELD.fullmatch(line[:300]) or " " not in line for line in lines
    )
    exported = exported and extension not in (".eml", ".emlx", ".msg")
    return PASSWORDS if exported or ("passwords" in hints and not prose) else ""
