"""A mail's labelled headers and its attachments, above its text."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QSizePolicy

from fuzzydesk.gui.parts import html
from fuzzydesk.gui.theme import colours
from fuzzydesk.results.envelope import Envelope
from fuzzydesk.results.hits import DocumentInfo, Snippet

_LONGEST = 160  # characters


class EnvelopeView(QLabel):
    attachment_wanted = Signal(DocumentInfo)

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setProperty("look", "envelope")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self._attachments: list[DocumentInfo] = []
        self.linkActivated.connect(
            lambda it: self.attachment_wanted.emit(self._attachments[int(it)])
        )

    def show_envelope(self, envelope: Envelope | None) -> None:
        self.setVisible(envelope is not None)
        if not envelope:
            return
        self._attachments = envelope.attachments
        lines = {label: _marked(line) for label, line in envelope.lines.items()}
        if envelope.attachments:
            lines["Attached"] = self._links()
        style = f"color:{colours().muted}; padding-right:10px; white-space:nowrap"
        rows = (
            f"<tr><td style='{style}'>{name}</td><td>{it}</td></tr>" for name, it in lines.items()
        )
        self.setText(f"<table cellspacing='0' cellpadding='1'>{''.join(rows)}</table>")

    def _links(self) -> str:
        links, room = list[str](), 2 * _LONGEST
        for number, it in enumerate(self._attachments):
            if (room := room - len(it.name[:_LONGEST])) < 0:
                return f"{', '.join(links)} and {len(self._attachments) - number:,} more"
            links.append(
                f"<a href='{number}' style='text-decoration:none'>{html(it.name[:_LONGEST])}</a>"
            )
        return ", ".join(links)


def _marked(line: Snippet) -> str:
    """A long list of recipients is cut, but keeps the words that matched."""
    scheme, parts = colours(), []
    share = _LONGEST // (len(line.highlights) + 1)
    for piece, related in list(line.pieces())[:21]:
        text = piece.replace("\n", ", ")
        if related is not None:
            ground = scheme.related_ground if related else scheme.match
            parts.append(f"<span style='background:{ground}'>{html(text)}</span>")
        else:
            parts.append(
                html(
                    text[:share] + "… " if len(line.text) > _LONGEST and len(text) > share else text
                )
            )
    return "".join(parts)
