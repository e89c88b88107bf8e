"""Whether heavy work should wait for mains power."""

import time
from contextlib import suppress

import psutil

LOW = 20  # percent
_RECHECK = 30.0


class Battery:
    def __init__(self) -> None:
        self._low = False
        self._valid_until = 0.0

    def is_low(self) -> bool:
        if time.monotonic() >= self._valid_until:
            self._low, self._valid_until = False, time.monotonic() + _RECHECK
            with suppress(OSError, psutil.Error):
                if battery := psutil.sensors_battery():
                    self._low = battery.power_plugged is False and battery.percent < LOW
        return self._low
