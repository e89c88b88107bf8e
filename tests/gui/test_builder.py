import pytest
from hypothesis import given, settings
from PySide6.QtCore import QDate, Qt

from fuzzydesk.gui.building.dialog import BuilderDialog
from fuzzydesk.gui.building.groups import NONE, Group, Row
from fuzzydesk.query.parser import parse
from fuzzydesk.query.printer import to_text
from tests.strategies import trees


@settings(max_examples=200)
@given(trees)
def test_any_query_survives_the_round_trip(qapp, query):
    assert parse(to_text(Group(query).node())) == query


def builder(app):
    app.press(Qt.Key.Key_B, Qt.KeyboardModifier.ControlModifier)
    return app.window.findChild(BuilderDialog)


def add(group, kind):
    group.add_row.click()
    group.items[-1].kind.setCurrentText(kind)
    return group.items[-1].editor


def test_it_opens_on_the_query_and_writes_back(sample):
    sample.search("dough")
    dialog = builder(sample)
    dialog.root.add_group.click()
    inner = dialog.root.items[-1]
    inner.mode.setCurrentText(NONE)
    inner.items[0].editor.text.setText("OR")
    add(inner, "Phrase").text.setText('olive "oil"')
    add(dialog.root, "Word begins").text.setText("bak")
    add(dialog.root, "File name").text.setText("gone again")
    dialog.root.items[-1].remove.click()
    add(dialog.root, "Extension").text.setText(".MD txt")
    add(dialog.root, "Folder").text.setText("Recipes")
    add(dialog.root, "Modified").days[0].setDate(QDate(1960, 2, 29))
    size = add(dialog.root, "Size")
    size.ends[0].click()
    size.ends[1].click()
    sample.settle()
    assert dialog.components.toPlainText().startswith('dough AND NOT "OR" AND NOT "olive oil" AND')
    count = dialog.count.text()
    dialog.search.click()
    sample.settle()
    assert sample.edit.text == (
        'dough AND NOT ("OR" OR "olive oil") AND bak* AND ext:md,txt AND dir:Recipes'
        " AND date:1960-02-29.. AND size:..10mb"
    )
    assert count == f"{len(sample.names)} results, 2 exact"


def test_a_related_word_is_added_with_a_click(sample):
    sample.search("hadoop -cloud")
    dialog = builder(sample)
    next(offer for offer in dialog.offers if offer.text() == "+ spark").click()
    assert dialog.query() == "(hadoop OR spark) AND NOT cloud"


def test_a_wrong_row_is_named_and_blocks_the_search(sample):
    sample.search("date:2024")
    dialog = builder(sample)
    dialog.root.items[0].editor.days[0].setDate(QDate(2030, 1, 1))
    assert "ends before it starts" in dialog.count.text()
    assert not dialog.search.isEnabled()


@pytest.mark.slow
def test_fields_kinds_and_ages(sample):
    dialog = builder(sample)
    dialog.root.items[0].editor.text.setText("rent")
    add(dialog.root, "From").text.setText("Anna Weiß")
    add(dialog.root, "Tag").text.setText("home")
    add(dialog.root, "Word pattern").text.setText("burg")
    add(dialog.root, "Type").kinds.setCurrentText("Mail")
    add(dialog.root, "Modified lately").amount.setValue(3)
    assert to_text(dialog.root.node()) == (
        'rent AND from:"Anna Weiß" AND tag:home AND *burg* AND type:mail AND date:3d'
    )


@pytest.mark.parametrize("term", ["w{} ", "w{} OR ", '("a {}" OR -b) OR ', "-w{} "])
def test_a_pasted_page_keeps_its_meaning_in_few_rows(qapp, term):
    query = parse("".join(map(term.format, range(400))) + "end")
    group = Group(query)
    assert len(group.findChildren(Row)) < 50
    assert parse(to_text(group.node())) == query
