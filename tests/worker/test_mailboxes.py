"""Mailboxes change all day, and only what changed is read."""

import random
import time

import pytest

from fuzzydesk.document import Earlier
from fuzzydesk.extract import mailbox as mbox
from fuzzydesk.extract.files import read_file
from fuzzydesk.extract.members import copy_member
from fuzzydesk.extract.source import Options
from fuzzydesk.userdata.corrections import load_corrections
from fuzzydesk.worker.scan import scanner
from tests import faults
from tests.desk import Desk, contents, posix_only
from tests.extract.making import mail, mailbox
from tests.faults import constant, fault

pytestmark = pytest.mark.slow


def message(word, subject="Hello", headers="", attachments=()):
    return mailbox(headers.encode() + mail(subject, f"about {word}", attachments))


def append(desk, data):
    with (desk.folder / "Inbox").open("ab") as file:
        file.write(data)
    return desk


def test_only_new_mail_is_indexed(desk):
    desk.index({"Inbox": b"".join(message(f"old{n}") for n in range(50))})
    before = desk.serial()
    append(desk, message("fresh", attachments={"a.txt": b"enclosed"})).index()
    assert desk.serial() - before == 3  # the message, its attachment and the mailbox
    assert desk.found("old0 OR fresh OR enclosed") == [
        "Inbox:Hello (51).eml",
        "Inbox:Hello (51).eml/a.txt",
        "Inbox:Hello.eml",
    ]


def read(path, earlier=None):
    *members, own = read_file(str(path), Options(), earlier)
    names, digests = (
        {it.message: getattr(it, key) for it in members} for key in ("member", "fingerprint")
    )
    return [it.text.split()[-1] for it in members], own, names, digests


def test_old_mail_is_not_even_parsed_unless_it_changed(desk, monkeypatch):
    monkeypatch.setattr(mbox, "BLOCK", 500)
    old = b"".join(message(f"old{n}") for n in range(50))
    path = desk.write({"Inbox": old}).folder / "Inbox"
    _, own, names, digests = read(path)
    desk.write({"Inbox": old.replace(b"old0", b"new0") + message("fresh")})

    words, hurried, *_ = read(path, Earlier(names, digests, own.bookmark, hurry=True))
    assert (words, len(hurried.unchanged), hurried.bookmark.verified) == (["fresh"], 50, False)
    words, thorough, *_ = read(path, Earlier(names, digests, hurried.bookmark))
    assert (words, len(thorough.unchanged), thorough.bookmark.verified) == (
        ["new0", "fresh"],
        49,
        True,
    )


def test_a_change_far_before_new_mail_is_found_a_little_later(desk):
    desk.in_every_process(constant(mbox, "BLOCK", 500))
    old = b"".join(message(f"old{n}") for n in range(50))
    desk.write({"Inbox": old}).watch(constant(scanner, "VERIFY_MAILBOX_AFTER", 1))
    desk.write({"Inbox": old.replace(b"old0", b"new0") + message("fresh")})
    desk.wait_for("old0", [])
    assert len(desk.found("new0 OR fresh")) == 2


@pytest.mark.parametrize("with_ids", [False, True])
def test_a_message_keeps_its_name_and_marks_when_another_is_deleted(desk, tmp_path, with_ids):
    words = ["robin", "swift", "wren"]
    robin, *rest = (message(it, headers=f"Message-ID: <{it}>\n" * with_ids) for it in words)
    desk.index({"Inbox": b"".join([robin, *rest])})
    ranking, swift = desk.searcher.search("about"), desk.hits("+swift")["Inbox:Hello (2).eml"]
    desk.searcher.judge("about", ranking, *ranking.hits([swift.doc]), True)

    def marked():
        (mark,), hits = load_corrections(desk.home), desk.hits("about").values()
        return [
            it.snippet.text.split()[-1]
            for it in hits
            if mark.is_about("about", it.path, it.member, it.message)
        ]

    desk.index({"Inbox": b"".join(rest).replace(b"\nSubject", b"\nStatus: RO\nSubject")})
    assert [desk.found(it) for it in words] == [
        [],
        ["Inbox:Hello (2).eml"],
        ["Inbox:Hello (3).eml"],
    ]
    assert marked() == ["swift"]
    copy_member(swift.path, swift.member, tmp_path / "out", swift.message)
    assert b"swift" in (tmp_path / "out").read_bytes()
    desk.run("index", "--rebuild")
    assert marked() == ["swift"]


