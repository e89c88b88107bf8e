"""Remembers the window's place and the sizes of its panes."""

from contextlib import suppress

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QSplitter, QWidget

from fuzzydesk.userdata import store
from fuzzydesk.userdata.home import Home


def restore_layout(home: Home, window: QWidget, splitters: dict[str, QSplitter]) -> None:
    with suppress(store.StoreError):
        saved = {
            name: QByteArray.fromHex(str(value).encode())
            for name, value in store.read(home.layout).items()
        }
        window.restoreGeometry(saved.get("window", QByteArray()))
        for name, splitter in splitters.items():
            splitter.restoreState(saved.get(name, QByteArray()))


def save_layout(home: Home, window: QWidget, splitters: dict[str, QSplitter]) -> None:
    states = {name: it.saveState() for name, it in splitters.items()} | {
        "window": window.saveGeometry()
    }
    with suppress(store.StoreError, OSError):  # not worth standing in the way of quitting
        store.update(
            home.layout,
            lambda _: {name: bytes(state.data()).hex() for name, state in states.items()},
        )
