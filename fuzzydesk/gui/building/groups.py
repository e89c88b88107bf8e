"""Rows and nested groups: a query's tree as widgets."""

from collections.abc import Iterator

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from fuzzydesk.gui.building.editors import EDITORS, title_for
from fuzzydesk.gui.parts import STRETCH, column, flat_button, icon_button, row
from fuzzydesk.query import tree
from fuzzydesk.query.parser import join

ALL, ANY, NONE = "All of", "Any of", "None of"
_ROWS = 40  # each takes milliseconds to make; the rest of a longer query stays text


class Row(QWidget):
    changed = Signal()
    dismissed = Signal()

    def __init__(self, term: tree.Node | None = None) -> None:
        super().__init__()
        self.kind = QComboBox()
        self.kind.setAccessibleName("Kind of condition")
        self.kind.addItems(list(EDITORS))
        self.kind.setCurrentText(title_for(term or tree.Word("")))
        self.editor = EDITORS[self.kind.currentText()]()
        if term:
            self.editor.load(term)
        # Until it is used, a picker neither rounds `size:>1mb` nor spells `date:2024` out.
        self._as_written = term if isinstance(term, tree.Size | tree.Modified) else None
        self.remove = icon_button("close", "Remove this condition", self.dismissed.emit)
        self._layout = row(self.kind, self.editor, self.remove)
        self._layout.setStretch(1, 1)
        self.setLayout(self._layout)
        self.editor.changed.connect(self._on_edit)
        self.kind.currentIndexChanged.connect(self._change_kind)

    def node(self) -> tree.Node | None:
        return self._as_written or self.editor.node()

    def _on_edit(self) -> None:
        self._as_written = None
        self.changed.emit()

    def _change_kind(self, index: int) -> None:
        old, self.editor = self.editor, list(EDITORS.values())[index]()
        self._layout.replaceWidget(old, self.editor)
        old.hide()
        old.deleteLater()
        self.editor.changed.connect(self._on_edit)
        self._on_edit()


class Group(QFrame):
    changed = Signal()
    dismissed = Signal()

    def __init__(
        self,
        node: tree.Node | None = None,
        removable: bool = True,
        budget: Iterator[int] | None = None,
    ) -> None:
        """The groups of one query share a `budget` of rows."""
        super().__init__()
        self.setProperty("look", "group")
        self.items: list[Row | Group] = []
        self.mode = QComboBox()
        self.mode.setAccessibleName("How the conditions combine")
        self.mode.addItems([ALL, ANY, NONE])
        self.add_row = flat_button("+ Condition", self._add_condition)
        self.add_group = flat_button("+ Group", self._add_alternatives)
        top = row(self.mode, STRETCH, self.add_row, self.add_group, gap=4)
        if removable:
            top.addWidget(icon_button("close", "Remove this group", self.dismissed.emit))
        self._layout = column(top, margins=(10, 8, 8, 8), gap=6)
        self.setLayout(self._layout)
        if isinstance(node, tree.Not):
            self.mode.setCurrentText(NONE)
            children = node.child.children if isinstance(node.child, tree.Or) else (node.child,)
        elif isinstance(node, tree.And | tree.Or):
            self.mode.setCurrentText(ANY if isinstance(node, tree.Or) else ALL)
            children = node.children
        else:
            children = (node,) if node else ()
        budget = budget or iter(range(_ROWS, 0, -1))
        for number, child in enumerate(children):
            if not next(budget, 0):
                self.add(
                    Row(
                        join(
                            tree.And if self.mode.currentText() == ALL else tree.Or,
                            children[number:],
                        )
                    )
                )
                break
            self.add(Row(child) if isinstance(child, tree.Term) else Group(child, budget=budget))
        if not children:
            self.add(Row())
        self.mode.currentIndexChanged.connect(self.changed)

    def add(self, item: "Row | Group") -> None:
        self.items.append(item)
        self._layout.addWidget(item)
        item.changed.connect(self.changed)
        item.dismissed.connect(self._drop)
        self.changed.emit()

    def node(self) -> tree.Node | None:
        """Blank rows are left out. Raises ValueError for one that is wrong."""
        nodes = [node for item in self.items if (node := item.node())]
        if not nodes:
            return None
        mode = self.mode.currentText()
        joined = join(tree.And if mode == ALL else tree.Or, nodes)
        return tree.Not(joined) if mode == NONE else joined

    def _add_condition(self) -> None:
        self.add(added := Row())
        added.editor.setFocus()

    def _add_alternatives(self) -> None:
        self.add(group := Group())
        group.mode.setCurrentText(ALL if self.mode.currentText() == ANY else ANY)
        group.mode.setFocus()

    def _drop(self) -> None:
        item = next(item for item in self.items if item is self.sender())
        self.items.remove(item)
        item.hide()
        item.deleteLater()
        self.add_row.setFocus()
        self.changed.emit()
