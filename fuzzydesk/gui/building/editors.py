"""An editor for each kind of term. Each gives its term, or None while it is blank."""

import os
import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from PySide6.QtCore import QDate, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDateEdit,
    QDoubleSpinBox,
    QFileDialog,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from fuzzydesk.filetypes import EXTENSIONS, FileType
from fuzzydesk.gui.parts import STRETCH, Item, icon_button, label, row
from fuzzydesk.query import tree
from fuzzydesk.query.filters import AGE, parse_filter
from fuzzydesk.query.lexer import MAX_DISTANCE, QUOTES, has_words
from fuzzydesk.query.parser import join, parse
from fuzzydesk.query.printer import text_term, to_text
from fuzzydesk.schema import BY_PREFIX, Field

_UNITS = {"bytes": 1, "kB": 10**3, "MB": 10**6, "GB": 10**9}


class Editor(QWidget):
    changed = Signal()
    title = ""

    def node(self) -> tree.Node | None:
        """Raises ValueError with a message for the user."""
        raise NotImplementedError

    def load(self, term: tree.Node) -> None:
        raise NotImplementedError

    def _line(self, name: str, hint: str) -> QLineEdit:
        line = QLineEdit(placeholderText=hint)
        line.setAccessibleName(name)
        line.setMaxLength(1_000_000)
        line.textChanged.connect(self.changed)
        if not self.focusProxy():
            self.setFocusProxy(line)
        return line

    def _switch(self, text: str, controlled: list[QWidget]) -> QCheckBox:
        switch = QCheckBox(text)
        switch.toggled.connect(self.changed)
        for widget in controlled:
            widget.setEnabled(False)
            switch.toggled.connect(widget.setEnabled)
        return switch


class _Words(Editor):
    hint = ""

    def __init__(self) -> None:
        super().__init__()
        self.text = self._line(self.title, self.hint)
        self.literally = self._switch("literally", [])
        self.literally.setToolTip("Related words do not stand in for it")
        self.setLayout(row(self.text, *self._more(), self.literally))

    def node(self) -> tree.Node | None:
        terms = self._terms(self.text.text().strip()) if has_words(self.text.text()) else []
        required = self.literally.isChecked()
        return (
            join(tree.And, (tree.Required(it) if required else it for it in terms))
            if terms
            else None
        )

    def load(self, term: tree.Node) -> None:
        self.literally.setChecked(isinstance(term, tree.Required))
        self._load(term.term if isinstance(term, tree.Required) else term)

    def _load(self, term: tree.Node) -> None:
        assert isinstance(term, tree.Text)
        self.text.setText(term.text)

    def _more(self) -> list[Item]:
        return []

    def _terms(self, text: str) -> list[tree.Text | tree.Near]:
        raise NotImplementedError


class WordEditor(_Words):
    title, hint = "Word", "mortgage"

    def _terms(self, text: str) -> list[tree.Text | tree.Near]:
        return [text_term(word) for word in text.split() if has_words(word)]


class PhraseEditor(_Words):
    title, hint = "Phrase", "big data"

    def _terms(self, text: str) -> list[tree.Text | tree.Near]:
        return [_phrase(text)]


class PrefixEditor(_Words):
    title, hint = "Word begins", "mortg"

    def _terms(self, text: str) -> list[tree.Text | tree.Near]:
        if not isinstance(term := text_term(text + "*"), tree.Prefix):
            raise ValueError(f"“{text}” is not the beginning of one word")
        return [term]


class WildcardEditor(_Words):
    title, hint = "Word pattern", "*burg"

    def _terms(self, text: str) -> list[tree.Text | tree.Near]:
        if not isinstance(
            term := text_term(text if "*" in text else f"*{text}*"), tree.Wildcard | tree.Prefix
        ):
            raise ValueError(f"“{text}” is not one word with * in it")
        return [term]


class NearEditor(_Words):
    title, hint = "Near each other", "solar"

    def _more(self) -> list[Item]:
        self.other = self._line("The other word", "panel")
        self.distance = QSpinBox(minimum=1, maximum=MAX_DISTANCE, value=5, suffix=" words")
        self.distance.setAccessibleName("Distance")
        self.distance.valueChanged.connect(self.changed)
        return [label("within"), self.distance, label("of"), self.other]

    def _terms(self, text: str) -> list[tree.Text | tree.Near]:
        other = self.other.text().strip()
        return (
            [tree.Near(_side(text), _side(other), self.distance.value())]
            if has_words(other)
            else []
        )

    def _load(self, term: tree.Node) -> None:
        assert isinstance(term, tree.Near)
        self.text.setText(to_text(term.left))
        self.other.setText(to_text(term.right))
        self.distance.setValue(term.distance)


