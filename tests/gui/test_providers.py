"""GNOME Shell's and KRunner's calls on a real session bus, by the files of the .deb."""

import os
import shlex
import sys
from configparser import ConfigParser

import pytest

from fuzzydesk.userdata.searches import load_searches
from tests.desk import NOTES, PROJECT, linux_only, wait_until
from tests.extract.making import zipped
from tests.stage import NEIGHBOUR

pytestmark = [pytest.mark.slow, linux_only]


def installed(name):
    parser = ConfigParser()
    parser.read(PROJECT / "packaging/linux" / name)
    return parser[parser.sections()[0]]


@pytest.fixture
def ask(bus, desk):
    from jeepney import DBusAddress

    from fuzzydesk.desktop.bus import call, connect

    program = os.environ.get("FUZZYDESK_PROGRAM") or shlex.join([sys.executable, "-m", "fuzzydesk"])
    text = (PROJECT / "packaging/linux/search-provider.service").read_text()
    (bus / "provider.service").write_text(text.replace("/usr/bin/fuzzydesk", program))
    gnome, kde = installed("search-provider.ini"), installed("krunner.desktop")
    targets = {
        "gnome": DBusAddress(
            gnome["ObjectPath"], gnome["BusName"], "org.gnome.Shell.SearchProvider2"
        ),
        "kde": DBusAddress(
            kde["X-Plasma-DBusRunner-Path"], kde["X-Plasma-DBusRunner-Service"], "org.kde.krunner1"
        ),
    }
    with connect() as connection:
        yield lambda desktop, *request: next(
            iter(call(connection, targets[desktop], *request)), None
        )


def names(ask, results):
    return [it["name"][1] for it in ask("gnome", "GetResultMetas", "as", results)]


def test_gnome_shell(ask, desk, programs):
    desk.index(NOTES | {os.fsdecode(b"caf\xe9\n.txt"): "espresso"})
    first = ask("gnome", "GetInitialResultSet", "as", ["tok"])
    (meta,) = ask("gnome", "GetResultMetas", "as", first)
    assert (meta["name"][1], "Tokyo" in meta["description"][1]) == ("japan.txt", True)
    wider = ask("gnome", "GetSubsearchResultSet", "asas", first, ["tokyo", "OR", "espresso"])
    assert sorted(names(ask, wider)) == ["caf\ufffd\\n.txt", "japan.txt"]
    for terms in (["scuba", "diving", "hotel"], ["size:big"], []):
        assert ask("gnome", "GetInitialResultSet", "as", terms) == []
    assert names(ask, [*first, "12", "-1", "x"]) == ["japan.txt", *["No longer there"] * 3]
    results = ask("gnome", "GetInitialResultSet", "as", ["hadoop"])
    ask("gnome", "ActivateResult", "sasu", results[-1], ["hadoop"], 0)
    assert wait_until(lambda: programs.runs) == [
        f"xdg-open {desk.folder / names(ask, results)[-1]}"
    ]
    assert ask("gnome", "GetInitialResultSet", "as", ["hadoop"])[0] == results[-1]


def test_krunner(ask, desk, programs):
    desk.index(NOTES | {"box.zip": zipped({"setup.exe": "narwhal"})})
    ((match, name, *_, details),) = ask("kde", "Match", "s", "kyo")
    assert (name, details["urls"][1]) == ("japan.txt", [(desk.folder / name).as_uri()])
    ((folder_action, *_),) = ask("kde", "Actions", "")
    ((program, *_),) = ask("kde", "Match", "s", "narwhal")
    for count, request in enumerate([(match, ""), (match, folder_action), (program, "")], 1):
        ask("kde", "Run", "ss", *request)
        wait_until(lambda count=count: len(programs.runs) == count)
    file, folder, shown = (it.removeprefix("xdg-open ") for it in programs.runs)
    assert (file, folder, os.listdir(shown)) == (
        str(desk.folder / name),
        str(desk.folder),
        ["setup.exe"],
    )
    assert load_searches(desk.home).history == ["narwhal", "kyo*"]


def test_it_follows_the_index_and_survives_mistakes(ask, desk):
    assert ask("kde", "Match", "s", "kyoto") == []
    ((match, *_),) = desk.index(NOTES) and ask("kde", "Match", "s", "kyoto")
    (desk.folder / "japan.txt").unlink()
    for request, said in [
        (("Run", "ss", match, ""), "no longer there"),
        (("Match", "u", 1), "Unknown"),
    ]:
        with pytest.raises(OSError, match=said):
            ask("kde", *request)
    assert len(ask("kde", "Match", "s", "hadoop")) >= 4


def test_all_results_open_the_window(screen, ask, desk):
    desk.index(NOTES)
    ask("gnome", "LaunchSearch", "asu", ["-draft", "hadoop"], 0)
    screen.wait_for("fuzzydesk")
    saved = wait_until(
        lambda: load_searches(desk.home).saved or screen.do("key", "ctrl+d", "sleep", 1)
    )
    assert saved == ["-draft hadoop"]
    screen.do("key", "ctrl+q")
    screen.wait_for(NEIGHBOUR)
