"""The pane that shows a file at its best passage."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedLayout

from fuzzydesk.gui.explaining.page_image import PageImage, has_pages, render_page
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
from fuzzydesk.search.preview import Part, Preview
from fuzzydesk.search.ranking import Ranking
from fuzzydesk.search.results import Hit
from fuzzydesk.search.wording import page_label


class PreviewPane(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("look", "pane")
        self._session = session
        self._preview: Preview | None = None
        self.part: Part | None = None
        self._mark: int | None = None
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
        self._preview = self.part = self._mark = None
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
        if not preview.parts:
            problem = preview.entry.problem
            self.clear(problem.detail if problem else "This file can be found by its name only.")
            return
        self._preview, self.part = preview, None
        self._mark = preview.marks.best if len(preview.marks.first) else None
        self._load(0 if self._mark is None else preview.part_of_mark(self._mark))

    def _step(self, by: int) -> None:
        if not self._preview or not self.part:
            return
        ahead = self.part.first_mark + min(by, 0)
        self._mark = (ahead if self._mark is None else self._mark + by) % len(
            self._preview.marks.first
        )
        number = self._preview.part_of_mark(self._mark)
        if number == self.part.number and not self._session.file_lane.is_pending("part"):
            self._show_mark()
        else:
            self._load(number)

    def _turn(self, by: int) -> None:
        if self.part:
            self._mark = None
            self._load(self.part.number + by)

    def _reload(self) -> None:
        if self.part and not self._session.file_lane.is_pending("part"):
            self._load(self.part.number)

    def _load(self, number: int) -> None:
        preview = self._preview
        assert preview
        pictured = has_pages(preview.entry) and not self.as_text.isChecked()
        scrollbar = self.page_view.verticalScrollBar().sizeHint().width()
        width = round((self.width() - scrollbar) * self.devicePixelRatioF())

        def work() -> tuple[Part, PageImage | None]:
            part = preview.part(number)
            return part, render_page(preview.entry, part, width) if pictured else None

        self._session.file_lane.run("part", work, self._show_part)

    def _show_part(self, loaded: tuple[Part, PageImage | None]) -> None:
        self.part, page = loaded
        if page:
            self.page_view.show_page(page, self.part)
        else:
            self.text_view.show_part(self.part)
        self._show_mark(self.page_view if page else self.text_view)

    def _show_mark(self, new_view: PageView | TextView | None = None) -> None:
        view = new_view or self._views.currentWidget()
        assert self.part
        assert isinstance(view, PageView | TextView)
        view.go_to(None if self._mark is None else self._mark - self.part.first_mark)
        self._views.setCurrentWidget(view)
        self._show_controls()

    def _show_controls(self) -> None:
        preview, part = self._preview, self.part
        marks = len(preview.marks.first) if preview else 0
        at = "" if self._mark is None else f"{self._mark + 1:,} of "
        self.counter.setText(f"{at}{marks:,}" if marks else "")
        self.previous.setEnabled(marks > 0)
        self.next.setEnabled(marks > 0)
        self.as_text.setVisible(bool(preview and has_pages(preview.entry)))
        for widget in (self._earlier, self.place, self._later):
            widget.setVisible(bool(preview and preview.parts > 1))
        if preview and part:
            self._earlier.setEnabled(part.number > 0)
            self._later.setEnabled(part.number + 1 < preview.parts)
            plain = f"part {part.number + 1:,} of {preview.parts:,}"
            self.place.setText(page_label(preview.entry.name, part.page) if part.page else plain)
