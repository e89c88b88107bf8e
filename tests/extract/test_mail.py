"""Mail as programs really write it."""

import base64
import email
import email.policy
import errno
import io
import itertools
import quopri
import random
import shutil
from io import BytesIO

import pytest
from asn1crypto import cms

from fuzzydesk.document import Earlier
from fuzzydesk.extract import files
from fuzzydesk.extract.files import read_file
from fuzzydesk.extract.ole_writing import compound
from fuzzydesk.extract.source import Options
from tests.desk import SHARED, needs_shared
from tests.extract import making_rare as make
from tests.extract.making import mail, mailbox, pdf
from tests.extract.reading import field, read, reasons, taken_out, words

INNER = mail("Grüße", "forwarded curlew " * 9, {"bill.pdf": pdf("overdue kestrel")})
PATH = "/O=ACME/OU=EXCHANGE ADMINISTRATIVE GROUP (FYDIBOHF23SPDLT)/CN=RECIPIENTS/CN=DESK"


def message(body=b"text", **headers):
    headers = {"From": "desk@library.example", "To": "a@b.example", "Subject": "Note", **headers}
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return lines.encode() + b"\r\n" + body


def encoded(kind, data, coding="base64"):
    body = base64.encodebytes(data) if coding == "base64" else quopri.encodestring(data)
    return message(body, Content_Type=kind, Content_Transfer_Encoding=coding)


def signed(data):
    content = {"content_type": "data", "content": data}
    parts = {
        "version": "v1",
        "digest_algorithms": [],
        "encap_content_info": content,
        "signer_infos": [],
    }
    return cms.ContentInfo({"content_type": "signed_data", "content": parts}).dump()


@pytest.mark.parametrize("coding", ["base64", "quoted-printable"])
@pytest.mark.parametrize("kind", ["message/rfc822", "message/global"])
def test_a_forwarded_message_that_is_encoded(tmp_path, kind, coding):
    found = read(tmp_path, "a.eml", encoded(kind, INNER, coding))
    assert words(found["Grüße.eml"]) == ("forwarded curlew " * 9).strip()
    assert words(found["Grüße.eml/bill.pdf"]) == "overdue kestrel"


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("windows-874", "cp874", "ใบแจ้งหนี้"),
        ("ISO-8859-8-I", "iso8859-8", "חשבונית"),
        ("gb2312", "gbk", "發票"),
        ("ks_c_5601-1987", "cp949", "똠방각하"),
        ("x-sjis", "cp932", "①請求書"),
        ("x-mac-cyrillic", "mac-cyrillic", "Счёт"),
        ("iso-2022-jp", "iso2022-jp", "請求書"),
        ("utf-16", "utf-16", "Grüße"),
        ("utf-8*de", "utf-8", "Grüße"),
    ],
)
def test_character_sets_by_the_names_that_mail_programs_use(tmp_path, label, encoding, text):
    data = text.encode(encoding)
    word = f"=?{label}?B?{base64.b64encode(data).decode()}?="
    kind = f"text/plain; charset={label.partition('*')[0]}"
    document = read(tmp_path, "a.eml", message(data, Subject=f"Re: {word} 7", Content_Type=kind))[
        ""
    ]
    assert (document.title, words(document)) == (f"Re: {text} 7", text)


def test_a_letter_that_is_cut_between_encoded_words(tmp_path):
    subject = "=?utf-8?Q?Gr=C3?=\r\n =?UTF-8?q?=BC=C3=9Fe_?= =?latin1?Q?=E0?= tous =?x?B?!?="
    assert read(tmp_path, "a.eml", message(Subject=subject))[""].title.startswith("Grüße à tous")


def test_signed_is_not_encrypted(tmp_path):
    kind = "application/pkcs7-mime; smime-type=signed-data; name=smime.p7m"
    found = read(tmp_path, "a.eml", encoded(kind, signed(INNER)))
    assert (reasons(found), words(found["bill.pdf"])) == ({}, "overdue kestrel")
    assert "curlew" in found[""].text
    sealed = b"\x30\x0b\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x03"
    assert reasons(read(tmp_path, "a.eml", encoded(kind, sealed))) == {"": "encrypted"}


def test_a_document_inside_its_signature(tmp_path):
    found = read(tmp_path, "deed.pdf.p7m", signed(pdf("notarised")))
    assert words(found["deed.pdf"]) == "notarised"


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("format=flowed; delsp=yes", "Donaudampfer is late\n> quoted reply\n-- \nFrom me"),
        ("Format=Flowed", "Donau dampfer is  late\n> quoted  reply\n-- \nFrom me"),
    ],
)
def test_flowed_text(tmp_path, parameters, expected):
    body = b"Donau \r\ndampfer is  \r\nlate\r\n> quoted  \r\n> reply\r\n-- \r\n From me"
    data = message(body, Content_Type=f"text/plain; {parameters}")
    assert read(tmp_path, "a.eml", data)[""].text == expected


