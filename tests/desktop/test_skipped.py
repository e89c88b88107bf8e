"""What is left out is listed, and one edit brings each thing in."""

import pytest

from fuzzydesk.app.skipped import skipped
from fuzzydesk.userdata.settings import edit_settings
from tests.desk import posix_only

pytestmark = posix_only

NAMES = (
    ".a.txt .notes/b.txt .own.txt c.log d[1].log e.tmp node_modules/f.txt my/venv/g.txt old/h.txt"
)


@pytest.fixture
def groups(desk):
    desk.write(dict.fromkeys([*NAMES.split(), "kept/i.txt", "../outside/j.txt"], "alpha"))
    desk.write(
        {
            "my/venv/pyvenv.cfg": "",
            ".env": "API_KEY=alpha9f8e7d6c5b4a39281706\nDB_PASSWORD=x8Kp2mQz",
        }
    )
    for name, target in {"away": "../outside", "near": "kept", "broken": "nowhere"}.items():
        (desk.folder / name).symlink_to(target)
    desk.settle(exclusions=["*.log", ".own.txt"], forgotten=[str(desk.folder / "old")])
    assert desk.index().found("alpha") == ["kept/i.txt"]
    return {it.why: it for it in skipped(desk.home)}


def test_each_reason_has_its_count(groups):
    assert {why: it.amount for why, it in groups.items()} == {
        "Links to folders outside": "1 folder",
        "Hidden: the name starts with a dot": "1 folder, 2 files",
        "Your exclusion “*.log”": "2 files",
        "Your exclusion “.own.txt”": "1 file",
        "Built in: “*.[Tt][Mm][Pp]”": "1 file",
        "Built in: “node_modules/”": "1 folder",
        "What looks like a Python environment": "1 folder",
        "Folders that you removed": "1 folder",
    }


@pytest.mark.slow
@pytest.mark.parametrize("singly", [False, True])
def test_each_brings_in_what_it_lists_and_nothing_else(desk, groups, singly):
    for group in groups.values():
        for what in group.items if singly else [group]:
            items, before = [what] if singly else group.items, set(desk.found("NOT zebra"))
            edit_settings(desk.home, what.include)
            new = set(desk.index().found("NOT zebra")) - before
            labels = [desk.label(it.target or it.path) for it in items]
            assert {next(it for it in labels if name.startswith(it)) for name in new} == set(labels)
    assert skipped(desk.home) == []
    assert (".env" in desk.problems()) != singly


@pytest.mark.parametrize("singly", [False, True])
def test_the_other_patterns_still_hold_in_what_is_included(desk, singly):
    names = ".n/a.txt .n/private/b.txt .n/node_modules/c.txt .n/d.pem .e.pem"
    desk.write(dict.fromkeys([*names.split(), "../f.txt"], "alpha")).settle(exclusions=["private/"])
    (desk.folder / "link.txt").symlink_to("../f.txt")
    links, *others = skipped(desk.home)
    hidden = next(it for it in others if it.why.startswith("Hidden"))
    edit_settings(desk.home, (hidden.items[0] if singly else hidden).include)
    assert desk.index().found("alpha") == [".n/a.txt"]
    assert (links.amount, links.items[0].can_be_included) == ("1 file", False)
