"""The window's commands and its menu bar."""

from functools import partial
from typing import Protocol

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from fuzzydesk import __version__
from fuzzydesk.gui.explaining.details import Details
from fuzzydesk.gui.folders.tabs import ask_for_folder
from fuzzydesk.gui.icons import icon
from fuzzydesk.gui.parts import action, without_mnemonics
from fuzzydesk.gui.results.actions import ResultActions
from fuzzydesk.gui.searching.controller import SearchController
from fuzzydesk.gui.session import Session
from fuzzydesk.userdata.searches import Searches

Keys = QKeySequence.StandardKey
_RECENT = 12
_ABOUT = f"""fuzzydesk {__version__}

Desktop search with the fuzzy retrieval model. It works offline and sends nothing anywhere."""


class Handlers(Protocol):
    """What the commands ask of the main window."""

    def search_for(self, query: str) -> None: ...
    def focus_search(self) -> None: ...
    def open_builder(self) -> None: ...
    def open_thesaurus(self) -> None: ...
    def open_folders(self, tab: str = "folders") -> None: ...
    def ask_about_file(self) -> None: ...
    def quit(self) -> None: ...


class Commands(QObject):
    def __init__(
        self,
        window: QMainWindow,
        handlers: Handlers,
        session: Session,
        controller: SearchController,
    ) -> None:
        super().__init__(window)
        self._window, self._handlers = window, handlers
        self._session, self._controller = session, controller
        self.find_action = action(self, "&Search", handlers.focus_search, Keys.Find)
        self.options = action(self, "&Options", partial(handlers.open_folders, "options"))
        self.build = action(self, "&Build Query…", handlers.open_builder, "Ctrl+B", "build")
        self.thesaurus = action(self, "&Thesaurus", handlers.open_thesaurus, "Ctrl+T", "thesaurus")
        self.folders = action(self, "&Folders", handlers.open_folders, "Ctrl+,", "folder")
        self.save = action(self, "Sa&ve This Search", self._toggle_saved, "Ctrl+D", "star")
        self.save.setCheckable(True)
        self.clear_history = action(
            self, "&Clear History", partial(session.change_searches, Searches.clear_history)
        )
        self.why = action(self, "&Why This File?…", handlers.ask_about_file, "Ctrl+I")
        self.add_folder = action(
            self, "&Add Folder…", partial(ask_for_folder, window, session), "Ctrl+N"
        )
        self.pause = action(self, "&Pause Indexing", self._toggle_pause)
        self.close = action(self, "C&lose Window", window.close, Keys.Close)
        self.quit = action(self, "&Quit", handlers.quit, "Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)
        self.about = action(
            self, "&About fuzzydesk", partial(QMessageBox.about, window, "About", _ABOUT)
        )
        self.about.setMenuRole(QAction.MenuRole.AboutRole)
        session.changed.connect(self._show_pause)
        session.searches_changed.connect(self.show_saved)
        self._show_pause()

    def fill_menu_bar(
        self, results: ResultActions, details: Details, as_table: QAction, quick: QAction
    ) -> None:
        handlers, breakdown, preview = self._handlers, details.breakdown, details.preview
        self._add_menu(
            "&File",
            [self.add_folder, self.folders, self.options, self.pause],
            [results.export],
            [self.close, self.quit],
        )
        search = self._add_menu(
            "&Search",
            [self.find_action, quick, self.build, self.thesaurus, self.why],
            [self.save],
        )
        self.saved, self.history = search.addMenu("Saved S&earches"), search.addMenu("&History")
        search.addAction(self.clear_history)
        search.aboutToShow.connect(self.list_searches)
        self._add_menu(
            "&Result",
            results.for_selected,
            [preview.find_action, preview.next, preview.previous],
            [breakdown.relevant, breakdown.irrelevant],
        )
        self._add_menu("&View", [as_table, breakdown.unfold])
        self._add_menu(
            "&Help",
            [
                action(
                    self, "&Ways to Search", partial(handlers.search_for, ""), Keys.HelpContents
                ),
                self.about,
            ],
        )
        self.show_saved()

    def list_searches(self) -> None:
        searches = self._session.searches
        for menu, queries in (
            (self.saved, searches.saved),
            (self.history, searches.history[:_RECENT]),
        ):
            menu.clear()
            menu.setEnabled(bool(queries))
            for query in queries:
                menu.addAction(
                    action(
                        menu,
                        without_mnemonics(query[:80]),
                        partial(self._handlers.search_for, query),
                    )
                )

    def show_saved(self) -> None:
        query = self._controller.text.strip()
        self.save.setEnabled(bool(query))
        self.save.setChecked(query in self._session.searches.saved)
        self.save.setIcon(icon("starred" if self.save.isChecked() else "star"))

    def _add_menu(self, title: str, *groups: list[QAction]) -> QMenu:
        menu = self._window.menuBar().addMenu(title)
        for group in groups:
            if not menu.isEmpty():
                menu.addSeparator()
            menu.addActions(group)
        return menu

    def _toggle_saved(self) -> None:
        query = self._controller.text.strip()
        self._session.change_searches(lambda searches: searches.toggle_saved(query))

    def _toggle_pause(self) -> None:
        paused = not self._session.overview.settings.paused
        self._session.change_settings(lambda settings: setattr(settings, "paused", paused))

    def _show_pause(self) -> None:
        self.pause.setText(
            "&Resume Indexing" if self._session.overview.settings.paused else "&Pause Indexing"
        )