class QueryEditor(Editor):
    title = "Query"

    def __init__(self) -> None:
        super().__init__()
        self.text = self._line(self.title, "as in the search box")
        self.setLayout(row(self.text))

    def node(self) -> tree.Node | None:
        return parse(self.text.text()) if self.text.text().strip() else None

    def load(self, term: tree.Node) -> None:
        self.text.setText(to_text(term))


class FieldEditor(Editor):
    def __init__(self, field: Field) -> None:
        super().__init__()
        self._prefix, self.text = field.prefix, self._line(field.label, "a word or phrase")
        self.setLayout(row(self.text))

    def node(self) -> tree.Node | None:
        text = self.text.text()
        return tree.InField(text_term(text), self._prefix) if has_words(text) else None

    def load(self, term: tree.Node) -> None:
        assert isinstance(term, tree.InField)
        self.text.setText(to_text(term.term))


class TypeEditor(Editor):
    title = "Type"

    def __init__(self) -> None:
        super().__init__()
        self._several: tree.OfType | None = None  # as it was written, until another is chosen
        self.kinds = QComboBox(placeholderText="Choose")
        self.kinds.setAccessibleName("Kind of file")
        self.kinds.addItems(list(FileType))
        self.kinds.currentIndexChanged.connect(self.changed)
        self.setFocusProxy(self.kinds)
        self.setLayout(row(self.kinds, STRETCH))

    def node(self) -> tree.Node | None:
        chosen = self.kinds.currentText()
        return tree.OfType((FileType(chosen),)) if chosen else self._several

    def load(self, term: tree.Node) -> None:
        assert isinstance(term, tree.OfType)
        if len(term.types) == 1:
            self.kinds.setCurrentText(term.types[0])
        else:
            self._several = term
            self.kinds.setPlaceholderText(", ".join(term.types))


class ExtensionEditor(Editor):
    title = "Extension"

    def __init__(self) -> None:
        super().__init__()
        self.text = self._line("Extensions", "pdf, docx")
        self.kinds = QComboBox(placeholderText="Choose")
        self.kinds.setAccessibleName("Kind of file")
        for kind, extensions in EXTENSIONS.items():
            self.kinds.addItem(kind, extensions.replace(" ", ", "))
        self.kinds.currentIndexChanged.connect(lambda: self.text.setText(self.kinds.currentData()))
        self.setLayout(row(self.kinds, self.text))

    def node(self) -> tree.Node | None:
        values = re.sub(r"[\s;]+", ",", self.text.text().strip())
        return parse_filter("ext", values) if values else None

    def load(self, term: tree.Node) -> None:
        assert isinstance(term, tree.Extension)
        self.text.setText(", ".join(term.values))


