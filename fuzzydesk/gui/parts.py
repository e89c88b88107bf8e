"""Small makers of widgets and layouts, so that each view reads as its own structure."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QFont, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QPushButton,
    QToolButton,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from fuzzydesk.gui.icons import icon
from fuzzydesk.system.printable import printable

STRETCH = None
Item = QWidget | QLayout | int | None  # a number is a gap
Margins = tuple[int, int, int, int]


def html(text: str) -> str:
    """The user's text, for a place that reads rich text."""
    return escape(printable(text))


def tooltip(text: str) -> str:
    return (
        f"<span style='white-space:pre-wrap'>{'<br>'.join(map(html, text.split(chr(10))))}</span>"
    )


def without_mnemonics(text: str) -> str:
    return printable(text).replace("&", "&&")


def utf16_length(text: str) -> int:
    """Qt counts positions in these units."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def scaled_font(font: QFont, factor: float, bold: bool = False) -> QFont:
    scaled = QFont(font)
    scaled.setPointSizeF(font.pointSizeF() * factor)
    if bold:
        scaled.setWeight(QFont.Weight.DemiBold)
    return scaled


def label(text: str = "", look: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("look", look)
    return made


def heading(text: str = "", factor: float = 1.1) -> QLabel:
    made = label(text)
    made.setFont(scaled_font(made.font(), factor, bold=True))
    return made


def button(text: str, clicked: Callable[[], object], look: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setAutoDefault(False)
    made.setProperty("look", look)
    made.clicked.connect(lambda: clicked())  # noqa: PLW0108  (Qt would pass `checked`)
    return made


def icon_button(name: str, purpose: str, clicked: Callable[[], object]) -> QToolButton:
    made = flat_button("", clicked)
    made.setIcon(icon(name))
    made.setIconSize(QSize(18, 18))
    made.setToolTip(purpose)
    made.setAccessibleName(purpose)
    return made


def flat_button(text: str, clicked: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.clicked.connect(lambda: clicked())  # noqa: PLW0108
    return made


def action(
    parent: QObject,
    text: str,
    triggered: Callable[[], object],
    keys: str | QKeySequence.StandardKey = "",
    icon_name: str = "",
) -> QAction:
    made = QAction(text, parent)
    made.triggered.connect(lambda: triggered())  # noqa: PLW0108
    if keys:
        made.setShortcuts(
            [QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys)
        )
        shortcut = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        made.setToolTip(f"{made.iconText()} ({shortcut})")
    if icon_name:
        made.setIcon(icon(icon_name))
        made.setIconVisibleInMenu(False)
    return made


def toggle(
    parent: QObject, text: str, chosen: Callable[[bool], object], keys: str, icon_name: str = ""
) -> QAction:
    made: QAction = action(parent, text, lambda: chosen(made.isChecked()), keys, icon_name)
    made.setCheckable(True)
    return made


def action_button(action: QAction, with_text: bool = False) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setIconSize(QSize(18, 18))
    made.setAccessibleName(action.iconText())
    if with_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def table(name: str, *headings: str, wide: int = 0) -> QTreeWidget:
    made = QTreeWidget()
    made.setAccessibleName(name)
    made.setHeaderLabels(headings)
    made.setRootIsDecorated(False)
    made.setUniformRowHeights(True)
    made.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    made.header().setStretchLastSection(False)
    made.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    made.header().setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)
    return made


def row(*items: Item, margins: Margins = (0, 0, 0, 0), gap: int = 8) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, margins, gap)


def column(*items: Item, margins: Margins = (0, 0, 0, 0), gap: int = 8) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, margins, gap)


def framed(layout: QLayout, look: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("look", look)
    made.setLayout(layout)
    return made


def _fill(layout: QBoxLayout, items: tuple[Item, ...], margins: Margins, gap: int) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(gap)
    for item in items:
        if isinstance(item, QWidget):
            layout.addWidget(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        elif item is STRETCH:
            layout.addStretch(1)
        else:
            layout.addSpacing(item)
    return layout
