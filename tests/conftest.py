import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.desk import Desk

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

os.environ["QT_QPA_PLATFORM"] = "offscreen"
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
