"""Child processes that never outlive their parent."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, MutableSequence
from contextlib import suppress
from multiprocessing import heap, resource_tracker
from multiprocessing.process import BaseProcess
from typing import cast

import psutil

from fuzzydesk.system import memory
from fuzzydesk.system.processes import end_with_parent

# A fork would copy threads, locks and Qt into the child.
CONTEXT = multiprocessing.get_context("spawn")


def shared_numbers(count: int) -> MutableSequence[float]:
    if sys.platform == "linux" and not os.access("/dev/shm", os.W_OK):  # as in some containers
        vars(heap.Arena)["_dir_candidates"].clear()  # it then takes the temporary folder
    return cast(MutableSequence[float], CONTEXT.RawArray("d", count))


def start_child(target: Callable[..., None], *arguments: object) -> BaseProcess:
    """On Linux, the child ends with the thread that started it."""
    process = CONTEXT.Process(target=_run, args=(target, arguments))
    if sys.platform == "win32":
        process.start()
        return process
    # Ctrl-C is the parent's to handle, even while the child is still starting.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        process.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
    return process


def stop_child(process: BaseProcess) -> None:
    """At once: nothing that a child writes is harmed by a kill."""
    with suppress(psutil.Error):
        for below in psutil.Process(process.pid).children(recursive=True):
            below.kill()
    process.kill()
    process.join()
    process.close()


def lower_priority(niceness: int = 10) -> None:
    """For this process, and all threads and children that it starts from now on."""
    process = psutil.Process()
    with suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            process.nice(max(niceness, process.nice()))
        if sys.platform == "linux":
            process.ionice(psutil.IOPRIO_CLASS_BE, 7)


def _run(target: Callable[..., None], arguments: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    memory.collect_rarely()
    end_with_parent()
    threading.Thread(target=_wait_for_parent, daemon=True).start()
    target(*arguments)


def _wait_for_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
