"""Sheets of recovery codes, recovery keys and seed phrases."""

import re

from fuzzydesk.extract.credentials.values import (
    CODES,
    OPENING,
    first_lines,
    is_strong,
    mentions,
    stands_apart,
)

_RECOVERY_WORDS = (
    *("recovery", "backup", "back-up", "emergency", "seed", "mnemonic", "wallet", "factor", "2fa"),
    *("-step", "scratch", "wiederherst", "secours", "cupera", "cupéra", "herstel", "резервн"),
)
RECOVERY = re.compile(
    r"(?:recovery|back-?up|emergency|scratch|2fa|two.factor|(?:2|two).step)[ _-]?"
    r"(?:verification |authentication )?code|recovery[ _-]?key|password.emergency.kit"
    r"|wiederherstellungs(?:code|schl)"
    r"|(?:code|cl[eé]|c[oó]digo|clave|chave|codici)s?.d[ei].(?:secours|r[eé]cup[eé]r|respaldo|backup)"
    r"|herstel(?:code|sleutel)|резервные.коды"
)
SEED = re.compile(
    r"(?:seed|recovery|mnemonic|backup)[ _-]?(?:phrase|words|seed)|wallet.(?:seed|backup)"
)
_CODE = re.compile(
    r"(?m)^(?:[a-z\d]{4} ){1,3}[a-z\d]{4}$|(?<![\w/.@=-])(?:\d{3,5} \d{3,5}(?: \d{4})?(?![\w-])"
    r"|(?:A3-)?[A-Za-z\d]{3,}+(?:-[A-Za-z\d]{3,}+)*+(?![\w/@=-]|\.\w))"
)
_LISTED_CODE = re.compile(r"(?:\d\d?[.)]|[-*])? *[^\s,;@]{5,63}[\w=]")
_BETWEEN_CODES = re.compile(r"(?:[\W_]|\d{1,2}(?!\d)|(?i:(?:already |un)?used))*+")
_GROUPED_CODE = re.compile(
    r"(?<![\w-])(?:A3-)?(?:[A-Z\d]{4,6}(?:- ?\n?| )){4,15}[A-Z\d]{4,6}(?![\w-])"
    r"|(?<![\w-])(?:[a-z\d]{4,6}-){4,15}[a-z\d]{4,6}(?![\w-])"
)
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
_MAX_CODE_SHEET = 3000  # a page; a longer text is a manual, whose codes are examples


def in_recovery_sheet(text: str, hints: list[str]) -> str:
    if len(text) > _MAX_CODE_SHEET or not (hints or mentions(text[:OPENING], _RECOVERY_WORDS)):
        return ""
    lowered = text.replace("İ", "I").lower()  # the one letter that would shift the positions
    cue = SEED.search(lowered)
    if cue or "seed" in hints:
        for found in _SEED_WORDS.finditer(": " + lowered[cue.end() if cue else 0 :]):
            if len(re.findall("[a-z]+", found[0])) in _SEED_LENGTHS:
                return "a recovery phrase"
    cue = RECOVERY.search(lowered)
    if "codes" not in hints and not cue:
        return ""
    # Where the name or the heading says what it is, the codes need not look random.
    declared = "codes" in hints or bool(
        cue and "\n" not in text[: cue.start()].strip() and _is_heading(text)
    )
    if cue and "codes" not in hints:
        if not declared and text[: cue.start()].rpartition("\n")[2].startswith(("- ", "* ", "[")):
            return ""  # an item on a list of things to do
        text = text[cue.end() :]
    if re.search(r"(?i)(?<![@.])\b(?:example|sample|looks? like)\b(?![@.]\w)", text[:1500]):
        return ""

    lines = first_lines(text)
    if (
        "codes" in hints
        and 2 * sum(bool(_LISTED_CODE.fullmatch(it)) for it in lines) > len(lines) > 1
    ):
        return CODES

    def made_up(code: str) -> bool:
        return "xxxx" in code.lower() if declared else bool(_SPECIMEN.search(code))

    for found in _GROUPED_CODE.finditer(text):
        groups = re.split(r"[\s-]+", found[0])
        mixed = sum(not group.isalpha() for group in groups) > 1 or " " not in found[0]
        if mixed and len(set(groups)) > 4 and not made_up(found[0]):
            return CODES
    run: list[str] = []
    end = 0
    for found in _CODE.finditer(text):
        if not 6 <= len(found[0]) <= 64 or made_up(found[0]):
            continue
        alike = run and (declared or len(found[0]) == len(run[0]))
        if not alike or not _BETWEEN_CODES.fullmatch(text, end, found.start()):
            run = []
        run.append(found[0])
        end = found.end()
        # Invoice and part numbers all start the same.
        random = declared or len({code[:4] for code in run}) > 1
        enough = len(set(run)) >= (3 if declared else 4)
        if random and enough and sum(not code.isalpha() for code in run) >= 3:
            return CODES
    # Some services give one code only.
    last = text.rsplit(None, 1)[-1] if text.strip() else ""
    alone = len(lowered) < 100 and len(last) >= 8 and _CODE.fullmatch(last) and is_strong(last)
    return CODES if alone and stands_apart(last, text) else ""


def _is_heading(text: str) -> bool:
    first = text.partition("\n")[0].strip()
    return first.count(" ") < 6 and not first.endswith(".")
