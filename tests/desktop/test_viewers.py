import pytest

from fuzzydesk.desktop.keys import KEYSYMS, Combination
from fuzzydesk.desktop.keys.macos import CODES
from fuzzydesk.desktop.viewers import at_page
from tests.desk import posix_only


@posix_only
@pytest.mark.parametrize(
    ("name", "command", "expected"),
    [
        ("org.gnome.Evince.desktop", "evince %U", "evince --page-index=3 /{a}%f.pdf"),
        ("okularApplication_pdf.desktop", "okular %i %U", "okular -p 3 /{a}%f.pdf"),
        (
            "org.kde.okular.desktop",
            "flatpak run x @@u %U @@",
            "flatpak run x -p 3 @@u /{a}%f.pdf @@",
        ),
        ("qpdfview.desktop", "qpdfview --unique %F", "qpdfview --unique /{a}%f.pdf#3"),
        ("firefox-esr.desktop", "firefox %u", "firefox file:///%7Ba%7D%25f.pdf#page=3"),
        ("AcroRd32", "AcroRd32.exe %f", "AcroRd32.exe /A page=3 /{a}%f.pdf"),
        ("knowledge.desktop", "knowledge %f", ""),
        ("evince.desktop", "evince", ""),
    ],
)
def test_each_viewer_is_told_the_page_its_way(name, command, expected):
    assert (at_page(name, command.split(), "/{a}%f.pdf", 3) or []) == expected.split()


@pytest.mark.parametrize(
    "text", ["A", "Ctrl+C", "Alt+F", "Shift+Space", "Ctrl++", "Ctrl+Ü", "Hyper+A", "+"]
)
def test_a_key_that_cannot_be_global_is_refused(text):
    with pytest.raises(ValueError, match=r"Choose|Hold"):
        Combination.parse(text)


def test_every_key_has_a_code_of_its_own_on_macos():
    assert (CODES.keys(), len(set(CODES.values()))) == (KEYSYMS.keys(), len(KEYSYMS))
    assert [CODES[it] for it in "AF0KM"] == [0x00, 0x03, 0x1D, 0x28, 0x2E]
