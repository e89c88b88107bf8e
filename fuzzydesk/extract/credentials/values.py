"""Tells a secret from a placeholder, and its label from other words."""

import re
from itertools import islice

PASSWORDS, KEYS, CODES = "passwords", "access keys", "recovery codes"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PASSWORD_WORDS = (
    *("passw", "passphrase", "passord", "kennw", "de passe", "contraseña", "contrasena", "senha"),
    *("palavra-passe", "wachtwoord", "hasło", "heslo", "lösenord", "adgangskode", "salasana"),
    *("jelszó", "parola", "şifre", "lozinka", "kata sandi", "mật khẩu", "парол", "κωδικός"),
    *("密码", "密碼", "パスワード", "비밀번호", "סיסמה", "كلمة المرور", "पासवर्ड", "รหัสผ่าน"),
)
PASSWORD = "|".join(PASSWORD_WORDS)
# Labels are matched in lower case, with a space between their words.
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\s_.:/*\"'\ufeff-]+")
PASSWORD_LABEL = re.compile(
    r"(?!.*\b(?:has|is|use|show|hide|last|forgot|reset|change|require[sd]?|needs?)\b)"
    rf".*(?<!1)(?:{PASSWORD.replace('-', ' ')})"  # "1Password" is a payee
    r"(?:ords?|orte?|örter|d|ь|и|s)?(?: ?\d| value| \(.*\))?"
    r"|(?:.* )?pwd?"
)
KEY_LABEL = re.compile(
    r"(?!.*\b(?:public|publishable|page|next|sync|csrf|continuation|boarding|bus|ski)\b)"
    r"(?:.* )?"
    r"(?:(?:db|smtp|mail|user)?pass|\w*secret|secret (?:text|id)"
    r"|\w*token|auth|t?otp|credentials?|key (?:data|base|material)"
    r"|(?:api|access|secret|account|private|master|app|auth|signing|encryption|primary|license"
    r"|subscription|shared|stripe) ?key|psk)(?: ?\d)?"
)
# No setting has such a label and a harmless value.
PLAINLY_SECRET = re.compile(
    r"secret (?:access )?key|client secret|refresh token|key material|^pass$"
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
    rf"^(?:\D*(?:{PASSWORD})\D*|(?:[a-z]+[_ -])*(?:secret|token|(?:api)?key)(?:[_ -][a-z]+)*)$"
    r"|change.?(?:me|this|it)|replace|example|placeholder|redacted|dummy|todo|your[ _-]|[_-]here"
    r"|xxxx|\*{4}|\.\.\.|\$\{\w+[:}]|\{\{.*\}\}|-----begin"
)
ADDRESS = re.compile(r"\w+://\S+|(?:[\w.+-]+@)?(?:[a-z\d-]+\.)+[a-z]{2,}(?:/\S*)?")
_SYLLABLES = re.compile(r"[A-Z]?[a-z]{3,}")
_TOKEN = re.compile(r"[\w+/=.~:-]{16,}", re.ASCII)
ISSUED_TOKEN = re.compile(
    r"(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k[-_]|hf_|npm_|pypi-|dop_v1_|AIza|eyJ"
    r"|AGE-SECRET-KEY-)[\w.=-]{20,}"
)
OPENING = 400


def mentions(text: str, words: tuple[str, ...]) -> bool:
    return any(map(text.lower().__contains__, words))


def label_words(label: str) -> str:
    return _WORD_BREAK.sub(" ", label[:80]).strip().lower()


def is_value(value: str) -> bool:
    """As against a state, a date, a path or a reference to a variable."""
    return len(value) >= 4 and not _NO_VALUE.fullmatch(value[:200].lower())


def is_real(value: str) -> bool:
    # No placeholder is so long and so mixed, whatever word is in it.
    mixed = len(value) >= 30 and re.fullmatch(
        r"(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d+/=]+", value[:200]
    )
    return is_value(value) and bool(mixed or not _PLACEHOLDER.search(value[:200].lower()))


def is_strong(value: str) -> bool:
    """Like a password, and unlike a word, a number or an address."""
    return (
        len(value) >= 6
        and (" " not in value or len(re.findall(r"[!#$%^&*~|@\[\]{}]", value)) > 2)
        and bool(re.search(r"[A-Za-z]", value))
        and (bool(re.search(r"[\d#$%^&*+=@]|!.|[a-z][A-Z]\w*!", value)) or is_random(value))
        and not ADDRESS.fullmatch(value[:200])
        and is_real(value)
    )


def is_random(value: str) -> bool:
    return (
        bool(_TOKEN.fullmatch(value))
        and sum(map(len, _SYLLABLES.findall(value))) < 0.6 * len(value)
        and not re.fullmatch(r"[A-Z]+(?:_[A-Z\d]+)+|[\d.:-]+", value)
        and len(set(value)) > 7
        and is_real(value)
    )


def is_account(label: str) -> bool:
    return bool(_ACCOUNT_LABEL.search(label.lower()))


def first_lines(text: str, most: int = 400) -> list[str]:
    return list(islice(filter(None, map(str.strip, text.split("\n", 4 * most))), most))


def stands_apart(value: str, text: str) -> bool:
    """On a line of its own, in a column or after a label, and not inside a sentence."""
    before = text[: text.rfind(value)].rpartition("\n")[2]
    return not before.strip() or bool(re.search(r"(?:[:=,;|\t\"]| is| -| {2}|@\S+) ?$", before))
