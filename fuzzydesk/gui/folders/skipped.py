"""The page that shows what was left out, each with a button to bring it in."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidgetItem, QWidget
from shiboken6 import isValid

from fuzzydesk.app.skipped import Group, Skipped, skipped
from fuzzydesk.gui.folders.tabs import MARGINS
from fuzzydesk.gui.parts import button, column, label, table, tooltip
from fuzzydesk.gui.session import Session
from fuzzydesk.system.paths import short_path
from fuzzydesk.system.printable import printable

_INCLUDE_ALL = "Include all such"
_LISTED = 200  # of a group
_UNFOLDED = 5  # so few links are shown unasked


class SkippedTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.groups: list[Group] = []
        self.list = table("What was left out", "Why", "How much", "")
        self.list.setRootIsDecorated(True)
        header = self.list.header()
        header.setSectionResizeMode(2, header.ResizeMode.Fixed)
        header.resizeSection(2, self.fontMetrics().horizontalAdvance(_INCLUDE_ALL) + 24)
        self.list.itemExpanded.connect(self._fill)
        self.note = label("Looking through your folders…", "muted", wrap=True)
        self.setLayout(column(self.list, self.note, margins=MARGINS))

    def showEvent(self, _: object) -> None:
        self._session.slow_lane.run("skipped", partial(skipped, self._session.home), self._show)

    def _show(self, groups: list[Group]) -> None:
        if not isValid(self):  # the dialog has been closed meanwhile
            return
        self.groups = groups
        self.list.clear()
        for group in groups:
            item = QTreeWidgetItem(self.list, [printable(group.why), group.amount])
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            self._add_button(item, group)
            item.setExpanded(bool(group.items[0].target and len(group.items) <= _UNFOLDED))
        hint = "What you include can be taken out again under Folders or Exclusions."
        self.note.setText(hint if groups else "Nothing in your folders is left out.")

    def _fill(self, top: QTreeWidgetItem) -> None:
        if top.childCount():
            return
        items = self.groups[self.list.indexOfTopLevelItem(top)].items
        for it in items[:_LISTED]:
            place = short_path(it.path, self._session.overview.settings.folders)
            item = QTreeWidgetItem(
                top, [printable(f"{place}  →  {it.target}" if it.target else place)]
            )
            item.setToolTip(0, tooltip(it.target or it.path))
            self._add_button(item, it)
        if len(items) > _LISTED:
            QTreeWidgetItem(top, [f"and {len(items) - _LISTED:,} more"])

    def _add_button(self, item: QTreeWidgetItem, what: Group | Skipped) -> None:
        if (what.items[0] if isinstance(what, Group) else what).can_be_included:
            text = _INCLUDE_ALL if isinstance(what, Group) else "Include"
            made = button(text, partial(self._include, item, what), "link")
            made.setAccessibleName(f"Include {item.text(0)}")
            self.list.setItemWidget(item, 2, made)

    def _include(self, item: QTreeWidgetItem, what: Group | Skipped) -> None:
        """Its row stays, or a second click would land on the next one."""
        self._session.change_settings(what.include)
        item.setChildIndicatorPolicy(
            QTreeWidgetItem.ChildIndicatorPolicy.DontShowIndicatorWhenChildless
        )
        for own in filter(None, (item, *map(item.child, range(item.childCount())))):
            self.list.removeItemWidget(own, 2)
            own.setText(2, "Included")
            own.setTextAlignment(2, Qt.AlignmentFlag.AlignCenter)
