"""The breakdown above the preview, for the selected result or any file that is asked about."""

import os

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLayout

from fuzzydesk.app.why import why
from fuzzydesk.gui.explaining.breakdown import Breakdown
from fuzzydesk.gui.parts import column
from fuzzydesk.gui.preview.pane import PreviewPane
from fuzzydesk.gui.searching.controller import SearchController
from fuzzydesk.gui.session import Session
from fuzzydesk.results.hits import Hit


class Details(QFrame):
    def __init__(self, session: Session, controller: SearchController) -> None:
        super().__init__()
        self._session, self._controller = session, controller
        self.breakdown, self.preview = Breakdown(session, controller), PreviewPane(session)
        layout = column(self.breakdown, self.preview, gap=1)
        layout.setStretch(1, 1)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setProperty("look", "ruled")
        self.setMinimumSize(340, 200)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.breakdown.set_room(self.height())

    def show_hit(self, hit: Hit | None, remark: str = "") -> None:
        answer = self._controller.answer
        if answer and hit:
            self.breakdown.show_hit(answer, hit, remark)
            self.preview.show_hit(answer.listing.ranking, hit)
        else:
            self.breakdown.show_text("", "")
            self.preview.clear()

    def explain_file(self, given: str) -> None:
        session, answer = self._session, self._controller.answer

        def work() -> tuple[Hit | None, str]:
            ranking = answer.listing.ranking if answer else None
            verdict = why(session.searcher, ranking, given)
            name, hit = os.path.basename(verdict.path), verdict.hit
            if verdict.not_indexed:
                return None, f"{name} is not indexed. {verdict.not_indexed}"
            if not ranking or not hit:
                return None, f"{name} is indexed. Type a query, and drop it again to see its score."
            return hit, f"{name} {verdict.standing}"

        def done(outcome: tuple[Hit | None, str]) -> None:
            hit, remark = outcome
            if answer is not self._controller.answer:
                self.explain_file(given)
            elif hit:
                self.show_hit(hit, remark)
            elif answer:
                self.breakdown.show_text("Why it is missing", remark)
                self.preview.clear()
            else:
                session.message.emit(remark)

        session.search_lane.run("explain", work, done)