@pytest.mark.parametrize(
    "line",
    [
        "From 9:00 to 17:00 we are open.\nAgenda: none",
        "From Monday 4 May 2020 at 10:30\nwe are shut",
        "From 9:00 on 3 May 2021 we meet\nRoom: 4",
        "From \nhere",
    ],
)
def test_a_line_of_text_that_starts_like_a_separator(tmp_path, line):
    box = mailbox(message(f"Hello\n\n{line}\nlast word".encode()), mail("Next", "other"))
    found = read(tmp_path, "Inbox", box)
    assert (set(found), words(found["Note.eml"])[-9:]) == (
        {"", "Note.eml", "Next.eml"},
        "last word",
    )


@pytest.mark.parametrize("ending", ["org", "md", "pub", "zip", "org:2,S".replace(":", "!")])
def test_a_maildir_name_ends_in_a_host(desk, ending):
    name = f"Mail/new/1700000000.M20P31.mail.example.{ending}"
    desk.index({name: mail("Grüße", "curlew"), "1700000000.123.org": "* curlew"})
    assert desk.found("type:mail subject:grüße curlew") == [name]
    assert desk.problems() == {}


@pytest.mark.parametrize(
    "sender", [f'"Front Desk" <{PATH}>', '"Front Desk" <IMCEAEX-_O=ACME_CN=DESK@a.example>']
)
def test_no_directory_path_is_shown_as_an_address(tmp_path, sender):
    assert field(read(tmp_path, "a.eml", message(From=sender))[""], "sender") == '"Front Desk"'


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({}, "Front Desk"),
        ({0x5D01: "desk@acme.example"}, "Front Desk <desk@acme.example>"),
        (
            {0x7D: "To: b@b.example\r\nFrom: X\r\n <desk@acme.example>"},
            "Front Desk <desk@acme.example>",
        ),
    ],
)
def test_the_sender_of_a_message_from_exchange(tmp_path, more, expected):
    data = compound(make.properties({0xC1A: "Front Desk", 0xC1F: PATH, **more}))
    assert field(read(tmp_path, "a.msg", data)[""], "sender") == expected


def test_a_message_inside_a_msg_file_is_read_and_written_out(tmp_path):
    inner = make.properties(
        {0x37: "Grüße", 0x1000: "inner curlew", 0xC1A: "Bücherei", 0xC1F: "a@b.example"}
    )
    attachment = make.properties({}, **{"__substg1.0_3701000D": inner})
    data = compound(make.properties({0x37: "Fwd"}, **{"__attach_version1.0_#0": attachment}))
    assert words(read(tmp_path, "a.msg", data)["Grüße.eml"]) == "inner curlew"
    copy = email.message_from_bytes(
        taken_out(tmp_path, "a.msg", "Grüße.eml"), policy=email.policy.default
    )
    assert (copy["Subject"], copy["From"]) == ("Grüße", "Bücherei <a@b.example>")


def test_winmail_is_part_of_the_message_that_carries_it(tmp_path):
    data = make.winmail("Счёт", "rich curlew", {"Übersicht.pdf": pdf("overdue kestrel")})
    alone = read(tmp_path, "winmail.dat", data)
    assert (alone[""].title, words(alone["Übersicht.pdf"])) == ("Счёт", "overdue kestrel")
    found = read(tmp_path, "a.eml", mail("Note", "plain", {"winmail.dat": data}))
    assert (set(found), words(found[""])) == ({"", "Übersicht.pdf"}, "plain rich curlew")
    assert taken_out(tmp_path, "a.eml", "Übersicht.pdf").startswith(b"%PDF")
    cut = read(tmp_path, "a.eml", mail("Note", "plain", {"winmail.dat": data[:-20]}))
    assert (reasons(cut), "curlew" in cut[""].text) == ({"winmail.dat": "damaged"}, True)


@pytest.mark.parametrize("path", [PATH, f'"{PATH}"'])
def test_an_address_after_a_directory_path_stays(tmp_path, path):
    document = read(tmp_path, "a.eml", message(From=f"{path} <desk@acme.example>"))[""]
    assert field(document, "sender") == "<desk@acme.example>"


@pytest.mark.parametrize(
    "separator",
    [
        "From a@b Tue Mar 18 09:14:00 14\n$UID: 7",
        "From 17@xxx Tue Mar 18 09:14:00 +0000 2014\nOdd: 1",
        "From - 18.03.2014 9:14\nX-Mozilla-Status: 0001",
    ],
)
def test_separators_of_other_programs(tmp_path, separator):
    box = mailbox(mail("First", "one")) + separator.encode() + b"\n" + mail("Next", "two")
    assert set(read(tmp_path, "Inbox", box)) == {"", "First.eml", "Next.eml"}


