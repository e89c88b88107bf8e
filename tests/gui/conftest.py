import pytest
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from fuzzydesk.gui import theme
from fuzzydesk.gui.folders.dialog import FoldersDialog
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.window import Window
from fuzzydesk.userdata.sample import sample_folder

_OFFSCREEN_NOISE = (
    "This plugin does not support",
    "QFontDatabase",
    "QObject::connect: No such signal QPlatformNative",
)


class Opener(QObject):
    """Stands where the desktop's programs would."""

    def __init__(self):
        super().__init__()
        self.urls = []

    @Slot(QUrl)
    def open(self, url):
        self.urls.append(QUrl(url))


class App:
    def __init__(self, qtbot, desk):
        self.qtbot, self.desk = qtbot, desk
        self.session = Session(desk.home)
        self.failures, self.messages = [], []
        self.session.message.connect(self.messages.append)
        for lane in self.session.lanes:
            lane.failed.connect(self.failures.append)
        self.window = Window(self.session)
        self.quick, self.actions = self.window.presence.quick, self.window.result_actions
        self.edit, self.results = self.window.panel.edit, self.window.results
        self.breakdown, self.preview = self.window.details.breakdown, self.window.details.preview
        qtbot.addWidget(self.window)
        qtbot.addWidget(self.quick)
        with qtbot.waitActive(self.window):
            self.window.show()
        self.settle()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def settle(self):
        self.qtbot.wait(1)
        self.until(lambda: all(lane.idle for lane in self.session.lanes))

    def type(self, text):
        self.qtbot.keyClicks(QApplication.focusWidget(), text)
        self.settle()

    def press(self, *key):
        self.qtbot.keyClick(QApplication.focusWidget(), *key)
        self.settle()

    def search(self, query):
        self.window.search_for(query)
        self.settle()
        return self.names

    @property
    def names(self):
        if not (answer := self.results.model.answer):
            return []
        return [answer.listing.ranking.snapshot.entry(doc).name for doc in answer.listing.docs]

    def select(self, name):
        self.results.view.go_to(self.names.index(name))
        self.settle()

    def unfold(self):
        self.breakdown.unfold.trigger()
        return self

    def click(self, view, place, *modifiers):
        self.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, *modifiers, pos=place)
        self.settle()

    def choose(self, facet, value):
        facets = self.window.facets
        item = facets.topLevelItem(facets.options.index((facet, value)))
        self.click(facets, facets.visualItemRect(item).center())

    def folders(self, tab="folders"):
        self.window.open_folders(tab)
        self.settle()
        return self.window.findChild(FoldersDialog)

    @property
    def explanation(self):
        return self.breakdown.browser.toPlainText().replace("\xa0", " ")


@pytest.fixture(scope="session")
def styled(qapp):
    theme.apply(qapp, theme.LIGHT)


@pytest.fixture
def opened(qapp):
    opener = Opener()
    QDesktopServices.setUrlHandler("file", opener, "open")
    yield opener.urls
    QDesktopServices.unsetUrlHandler("file")


@pytest.fixture
def start(qtbot, qtlog, styled, opened, desk):
    """Opens the real window. A Qt warning or a failed background task fails the test."""
    apps = []
    yield lambda: apps.append(App(qtbot, desk)) or apps[-1]
    QApplication.clipboard().clear()  # off screen, Qt would free its data after Python has ended
    for app in apps:
        app.session.close()
        assert app.failures == []
    assert [it.message for it in qtlog.records if not it.message.startswith(_OFFSCREEN_NOISE)] == []


@pytest.fixture
def sample(start, desk):
    desk.folder = sample_folder()
    desk.index()
    return start()
