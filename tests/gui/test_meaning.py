import pytest

from fuzzydesk.gui.folders.dialog import FoldersDialog
from fuzzydesk.meaning.model import NAME, WEIGHTS
from fuzzydesk.userdata.settings import load_settings
from tests.meaning.papers import PAPERS

pytestmark = pytest.mark.slow


def options(app):
    app.window.status.no_meaning.click()
    return app.window.findChild(FoldersDialog).options.meaning


def test_the_first_run_offers_the_model_and_the_sample_shows_it_off(start, hub):
    app = start()
    offer = app.window.welcome.offer
    assert (offer.isVisible(), offer.choice.isChecked(), hub.requests) == (True, True, [])
    assert "24 MB from huggingface.co" in offer.note.text()
    app.window.welcome.sample.click()
    app.until(lambda: app.names == ["scan0017.pdf"] and app.results.current.close_words)
    assert "is close in meaning to this query" in app.explanation
    assert not app.window.offer_bar.isVisible()
    assert not app.window.status.no_meaning.isVisible()


@pytest.mark.parametrize("wanted", [True, False])
def test_after_an_upgrade_it_is_offered_once(start, desk, hub, wanted):
    desk.index(PAPERS)
    app = start()
    bar = app.window.offer_bar
    assert (bar.isVisible(), bar.offer.choice.isChecked()) == (True, True)
    bar.offer.choice.setChecked(wanted)
    bar.confirm.click()
    app.until(lambda: not bar.isVisible())
    app.search("lease ")
    app.until(lambda: app.names == ["scan02.txt"] * wanted)
    assert (load_settings(desk.home).meaning, len(hub.requests)) == (wanted, 2 * wanted)


def test_a_failed_download_is_explained_and_can_be_tried_again(start, desk, hub):
    desk.index(PAPERS)
    app, hub.change = start(), lambda _: None
    app.window.offer_bar.confirm.click()
    app.until(app.window.status.no_meaning.isVisible)
    assert app.search("tenancy") == ["scan02.txt"]
    assert "could not be fetched" in options(app).problem.text()
    hub.change = lambda data: data
    options(app).retry.click()
    app.search("lease ")
    app.until(lambda: app.names == ["scan02.txt"] and not app.window.status.no_meaning.isVisible())


def test_a_damaged_model_is_named_and_meaning_can_be_turned_off(start, desk, model):
    desk.with_meaning(model).index(PAPERS)
    (desk.home.models / NAME / WEIGHTS.name).write_bytes(b"x")
    app = start()
    app.until(app.window.status.no_meaning.isVisible)
    assert "is damaged" in options(app).problem.text()
    options(app).choice.click()
    app.until(lambda: not any(desk.home.index.glob("chunk_vectors*")))
    app.until(lambda: not app.window.status.no_meaning.isVisible())


def test_the_thesaurus_names_each_links_origin(start, desk, model):
    desk.with_meaning(model).index(PAPERS)
    app = start()
    app.window.open_thesaurus("car")
    app.settle()
    tab = app.window.thesaurus.words
    assert tab.list.topLevelItem(0).text(2) == "general knowledge"
    first = tab.list.topLevelItem(0).text(0)
    tab.cut.click()
    app.until(lambda: tab.list.topLevelItem(0).text(0) != first)


def test_a_word_keeps_its_meaning_while_it_may_be_half_typed(start, desk, model):
    desk.with_meaning(model).index(PAPERS | {"flat.txt": "Notes on the leasehold reform."})
    app = start()
    app.type("lease")
    assert "lease*" in app.window.panel.reading.text()
    assert "scan02.txt" in app.names