def test_a_message_that_was_read_half_written(desk):
    second = message("swift and then the rest", "Second", "Message-ID: <2>\n")
    desk.index({"Inbox": message("robin") + second[:-15]})
    append(desk, second[-15:]).index()
    assert desk.found("swift OR rest") == ["Inbox:Second.eml"]


@pytest.mark.parametrize("seed", range(3))
def test_after_random_changes_it_equals_a_fresh_index(desk, tmp_path_factory, seed):
    def texts(it):
        return sorted(text for text, *_ in contents(it.searcher.snapshot()).values())

    chance, messages = random.Random(seed), []
    for _ in range(10):
        if messages and chance.random() < 0.3:
            del messages[chance.randrange(len(messages))]
        if messages and chance.random() < 0.3:  # as Thunderbird deletes, in place
            at = chance.randrange(len(messages))
            messages[at] = messages[at].replace(b"Status: 0001", b"Status: 0009")
        for _ in range(chance.randrange(4)):
            headers = "X-Mozilla-Status: 0001\n" + chance.choice(
                ["", f"Message-ID: <{chance.randrange(4)}>\n"]
            )
            enclosed = {"a.txt": b"enclosed"} if chance.random() < 0.3 else {}
            messages.append(message(chance.choice("abc"), chance.choice("XY"), headers, enclosed))
        data = b"".join(messages)
        desk.index({"Inbox.mbox": data[: len(data) - chance.choice([0, 0, 30, 200])]})
    fresh = Desk(tmp_path_factory.mktemp("fresh"))
    fresh.folder = desk.folder
    assert texts(desk) == texts(fresh.index())


def test_new_mail_is_found_while_more_keeps_arriving(desk):
    desk.write({"Inbox": b"".join(message(f"old{n}", f"Old {n}") for n in range(600))}).watch()
    before, sent = desk.serial(), 0
    with (desk.folder / "Inbox").open("ab", buffering=0) as file:  # never closed, and never quiet
        while len(desk.found("name:new")) < 30:
            assert sent < 600
            file.write(message("fresh", f"New {sent}"))
            sent += 1
            time.sleep(0.1)
    desk.wait_for("fresh", [f"Inbox:New {n}.eml" for n in range(sent)])
    assert desk.serial() - before <= 2 * sent


def test_an_offline_mailbox_that_had_grown_survives_a_rebuild(desk, monkeypatch):
    desk.index({"Inbox": message("robin") + message("swift")})
    append(desk, message("wren")).unplug(monkeypatch)
    desk.run("index", "--language", "german")
    assert len(desk.found("about")) == 3


@posix_only
def test_a_message_that_crashes_the_reader_costs_only_itself(desk):
    desk.in_every_process(fault(faults.message_crashes_its_reader, "poison"))
    robin, *rest = (message(it, it.title()) for it in ("robin", "poison", "wren"))
    desk.write({"Inbox": b"".join([robin, *rest])}).run("index", desk.folder)
    assert desk.found("about") == ["Inbox:Robin.eml", "Inbox:Wren.eml"]
    desk.write({"Inbox": b"".join(rest)}).run("index")
    assert desk.found("about") == ["Inbox:Wren.eml"]
    assert desk.problems() == {"Inbox:Poison.eml": "damaged"}


def test_a_reading_that_fails_half_way_leaves_no_duplicates(desk):
    desk.index({"Inbox": message("robin", "Robin")})
    desk.in_every_process(fault(faults.mailbox_fails_at, "Wren"))
    append(desk, message("swift", "Swift") + message("wren", "Wren")).run("index")
    assert desk.problems() == {"Inbox": "unreadable"}
    assert desk.index().found("about") == [f"Inbox:{it}.eml" for it in ("Robin", "Swift", "Wren")]
