"""The pane that shows a file at its best passage."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit, QSizePolicy, QStackedLayout

from fuzzydesk.gui.opening.handling import open_document
from fuzzydesk.gui.parts import (
    action,
    action_button,
    column,
    flat_button,
    framed,
    heading,
    icon_button,
    label,
    row,
)
from fuzzydesk.gui.preview.envelope import EnvelopeView
from fuzzydesk.gui.preview.page import PageImage, PageView
from fuzzydesk.gui.preview.picture import PictureView
from fuzzydesk.gui.preview.text import TextView
from fuzzydesk.gui.session import Session
from fuzzydesk.results.hits import DocumentInfo, Hit
from fuzzydesk.results.preview import Excerpt, Preview
from fuzzydesk.results.ranking import Ranking
from fuzzydesk.results.wording import page_label

_STALE_AFTER = 150  # ms; sooner would flicker


class PreviewPane(QFrame):
    page_shown = Signal(DocumentInfo, int)
    left = Signal()  # the user is done with finding

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("look", "pane")
        self._session = session
        self._original: Preview | None = None  # with the query's highlights
        self._preview: Preview | None = None  # or with those of the text to find
        self.excerpt: Excerpt | None = None
        self._page: PageImage | None = None
        self._highlight: int | None = None
        keys = QKeySequence.StandardKey
        self.find_action = action(
            self, "Find &in Preview", self._start_finding, "Ctrl+Shift+F", "search"
        )
        self.previous = action(
            self, "&Previous Match", partial(self._step, -1), keys.FindPrevious, "up"
        )
        self.next = action(self, "Ne&xt Match", partial(self._step, 1), keys.FindNext, "down")
        self.place, self.counter = label(look="muted"), label(look="muted")
        self._earlier = icon_button("previous", "Previous page or part", partial(self._turn, -1))
        self._later = icon_button("next", "Next page or part", partial(self._turn, 1))
        self.as_text = flat_button("Text", self._reload)
        self.as_text.setCheckable(True)
        self.as_text.setToolTip("Show the text, not the picture")
        self.wanted = QLineEdit(placeholderText="Find in this file")
        self.wanted.setAccessibleName("Find in this file")
        self.wanted.textChanged.connect(self._find)
        close = icon_button("close", "Stop finding", self._stop_finding)
        self._find_bar = framed(row(self.wanted, close, margins=(12, 2, 8, 4), gap=2))
        self.envelope = EnvelopeView()
        self.envelope.attachment_wanted.connect(partial(open_document, session))
        self.text_view, self.page_view, self.picture_view = TextView(), PageView(), PictureView()
        self.page_view.widened.connect(self._reload)
        self._views = QStackedLayout()
        for view in (self.text_view, self.page_view, self.picture_view):
            self._views.addWidget(view)
        title = heading("Preview")
        title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        pages = (self.as_text, self._earlier, self.place, self._later, 6)
        matches = map(action_button, (self.previous, self.next, self.find_action))
        top = row(title, *pages, self.counter, *matches, margins=(14, 4, 8, 2), gap=2)
        top.setStretch(0, 1)
        layout = column(top, self._find_bar, self.envelope, self._views, gap=0)
        layout.setStretch(3, 1)
        self.setLayout(layout)
        self._find_bar.hide()
        self.clear()

    def clear(self, reason: str = "") -> None:
        self._session.search_lane.cancel("preview")
        self._cancel_loading()
        self._original = self._preview = self.excerpt = self._highlight = None
        self._blank(reason)

    def show_hit(self, ranking: Ranking, hit: Hit) -> None:
        self._session.search_lane.run("preview", partial(ranking.preview, hit), self._open)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """For keys that the box for finding leaves."""
        if event.key() == Qt.Key.Key_Escape:
            self._stop_finding()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.wanted.hasFocus():
            self._step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def _cancel_loading(self) -> None:
        self._session.file_lane.cancel("part")
        self._session.file_lane.cancel("find")
        self._session.pictures.cancel()

    def _blank(self, reason: str) -> None:
        self.text_view.show_note(reason)
        self._views.setCurrentWidget(self.text_view)
        self._show_controls()

    def _open(self, preview: Preview) -> None:
        if self._original and self._original.shows_the_same_as(preview):
            for shown in filter(None, (self._original, self._preview)):
                shown.read_from(preview)
            return  # the index has changed, and the reader should not lose their place
        self._cancel_loading()
        self._original = self._preview = self.excerpt = self._highlight = None
        self.wanted.clear()
        if not self.wanted.hasFocus():
            self._find_bar.hide()
        self._original = preview
        self._take(preview)
        QTimer.singleShot(_STALE_AFTER, self, partial(self._hide_stale, preview))

    def _take(self, preview: Preview) -> None:
        self._preview, self._highlight = preview, preview.highlighted.opening
        self._load(preview.excerpt_at(preview.highlighted.start))

    def _hide_stale(self, preview: Preview) -> None:
        """While a page is slow to render, the last file's text must not pass for this one's."""
        if self._preview is preview and self._is_loading and not self.excerpt:
            self._blank("")

    @property
    def _is_loading(self) -> bool:
        return self._session.file_lane.is_pending("part") or self._session.pictures.is_loading

    def _start_finding(self) -> None:
        self._find_bar.show()
        self.wanted.setFocus()
        self.wanted.selectAll()

    def _stop_finding(self) -> None:
        self.left.emit()
        self.wanted.clear()
        self._find_bar.hide()

    def _find(self, text: str) -> None:
        self._session.file_lane.cancel("find")
        if not self._original or not self._original.excerpt_count:
            return
        if text.strip():
            work = partial(self._original.finding, text, self.excerpt.number if self.excerpt else 0)
            self._session.file_lane.run("find", work, self._take)
        else:
            self._take(self._original)

    def _step(self, by: int) -> None:
        if (
            not self._preview
            or not self.excerpt
            or not (count := len(self._preview.highlighted.first))
        ):
            return
        ahead = self.excerpt.first_highlight + min(by, 0)
        self._highlight = (ahead if self._highlight is None else self._highlight + by) % count
        self._load(self._preview.excerpt_of(self._highlight), unless_shown=True)

    def _turn(self, by: int) -> None:
        if self.excerpt:
            self._highlight = None
            self._load(self.excerpt.number + by)

    def _reload(self) -> None:
        if self._preview and not self._is_loading:
            start = self._preview.excerpt_at(self._preview.highlighted.start)
            self._load(self.excerpt.number if self.excerpt else start)

    def _load(self, number: int, unless_shown: bool = False) -> None:
        preview = self._preview
        assert preview
        wants_text = self.as_text.isChecked() and preview.excerpt_count
        if preview.document.is_picture and not wants_text and preview is self._original:
            self._session.pictures.load(preview.document, partial(self._show_picture, number))
        elif (
            unless_shown and self.excerpt and self.excerpt.number == number and not self._is_loading
        ):
            self._show_highlight()
        else:
            self._load_excerpt(preview, number, pictured=preview.has_pages and not wants_text)

    def _load_excerpt(self, preview: Preview, number: int, pictured: bool) -> None:
        scrollbar = self.page_view.verticalScrollBar().sizeHint().width()
        width = round((self.width() - scrollbar) * self.devicePixelRatioF())

        def work() -> tuple[Excerpt, PageImage | None]:
            excerpt = preview.excerpt(number)
            page = self._session.pages.render(preview, excerpt, width) if pictured else None
            return excerpt, PageImage.of(page) if page else None

        self._session.file_lane.run("part", work, self._show_excerpt)

    def _show_picture(self, number: int, image: QImage | None) -> None:
        assert self._preview
        if image:
            self.excerpt = None
            self.picture_view.show_image(image)
            self._views.setCurrentWidget(self.picture_view)
            self._show_controls()
        else:
            self._load_excerpt(self._preview, number, pictured=False)

    def _show_excerpt(self, loaded: tuple[Excerpt, PageImage | None]) -> None:
        assert self._preview
        self.excerpt, self._page = loaded
        if self._page:
            self.page_view.show_page(self._page, self.excerpt)
        if self.excerpt.text:
            self.text_view.show_part(self.excerpt)
        else:
            self.text_view.show_note(_why_empty(self._preview))
        if self.excerpt.page:
            self.page_shown.emit(self._preview.document, self.excerpt.page)
        self._show_highlight()

    def _show_highlight(self) -> None:
        assert self.excerpt
        own = None if self._highlight is None else self._highlight - self.excerpt.first_highlight
        view = self.page_view if self._page else self.text_view
        if self._page and self._preview is not self._original and own is not None:
            view = view if self._page.boxes[own] else self.text_view  # as in a scan
        self._views.setCurrentWidget(view)
        self._show_controls()
        view.go_to(own)

    def _show_controls(self) -> None:
        preview, excerpt = self._preview, self.excerpt
        highlighted = len(preview.highlighted.first) if preview and excerpt else 0
        at = "" if self._highlight is None else f"{self._highlight + 1:,} of "
        nothing = "" if preview is self._original else "Not found"
        self.counter.setText(f"{at}{highlighted:,}" if highlighted else nothing)
        self.previous.setEnabled(highlighted > 0)
        self.next.setEnabled(highlighted > 0)
        has_text = bool(preview and preview.excerpt_count)
        self.find_action.setEnabled(has_text)
        self.as_text.setVisible(
            has_text and bool(preview and (preview.has_pages or preview.document.is_picture))
        )
        self.envelope.show_envelope(preview.envelope if preview else None)
        for widget in (self._earlier, self.place, self._later):
            widget.setVisible(bool(preview and excerpt and preview.excerpt_count > 1))
        if preview and excerpt:
            self._earlier.setEnabled(excerpt.number > 0)
            self._later.setEnabled(excerpt.number + 1 < preview.excerpt_count)
            plain = f"part {excerpt.number + 1:,} of {preview.excerpt_count:,}"
            self.place.setText(
                page_label(preview.document.name, excerpt.page) if excerpt.page else plain
            )


def _why_empty(preview: Preview) -> str:
    document = preview.document
    if document.problem:
        return document.problem.detail
    if document.is_picture:
        return "This picture cannot be shown here. Enter opens it."
    if preview.envelope:
        return "The message has no text."
    return (
        "A folder. Enter opens it."
        if document.is_folder
        else "This file can be found by its name only."
    )
