"""Makes the manual's screenshots from the real window on the sample."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.datasets import model_folder
from benchmarks.window import pause, wait
from fuzzydesk.app.indexing import State
from fuzzydesk.app.meaning import get_model, switch
from fuzzydesk.gui.building.dialog import BuilderDialog
from fuzzydesk.gui.session import Session
from fuzzydesk.gui.start_pages import SAMPLE_QUERY
from fuzzydesk.gui.window import Window
from fuzzydesk.userdata.sample import sample_home

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def _shoot(window: Window) -> None:
    def save(widget: QWidget | None, name: str) -> None:
        pause(800)
        assert widget
        widget.grab().save(str(IMAGES / f"{name}.png"))

    window.search_for(SAMPLE_QUERY)
    pause(2500)  # the page's renderer starts by importing this script, and Qt with it
    save(window, "window")
    window.open_thesaurus("loan")
    save(window.thesaurus, "thesaurus")
    window.thesaurus.close()
    window.search_for("(tax OR mortgage) -solar ext:pdf,docx date:2024..")
    window.open_builder()
    save(builder := window.findChild(BuilderDialog), "builder")
    assert builder
    builder.close()
    window.presence.show_quick(query="tax")
    save(window.presence.quick, "quick")
    window.presence.quick.hide()
    window.session.prefer(theme="dark", arithmetic=True)
    window.search_for("flight (hotel OR NOT train)")
    save(window, "window-dark")


def main() -> None:
    app = QApplication([])
    app.setFont(QFont("Inter", 10))
    with sample_home() as sample:
        home = replace(sample, shares_models_of=None)
        get_model(home, model_folder())
        switch(home, on=True)
        session = Session(home)
        session.prefer(theme="light")
        window = Window(session)
        window.resize(1180, 760)
        window.show()
        try:
            wait(lambda: session.overview.documents and session.overview.status.state is State.IDLE)
            pause(6000)  # the thesaurus and the vectors come after a quiet moment
            _shoot(window)
        finally:
            session.close()


if __name__ == "__main__":
    main()
