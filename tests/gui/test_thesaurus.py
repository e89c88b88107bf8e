from PySide6.QtCore import Qt

from fuzzydesk.userdata.corrections import load_corrections


def words(tab):
    return [tab.list.topLevelItem(row).text(0) for row in range(tab.list.topLevelItemCount())]


def test_looking_up_and_clicking_through_the_map(sample):
    sample.search("hadoop")
    sample.window.commands.thesaurus.trigger()
    sample.settle()
    tab = sample.window.thesaurus.words
    assert {"spark", "mapreduce"} <= set(words(tab))
    assert tab.support.topLevelItemCount() >= 3
    sample.qtbot.mouseClick(
        tab.map, Qt.MouseButton.LeftButton, pos=tab.map.boxes()["spark"].center().toPoint()
    )
    sample.settle()
    assert (tab.word.text(), "hadoop" in words(tab)) == ("spark", True)
    tab.back.click()
    assert tab.word.text() == "hadoop"


def test_linking_strengthening_cutting_and_undoing(sample):
    assert sample.search("trolleybus ") == []
    sample.window.open_thesaurus("trolleybus")
    sample.settle()
    tab, learned = sample.window.thesaurus.words, sample.window.thesaurus.learned
    tab.other.setText("tram")
    tab.add.click()
    sample.until(lambda: sample.names == ["Lisbon itinerary.pdf"])
    sample.settle()
    tab.strengthen.click()
    sample.until(lambda: tab.list.topLevelItem(0).text(1) == "1.00")
    tab.cut.click()
    sample.until(lambda: not sample.names)
    sample.settle()
    assert learned.list.topLevelItem(0).text(0) == "Cut the link of trolleybus and tram"
    learned.undo.click()
    sample.settle()
    assert load_corrections(sample.desk.home) == []


def test_a_link_can_be_cut_from_the_breakdown(sample):
    sample.search("hadoop")
    sample.results.fold.click()
    sample.settle()
    sample.select("Spark tuning.txt")
    before = sample.results.current
    word = before.components[0].terms[0].via[0].word
    sample.unfold().breakdown.link_menu(0).actions()[1].trigger()
    sample.until(lambda: sample.results.current.score < before.score)
    assert word not in [it.word for it in sample.results.current.components[0].terms[0].via]


def test_marking_a_result_and_taking_it_back(sample):
    sample.search("mortgage")
    sample.results.fold.click()
    sample.settle()
    sample.select("Refinancing thoughts.txt")
    before = sample.results.current.score
    sample.breakdown.relevant.trigger()
    sample.until(lambda: sample.results.current.score > before)
    sample.settle()
    assert sample.breakdown.relevant.isChecked()
    assert sample.names[0] == "Refinancing thoughts.txt"
    sample.breakdown.relevant.trigger()
    sample.until(lambda: sample.results.current.score == before)
