"""Makes the manual's screenshots from the real window on the sample."""

from pathlib import Path

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.window import pause, wait
from fuzzydesk.app.indexing import State
from fuzzydesk.gui import theme
from fuzzydesk.gui.building.dialog import BuilderDialog
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.start_pages import SAMPLE_QUERY
from fuzzydesk.gui.window import Window
from fuzzydesk.userdata.sample import sample_home

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def _shoot(app: QApplication, window: Window) -> None:
    def save(widget: QWidget | None, name: str) -> None:
        pause(800)
        assert widget
        widget.grab().save(str(IMAGES / f"{name}.png"))

    window.search_for(SAMPLE_QUERY)
    pause(500)
    window.results.step(2)
    pause(2000)  # the page's renderer starts by importing this script, and Qt with it
    save(window, "window")
    window.open_thesaurus("hadoop")
    save(window.thesaurus, "thesaurus")
    window.thesaurus.close()
    window.search_for("(tax OR mortgage) -solar ext:pdf,docx date:2024..")
    window.open_builder()
    save(builder := window.findChild(BuilderDialog), "builder")
    assert builder
    builder.close()
    theme.apply(app, theme.DARK)
    window.search_for("flight (hotel OR NOT train)")
    save(window, "window-dark")


def main() -> None:
    app = QApplication([])
    app.setFont(QFont("Inter", 10))
    theme.apply(app, theme.LIGHT)
    with sample_home() as home:
        session = Session(home)
        window = Window(session)
        window.resize(1180, 760)
        window.show()
        try:
            wait(lambda: session.overview.documents and session.overview.status.state is State.IDLE)
            pause(3000)  # the thesaurus is learned after a quiet moment
            _shoot(app, window)
        finally:
            session.close()


if __name__ == "__main__":
    main()
