"""Decodes a picture. This runs in a process of its own."""

import os
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QFile, QSize, Qt
from PySide6.QtGui import QGuiApplication, QImage, QImageReader

from fuzzydesk.app.opening import borrowed, is_at_hand
from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.system.file_access import open_shared
from fuzzydesk.userdata.home import Home

FORMAT = QImage.Format.Format_ARGB32_Premultiplied


class Pixels(NamedTuple):
    data: bytes
    width: int
    height: int


def decode(home: Home, document: DocumentInfo, side: int) -> Pixels | None:
    """Upright, and at most `side` pixels each way."""
    if is_at_hand(document):
        with suppress(OSError), borrowed(home, document) as path, open_shared(path) as stream:
            file = QFile()
            file.open(stream.fileno(), QFile.OpenModeFlag.ReadOnly)
            return _read(QImageReader(file), side)
    return None


def _read(reader: QImageReader, side: int) -> Pixels | None:
    reader.setAutoTransform(True)
    if is_drawing := reader.format().startsWith(b"svg"):
        _load_fonts()
    if is_drawing or max((size := reader.size()).width(), size.height()) > side:
        size = reader.size().scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio)
        reader.setScaledSize(size.expandedTo(QSize(1, 1)))
    if (image := reader.read()).isNull():
        return None
    image = image.convertToFormat(FORMAT)
    return Pixels(bytes(image.constBits()), image.width(), image.height())


@cache
def _load_fonts() -> QGuiApplication:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    return QGuiApplication([])