class FolderEditor(Editor):
    title = "Folder"

    def __init__(self) -> None:
        super().__init__()
        self.text = self._line(self.title, "a folder's name or path")
        self.setLayout(row(self.text, icon_button("folder", "Choose a folder", self._choose)))

    def node(self) -> tree.Node | None:
        if set(self.text.text()) & set(QUOTES):
            raise ValueError("A folder in a query cannot have a quotation mark")
        return tree.Folder(self.text.text()) if self.text.text().strip() else None

    def load(self, term: tree.Node) -> None:
        assert isinstance(term, tree.Folder)
        self.text.setText(term.path)

    def _choose(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a Folder"):
            self.text.setText(os.path.normpath(folder))


class DateEditor(Editor):
    title = "Modified"

    def __init__(self) -> None:
        super().__init__()
        today = QDate.currentDate()
        self.days = [QDateEdit(today.addYears(-1)), QDateEdit(today)]
        for day, name in zip(self.days, ("First day", "Last day"), strict=True):
            day.setAccessibleName(name)
            day.setCalendarPopup(True)
            day.setDisplayFormat("d MMM yyyy")
            day.dateChanged.connect(self.changed)
        self.ends = [self._switch("from", [self.days[0]]), self._switch("until", [self.days[1]])]
        self.ends[0].setChecked(True)
        self.setLayout(row(self.ends[0], self.days[0], self.ends[1], self.days[1], STRETCH))

    def node(self) -> tree.Node | None:
        pairs = zip(self.days, self.ends, strict=True)
        first, last = (
            day.date().toString("yyyy-MM-dd") if end.isChecked() else "" for day, end in pairs
        )
        return parse_filter("date", f"{first}..{last}") if first or last else None

    def load(self, term: tree.Node) -> None:
        assert isinstance(term, tree.Modified)
        last = term.stop and max(term.stop, date(1, 1, 2)) - timedelta(days=1)
        for day, end, value in zip(self.days, self.ends, (term.start, last), strict=True):
            end.setChecked(value is not None)
            if value:
                day.setDate(QDate(value.year, value.month, value.day))


class AgeEditor(Editor):
    title = "Modified lately"

    def __init__(self) -> None:
        super().__init__()
        self.amount, self.unit = QSpinBox(minimum=0, maximum=9999, value=7), QComboBox()
        self.amount.setAccessibleName("How many")
        self.unit.setAccessibleName("Unit")
        self.unit.addItems(["days", "weeks", "months", "years"])
        self.amount.valueChanged.connect(self.changed)
        self.unit.currentIndexChanged.connect(self.changed)
        self.setLayout(row(label("in the last"), self.amount, self.unit, STRETCH))

    def node(self) -> tree.Node | None:
        return parse_filter("date", f"{self.amount.value()}{self.unit.currentText()[0]}")

    def load(self, term: tree.Node) -> None:
        assert isinstance(term, tree.Modified)
        self.amount.setValue(int(term.text[:-1]))
        self.unit.setCurrentIndex("dwmy".index(term.text[-1]))


class SizeEditor(Editor):
    title = "Size"

    def __init__(self) -> None:
        super().__init__()
        self.amounts = [QDoubleSpinBox(maximum=1e12, decimals=1, value=value) for value in (1, 10)]
        for amount, name in zip(self.amounts, ("Least size", "Greatest size"), strict=True):
            amount.setAccessibleName(name)
            amount.setFixedWidth(90)
            amount.valueChanged.connect(self.changed)
        self.unit = QComboBox()
        self.unit.setAccessibleName("Unit")
        self.unit.addItems(list(_UNITS))
        self.unit.setCurrentText("MB")
        self.unit.currentIndexChanged.connect(self.changed)
        self.ends = [
            self._switch("from", [self.amounts[0]]),
            self._switch("up to", [self.amounts[1]]),
        ]
        self.ends[0].setChecked(True)
        self.setLayout(
            row(self.ends[0], self.amounts[0], self.ends[1], self.amounts[1], self.unit, STRETCH)
        )

    def node(self) -> tree.Node | None:
        unit = self.unit.currentText().removesuffix("ytes")
        pairs = zip(self.amounts, self.ends, strict=True)
        least, most = (
            f"{it.value():.1f}".removesuffix(".0") + unit if end.isChecked() else ""
            for it, end in pairs
        )
        return parse_filter("size", f"{least}..{most}") if least or most else None

    def load(self, term: tree.Node) -> None:
        assert isinstance(term, tree.Size)
        smallest = min(filter(None, (term.start, term.stop)), default=1)
        unit = max((name for name in _UNITS if _UNITS[name] <= smallest), key=_UNITS.__getitem__)
        self.unit.setCurrentText(unit)
        last = None if term.stop is None else term.stop - 1
        for amount, end, value in zip(self.amounts, self.ends, (term.start, last), strict=True):
            end.setChecked(value is not None)
            if value is not None:
                amount.setValue(value / _UNITS[unit])


_BY_TYPE: dict[type, type[Editor]] = {
    tree.Word: WordEditor,
    tree.Phrase: PhraseEditor,
    tree.Prefix: PrefixEditor,
    tree.Wildcard: WildcardEditor,
    tree.Near: NearEditor,
    tree.OfType: TypeEditor,
    tree.Extension: ExtensionEditor,
    tree.Folder: FolderEditor,
    tree.Modified: DateEditor,
    tree.Size: SizeEditor,
}
EDITORS: dict[str, Callable[[], Editor]] = {  # by title
    **{editor.title: editor for editor in _BY_TYPE.values()},
    AgeEditor.title: AgeEditor,
    **{field.label: partial(FieldEditor, field) for field in BY_PREFIX.values()},
    QueryEditor.title: QueryEditor,
}


def title_for(term: tree.Node) -> str:
    if not isinstance(term, tree.Term):
        return QueryEditor.title
    if isinstance(term, tree.InField):
        return BY_PREFIX[term.prefix].label
    if isinstance(term, tree.Modified) and AGE.fullmatch(term.text):
        return AgeEditor.title
    return _BY_TYPE[type(term.term if isinstance(term, tree.Required) else term)].title


def _phrase(text: str) -> tree.Phrase:
    return tree.Phrase(" ".join(re.sub(f"[{QUOTES}]", " ", text).split()))


def _side(text: str) -> tree.Text:
    term = text_term(text)
    return _phrase(text) if isinstance(term, tree.Near) else term
