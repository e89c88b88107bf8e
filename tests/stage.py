"""A desktop of the tests' own: an X server, a session bus, and programs that note each run."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import pytest

from tests.desk import wait_until

NEIGHBOUR = "Another program"
_NEIGHBOUR = f"""from PySide6.QtWidgets import QApplication, QLineEdit
app, line = QApplication(), QLineEdit(windowTitle="{NEIGHBOUR}")
line.show()
app.exec()"""
_BUS = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<servicedir>{}</servicedir>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
</policy></busconfig>"""


def require(*programs):
    if missing := [it for it in programs if not shutil.which(it)]:
        is_due = os.environ.get("CI") and os.path.exists("/etc/debian_version")
        (pytest.fail if is_due else pytest.skip)(f"needs {', '.join(missing)}")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Programs:
    """They stand first on the path, and each run is a line of its arguments."""

    def __init__(self, folder):
        self.folder, self._log = folder, folder / "log"
        folder.mkdir()
        self._log.touch()
        for name, words in {"recorder": '"$*"', "xdg-open": '"xdg-open $*"'}.items():
            (folder / name).write_text(f"#!/bin/sh\nprintf '%s\\n' {words} >> '{self._log}'\n")
            (folder / name).chmod(0o755)

    @property
    def runs(self):
        return self._log.read_text().splitlines()


@contextmanager
def session_bus(folder, environment):
    """Gives its address. It starts the services in `folder`."""
    require("dbus-daemon")
    folder.mkdir(exist_ok=True)
    (folder / "bus.conf").write_text(_BUS.format(folder))
    command = ("dbus-daemon", f"--config-file={folder}/bus.conf", "--print-address")
    with running(*command, stdout=subprocess.PIPE, env=environment) as daemon:
        yield daemon.stdout.readline().strip()


@contextmanager
def service(name, answer):
    """`answer(bus, message)` replies to each call, on a thread. Gives the connection."""
    from jeepney import MessageType
    from jeepney.io.blocking import open_dbus_connection

    def serve():
        with suppress(OSError):
            while message := bus.receive():
                if message.header.message_type is MessageType.method_call:
                    answer(bus, message)

    with open_dbus_connection() as bus:
        bus.bus_proxy.RequestName(name)
        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield bus
        finally:
            bus.sock.shutdown(socket.SHUT_RDWR)
            thread.join()


class Screen:
    def __init__(self, display):
        self.environment = {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}

    def do(self, *words):
        command, environment = ["xdotool", *map(str, words)], os.environ | self.environment
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        return done.stdout.strip()

    @property
    def active(self):
        return self.do("getactivewindow", "getwindowname")

    def wait_for(self, title):
        wait_until(lambda: self.active == title)


@contextmanager
def x_server():
    require("Xvfb", "xdotool", "openbox")
    command = (
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1400x900x24",
        "-nolisten",
        "tcp",
        "-noreset",
    )
    with running(*command, stdout=subprocess.PIPE) as server:
        screen = Screen(f":{server.stdout.readline().strip()}")
        environment = os.environ | screen.environment | {"XDG_DATA_DIRS": "/usr/share"}  # its theme
        with running("openbox", env=environment, stdout=subprocess.DEVNULL):
            wait_until(lambda: screen.do("get_num_desktops"))
            with running(sys.executable, "-c", _NEIGHBOUR, env=environment):
                screen.wait_for(NEIGHBOUR)
                yield screen
