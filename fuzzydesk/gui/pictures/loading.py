"""Has pictures decoded off the GUI thread, and keeps the latest thumbnails in memory."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from fuzzydesk.gui.lane import Lane
from fuzzydesk.gui.pictures.decoding import FORMAT, decode
from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.system.isolated import Isolated
from fuzzydesk.userdata.home import Home

_THUMBNAIL, _FULL = 128, 2000  # pixels
_KEPT = 300
_IN_FLIGHT = 40  # a fast scroll passes more than could be decoded

_Version = tuple[int, float, int]


class Pictures(QObject):
    thumbnail_ready = Signal()

    def __init__(self, home: Home, lane: Lane) -> None:
        super().__init__()
        self._home, self._lane, self._child = home, lane, Isolated(decode)
        self._thumbnails: dict[_Version, QImage | None] = {}
        self._asked: list[_Version] = []

    def close(self) -> None:
        self._child.close()

    def load(self, document: DocumentInfo, done: Callable[[QImage | None], object]) -> None:
        self._lane.run("full", partial(self._decode, document, _FULL), done, urgent=True)

    @property
    def is_loading(self) -> bool:
        return self._lane.is_pending("full")

    def cancel(self) -> None:
        self._lane.cancel("full")

    def thumbnail(self, document: DocumentInfo) -> QImage | None:
        """None until it is ready, and for anything but a picture."""
        version = _version(document)
        if document.is_picture and version not in self._thumbnails and version not in self._asked:
            self._asked.append(version)
            if len(self._asked) > _IN_FLIGHT:
                self._lane.cancel(self._asked.pop(0))
            work = partial(self._decode, document, _THUMBNAIL)
            self._lane.run(version, work, partial(self._keep, version))
        return self._thumbnails.get(version)

    def _decode(self, document: DocumentInfo, side: int) -> QImage | None:
        found = self._child.call(_version(document), self._home, document, side)
        return QImage(*found, FORMAT).copy() if found else None

    def _keep(self, version: _Version, image: QImage | None) -> None:
        self._asked.remove(version)
        self._thumbnails[version] = image
        if len(self._thumbnails) > _KEPT:
            del self._thumbnails[next(iter(self._thumbnails))]
        self.thumbnail_ready.emit()


def _version(document: DocumentInfo) -> _Version:
    return document.id, document.modified, document.size
