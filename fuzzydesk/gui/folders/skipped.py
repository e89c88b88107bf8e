"""The page that shows what was left out, each with a button to bring it in."""

from functools import partial

from PySide6.QtWidgets import QTreeWidgetItem, QWidget
from shiboken6 import isValid

from fuzzydesk.app.skipped import Group, Skipped, skipped
from fuzzydesk.gui.folders.tabs import MARGINS
from fuzzydesk.gui.parts import button, column, label, table, tooltip
from fuzzydesk.gui.session import Session
from fuzzydesk.system.paths import short_path
from fuzzydesk.system.printable import printable
from fuzzydesk.userdata.settings import edit_settings

_LISTED = 200  # of a group
_UNFOLDED = 5  # so few links are shown unasked


class SkippedTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.groups: list[Group] = []
        self.list = table("What was left out", "Why", "How much", "")
        self.list.setRootIsDecorated(True)
        self.list.itemExpanded.connect(self._fill)
        self.note = label("Looking through your folders…", "muted", wrap=True)
        self.setLayout(column(self.list, self.note, margins=MARGINS))

    def showEvent(self, _: object) -> None:
        self._refresh()

    def _refresh(self) -> None:
        self._session.slow_lane.run("skipped", partial(skipped, self._session.home), self._show)

    def _show(self, groups: list[Group]) -> None:
        if not isValid(self):  # the dialog has been closed meanwhile
            return
        tops = map(self.list.topLevelItem, range(len(self.groups)))
        unfolded = {
            it.why for it, top in zip(self.groups, tops, strict=True) if top and top.isExpanded()
        }
        self.groups = groups
        self.list.clear()
        for group in groups:
            item = QTreeWidgetItem(self.list, [printable(group.why), group.amount])
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            self._add_button(item, group)
            item.setExpanded(
                group.why in unfolded
                or bool(group.items[0].target and len(group.items) <= _UNFOLDED)
            )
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
        if not (what.items[0] if isinstance(what, Group) else what).can_be_included:
            return
        several = isinstance(what, Group) and len(what.items) > 1
        made = button("Include all" if several else "Include", partial(self._include, what), "link")
        made.setAccessibleName(f"Include {item.text(0)}")
        self.list.setItemWidget(item, 2, made)

    def _include(self, what: Group | Skipped) -> None:
        self._session.change(
            partial(edit_settings, self._session.home, what.include), lambda _: self._refresh()
        )
