"""Paints one result: with its snippet, or as a row of the compact table."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from fuzzydesk.gui.results.model import Column, Index, ResultsModel
from fuzzydesk.gui.results.painting import (
    Align,
    RowPainter,
    note_on,
    paint_bar,
    paint_ground,
    paint_text,
    score_colour,
)
from fuzzydesk.gui.theme import colours
from fuzzydesk.results.hits import Hit
from fuzzydesk.results.wording import number

_PADDING, _ICON, _BAR = 10, 35, 44


class ResultDelegate(QStyledItemDelegate):
    def __init__(self, view: QWidget, model: ResultsModel, parts: RowPainter) -> None:
        super().__init__(view)
        self._model, self._parts = model, parts

    def height(self, has_snippet: bool) -> int:
        return (4 if has_snippet else 2) * self._parts.line + 2 * _PADDING + 2 * has_snippet

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box = QRectF(option.rect).adjusted(_PADDING + 1, _PADDING, -_PADDING, -_PADDING)
        painter.save()
        paint_ground(painter, option, 1.5)
        if hit := self._model.hit(index.row()):
            self._parts.icon(painter, QRectF(box.x(), box.y() + 1, _ICON, _ICON), hit)
            box.setLeft(box.x() + _ICON + _PADDING - 2)
            box.setHeight(self._parts.line)
            self._paint_title(painter, box, hit)
            self._paint_rest(
                painter, box.translated(0, box.height()), hit, self._model.copies(index.row())
            )
        else:
            paint_bar(painter, QRectF(box.x(), box.y() + 6, box.width() / 2, 8), 0, colours().line)
        painter.restore()

    def _paint_title(self, painter: QPainter, line: QRectF, hit: Hit) -> None:
        scheme, score, parts = colours(), number(hit.score), self._parts
        width = QFontMetrics(parts.font).horizontalAdvance(max(score, "0.000", key=len)) + 1
        paint_text(
            painter, line.adjusted(line.width() - width, 0, 0, 0), score, parts.font, scheme.muted
        )
        bar = QRectF(line.right() - width - _BAR - 6, line.center().y() - 3, _BAR, 6)
        paint_bar(painter, bar, hit.score, score_colour(hit))
        room = line.adjusted(0, 0, bar.left() - line.right() - _PADDING, 0)
        paint_text(
            painter, room, hit.heading, parts.title_font, scheme.muted if hit.weak else scheme.text
        )

    def _paint_rest(self, painter: QPainter, line: QRectF, hit: Hit, copies: int) -> None:
        parts, has_note = self._parts, bool(note_on(hit))
        shares_line = has_note and not hit.snippet.text
        facts = parts.facts(hit, line.width() * (0.6 if shares_line else 1), copies)
        taken = paint_text(
            painter, line, facts + "  ·  " * shares_line, parts.small_font, colours().muted
        )
        if shares_line:
            parts.note(painter, line.adjusted(taken, 0, 0, 0), hit, parts.small_font)
        elif hit.snippet.text:
            parts.snippet(painter, line.translated(0, parts.line + 2), hit, 1 if has_note else 2)
            parts.note(painter, line.translated(0, 2 * parts.line + 2), hit, parts.font)


class CellDelegate(QStyledItemDelegate):
    def __init__(self, view: QWidget, model: ResultsModel, parts: RowPainter) -> None:
        super().__init__(view)
        self._model, self._parts = model, parts

    def height(self, _: bool) -> int:
        return self._parts.line + 8

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        scheme, box, parts = colours(), QRectF(option.rect), self._parts
        is_selected = option.state & QStyle.StateFlag.State_Selected
        painter.fillRect(box, QColor(scheme.selection if is_selected else scheme.base))
        if not (hit := self._model.hit(index.row())):
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        column, colour = Column(index.column()), scheme.muted
        box.adjust(6, 4, -6, -4)
        if column is Column.NAME:
            parts.icon(painter, QRectF(box.x() + 6, box.y(), box.height(), box.height()), hit)
            box.adjust(box.height() + 12, 0, 0, 0)
            colour = scheme.muted if hit.weak else scheme.text
        elif column is Column.SCORE:
            colour = score_colour(hit)
        text = self._model.cell(hit, column)
        if column is Column.FOLDER:  # its end says most
            text = QFontMetrics(parts.font).elidedText(
                text, Qt.TextElideMode.ElideLeft, int(box.width())
            )
        side = Align.AlignRight if column.is_number else Align.AlignLeft
        paint_text(painter, box, text, parts.font, colour, side)
        painter.restore()
