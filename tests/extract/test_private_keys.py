import base64
import json
import random
import re
import textwrap
from urllib.parse import quote

import pytest

from fuzzydesk.extract.private_keys import without_private_keys

RANDOM = random.Random(1)
BEFORE, AFTER = "Notes about the heron.", "Afterwards the plover left."


def encoded(size, source=RANDOM):
    return base64.b64encode(source.randbytes(size)).decode()


def marker(edge, kind="RSA"):
    return f"-----{edge} {kind} " + "PRIVATE KEY-----"


def pem(body, kind="RSA", headers=()):
    return [marker("BEGIN", kind), *headers, *textwrap.wrap(body, 64), marker("END", kind)]


def each(form):
    return lambda lines: "\n".join(form.format(line, n=n) for n, line in enumerate(lines, 8))


def rewrapped(width, joint):
    def wrap(lines):
        text = joint.join(lines[1:-1])
        pieces = (text[at : at + width] for at in range(0, len(text), width))
        return "\n".join([lines[0], *pieces, lines[-1]])

    return wrap


LAYOUTS = {
    "in a url": lambda lines: "GET /?key=" + quote("\n".join(lines), safe=""),
    "plain": each("{}"),
    "hash": each("# {}"),
    "slashes": each("// {}"),
    "tight slashes": each("//{}"),
    "rem": each("REM {}"),
    "boxed": each("/* {} */"),
    "markup comment": each("<!-- {} -->"),
    "quoted": each("> > {}"),
    "added": each("+{}"),
    "removed": each("-{}"),
    "numbered": each("{n:4}\t{}"),
    "grep": each("deploy/server.pem:{n}:{}"),
    "indented": each("      {}"),
    "log": each("2024-03-01T10:00:{n:02}.120Z INFO [worker-{n}] com.acme.KeyLoader loaded: {}"),
    "log with ids": each("Mar  1 10:00:{n:02} box app[7]: trace=9f86d081884c7d659a2feaa0c5{n} {}"),
    "json log": each('{{"level":"debug","msg":"{}","line":{n}}}'),
    "list": each('    "{}",'),
    "concatenated": each('    "{}\\n" +'),
    "appended": each('builder.append("{}\\r\\n");'),
    "echoed": each("echo '{}' >> server.pem"),
    "one list": json.dumps,
    "escaped": "\\n".join,
    "escaped twice": "\\\\n".join,
    "escaped slashes": lambda lines: "\\n".join(lines).replace("/", "\\/"),
    "spaces": " ".join,
    "glued": "".join,
    "breaks": "<br>".join,
    "entities": "&#10;".join,
    "double spaced": "\n\n".join,
    "narrow": rewrapped(30, ""),
    "reflowed": rewrapped(76, " "),
    "folded": lambda lines: "\n".join(f"{line[:56]}\n{line[56:]}" for line in lines),
}

BODY, SHORT, WIREGUARD = encoded(400), encoded(36), encoded(32)
AGE = "".join(RANDOM.choices("QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", k=58))
HEX = RANDOM.randbytes(256).hex()
URL_SAFE = BODY.replace("+", "-").replace("/", "_").rstrip("=")
WRAPPED = base64.b64encode("\n".join(pem(BODY)).encode()).decode()
ACCOUNT = base64.b64encode(json.dumps({"key": "\n".join(pem(BODY))}).encode()).decode()
LINES = textwrap.wrap(BODY, 64)
PUTTY = ["PuTTY-User-Key-File-3: ssh-ed25519", "Encryption: none", "Public-Lines: 1", encoded(48)]

