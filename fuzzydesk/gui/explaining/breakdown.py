"""The pane that says why a file has its score."""

import math
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, QUrl, Signal
from PySide6.QtGui import QCursor, QImage, QPainter
from PySide6.QtWidgets import QComboBox, QFrame, QMenu, QSizePolicy, QTextBrowser

from fuzzydesk.app.answering import Answer
from fuzzydesk.gui.explaining.markup import BAR_HEIGHT, BAR_WIDTH, Markup
from fuzzydesk.gui.explaining.venn import draw_venn, venn_size, venn_terms
from fuzzydesk.gui.icons import icon
from fuzzydesk.gui.parts import (
    action,
    action_button,
    column,
    heading,
    html,
    row,
    toggle,
    without_mnemonics,
)
from fuzzydesk.gui.results.painting import paint_bar
from fuzzydesk.gui.searching.controller import SearchController
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.theme import colours
from fuzzydesk.results.hits import Hit, Model
from fuzzydesk.results.wording import number
from fuzzydesk.userdata.corrections import DEFAULT_STRENGTH

_FOLDED_SHARE, _UNFOLDED_SHARE = 0.3, 0.55


class _Browser(QTextBrowser):
    """Draws its own pictures, and loads nothing else."""

    hit: Hit | None = None

    def loadResource(self, _: int, name: QUrl | str) -> QImage:
        url = QUrl(name)
        if url.scheme() == "venn" and self.hit:
            image = self._blank(venn_size(len(venn_terms(self.hit))))
            draw_venn(image, self.hit, self.font())
            return image
        image = self._blank(QSize(BAR_WIDTH, BAR_HEIGHT))
        kind, _slash, value = url.path().partition("/")
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            colour = colours().accent if kind == "literal" else colours().related
            paint_bar(painter, QRectF(0, 1, BAR_WIDTH, 6), float(value or 0), colour)
        return image

    def _blank(self, size: QSize) -> QImage:
        image = QImage(size * self.devicePixelRatioF(), QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(self.devicePixelRatioF())
        image.fill(Qt.GlobalColor.transparent)
        return image


class Breakdown(QFrame):
    look_up = Signal(str)

    def __init__(self, session: Session, controller: SearchController) -> None:
        super().__init__()
        self.setProperty("look", "pane")
        self._session = session
        self._shown: tuple[Answer, Hit, str] | None = None
        self._room = 0
        self._links: list[tuple[str, str]] = []
        self.title = heading()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.relevant = action(
            self, "Mark as &Relevant", partial(self._judge, True), "Ctrl+Up", "relevant"
        )
        self.irrelevant = action(
            self, "Mark as &Not Relevant", partial(self._judge, False), "Ctrl+Down", "irrelevant"
        )
        for verdict in (self.relevant, self.irrelevant):
            verdict.setCheckable(True)
        self.model = QComboBox()
        self.model.setProperty("look", "quiet")
        self.model.setAccessibleName("Model")
        self.model.addItems([f"{model.title()} model" for model in Model])
        self.model.currentIndexChanged.connect(
            lambda index: controller.set_model(list(Model)[index])
        )
        self.browser = _Browser(openLinks=False)
        self.browser.setAccessibleName("Why this file has its score")
        self.browser.setViewportMargins(10, 0, 10, 0)
        self.browser.document().setDocumentMargin(2)
        self.browser.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.unfold = toggle(
            self, "&Arithmetic", lambda on: session.prefer(arithmetic=on), "Ctrl+R", "down"
        )
        self.browser.anchorClicked.connect(self._pop_up)
        verdicts = (action_button(self.relevant), action_button(self.irrelevant))
        top = row(
            self.title,
            self.model,
            *verdicts,
            action_button(self.unfold, with_text=True),
            margins=(14, 4, 8, 0),
            gap=2,
        )
        top.setStretch(0, 1)
        self.setLayout(column(top, self.browser, margins=(0, 0, 0, 6), gap=0))
        self.show_text("", "")
        session.preferences_changed.connect(self._show_fold)
        self._show_fold()

    def set_room(self, height: int) -> None:
        """It takes what its text needs of that height, up to a share."""
        self._room = height
        self._fit()

    def _fit(self) -> None:
        share = _UNFOLDED_SHARE if self.unfold.isChecked() else _FOLDED_SHARE
        needed = math.ceil(self.browser.document().size().height())
        self.browser.setFixedHeight(min(needed, round(self._room * share)))

    def _show_fold(self) -> None:
        self.unfold.setChecked(self._session.preferences.arithmetic)
        self.unfold.setIcon(icon("up" if self.unfold.isChecked() else "down"))
        self.model.setVisible(self.unfold.isChecked() or self.model.currentIndex() > 0)
        if self._shown:
            self.show_hit(*self._shown)

    def show_hit(self, answer: Answer, hit: Hit, remark: str = "") -> None:
        same = (
            self._shown
            and self._shown[1].place == hit.place
            and self._shown[0].query == answer.query
        )
        scrolled = self.browser.verticalScrollBar().value() if same else 0
        markup = Markup(
            hit, answer.question.model, remark, self.browser.fontMetrics(), self.unfold.isChecked()
        )
        self._shown, self._links, self.browser.hit = (answer, hit, remark), markup.links, hit
        self.title.setText(f"Why {number(hit.score)}")
        self.browser.clear()  # of its pictures too
        self.browser.setHtml(markup.text)
        self.browser.verticalScrollBar().setValue(scrolled)
        self._show_verdict(hit.verdict)
        for each in (self.relevant, self.irrelevant):
            each.setEnabled(answer.question.model is Model.DEFAULT)

    def show_text(self, title: str, text: str) -> None:
        self._shown = self.browser.hit = None
        self.title.setText(title)
        self.browser.setHtml(f"<p>{html(text)}</p>")
        self._show_verdict(None)
        for each in (self.relevant, self.irrelevant):
            each.setEnabled(False)

    def link_menu(self, number_of_link: int) -> QMenu:
        term, word = self._links[number_of_link]
        menu, session = QMenu(self), self._session
        pair = without_mnemonics(f"“{word}” and {term}")
        for text, strength in (
            (f"Strengthen the link of {pair}", DEFAULT_STRENGTH),
            (f"Cut the link of {pair}", 0),
        ):
            work = partial(session.teacher.link, term, word, strength)
            menu.addAction(action(menu, text, partial(session.change, work)))
        menu.addAction(
            action(menu, without_mnemonics(f"Look up “{word}”"), partial(self.look_up.emit, word))
        )
        return menu

    def _pop_up(self, url: QUrl) -> None:
        menu = self.link_menu(int(url.path()))
        menu.aboutToHide.connect(menu.deleteLater)
        by_keyboard = self.browser.mapToGlobal(self.browser.cursorRect().bottomLeft())
        menu.popup(QCursor.pos() if self.browser.underMouse() else by_keyboard)

    def _show_verdict(self, relevant: bool | None) -> None:
        self.relevant.setChecked(relevant is True)
        self.irrelevant.setChecked(relevant is False)

    def _judge(self, relevant: bool) -> None:
        if self._shown:
            (answer, hit, _), session = self._shown, self._session
            verdict = (
                relevant if (self.relevant if relevant else self.irrelevant).isChecked() else None
            )
            self._show_verdict(verdict)
            session.change(
                partial(session.teacher.judge, answer.query, answer.listing.ranking, hit, verdict)
            )
