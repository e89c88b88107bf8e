"""The pane that shows a file at its best passage."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedLayout

from fuzzydesk.gui.explaining.page_image import PageImage
from fuzzydesk.gui.explaining.views import PageView, TextView
from fuzzydesk.gui.parts import (
    action,
    action_button,
    column,
    flat_button,
    heading,
    icon_button,
    label,
    row,
)
from fuzzydesk.gui.session import Session
from fuzzydesk.results.hits import Hit
from fuzzydesk.results.preview import Excerpt, Preview
from fuzzydesk.results.ranking import Ranking
from fuzzydesk.results.wording import page_label

_STALE_AFTER = 150  # ms; sooner would flicker


class PreviewPane(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("look", "pane")
        self._session = session
        self._preview: Preview | None = None
        self.excerpt: Excerpt | None = None
        self._highlight: int | None = None
        keys = QKeySequence.StandardKey
        self.previous = action(
            self, "&Previous Match", partial(self._step, -1), keys.FindPrevious, "up"
        )
        self.next = action(self, "Ne&xt Match", partial(self._step, 1), keys.FindNext, "down")
        self.place, self.counter = label(look="muted"), label(look="muted")
        self._earlier = icon_button("previous", "Previous page or part", partial(self._turn, -1))
        self._later = icon_button("next", "Next page or part", partial(self._turn, 1))
        self.as_text = flat_button("Text", self._reload)
        self.as_text.setCheckable(True)
        self.as_text.setToolTip("Show the text, not the page")
        self.text_view, self.page_view = TextView(), PageView()
        self.page_view.widened.connect(self._reload)
        self._views = QStackedLayout()
        self._views.addWidget(self.text_view)
        self._views.addWidget(self.page_view)
        title = heading("Preview")
        title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        pages = (self.as_text, self._earlier, self.place, self._later, 6)
        matches = (self.counter, action_button(self.previous), action_button(self.next))
        top = row(title, *pages, *matches, margins=(14, 4, 8, 2), gap=2)
        top.setStretch(0, 1)
        self.setLayout(column(top, self._views, gap=0))
        self.clear()

    def clear(self, reason: str = "") -> None:
        self._session.search_lane.cancel("preview")
        self._session.file_lane.cancel("part")
        self._preview = self.excerpt = self._highlight = None
        self._blank(reason)

    def _blank(self, reason: str) -> None:
        self.text_view.setExtraSelections([])
        self.text_view.setPlainText("")
        self.text_view.setPlaceholderText(reason)
        self._views.setCurrentWidget(self.text_view)
        self._show_controls()

    def show_hit(self, ranking: Ranking, hit: Hit) -> None:
        self._session.search_lane.run("preview", partial(ranking.preview, hit), self._open)

    def _open(self, preview: Preview) -> None:
        if self._preview and self._preview.shows_the_same_as(preview):
            return  # the index has changed, and the reader should not lose their place
        if not preview.excerpt_count:
            problem = preview.document.problem
            plain = (
                "A folder. Enter opens it."
                if preview.document.is_folder
                else "This file can be found by its name only."
            )
            self.clear(problem.detail if problem else plain)
            return
        self._preview, self.excerpt = preview, None
        self._highlight = preview.highlighted.opening
        self._load(preview.excerpt_at(preview.highlighted.start))
        QTimer.singleShot(_STALE_AFTER, self, self._hide_stale)

    def _hide_stale(self) -> None:
        """While a page is slow to render, the last file's text must not pass for this one's."""
        if self._preview and not self.excerpt:
            self._blank("")

    def _step(self, by: int) -> None:
        if not self._preview or not self.excerpt:
            return
        ahead = self.excerpt.first_highlight + min(by, 0)
        self._highlight = (ahead if self._highlight is None else self._highlight + by) % len(
            self._preview.highlighted.first
        )
        number = self._preview.excerpt_of(self._highlight)
        if number == self.excerpt.number and not self._session.file_lane.is_pending("part"):
            self._show_highlight()
        else:
            self._load(number)

    def _turn(self, by: int) -> None:
        if self.excerpt:
            self._highlight = None
            self._load(self.excerpt.number + by)

    def _reload(self) -> None:
        if self.excerpt and not self._session.file_lane.is_pending("part"):
            self._load(self.excerpt.number)

    def _load(self, number: int) -> None:
        preview = self._preview
        assert preview
        pictured = preview.has_pages and not self.as_text.isChecked()
        scrollbar = self.page_view.verticalScrollBar().sizeHint().width()
        width = round((self.width() - scrollbar) * self.devicePixelRatioF())

        def work() -> tuple[Excerpt, PageImage | None]:
            excerpt = preview.excerpt(number)
            page = self._session.pages.render(preview, excerpt, width) if pictured else None
            return excerpt, PageImage.of(page) if page else None

        self._session.file_lane.run("part", work, self._show_excerpt)

    def _show_excerpt(self, loaded: tuple[Excerpt, PageImage | None]) -> None:
        self.excerpt, page = loaded
        if page:
            self.page_view.show_page(page, self.excerpt)
        else:
            self.text_view.show_part(self.excerpt)
        self._show_highlight(self.page_view if page else self.text_view)

    def _show_highlight(self, new_view: PageView | TextView | None = None) -> None:
        view = new_view or self._views.currentWidget()
        assert self.excerpt
        assert isinstance(view, PageView | TextView)
        view.go_to(
            None if self._highlight is None else self._highlight - self.excerpt.first_highlight
        )
        self._views.setCurrentWidget(view)
        self._show_controls()

    def _show_controls(self) -> None:
        preview, excerpt = self._preview, self.excerpt
        highlighted = len(preview.highlighted.first) if preview else 0
        at = "" if self._highlight is None else f"{self._highlight + 1:,} of "
        self.counter.setText(f"{at}{highlighted:,}" if highlighted else "")
        self.previous.setEnabled(highlighted > 0)
        self.next.setEnabled(highlighted > 0)
        self.as_text.setVisible(bool(preview and preview.has_pages))
        for widget in (self._earlier, self.place, self._later):
            widget.setVisible(bool(preview and excerpt and preview.excerpt_count > 1))
        if preview and excerpt:
            self._earlier.setEnabled(excerpt.number > 0)
            self._later.setEnabled(excerpt.number + 1 < preview.excerpt_count)
            plain = f"part {excerpt.number + 1:,} of {preview.excerpt_count:,}"
            self.place.setText(
                page_label(preview.document.name, excerpt.page) if excerpt.page else plain
            )
