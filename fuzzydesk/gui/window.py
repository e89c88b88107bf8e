"""The main window: it lays the panes out and connects them."""

from functools import cached_property
from itertools import pairwise

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QMainWindow, QSplitter, QStackedWidget

from fuzzydesk.gui.building.dialog import BuilderDialog
from fuzzydesk.gui.explaining.details import Details
from fuzzydesk.gui.focus import present
from fuzzydesk.gui.folders.dialog import FoldersDialog
from fuzzydesk.gui.folders.status import StatusBar
from fuzzydesk.gui.layout import restore_layout, save_layout
from fuzzydesk.gui.meaning import Meaning, OfferBar
from fuzzydesk.gui.menus import Commands
from fuzzydesk.gui.opening.handling import copy_files
from fuzzydesk.gui.opening.urls import url_path
from fuzzydesk.gui.parts import column, framed
from fuzzydesk.gui.presence import Presence
from fuzzydesk.gui.results.actions import ResultActions
from fuzzydesk.gui.results.facets import Facets
from fuzzydesk.gui.results.pane import ResultsPane
from fuzzydesk.gui.searching.controller import SearchController
from fuzzydesk.gui.searching.panel import SearchPanel
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.start_pages import StartPage, Welcome
from fuzzydesk.gui.theme import Theme
from fuzzydesk.gui.thesaurus.dialog import ThesaurusDialog
from fuzzydesk.query.parser import parse
from fuzzydesk.query.tree import QueryError
from fuzzydesk.results.hits import DocumentInfo
from fuzzydesk.results.listing import Facet


