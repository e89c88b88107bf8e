"""Colours and the style sheet, light or dark."""

from dataclasses import asdict, dataclass
from string import Template
from typing import cast

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from fuzzydesk.system.resources import resource


@dataclass(frozen=True, slots=True)
class Colours:
    window: str
    base: str
    text: str
    muted: str
    line: str
    hover: str
    selection: str
    accent: str
    on_accent: str
    match: str  # behind a literal match
    related: str
    related_ground: str
    error: str


LIGHT = Colours(
    window="#f4f5f7",
    base="#ffffff",
    text="#1b1f27",
    muted="#5f6775",
    line="#dcdfe5",
    hover="#eaecf0",
    selection="#e3ecfd",
    accent="#2b60d9",
    on_accent="#ffffff",
    match="#ffe9a3",
    related="#0a766d",
    related_ground="#cdf1ea",
    error="#c4292f",
)
DARK = Colours(
    window="#1d2026",
    base="#15171c",
    text="#e5e8ee",
    muted="#99a1b0",
    line="#333843",
    hover="#292d36",
    selection="#20304f",
    accent="#7ca6ff",
    on_accent="#0f1626",
    match="#5f4b0f",
    related="#55d1c0",
    related_ground="#12453f",
    error="#ff8a8d",
)


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


_APPLIED = "window colour"
CHOICES = {"system": "Like the system", "light": "Light", "dark": "Dark"}


class Theme(QObject):
    """Keeps the application's colours at the user's choice, or else the system's."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._at_start, self._choice = colours(), ""
        QApplication.styleHints().colorSchemeChanged.connect(self._update)

    def choose(self, choice: str) -> None:
        if choice != self._choice:
            self._choice, schemes = choice, Qt.ColorScheme
            wanted = {"light": schemes.Light, "dark": schemes.Dark}.get(choice, schemes.Unknown)
            QApplication.styleHints().setColorScheme(wanted)  # for the title bar and dialogs
            self._update()

    def _update(self) -> None:
        known = {Qt.ColorScheme.Dark: DARK, Qt.ColorScheme.Light: LIGHT}
        system = known.get(QApplication.styleHints().colorScheme(), self._at_start)
        scheme = {"light": LIGHT, "dark": DARK}.get(self._choice, system)
        app = cast(QApplication, QApplication.instance())
        if app.property(_APPLIED) != scheme.window:  # applying one restyles every widget
            apply(app, scheme)


def apply(app: QApplication, scheme: Colours) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(scheme.window))
    for colour, roles in (
        (scheme.window, [role.Window, role.AlternateBase]),
        (scheme.base, [role.Base, role.Button, role.ToolTipBase]),
        (scheme.text, [role.WindowText, role.Text, role.ButtonText, role.ToolTipText]),
        (scheme.muted, [role.PlaceholderText]),
        (scheme.accent, [role.Highlight, role.Link, role.Accent]),
        (scheme.on_accent, [role.HighlightedText]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(scheme.muted))
    app.setProperty(_APPLIED, scheme.window)
    app.setStyle("Fusion")
    app.setPalette(palette)
    sheet = Template(resource("window.qss").read_text("utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(scheme), icons=resource("icons").as_posix()))
