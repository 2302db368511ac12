"""The archive tree: instances, and their configurations from best to worst."""

from itertools import islice

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTreeWidget, QTreeWidgetItem

from frontrace.progress import Progress
from frontrace.results.ranking import Standings, standings
from frontrace.storage.contents import Contents
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.view import View
from frontrace_app.window.widgets import column, label, tip

# Rows are created this many at a time, as they are scrolled to.
_PAGE = 100
_NUMBER = Qt.ItemDataRole.UserRole
_EVERYWHERE = -1


class ArchivePanel(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.tree = QTreeWidget(columnCount=3)
        self.tree.setAccessibleName("Configurations by instance, best first")
        self.tree.setUniformRowHeights(True)
        self.tree.setIndentation(8)
        self.tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header = self.tree.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, 38)
        header.resizeSection(2, 60)
        self._hint = label("Ctrl+click two to compare them.", "hint")
        self.setLayout(column((self.tree, 1), self._hint, margin=8))
        self.scorer = Latest(self)
        self._scored: tuple[Contents, Standings] | None = None
        self._order: list[int] = []
        self._scores = np.empty(0)
        self.tree.itemExpanded.connect(self._expanded)
        self.tree.itemSelectionChanged.connect(self._selected)
        self.tree.verticalScrollBar().valueChanged.connect(self._scrolled)
        session.scoring_changed.connect(self.invalidate)
        session.progressed.connect(self._progressed)

    def refresh(self) -> None:
        contents, scoring = self.session.contents, self.session.scoring
        if contents:
            if self._scored and self._scored[0].path != contents.path:
                self._scored = None
                self.tree.clear()
            if self._scored is None:  # List them at once; scoring a large archive takes a while.
                self._show((contents, Standings.unscored(contents)))
            self.scorer.request(lambda: (contents, standings(contents, scoring)), self._show)

    def rank(self, strength: float) -> None:
        """Order the configurations by their score at a strength. This computes no hypervolume."""
        if self._scored is None:
            return
        contents, found = self._scored
        has_fronts = len(contents.axes) > 1
        self._order = found.order(strength)
        self._scores = found.scores(strength) * (1 if has_fronts or any(contents.maximise) else -1)
        self._hint.setVisible(has_fronts)
        self.tree.setHeaderLabels(["Best first", "Runs", "Score" if has_fronts else "Cost"])
        self.tree.headerItem().setToolTip(2, "The mean over all instances")
        for branch in self._branches():
            if branch.isExpanded():
                self._fill(branch, max(_PAGE, branch.childCount()))

    def _progressed(self, progress: Progress) -> None:
        contents, scoring = progress.contents, self.session.scoring
        if contents:
            self.scorer.refresh(lambda: (contents, standings(contents, scoring)), self._show)

    def _show(self, scored: tuple[Contents, Standings]) -> None:
        self._scored, self._order = scored, []
        self._add_branches(max(_PAGE, self.tree.topLevelItemCount()))
        self.rank(self.session.scoring.strength)

    def _branches(self) -> list[QTreeWidgetItem]:
        root = self.tree.invisibleRootItem()
        return [branch for k in range(root.childCount()) if (branch := root.child(k))]

    def _add_branches(self, count: int) -> None:
        assert self._scored
        contents = self._scored[0]
        numbers = (
            [_EVERYWHERE, *contents.groups] if len(contents.groups) > 1 else [*contents.groups]
        )
        branches = self._branches()
        for position, number in enumerate(numbers[:count]):
            is_new = position >= len(branches)
            branch = QTreeWidgetItem(self.tree) if is_new else branches[position]
            name = "All instances" if number == _EVERYWHERE else contents.instances[number]
            branch.setText(0, name or "Imported runs")
            branch.setToolTip(0, tip(name))
            branch.setData(0, _NUMBER, number)
            branch.setFirstColumnSpanned(True)
            branch.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
            if is_new and not position:
                branch.setExpanded(True)

    def _fill(self, branch: QTreeWidgetItem, count: int, start: int = 0) -> None:
        assert self._scored
        contents, found = self._scored
        instance = branch.data(0, _NUMBER)
        group = None if instance == _EVERYWHERE else contents.groups[instance]
        members = list(islice((c for c in self._order if group is None or c in group), count))
        winner, bold = contents.elites[:1], self.font()
        bold.setBold(True)
        while branch.childCount() > len(members):
            branch.takeChild(len(members))
        for position, member in enumerate(members[start:], start):
            item = branch.child(position) or _leaf(branch)
            score, failed = self._scores[member], found.failed[member]
            if item.data(0, _NUMBER) != member:
                item.setSelected(False)
                item.setData(0, _NUMBER, member)
            item.setText(0, contents.name(member))
            item.setFont(0, bold if member in winner else self.font())
            item.setText(1, str(found.runs[member] if group is None else len(group[member])))
            item.setText(2, ("" if np.isnan(score) else _brief(score)) + ("!" if failed else ""))
            item.setToolTip(
                0, tip(contents.name(member) + (f"\n{failed} runs failed" if failed else ""))
            )

    def _expanded(self, branch: QTreeWidgetItem) -> None:
        self._fill(branch, _PAGE)

    def _scrolled(self) -> None:
        last = self.tree.itemAt(1, self.tree.viewport().height() - 1)
        branch = last.parent() if last else None
        if last and branch and branch.indexOfChild(last) > branch.childCount() - _PAGE // 2:
            self._fill(branch, branch.childCount() + _PAGE, branch.childCount())
        bar = self.tree.verticalScrollBar()
        if self._scored and bar.value() == bar.maximum():
            self._add_branches(self.tree.topLevelItemCount() + _PAGE)

    def _selected(self) -> None:
        items = self.tree.selectedItems()
        for item in items[-1:]:
            if (instance := (item.parent() or item).data(0, _NUMBER)) != _EVERYWHERE:
                self.session.pick_instance(instance)
        members = [item.data(0, _NUMBER) for item in items if item.parent()]
        if len(set(members)) == len(items) == 2 and self._hint.isVisible():
            self.pair_wanted.emit(*members)


def _brief(score: float) -> str:
    """Write a number in the seven characters that its column has room for."""
    return next(
        text for digits in (4, 3, 2, 1) if len(text := f"{score:.{digits}g}") < 8 or digits < 2
    )


def _leaf(branch: QTreeWidgetItem) -> QTreeWidgetItem:
    item = QTreeWidgetItem(branch)
    for position in (1, 2):
        item.setTextAlignment(position, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return item
