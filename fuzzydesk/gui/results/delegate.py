"""Paints one result. All text is drawn as plain text."""

import os

from PySide6.QtCore import QDateTime, QLocale, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from fuzzydesk.filetypes import extension
from fuzzydesk.gui.icons import paint_file_icon, paint_folder_icon
from fuzzydesk.gui.parts import scaled_font, utf16_length
from fuzzydesk.gui.results.model import Index, ResultsModel
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.theme import colours
from fuzzydesk.results.hits import Hit
from fuzzydesk.results.wording import link_note, number, page_label
from fuzzydesk.system.paths import is_within, short_path, with_member
from fuzzydesk.system.printable import printable

_PADDING, _ICON, _BAR = 10, 28, 44
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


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


def whereabouts(hit: Hit, folders: list[str]) -> str:
    """Ends with its own name, unless the heading says that already."""
    path, member = hit.path, hit.member
    if hit.name.startswith(hit.heading):
        path, member = (path, member.rpartition("/")[0]) if member else (os.path.dirname(path), "")
    return with_member(short_path(path, folders), member)


class ResultDelegate(QStyledItemDelegate):
    def __init__(self, view: QWidget, model: ResultsModel, session: Session) -> None:
        super().__init__(view)
        self._model, self._session, self._font = model, session, view.font()
        self._title_font = scaled_font(self._font, 1.08, bold=True)
        self._small_font = scaled_font(self._font, 0.93)
        self._line = round(QFontMetrics(self._font).height() * 1.15)
        self.height = 4 * self._line + 2 * _PADDING + 2

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        scheme, box = colours(), QRectF(option.rect)
        painter.save()
        painter.fillRect(box, QColor(scheme.base))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QColor(scheme.accent if focused else scheme.selection))
            painter.setBrush(QColor(scheme.selection))
            painter.drawRoundedRect(box.adjusted(4.5, 1.5, -1.5, -1.5), 7, 7)
        box.adjust(_PADDING + 4, _PADDING, -_PADDING, -_PADDING)
        if hit := self._model.hit(index.row()):
            place = QRectF(box.x(), box.y() + 2, _ICON, _ICON * 1.2)
            if hit.is_folder:
                paint_folder_icon(painter, place)
            else:
                paint_file_icon(painter, place, extension(hit.name))
            line = QRectF(
                box.x() + _ICON + _PADDING, box.y(), box.width() - _ICON - _PADDING, self._line
            )
            self._paint_title(painter, line, hit)
            self._paint_facts(
                painter, line.translated(0, self._line), hit, self._model.copies(index.row())
            )
            self._paint_snippet(painter, line.translated(0, 2 * self._line + 2), hit)
        else:
            paint_bar(painter, QRectF(box.x(), box.y() + 6, box.width() / 2, 8), 0, scheme.line)
        painter.restore()

    def _paint_title(self, painter: QPainter, line: QRectF, hit: Hit) -> None:
        scheme, score = colours(), number(hit.score)
        width = QFontMetrics(self._font).horizontalAdvance(max(score, "0.000", key=len)) + 1
        _draw(
            painter, line.adjusted(line.width() - width, 0, 0, 0), score, self._font, scheme.muted
        )
        bar = QRectF(line.right() - width - _BAR - 6, line.center().y() - 3, _BAR, 6)
        colour = scheme.accent if hit.exact else scheme.muted if hit.weak else scheme.related
        paint_bar(painter, bar, hit.score, colour)
        room = line.adjusted(0, 0, bar.left() - line.right() - _PADDING, 0)
        _draw(
            painter, room, hit.heading, self._title_font, scheme.muted if hit.weak else scheme.text
        )

    def _paint_facts(self, painter: QPainter, line: QRectF, hit: Hit, copies: int) -> None:
        overview = self._session.overview
        day = QDateTime.fromSecsSinceEpoch(int(hit.modified)).date()
        facts = [QLocale().toString(day, "d MMM yyyy")]
        if copies:
            facts.append(f"{copies + 1:,} copies")
        if any(is_within(hit.path, it) for it in overview.status.offline):
            facts.append("offline")
        tail = "".join(f"  ·  {fact}" for fact in facts)
        place = whereabouts(hit, overview.settings.folders)
        metrics = QFontMetrics(self._small_font)
        room = int(line.width()) - metrics.horizontalAdvance(tail) - 2
        place = metrics.elidedText(printable(place), Qt.TextElideMode.ElideMiddle, room)
        _draw(painter, line, place + tail, self._small_font, colours().muted)

    def _paint_snippet(self, painter: QPainter, line: QRectF, hit: Hit) -> None:
        scheme, note = colours(), ""
        if not hit.exact:
            note = ("a guess  ·  " if hit.weak else "") + (
                link_note(hit) or "has some of the words"
            )
        elif hit.is_folder:
            note = "Folder"
        elif hit.problem:
            note = hit.problem.detail
        if note:
            place = line.translated(0, (self._line if hit.snippet.text else 0))
            colour = scheme.muted if hit.exact or hit.weak else scheme.related
            _draw(painter, place, note, self._font, colour)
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
        lines = 1 if note else 2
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
        layout, option, shown = QTextLayout(text, self._font), QTextOption(), 0
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.setFormats(formats)
        layout.beginLayout()
        for number_of_line in range(lines):
            if (row := layout.createLine()).isValid():
                row.setLineWidth(width)
                row.setPosition(QPointF(0, number_of_line * self._line + 1))
                shown += row.textLength()
        layout.endLayout()
        return layout, shown


def _range(start: int, length: int, style: QTextCharFormat) -> QTextLayout.FormatRange:
    span = QTextLayout.FormatRange()
    span.start, span.length, span.format = start, length, style
    return span


def _draw(painter: QPainter, box: QRectF, text: str, font: QFont, colour: str) -> None:
    painter.setFont(font)
    painter.setPen(QColor(colour))
    fitted = QFontMetrics(font).elidedText(
        printable(text), Qt.TextElideMode.ElideRight, int(box.width()) + 1
    )
    painter.drawText(box, _LEFT, fitted)