@needs_shared
class TestOutlooksDataFile:
    FILE = SHARED / "cases/files/testPST.pst"

    def test_each_message_is_a_result_that_can_be_opened(self, desk):
        shutil.copyfile(self.FILE, desk.folder / "old.pst")
        (hit,) = desk.index().hits("from:kottmann date:2014-02-26").values()
        copy = email.message_from_bytes(taken_out(desk.folder, "old.pst", hit.member, hit.message))
        assert copy["Subject"] == hit.title == "Re: Feature Generators"
        assert desk.problems() == {"old.pst:FW: First email.eml/First email": "unsupported"}

    def test_only_messages_that_changed_are_read_again(self):
        first = [it for it in read_file(str(self.FILE), Options()) if it.message]
        digests = {it.message: it.fingerprint for it in first[1:]}
        *again, file = read_file(str(self.FILE), Options(), Earlier(digests=digests))
        assert ([it.member for it in again], file.unchanged) == ([first[0].member], set(digests))

    def test_its_mail_stays_while_a_copy_is_half_made(self, desk):
        data = self.FILE.read_bytes()
        found = desk.index({"old.pst": data}).found("type:mail feature")
        assert desk.index({"old.pst": data[:600]}).found("type:mail feature") == found != []
        assert desk.problems()["old.pst"] == "damaged"

    @pytest.mark.parametrize("reads", [3, 40, 80])
    def test_a_share_that_fails_meanwhile_is_no_damage(self, monkeypatch, reads):
        class Failing(io.FileIO):
            def read(self, size):
                if next(count) >= reads:
                    raise OSError(errno.EIO, "Input/output error")
                return super().read(size)

        count = itertools.count()
        monkeypatch.setattr(files, "open_shared", Failing)
        *_, file = read_file(str(self.FILE), Options())
        assert (file.problem.reason, file.problem.passing) == ("unreadable", True)

    @pytest.mark.parametrize("size", [600, 100_000])
    def test_one_that_is_cut_off_says_so(self, tmp_path, size):
        assert "damaged" in reasons(read(tmp_path, "a.pst", self.FILE.read_bytes()[:size])).values()


def test_a_file_that_was_put_into_the_text_of_a_msg_file(tmp_path):
    wrapped = {"\1Ole10Native": bytes(4) + make.dragged_in("menu.txt", b"dragged plover")}
    attachment = make.properties({0x3001: "Package"}, **{"__substg1.0_3701000D": wrapped})
    data = compound(make.properties({0x37: "Hi"}, **{"__attach_version1.0_#0": attachment}))
    assert read(tmp_path, "a.msg", data)["Package/menu.txt"].text == "dragged plover"


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_long_attachment_keeps_every_byte_wherever_the_pieces_end(tmp_path, line_end):
    from email.message import EmailMessage

    from fuzzydesk.extract.mail import parts_of_mail

    data = random.Random(0).randbytes(40_000)
    for padding in range(0, 90, 7):
        message = EmailMessage()
        message.set_content("x" * padding + "\n" + "word\n\n" * 4000)
        message.add_attachment(data, "application", "octet-stream", filename="a.bin")
        message.add_attachment(data[::-1], "application", "octet-stream", filename="b.bin")
        raw = message.as_bytes().replace(b"\n", line_end)
        document, *members = parts_of_mail(BytesIO(raw), len(raw))
        assert [it.open().read() for it in members] == [data, data[::-1]]
        assert document.text.split().count("word") == 4000


@pytest.mark.parametrize("step", [1, 7, 50, 333])
def test_a_mailbox_has_the_same_messages_in_any_steps(tmp_path, monkeypatch, step):
    from fuzzydesk.extract import mailbox
    from fuzzydesk.extract.files import read_file
    from fuzzydesk.extract.source import Options

    body = "From here on\n>From there\nsaid From x"
    mail = (
        "From - Mon Jul 15 12:00:00 2019\nFrom: a@example.com\nSubject: number {0}\n\n{1} {0}\n\n"
    )
    (path := tmp_path / "a.mbox").write_text("".join(mail.format(n, body) for n in range(9)))
    expected = list(read_file(str(path), Options()))
    monkeypatch.setattr(mailbox, "STEP", step)
    assert list(read_file(str(path), Options())) == expected
    assert [it.text.split()[-3:] for it in expected[:-1]] == [
        ["From", "x", str(n)] for n in range(9)
    ]
