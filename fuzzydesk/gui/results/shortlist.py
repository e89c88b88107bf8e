"""A short list of files and queries under headings, steered from a search box."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from fuzzydesk.app.recents import Recents, recents
from fuzzydesk.gui.icons import icon
from fuzzydesk.gui.parts import scaled_font, tooltip
from fuzzydesk.gui.results.model import Index
from fuzzydesk.gui.results.painting import (
    Align,
    RowPainter,
    note_on,
    paint_ground,
    paint_text,
    size_of,
)
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.theme import colours
from fuzzydesk.results.hits import DocumentInfo, Hit
from fuzzydesk.system.printable import printable

Entry = DocumentInfo | str  # or a query
_PADDING = 14
_SAVED = "Saved searches"


class ShortList(QListWidget):
    chosen = Signal(object)  # an Entry
    filled = Signal()

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("look", "bare")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self._session, self.parts = session, RowPainter(session, self.font())
        self.rows: list[tuple[str, Entry | None]] = []  # each with its heading; None is that itself
        self.hit_height = 2 * self.parts.line + 14
        self.setItemDelegate(_Delegate(self))
        self.clicked.connect(self._on_click)
        session.pictures.thumbnail_ready.connect(self.viewport().update)

    @property
    def current(self) -> Entry | None:
        return self.rows[self.currentRow()][1] if self.selectedItems() else None

    def show_groups(self, groups: Mapping[str, Sequence[Entry]]) -> None:
        rows = [
            (title, entry)
            for title, own in groups.items()
            for entry in ([None, *own] if title and own else own)
        ]
        if rows == self.rows:
            return
        before, self.rows = self.current, rows
        self.clear()
        for title, entry in rows:
            text = entry.heading if isinstance(entry, DocumentInfo) else entry or title
            item = QListWidgetItem(printable(text), self)
            item.setSizeHint(
                QSize(0, self.hit_height if isinstance(entry, Hit) else self.parts.line + 12)
            )
            if isinstance(entry, DocumentInfo):
                item.setToolTip(tooltip(entry.place))
            if entry is None:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            elif _key(entry) == _key(before):
                self.setCurrentItem(item)
        self.filled.emit()

    def show_recents(self, limit: int, with_history: bool, done: Callable[[], object]) -> None:
        session, searches = self._session, self._session.searches
        unsaved = [it for it in searches.finished if with_history and it not in searches.saved]

        def show(found: Recents) -> None:
            self.show_groups(
                {
                    "Recently opened": found.opened,
                    "Recently changed": found.changed,
                    _SAVED: searches.saved[::-1],
                    "Recent searches": unsaved[:limit],
                }
            )
            done()

        work = partial(recents, session.searcher, searches.opened, limit)
        session.search_lane.run(id(self), work, show)

    def cancel_recents(self) -> None:
        self._session.search_lane.cancel(id(self))

    def step(self, by: int) -> None:
        """From no selection, to the first."""
        usable = [number for number, (_, entry) in enumerate(self.rows) if entry]
        place = usable.index(self.currentRow()) + by if self.current else 0
        if usable:
            flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.setCurrentRow(usable[min(max(place, 0), len(usable) - 1)], flag)
        if place <= 0:
            self.scrollToTop()

    def choose(self) -> None:
        if entry := self.current:
            self.chosen.emit(entry)

    def _on_click(self, index: Index) -> None:
        if entry := self.rows[index.row()][1]:
            self.chosen.emit(entry)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.choose()
        else:
            super().keyPressEvent(event)


def _key(entry: Entry | None) -> object:
    return entry.id if isinstance(entry, DocumentInfo) else entry


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: ShortList) -> None:
        super().__init__(view)
        self._view, self._parts = view, view.parts
        self._heading_font = scaled_font(view.font(), 0.82, bold=True)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        (title, entry), parts, scheme = self._view.rows[index.row()], self._parts, colours()
        box = QRectF(option.rect).adjusted(_PADDING, 6, -_PADDING, -6)
        painter.save()
        paint_ground(painter, option, 4.5)
        side = min(box.height(), 32)
        place = QRectF(box.x(), box.center().y() - side / 2, side, side)
        line = QRectF(box.x() + side + 10, box.y(), box.width() - side - 10, parts.line)
        if entry is None:
            paint_text(
                painter, box.translated(0, 4), title.upper(), self._heading_font, scheme.muted
            )
        elif isinstance(entry, str):
            icon("star" if title == _SAVED else "search").paint(painter, place.toRect())
            paint_text(painter, line, entry, parts.font, scheme.text)
        else:
            parts.icon(painter, place, entry)
            self._paint_document(painter, line, entry)
        painter.restore()

    def _paint_document(self, painter: QPainter, line: QRectF, document: DocumentInfo) -> None:
        parts, scheme = self._parts, colours()
        facts = parts.facts(document, line.width() * 0.48)
        taken = paint_text(painter, line, facts, parts.small_font, scheme.muted, Align.AlignRight)
        room = line.adjusted(0, 0, -taken - _PADDING, 0)
        if not isinstance(document, Hit):
            paint_text(painter, room, document.heading, parts.font, scheme.text)
            return
        paint_text(
            painter,
            room,
            document.heading,
            parts.title_font,
            scheme.muted if document.weak else scheme.text,
        )
        if document.snippet.text:
            parts.snippet(painter, line.translated(0, parts.line + 1), document, 1)
        elif note_on(document):
            parts.note(painter, line.translated(0, parts.line + 1), document, parts.font)
        else:
            paint_text(
                painter,
                line.translated(0, parts.line + 1),
                size_of(document),
                parts.font,
                scheme.muted,
            )
