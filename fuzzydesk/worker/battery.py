"""Whether heavy work should wait for mains power."""

import time
from contextlib import suppress
from pathlib import Path

import psutil

LOW = 20  # percent
RECHECK_AFTER = 30.0
POWER_SUPPLIES = Path("/sys/class/power_supply")


class Battery:
    def __init__(self) -> None:
        self._low = False
        self._valid_until = 0.0

    def is_low(self) -> bool:
        if time.monotonic() >= self._valid_until:
            self._low, self._valid_until = False, time.monotonic() + RECHECK_AFTER
            with suppress(OSError, psutil.Error):
                if (battery := psutil.sensors_battery()) and not _is_peripheral():
                    self._low = battery.power_plugged is False and battery.percent < LOW
        return self._low


def _is_peripheral() -> bool:
    """On Linux, psutil reports the first battery by name, even that of a mouse or a headset."""
    with suppress(OSError, ValueError):
        supplies = POWER_SUPPLIES.iterdir()
        first = min(it for it in supplies if it.name[:3] == "BAT" or "battery" in it.name.lower())
        return (first / "scope").read_text().strip() == "Device"
    return False
