"""The global key on Wayland, with a stand-in for the portal on a real session bus."""

import os

import pytest

from fuzzydesk.gui.instance import TOKEN
from tests.desk import linux_only
from tests.stage import service

pytestmark = [pytest.mark.slow, linux_only]

PORTAL, PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
SESSION = f"{PATH}/session/1/fuzzydesk"


@pytest.fixture
def wayland(bus, desk, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "none")
    monkeypatch.setenv("XDG_DATA_HOME", str(desk.root / "share"))
    monkeypatch.setenv(TOKEN, "")


def emit(bus, path, interface, *signal):
    from jeepney import DBusAddress, new_signal

    bus.send(
        new_signal(DBusAddress(path, interface=f"org.freedesktop.portal.{interface}"), *signal)
    )


def portal(calls, refusal=0):
    from jeepney import HeaderFields, new_method_return

    def answer(bus, message):
        calls[method := message.header.fields[HeaderFields.member]] = message.body
        if method == "Register":
            bus.send(new_method_return(message))
            return
        bound = [("quick", {"trigger_description": ("s", "Super+K")})]
        results = {"session_handle": ("s", SESSION), "shortcuts": ("a(sa{sv})", bound)}
        request = f"{PATH}/request/1/{method}"
        # The answer may overtake the reply.
        emit(
            bus,
            request,
            "Request",
            "Response",
            "ua{sv}",
            (refusal * (method != "CreateSession"), results),
        )
        bus.send(new_method_return(message, "o", (request,)))

    return service(PORTAL, answer)


def test_the_portal_gives_the_key_and_the_right_to_take_the_focus(sample, wayland, desk):
    with portal(calls := {}) as bus:
        option = sample.folders("options").options.key
        option.usual.click()
        sample.until(lambda: "set it to Super+K" in option.note.text())
        assert list(calls) == ["Register", "CreateSession", "BindShortcuts"]
        assert (desk.root / f"share/applications/{calls['Register'][0]}.desktop").exists()
        assert calls["BindShortcuts"][1][0][1]["preferred_trigger"][1] == "CTRL+SHIFT+space"
        press = (SESSION, "quick", 0, {"activation_token": ("s", "granted")})
        with sample.qtbot.waitSignal(sample.window.presence.key.pressed):
            emit(bus, PATH, "GlobalShortcuts", "Activated", "osta{sv}", press)
        sample.until(lambda: sample.quick.isVisible() and os.environ.get(TOKEN) == "granted")


def test_without_the_portals_consent_the_command_is_offered(sample, wayland):
    for key, refusing in [("F8", True), ("F9", False)]:
        with portal({}, refusal=1) if refusing else service("org.example.Other", print):
            sample.session.prefer(quick_key=key)
            sample.until(lambda: "fuzzydesk --quick" in sample.window.presence.key.remark)
        assert not sample.window.presence.key.works
