import stat

import openpyxl
import pytest

from tests.desk import contents, posix_only
from tests.extract.making import mail, mailbox, pdf, saved, zipped
from tests.extract.test_credentials import SEARCHABLE, SECRET
from tests.extract.test_private_keys import AFTER, BEFORE, BODY, LAYOUTS, leaks, pem

pytestmark = pytest.mark.slow

EXPORT = "name,url,username,password\nbank,https://bank.example,kim,Tq7xylophonist9\n"
NOT_PLAIN = (".pdf", ".xlsx", ".docx", ".xml", ".eml")


def plain(table):
    return {
        f"{n}/{name}": text
        for n, (name, text) in enumerate(table.items())
        if not name.endswith((*NOT_PLAIN, ".pem"))
    }


def test_files_of_secrets_are_found_by_name_only(desk):
    secret, searchable = plain(SECRET), plain(SEARCHABLE)
    desk.index(secret | searchable)
    assert {name for name, reason in desk.problems().items() if reason == "secret"} == set(secret)
    hits = desk.hits("NOT nothingness")
    assert [name for name in secret if hits[name].snippet.text] == []
    assert [
        name for name, text in searchable.items() if text.strip() and not hits[name].snippet.text
    ] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_secrets_in_any_wrapping(desk, encoding):
    export = EXPORT.replace(",", ";").replace("\n", "\r\n").encode(encoding)
    book = openpyxl.Workbook()
    for line in EXPORT.splitlines():
        book.active.append(line.split(","))
    codes = "Backup codes\n" + "\n".join(f"{n}xylophonist{n * 7}" for n in range(2, 10))
    desk.index(
        {
            "bank.csv": export,
            "bank.xlsx": saved(book),
            "codes.pdf": pdf(codes),
            "old.zip": zipped({"x.csv": export}),
            "Inbox": mailbox(mail("Here", "my bank password is in the file", {"x.csv": export})),
        }
    )
    assert set(desk.problems().values()) == {"secret"}
    assert desk.found("bank") == ["Inbox:Here.eml", "bank.csv", "bank.xlsx"]
    assert b"xylophonist" not in desk.index_bytes()


W = "Tq7xylophonist9"
MARKUP = {
    "a.xml": f'<Entry><String><Key>Password</Key><Value Hide="1">{W}</Value></String></Entry>',
    "b.xml": f"<list>\n <entry>\n <title>bank</title>\n <password>{W}</password></entry></list>",
    "c.xml": f'<Server><Host>a.example</Host><Pass encoding="x">{W}</Pass></Server>',
    "d.xml": f'<settings><add key="Password" value="{W}"/><add key="Mode" value="on"/></settings>',
    "e.xml": f"<WLANProfile><name>Home</name><keyMaterial>{W}</keyMaterial></WLANProfile>",
    "f.html": f"<table><tr><th>Web Site<th>User Name<th>Password<tr><td>a.example<td>kim<td>{W}",
    "g.csv": f'Password Name,Description,SecretData\nbank,,"SecretType:Web Account\nPassword:{W}"',
    "h.csv": "type,account_holder,cc_number,code\npayment_card,Kim,4111111111111111,737",
}
HARMLESS = {
    "i.xml": '<texts><string name="password">Passwort</string><password required="yes"/></texts>',
    "j.html": "<table><tr><td>Forgot your password?<td><a href=x>Reset it</a><tr><td>Help<td>Us",
    "k.txt": "Print the backup codes.\nPaid:\n" + "".join(f"INV-2024-000{n}\n" for n in range(8)),
}


def test_secrets_whose_labels_are_markup(desk):
    assert desk.index(MARKUP | HARMLESS).problems() == dict.fromkeys(MARKUP, "secret")


def test_a_pattern_brings_a_secret_back_for_as_long_as_it_stands(desk, monkeypatch):
    inbox = mailbox(mail("Here", "enclosed", {"x.csv": EXPORT.encode()}))
    desk.index({"a [1].csv": EXPORT, ".notes/b.csv": EXPORT, "c.csv": EXPORT, "Inbox": inbox})
    desk.run("exclude", "!a [1].csv", "!.notes/", "!x.csv")
    assert desk.found("kim") == ["Inbox:Here.eml/x.csv", "a [1].csv"]
    assert desk.problems() == {".notes/b.csv": "secret", "c.csv": "secret"}
    desk.unplug(monkeypatch)
    desk.run("exclude", "--remove", "!a [1].csv", "!x.csv")
    assert len(desk.problems()) == 4
    assert b"xylophonist" not in desk.index_bytes()


def test_a_rename_can_show_that_a_file_is_secret(desk):
    desk.index({"revision.txt": "3f786850e387550fdab836ed7e6dc881de23001b"})
    assert desk.problems() == {}
    (desk.folder / "revision.txt").rename(desk.folder / "api token.txt")
    assert desk.index().problems() == {"api token.txt": "secret"}


def test_pasted_private_keys_are_left_out(desk):
    desk.index(
        {
            f"{n}.txt": f"{BEFORE}\n{layout(pem(BODY))}\n{AFTER}"
            for n, layout in enumerate(LAYOUTS.values())
        }
    )
    texts = [text for text, *_ in contents(desk.searcher.snapshot()).values()]
    assert [text for text in texts if leaks(BODY, text) or AFTER not in text] == []
    assert len(texts) == len(LAYOUTS)


def test_a_key_behind_a_hash_does_not_become_the_title(desk):
    desk.index({"a.md": f"# PrivateKey = {'xylophonistQ7' * 3}abcd=\nnotes on the tunnel"})
    assert desk.found("tunnel") == ["a.md"]
    assert b"xylophonist" not in desk.index_bytes()


def test_exclusions_can_be_added_and_built_in_ones_undone(desk):
    desk.index({".plan": "alpha", "old/a.txt": "alpha", "b.txt": "alpha"})
    assert desk.run("exclude", "old/", "!.plan").returncode == 0
    assert desk.found("alpha") == [".plan", "b.txt"]
    desk.run("exclude", "--remove", "old/")
    assert desk.found("alpha") == [".plan", "b.txt", "old/a.txt"]


def test_a_folder_inside_a_watched_one_can_be_forgotten(desk):
    desk.index({"private/a.txt": "xylophonist", "b.txt": "beta"})
    assert desk.run("forget", desk.folder / "private").returncode == 0
    assert b"xylophonist" not in desk.index().index_bytes()
    assert desk.found("NOT nothing") == ["b.txt"]
    desk.run("index", desk.folder / "private")
    assert desk.found("xylophonist") == ["private/a.txt"]


@posix_only
def test_only_the_owner_can_read_the_index(desk):
    desk.home.cache.mkdir(0o755, parents=True)
    desk.index({"a.txt": "alpha"})
    assert stat.S_IMODE(desk.home.cache.stat().st_mode) == 0o700
    assert stat.S_IMODE(desk.home.settings.stat().st_mode) == 0o600


def test_the_users_files_are_left_as_they_were(desk):
    desk.write({"a.txt": "alpha", "Inbox.mbox": "From a 10:30\nSubject: x\n\nbody\n"})
    before = {path: (path.stat().st_ctime_ns, path.read_bytes()) for path in desk.folder.iterdir()}
    desk.index().run("forget", desk.folder)
    assert {p: (p.stat().st_ctime_ns, p.read_bytes()) for p in desk.folder.iterdir()} == before
