"""Secrets in rows and columns, with or without a header."""

import csv
import re
from contextlib import suppress
from itertools import pairwise

from fuzzydesk.extract.credentials.values import (
    ADDRESS,
    KEY_LABEL,
    KEYS,
    PASSWORD,
    PASSWORD_LABEL,
    PASSWORDS,
    PLAINLY_SECRET,
    first_lines,
    is_account,
    is_real,
    is_strong,
    is_value,
    label_words,
    stands_apart,
    word_set,
)

_SHEETS = word_set(".xlsx .xlsm .xls .ods")
# Every header with a secret's label passes this, and little prose does.
_HEADER_CUE = re.compile(
    rf"{PASSWORD}|pass(?![a-z])|pwd?(?![a-z])|secret|token|key.?(?:data|base)"
    r"|(?:api|access|account|private|master|app|auth|ing|tion|primary|license|shared|stripe).?key"
)


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    if separator.startswith(" "):
        rows = [re.split(separator, line.strip()) for line in lines]
    else:
        with suppress(csv.Error):
            rows += csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [[cell.strip(" '") for cell in row] for row in rows if re.search(r"\w", "".join(row))]


def in_table(text: str, extension: str) -> str:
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
    header = [label_words(cell) for row in _rows([lines[at]], separator) for cell in row]
    labels = [label for label in header if label]
    columns = {
        column: PASSWORDS if PASSWORD_LABEL.fullmatch(label) or label == "pass" else KEYS
        for column, label in enumerate(header)
        if PASSWORD_LABEL.fullmatch(label) or KEY_LABEL.fullmatch(label)
    }
    if not columns or len(labels) < 2 or any(label.count(" ") > 5 for label in labels):
        return ""
    rows = _rows(lines[at + 1 :], separator)
    above = _rows(lines[:at], separator)
    accounts = sum(is_account(label) for n, label in enumerate(header) if n not in columns)
    # A header comes first, so a full row above it makes this a row, as in a table of translations.
    if any(len(list(filter(None, row))) >= len(labels) > 2 for row in above) and not accounts:
        return ""
    spaced = separator in (" +", ":")  # which is true of prose too
    if spaced and 2 * accounts < len(labels) - 1:
        return ""
    fitting = [row for row in rows if (len(row) == len(header) if spaced else len(row) > 1)]
    # A sentence has commas too.
    fitting = [row for row in fitting if len(row) == len(header) or row[0].count(" ") < 6]
    addressed = any(ADDRESS.fullmatch(cell[:200]) for row in fitting for cell in row)
    if 3 * len(fitting) < 2 * len(rows):
        return ""
    for column, kind in columns.items():
        values = [row[column] for row in fitting if column < len(row) and row[column]]
        if PLAINLY_SECRET.search(header[column]) and header[column] != "pass" and not spaced:
            secrets = [it for it in values if is_real(it) and " " not in it]
        elif kind == KEYS:
            secrets = list(filter(is_strong, values))
            secrets = [it for it in secrets if len(it) >= 16 or (accounts and it != it.upper())]
        elif accounts > (", " in lines[at]) and not spaced and header[column] != "pass":
            secrets = list(filter(is_value if addressed and accounts > 1 else is_real, values))
            secrets = [it for it in secrets if accounts > 1 or " " not in it]
            # A few words over and over are a status, such as "rotated".
            if not any(map(is_strong, secrets)) and 2 * len(set(secrets)) <= len(secrets):
                secrets = []
        else:
            secrets = [it for it in values if is_strong(it) and it != it.upper()]
        if secrets and 2 * len(secrets) >= len(values):
            return kind
    return ""


def in_unlabelled(text: str, hints: list[str]) -> str:
    """Logins with no header: by the file's name, or by where the odd-looking column stands."""
    if "passwords" in hints and "example" not in hints:
        lines = first_lines(text, 100)
        cells = [re.split(r"[\s,;|\"]+|: ", line[:300]) for line in lines]
        hits = sum(len(line) <= 8 and any(map(_is_password, line)) for line in cells)
        mostly = 3 * hits >= len(lines) if hits > 2 else 2 * hits >= len(lines)
        terse = all(line.count(" ") < (10 if hits > 1 else 4) for line in lines)
        values = [value for line in cells for value in line if _is_password(value)]
        if mostly and terse and (hits > 1 or stands_apart(values[0], text)):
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
    return is_strong(value) and not re.fullmatch(r"[A-Z\d_/:.-]+|[a-f\d-]+|\W*[\d.,]+\w*", value)


def _is_login_row(row: list[str]) -> bool:
    # Enpass writes each label before its value.
    if any(
        PASSWORD_LABEL.fullmatch(label_words(a)) and is_strong(b) for a, b in pairwise(row[:30])
    ):
        return any(cell.lower() in ("username", "e-mail", "email") for cell in row)
    if len(row) == 3:
        site, user, password = row
        return "@" in user and bool(ADDRESS.fullmatch(site[:200])) and _is_password(password)
    # Keeper's: folder, title, login, password, address, notes, shared folder.
    if len(row) < 6 or " " in row[2] or row[3] in row[4]:
        return False
    return _is_password(row[3]) and "://" in row[4]