class Window(QMainWindow):
    finished = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowTitle("fuzzydesk")
        self.setAcceptDrops(True)
        self.session = session
        self._theme = Theme(self)
        self._show_theme()
        self.controller = controller = SearchController(session)
        self.commands = commands = Commands(self, self, session, controller)
        self.presence = presence = Presence(self, session, commands.pause, commands.quit)
        self.panel = SearchPanel(
            session, controller, commands.save, commands.build, commands.thesaurus, commands.folders
        )
        self.facets, self.results = Facets(), ResultsPane(session, controller)
        self.result_actions = ResultActions(session, controller, self.results)
        self.details = Details(session, controller)
        self.meaning = meaning = Meaning(session)
        self.welcome, self.start_page = Welcome(session, meaning), StartPage(session, presence.key)
        self.offer_bar = OfferBar(meaning)
        self.status = StatusBar(session, meaning, commands.pause)
        self.panes, self.pages = QSplitter(handleWidth=1), QStackedWidget()
        self._splitters = {"panes": self.panes}
        self._lay_out()
        self._connect()
        commands.fill_menu_bar(
            self.result_actions, self.details, self.results.as_table, presence.quick_action
        )
        self._show_page()

    @cached_property
    def thesaurus(self) -> ThesaurusDialog:
        return ThesaurusDialog(self, self.session)

    def search_for(self, query: str) -> None:
        self.panel.edit.set_text(query)
        self.panel.edit.setFocus()

    def focus_search(self) -> None:
        self.panel.edit.setFocus()
        self.panel.edit.selectAll()

    def open_builder(self) -> None:
        text = self.controller.text
        try:
            builder = BuilderDialog(self, self.session, parse(text) if text.strip() else None)
        except QueryError as error:
            self.session.message.emit(f"Correct or clear the query first. {error.message}.")
            return
        builder.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        builder.built.connect(self.search_for)
        builder.open()

    def open_thesaurus(self, word: str = "") -> None:
        answer = self.controller.answer
        words = answer.listing.ranking.words if answer else []
        self.thesaurus.look_up(word or next(iter(words), ""))
        present(self.thesaurus)

    def open_folders(self, tab: str = "folders") -> None:
        shown = (it for it in self.findChildren(FoldersDialog) if it.isVisible())
        dialog = next(shown, None) or FoldersDialog(
            self, self.session, self.meaning, self.presence.key
        )
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.tabs.setCurrentWidget(getattr(dialog, tab))
        present(dialog)

    def ask_about_file(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "Which File Did You Expect?")[0]:
            self.details.explain_file(path)

    def quit(self) -> None:
        save_layout(self.session.home, self, self._splitters)
        self.finished.emit()

    def closeEvent(self, _: QCloseEvent) -> None:
        if self.presence.outlasts_window:
            save_layout(self.session.home, self, self._splitters)
        else:
            self.quit()

    def showEvent(self, _: QShowEvent) -> None:
        self.session.set_visible(True)

    def hideEvent(self, _: QHideEvent) -> None:
        self.session.set_visible(False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            QTimer.singleShot(0, self, self._recolour)
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not event.source() and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(
                Qt.DropAction.CopyAction
            )  # after a move, the source would delete it
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.details.explain_file(
            next(url_path(it) for it in event.mimeData().urls() if it.isLocalFile())
        )

    def _lay_out(self) -> None:
        for pane in (self.facets, self.results, self.details):
            self.panes.addWidget(pane)
        self.panes.setStretchFactor(1, 1)
        self.panes.setStretchFactor(2, 1)
        self.panes.setSizes([170, 490, 520])
        self.panes.setCollapsible(1, False)
        for page in (self.welcome, self.start_page, self.panes):
            self.pages.addWidget(page)
        layout = column(
            self.panel, framed(column(self.offer_bar, self.pages, gap=0), "body"), gap=0
        )
        layout.setStretch(1, 1)
        self.setCentralWidget(framed(layout))
        self.setStatusBar(self.status)
        stops = (self.panel.edit, self.panel.offer, self.start_page.recents, self.results.view)
        for pair in pairwise(stops):
            self.setTabOrder(*pair)
        self.resize(self.screen().availableSize().boundedTo(QSize(1180, 760)))
        restore_layout(self.session.home, self, self._splitters)

    def _connect(self) -> None:
        edit, controller = self.panel.edit, self.controller
        edit.edited.connect(self.commands.show_saved)
        edit.stepped.connect(self._step)
        edit.extended.connect(self.results.view.keyPressEvent)
        edit.submitted.connect(self._submit)
        edit.copy_wanted.connect(self._copy)
        self.presence.quick.carry_on.connect(self._carry_on)
        self.presence.brought_forward.connect(self._come_forward)
        self.session.preferences_changed.connect(self._show_theme)
        self.details.preview.page_shown.connect(self.result_actions.note_page)
        self.details.preview.left.connect(edit.setFocus)
        self.start_page.key_wanted.connect(lambda: self.open_folders("options"))
        controller.counted.connect(self.facets.show_answer)
        controller.answered.connect(self._show_page)
        self.session.changed.connect(self._show_page)
        self.facets.chosen.connect(lambda facet, value: controller.narrow(Facet(facet), value))
        self.results.selected.connect(self.details.show_hit)
        self.details.breakdown.look_up.connect(self.open_thesaurus)
        for source in (self.welcome, self.start_page, self.result_actions):
            source.query_wanted.connect(self.search_for)
        self.status.problems_wanted.connect(lambda: self.open_folders("problems"))
        self.status.options_wanted.connect(lambda: self.open_folders("options"))
        self.status.folders_wanted.connect(self.open_folders)

    def _show_page(self) -> None:
        overview = self.session.overview
        first_run = not overview.settings.folders and not overview.error
        was_hidden = self.panel.isHidden() or not self.isVisible()
        self.panel.setHidden(first_run)
        self.offer_bar.setVisible(bool(overview.settings.folders) and self.meaning.is_undecided)
        self.pages.setCurrentWidget(
            self.welcome if first_run else self.panes if self.controller.answer else self.start_page
        )
        if was_hidden and not first_run:
            self.panel.edit.setFocus()

    def _show_theme(self) -> None:
        self._theme.choose(self.session.preferences.theme)

    def _recolour(self) -> None:
        """Rich text has its colours written in."""
        self.start_page.refresh()
        self.facets.show_answer(self.controller.answer)
        self.details.preview.clear()
        self.details.show_hit(self.results.current)

    def _come_forward(self, query: str) -> None:
        if query:
            self.search_for(query)
        else:
            self.focus_search()

    def _carry_on(self, query: str, chosen: object) -> None:
        self.presence.bring_forward(query=query)
        self.controller.start_at(chosen.id if isinstance(chosen, DocumentInfo) else None)

    def _copy(self) -> None:
        if self.controller.answer:
            self.result_actions.copy_file.trigger()
        elif isinstance(document := self.start_page.recents.current, DocumentInfo):
            copy_files(self.session, [document])

    def _step(self, rows: int) -> None:
        (self.results if self.controller.answer else self.start_page.recents).step(rows)

    def _submit(self) -> None:
        if self.controller.text.strip():
            self.result_actions.submit()
        else:
            self.start_page.recents.choose()