# Each is some lines, and the secret in them.
KEYS = {
    "rsa": (pem(BODY), BODY),
    "one line": (pem(SHORT, "EC"), SHORT),
    "encrypted": (
        pem(BODY, headers=["Proc-Type: 4,ENCRYPTED", f"DEK-Info: AES-128-CBC,{HEX[:32]}", ""]),
        BODY,
    ),
    "pgp": (
        [
            marker("BEGIN", "PGP").replace("KEY", "KEY BLOCK"),
            *["Comment: Made for the office", "", *LINES, "=njUN"],
            marker("END", "PGP").replace("KEY", "KEY BLOCK"),
        ],
        BODY,
    ),
    "no end": (pem(BODY, "OPENSSH")[:-1], BODY),
    "no beginning": (pem(BODY)[1:], BODY),
    "ssh2": (
        [
            "---- BEGIN SSH2 ENCRYPTED " + "PRIVATE KEY ----",
            *['Comment: "rsa-key-20240301"', *textwrap.wrap(BODY, 70)],
            "---- END SSH2 ENCRYPTED " + "PRIVATE KEY ----",
        ],
        BODY,
    ),
    "putty": ([*PUTTY, "Private-Lines: 9", *LINES, f"Private-MAC: {HEX[:64]}"], BODY),
    "openvpn": (
        [
            "-----BEGIN OpenVPN Static key V1-----",
            *textwrap.wrap(HEX, 32),
            "-----END OpenVPN Static key V1-----",
        ],
        HEX,
    ),
    "age": (["AGE-SECRET-" + f"KEY-1{AGE}"], AGE),
    "wireguard": (["[Interface]", f"PrivateKey = {WIREGUARD}", "ListenPort = 51820"], WIREGUARD),
    "preshared": (["[Peer]", f"PresharedKey={WIREGUARD}"], WIREGUARD),
    "wg show": (["interface: wg0", f"  private key: {WIREGUARD}"], WIREGUARD),
    "kubeconfig": ([f"client-key-data: {WRAPPED}"], WRAPPED),
    "encoded twice": (textwrap.wrap(WRAPPED, 76), WRAPPED),
    "encoded json": ([ACCOUNT], ACCOUNT),
    "jwk": ([json.dumps({"kty": "RSA", "d": URL_SAFE[:300], "qi": URL_SAFE[300:]})], URL_SAFE),
}
PASTED = {
    **{f"{name}.txt": f"{BEFORE}\n{lay(pem(BODY))}\n{AFTER}" for name, lay in LAYOUTS.items()},
    **{f"{name}.txt": "\n".join([BEFORE, *lines, AFTER]) for name, (lines, _) in KEYS.items()},
}
UNTOUCHED = {
    "howto.txt": f"It starts with {marker('BEGIN')}\nwhich knots know.",
    "between.txt": f"{marker('BEGIN')}\nyour key goes here\n{marker('END')}\nThen restart.",
    "word.txt": f"{marker('BEGIN')}\nRedacted\n{marker('END')}",
    "link.txt": f"{marker('BEGIN')} see https://acme.org/docs/Security/Keys/Formats/Overview2",
    "Loader.java": f'pem.replace("{marker("BEGIN")}", "");\nnew PKCS8EncodedKeySpec(bytes);',
    "certificate.txt": "\n".join(
        [marker("BEGIN"), "-----BEGIN CERTIFICATE-----", *LINES, "-----END CERTIFICATE-----"]
    ),
    "peer.conf": f"PrivateKey = <yours>\nPublicKey = {WIREGUARD}",
    "age.txt": "An identity starts with AGE-SECRET-KEY-1 and is kept private.",
    "public.json": json.dumps({"kty": "RSA", "n": URL_SAFE, "e": "AQAB"}),
    "commit.txt": f"Rotate the private key in {HEX[:40]}",
}


def leaks(secret, text, size=8):
    return [
        secret[n : n + size] for n in range(len(secret) - size + 1) if secret[n : n + size] in text
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_key_of_any_length_goes_in_any_layout(layout):
    source = random.Random(layout)
    for size in range(96, 200):
        body = encoded(size, source)
        left = without_private_keys(f"{BEFORE}\n{LAYOUTS[layout](pem(body))}\n{AFTER}")
        assert not leaks(body, left)
        assert left.startswith(BEFORE)
        assert left.endswith(AFTER)


@pytest.mark.parametrize("layout", ["plain", "hash", "added", "log", "list", "concatenated"])
@pytest.mark.parametrize("kind", KEYS)
def test_every_kind_of_key_goes(kind, layout):
    lines, secret = KEYS[kind]
    left = without_private_keys(f"{BEFORE}\n{LAYOUTS[layout](lines)}\n{AFTER}")
    assert not leaks(secret, left)
    assert left.startswith(BEFORE)
    assert left.endswith(AFTER)


@pytest.mark.parametrize("layout", ["plain", "rem", "log", "json log", "echoed", "escaped"])
@pytest.mark.parametrize("last", ["Zg==", "lapwings", "q+Zx"])
def test_a_short_last_line_goes_even_if_it_reads_as_a_word(layout, last):
    assert last not in without_private_keys(LAYOUTS[layout](pem(BODY[:128] + last)))


@pytest.mark.parametrize("layout", ["plain", "log", "double spaced", "spaces"])
def test_the_short_last_line_of_a_key_with_no_end_goes(layout):
    left = without_private_keys(LAYOUTS[layout](pem(BODY[:128] + "q7Zx9w==")[:-1]) + f"\n{AFTER}")
    assert "q7Zx9w" not in left
    assert left.endswith(AFTER)


def test_prefixes_and_a_footer_inside_a_key_stay():
    lines = pem(BODY)
    lines.insert(4, "Annual report, page two")
    left = without_private_keys(LAYOUTS["log"](lines))
    assert left.count("INFO") == left.count("KeyLoader loaded") == len(lines)
    assert "Annual report, page two" in left


def test_text_between_two_keys_stays():
    left = without_private_keys("\n".join([*pem(BODY)[:-1], "Thanks", *pem(SHORT)]))
    assert "Thanks" in left
    assert not leaks(BODY + SHORT, left)


def test_neighbours_are_not_glued():
    left = without_private_keys(f"PrivateKey={WIREGUARD}tern")
    assert re.findall(r"\w+", left) == ["PrivateKey", "tern"]


@pytest.mark.parametrize("name", UNTOUCHED)
def test_text_without_a_key_is_returned_as_it_is(name):
    assert without_private_keys(UNTOUCHED[name]) is UNTOUCHED[name]
