"""Faults for the processes that tests start, to simulate what a machine cannot be made to do.

`fault(function, *arguments)` goes to `Desk.start` or `Desk.in_every_process`, and the child calls
it first. Each changes public names only, through `replace`, which fails if one does not exist. The
child then leaves a note that fails the test, so a rename cannot turn a fault into nothing.

Readers load this module too, so it imports the product only inside its functions.
"""

import errno
import os
import pickle
import queue
import sys
import tempfile
import time
import traceback
from functools import partial
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

fault = partial


def apply(file):
    try:
        for each in pickle.loads(Path(file).read_bytes()):
            each()
    except Exception:
        Path(file).with_suffix(".failed").write_text(traceback.format_exc())
        os._exit(97)


def replace(owner, name, value):
    """Returns what was there."""
    assert not name.startswith("_"), f"{name} is private"
    real = getattr(owner, name)
    setattr(owner, name, value)
    return real


def constant(module, name, value):
    """The fault that gives a module's constant another value."""
    getattr(module, name)
    return fault(_set_constant, module.__name__, name, value)


def _set_constant(module, name, value):
    replace(import_module(module), name, value)


# The machine


def resource_limit(name, value):
    import resource

    resource.setrlimit(getattr(resource, name), (value, value))


def clock_jumps_with(flag):
    real = replace(time, "time", lambda: real() + 3600 * flag.exists())


def battery_is_low_until(flag):
    import psutil

    replace(
        psutil, "sensors_battery", lambda: SimpleNamespace(percent=5, power_plugged=flag.exists())
    )


def no_shared_memory():
    def mkstemp(*given, **options):
        assert options.get("dir") != "/dev/shm"
        return real_mkstemp(*given, **options)

    real = replace(os, "access", lambda path, *more: path != "/dev/shm" and real(path, *more))
    real_mkstemp = replace(tempfile, "mkstemp", mkstemp)


def network_share_at(folder):
    from fuzzydesk.worker.scan import volumes

    replace(volumes, "mount_table", lambda: {str(folder): True})


def files_are_locked_with(flag):
    from fuzzydesk.system import file_access

    def open_shared(path):
        if flag.exists():
            raise PermissionError(errno.EACCES, "It is being used by another process")
        return real(path)

    real = replace(file_access, "open_shared", open_shared)


def sticky_files_are_placeholders():
    from fuzzydesk.system import file_access

    replace(file_access, "is_dataless", lambda status: bool(status.st_mode & 0o1000))


def setgid_files_are_marked_hidden():
    from fuzzydesk.worker.scan import scope, walk

    replace(scope, "is_marked_hidden", lambda status: bool(status.st_mode & 0o2000))
    replace(walk, "CAN_HIDE", True)


def no_qt_platform():
    os.environ["QT_QPA_PLATFORM"] = "none"


# The model


def no_model_runtime():
    sys.modules["onnxruntime"] = None


def model_takes(seconds):
    from fuzzydesk.meaning.encoder import Encoder

    real = replace(Encoder, "text", lambda *given: time.sleep(seconds) or real(*given))


# Watching


def no_events():
    from fuzzydesk.worker.watch.watcher import Watcher

    replace(Watcher, "dispatch", lambda *_: None)


def events_never_settle():
    from fuzzydesk.worker.watch import follower, watcher

    replace(follower, "SETTLE", 600)
    replace(watcher.Watcher, "settled", lambda *_: [])


def watch_limit_at(name):
    from watchdog.observers.inotify_c import InotifyFD

    def add_callback(self, path, *more):
        if path.endswith(name):
            raise OSError(errno.ENOSPC, "inotify watch limit reached")
        return real(self, path, *more)

    real = replace(InotifyFD, "add_callback", add_callback)


def watch_is_refused_at(name):
    from watchdog.observers.api import BaseObserver

    def schedule(self, handler, path, **options):
        if path.endswith(name):
            raise queue.Empty
        return real(self, handler, path, **options)

    real = replace(BaseObserver, "schedule", schedule)


def handler_raises_once():
    from fuzzydesk.worker.watch.watcher import Watcher

    _raise_once(Watcher, "dispatch")


def inotify_thread_raises_once():
    from watchdog.observers.inotify import InotifyWatchGroup

    _raise_once(InotifyWatchGroup, "on_event")


def _raise_once(owner, method):
    def once(*_):
        replace(owner, method, real)
        raise KeyError

    real = replace(owner, method, once)


# Reading


def no_file_can_be_read():
    from fuzzydesk.worker.readers.process import Reader

    replace(Reader, "submit", lambda _, jobs: jobs and os._exit(9))


def markdown_never_ends():
    from fuzzydesk.extract import text

    replace(text, "read_markdown", lambda _: any(iter(int, 1)))


def message_crashes_its_reader(word):
    from fuzzydesk.extract import mail

    def document(headers, body):
        return os.abort() if word in body else real(headers, body)

    real = replace(mail, "message_document", document)


def mailbox_fails_at(subject):
    from fuzzydesk.extract import mailbox

    def name(given):
        if given == subject:
            raise OSError(errno.EIO, "Input/output error")
        return real(given)

    real = replace(mailbox, "message_name", name)


def backed_off_until_hurried():
    from fuzzydesk.worker.backoff import Backoff

    def hurried(self):
        replace(Backoff, "release", release)
        reset(self)

    release, reset = replace(Backoff, "release", lambda *_: {}), replace(Backoff, "reset", hurried)


# Writing


def killed_after_the_first_commit():
    from fuzzydesk.worker.indexer import Indexer

    def commit(self):
        real(self)
        if self.writer.snapshot.count:
            os._exit(9)

    real = replace(Indexer, "commit", commit)


def killed_after_the_first_segment():
    from fuzzydesk.index.commit import Commit

    real = replace(Commit, "add", lambda *given, **more: (real(*given, **more), os._exit(9)))


def never_learns():
    from fuzzydesk.worker.tasks import learning

    replace(learning, "drift", lambda _: 0)


def learning_raises(message):
    from fuzzydesk.worker.tasks import learning

    replace(learning, "learn", lambda _: int(message))
