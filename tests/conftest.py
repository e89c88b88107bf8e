import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.datasets import model_folder
from fuzzydesk.meaning.encoder import Encoder
from fuzzydesk.meaning.model import ModelError
from tests.desk import Desk
from tests.hub import Hub
from tests.stage import Programs, session_bus, x_server

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_HUB = os.environ.setdefault("FUZZYDESK_TEST_HUB", os.environ.get("HF_ENDPOINT", ""))
os.environ["HF_ENDPOINT"] = Path(__file__).with_name("no-hub").as_uri()  # only `model` may fetch
os.environ["QT_QPA_PLATFORM"] = "offscreen"
# No test reaches the desktop that it runs on. Its programs are those in `tests/desktop/share`.
for _name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP"):
    os.environ.pop(_name, None)
os.environ["DBUS_SESSION_BUS_ADDRESS"] = "disabled:"  # without one, Qt would look for a bus
os.environ["XDG_DATA_HOME"] = os.environ["XDG_DATA_DIRS"] = str(
    Path(__file__).parent / "desktop/share"
)
_QT_LOADS = not subprocess.run(
    [sys.executable, "-c", "import PySide6.QtWidgets"], capture_output=True, check=False
).returncode
pytest_plugins = ["pytestqt.plugin"] if _QT_LOADS or os.environ.get("CI") else []
collect_ignore = [] if pytest_plugins else ["gui"]


def pytest_terminal_summary(terminalreporter):
    if not _QT_LOADS:
        terminalreporter.line("The window's tests did not run: `fuzzydesk` names what Qt lacks.")


@pytest.fixture
def desk(tmp_path):
    with Desk(tmp_path) as desk:
        yield desk


@pytest.fixture
def programs(desk, monkeypatch):
    programs = Programs(desk.root / "bin")
    desk.environment["PATH"] = f"{programs.folder}{os.pathsep}{os.environ['PATH']}"
    monkeypatch.setenv("PATH", desk.environment["PATH"])
    return programs


@pytest.fixture
def bus(desk, programs, monkeypatch):
    """The folder of its services."""
    with session_bus(desk.root / "services", desk.environment) as address:
        desk.environment["DBUS_SESSION_BUS_ADDRESS"] = address
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)
        yield desk.root / "services"


@pytest.fixture
def screen(desk):
    with x_server() as screen:
        desk.environment |= screen.environment
        yield screen


@pytest.fixture(scope="session")
def model():
    """The folder of the real model, which is fetched once."""
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("HF_ENDPOINT", _HUB)
            folder = model_folder()
        Encoder(folder)
    except ModelError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    return folder


@pytest.fixture
def hub(model, desk, monkeypatch):
    with Hub(model) as hub:
        for name, value in {"HF_ENDPOINT": hub.address, "no_proxy": "*"}.items():
            monkeypatch.setenv(name, value)
            desk.environment[name] = value
        yield hub
