"""The real program in a real X server, with a window manager, by keyboard alone."""

import json

import pytest

from tests.desk import NOTES, linux_only, wait_until
from tests.stage import NEIGHBOUR

pytestmark = [pytest.mark.slow, linux_only]

QUICK, MAIN = "Quick Search", "fuzzydesk"


def start(desk, *arguments, key="Ctrl+Alt+K"):
    desk.index(NOTES).home.layout.write_text(json.dumps({"quick_key": key}))
    return desk.start(*arguments)


def press_until_shown(screen, keys):
    """The key is taken a moment after the start, and a second press would close the window."""
    wait_until(lambda: screen.active == QUICK or screen.do("key", keys, "sleep", 3))


def test_the_key_three_letters_and_enter(desk, screen, programs):
    app = start(desk, "--background")
    press_until_shown(screen, "ctrl+alt+k")
    screen.do("type", "tok")
    screen.do("key", "Return")
    wait_until(lambda: programs.runs)
    assert programs.runs[0].endswith("/japan.txt")
    screen.wait_for(NEIGHBOUR)
    for lock in ("Num_Lock", "Caps_Lock", "Num_Lock", "Caps_Lock"):
        for title in (QUICK, NEIGHBOUR):
            screen.do("key", *[lock][: title == QUICK], "ctrl+alt+k")
            screen.wait_for(title)
    screen.do("keydown", "ctrl+alt+k", "sleep", 1.2, "keyup", "ctrl+alt+k")
    screen.wait_for(QUICK)
    screen.do("key", "ctrl+Return")
    screen.wait_for(MAIN)
    screen.do("key", "alt+F4")
    screen.wait_for(NEIGHBOUR)
    screen.do("key", "ctrl+alt+k")
    screen.wait_for(QUICK)
    assert app.poll() is None


def test_the_command_starts_the_app_or_calls_it(desk, screen):
    app = start(desk, "--quick", key="")
    screen.wait_for(QUICK)
    for arguments, title in [([], MAIN), (["--quick"], QUICK), (["--query", "search"], MAIN)]:
        assert desk.run(*arguments).returncode == 0
        screen.wait_for(title)
    # A key that comes while the focus is changing hands may be lost.
    while app.poll() is None and screen.active != NEIGHBOUR:
        screen.do("key", "alt+F4", "sleep", 1)
    assert app.wait(30) == 0


def test_a_key_that_another_program_has_is_reported(screen, monkeypatch):
    from fuzzydesk.desktop.keys import TAKEN, Combination, Events
    from fuzzydesk.desktop.keys.x11 import X11Key

    def take():
        said.append(None)
        key = X11Key(Combination.parse("Meta+F7"), Events(print, said.append, said.append))
        wait_until(lambda: said[-1] is not None)
        return key

    monkeypatch.setenv("DISPLAY", screen.environment["DISPLAY"])
    said = []
    for key in (take(), take()):
        key.close()
    take().close()
    assert said[1::2] == ["", TAKEN, ""]
