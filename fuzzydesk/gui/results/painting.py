"""The parts of a document's row in any list. All text is drawn as plain text."""

from PySide6.QtCore import QDateTime, QLocale, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QPainter,
    QPainterPath,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from fuzzydesk.filetypes import extension
from fuzzydesk.gui.icons import paint_file_icon, paint_folder_icon
from fuzzydesk.gui.parts import scaled_font, utf16_length
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.theme import colours
from fuzzydesk.results.hits import DocumentInfo, Hit
from fuzzydesk.results.wording import link_note, page_label, whereabouts
from fuzzydesk.system.paths import is_within
from fuzzydesk.system.printable import printable

Align = Qt.AlignmentFlag


def highlight_format(related: bool) -> QTextCharFormat:
    """The two kinds differ in more than colour."""
    style, scheme = QTextCharFormat(), colours()
    style.setBackground(QColor(scheme.related_ground if related else scheme.match))
    if related:
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
        style.setUnderlineColor(QColor(scheme.related))
    return style


def paint_bar(painter: QPainter, box: QRectF, value: float, colour: str) -> None:
    radius = box.height() / 2
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours().line))
    painter.drawRoundedRect(box, radius, radius)
    if value:
        painter.setBrush(QColor(colour))
        width = max(box.height(), box.width() * value)
        painter.drawRoundedRect(QRectF(box.x(), box.y(), width, box.height()), radius, radius)


def score_colour(hit: Hit) -> str:
    scheme = colours()
    return scheme.accent if hit.exact else scheme.muted if hit.weak else scheme.related


def day_of(document: DocumentInfo) -> str:
    return QLocale().toString(
        QDateTime.fromSecsSinceEpoch(int(document.modified)).date(), "d MMM yyyy"
    )


def size_of(document: DocumentInfo) -> str:
    units = QLocale.DataSizeFormat.DataSizeSIFormat
    return (
        ""
        if document.is_folder
        else QLocale().formattedDataSize(max(document.size, 1000 * bool(document.size)), 0, units)
    )


def note_on(hit: Hit) -> str:
    if not hit.exact:
        return ("a guess  ·  " if hit.weak else "") + (link_note(hit) or "has some of the words")
    return "Folder" if hit.is_folder else hit.problem.detail if hit.problem else ""


def paint_ground(painter: QPainter, option: QStyleOptionViewItem, margin: float) -> None:
    scheme, box = colours(), QRectF(option.rect)
    painter.fillRect(box, QColor(scheme.base))
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
    )
    if option.state & QStyle.StateFlag.State_Selected:
        focused = option.state & QStyle.StateFlag.State_HasFocus
        painter.setPen(QColor(scheme.accent if focused else scheme.selection))
        painter.setBrush(QColor(scheme.selection))
        painter.drawRoundedRect(box.adjusted(4.5, 1.5, -margin, -1.5), 7, 7)


def paint_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    font: QFont,
    colour: str,
    side: Align = Align.AlignLeft,
) -> int:
    """Returns the width that it took."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    metrics = QFontMetrics(font)
    fitted = metrics.elidedText(printable(text), Qt.TextElideMode.ElideRight, int(box.width()) + 1)
    painter.drawText(box, side | Align.AlignVCenter, fitted)
    return metrics.horizontalAdvance(fitted)


class RowPainter:
    def __init__(self, session: Session, font: QFont) -> None:
        self._session, self.font = session, font
        self.title_font, self.small_font = (
            scaled_font(font, 1.08, bold=True),
            scaled_font(font, 0.93),
        )
        self.line = round(QFontMetrics(font).height() * 1.15)

    def icon(self, painter: QPainter, box: QRectF, document: DocumentInfo) -> None:
        """A thumbnail fills the square `box`, and an icon stands in its middle."""
        if image := self._session.pictures.thumbnail(document):
            side = min(image.width(), image.height())
            middle = QRectF(QPointF(), QSizeF(side, side))
            middle.moveCenter(QRectF(image.rect()).center())
            outline = QPainterPath()
            outline.addRoundedRect(box, 4, 4)
            painter.save()
            painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
            painter.fillRect(box, QColor("white"))
            painter.drawImage(box, image, middle)
            painter.restore()
            return
        margin = box.width() * 0.1
        if document.is_folder:
            paint_folder_icon(painter, box.adjusted(margin, 0, -margin, 0))
        else:
            paint_file_icon(painter, box.adjusted(margin, 0, -margin, 0), extension(document.name))

    def facts(self, document: DocumentInfo, width: float, copies: int = 0) -> str:
        """Where it is and of when, shortened in the middle to fit in the small font."""
        overview, facts = self._session.overview, [day_of(document)]
        if copies:
            facts.append(f"{copies + 1:,} copies")
        if any(is_within(document.path, it) for it in overview.status.offline):
            facts.append("offline")
        tail, metrics = "".join(f"  ·  {fact}" for fact in facts), QFontMetrics(self.small_font)
        place = printable(whereabouts(document, overview.settings.folders))
        room = int(width) - metrics.horizontalAdvance(tail) - 2
        return metrics.elidedText(place, Qt.TextElideMode.ElideMiddle, room) + tail

    def note(self, painter: QPainter, line: QRectF, hit: Hit, font: QFont) -> None:
        colour = colours().muted if hit.exact or hit.weak else colours().related
        paint_text(painter, line, note_on(hit), font, colour)

    def snippet(self, painter: QPainter, line: QRectF, hit: Hit, lines: int) -> None:
        scheme = colours()
        text = f"{page_label(hit.name, hit.snippet.page)}  " if hit.snippet.page else ""
        muted = QTextCharFormat()
        muted.setForeground(QColor(scheme.muted))
        formats = [_range(0, len(text), muted)]
        for piece, related in hit.snippet.pieces():
            if related is not None:
                formats.append(
                    _range(utf16_length(text), utf16_length(piece), highlight_format(related))
                )
            text += piece
        layout, shown = self._lay_out(text, formats, line.width(), lines)
        if shown < utf16_length(text):
            last_space = text.rfind(" ", 0, shown - 1)
            text = (
                text[: last_space if last_space > shown - 30 else shown - 2].rstrip(".,;: ") + "…"
            )
            layout, _ = self._lay_out(text, formats, line.width(), lines)
        painter.setPen(QColor(scheme.text))
        layout.draw(painter, line.topLeft())

    def _lay_out(
        self, text: str, formats: list[QTextLayout.FormatRange], width: float, lines: int
    ) -> tuple[QTextLayout, int]:
        """Also returns how much of the text fits."""
        layout, option, shown = QTextLayout(text, self.font), QTextOption(), 0
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.setFormats(formats)
        layout.beginLayout()
        for number_of_line in range(lines):
            if (row := layout.createLine()).isValid():
                row.setLineWidth(width)
                row.setPosition(QPointF(0, number_of_line * self.line + 1))
                shown += row.textLength()
        layout.endLayout()
        return layout, shown


def _range(start: int, length: int, style: QTextCharFormat) -> QTextLayout.FormatRange:
    span = QTextLayout.FormatRange()
    span.start, span.length, span.format = start, length, style
    return span
