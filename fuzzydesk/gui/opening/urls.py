"""Files as the clipboard, a drag and the desktop name them."""

import os
import sys
from pathlib import Path
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QMimeData, QUrl

from fuzzydesk.system.printable import printable


def file_url(path: str) -> QUrl:
    # By way of bytes, which keeps a name that is not UTF-8.
    return QUrl.fromEncoded(Path(path).as_uri().encode())


def url_path(url: QUrl) -> str:
    if sys.platform == "win32":
        return url.toLocalFile()
    return os.fsdecode(unquote_to_bytes(url.path(QUrl.ComponentFormattingOption.FullyEncoded)))


def as_files(paths: list[str]) -> QMimeData:
    data = QMimeData()
    data.setUrls(list(map(file_url, paths)))
    data.setText("\n".join(map(printable, paths)))
    if sys.platform == "linux":  # GNOME's file manager pastes nothing else
        lines = ["copy", *(Path(path).as_uri() for path in paths)]
        data.setData("x-special/gnome-copied-files", "\n".join(lines).encode())
    return data
