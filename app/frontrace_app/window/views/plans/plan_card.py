"""The plan on show, with the buttons that keep it, decide on it and export it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QInputDialog, QMenu, QPushButton

from frontrace import Table
from frontrace.api import Archive
from frontrace.results import FoundSolution, SolutionSet, kept_solutions, side_by_side
from frontrace.storage import Contents
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.plans.details import Details
from frontrace_app.window.views.plans.kept_dialog import DECIDE, EXPORT, UNKEEP, KeptDialog
from frontrace_app.window.widgets import button, column, label, row


class PlanCard(QFrame):
    """`kept` is a button for the pane to place, which opens the kept plans side by side."""

    def __init__(
        self, session: Session, actions: Actions, listed: Callable[[], SolutionSet]
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setMinimumWidth(270)
        self._session, self._export = session, partial(actions.trigger, "export_plans")
        self._plan: SolutionSet | None = None
        self.found: FoundSolution | None = None
        self._reading, self._comparing = Latest(self), Latest(self)
        self.details, self.empty = Details(), label("No plan to show. Loosen any limits.", "hint")
        self.keep = button("Keep", self._toggle, "Set it aside, to compare it with others")
        self.decide = button("Decide…", self._decide, "Mark it as your decision", primary=True)
        self.kept = button("", self._compare, "Compare the plans that you have kept")
        self.export = QPushButton("Export")
        self.export.setMenu(menu := QMenu(self.export))
        menu.addAction("This plan…", lambda: self._export(self._plan, "plan", True))
        menu.addAction("All plans in the list…", lambda: self._export(listed(), "plans", False))
        buttons = row(self.keep, self.decide, self.export)
        buttons.setSpacing(4)
        self.setLayout(column((self.details, 1), (self.empty, 1), buttons, margin=10))
        self._show("", None, None)

    def show_plan(self, title: str, plan: SolutionSet | None) -> None:
        """Read a set's one plan in the background, then show it."""
        if plan is None:
            self._reading.cancel()
            self._show("", None, None)
        else:
            done = partial(self._show, title, plan)
            self._reading.request(lambda: plan[0], done, self._session.failed.emit)

    def update_buttons(self) -> None:
        contents, found = self._session.contents, self.found
        kept = len(contents.header.kept) if contents else 0
        self.kept.setText(f"Side by side ({kept})" if kept else "Side by side")
        self.kept.setEnabled(kept > 0)
        self.keep.setText("Unkeep" if found and found.kept else "Keep")
        self.decide.setText("Note…" if found and found.decided else "Decide…")
        self.export.setEnabled(bool(found))
        decided = bool(found and found.decided)
        for each, primary in ((self.decide, not decided), (self.export, decided)):
            if bool(each.property("primary")) != primary:
                each.setProperty("primary", primary)
                each.style().polish(each)
        for each in (self.keep, self.decide):
            each.setEnabled(bool(found) and self._session.can_edit)

    def _show(self, title: str, plan: SolutionSet | None, found: FoundSolution | None) -> None:
        self._plan, self.found = plan, found
        self.details.setVisible(bool(found))
        self.empty.setVisible(not found)
        if plan and found:
            if found.kept:
                title = (
                    f"Your decision: plan {found.kept}"
                    if found.decided
                    else f"Kept plan {found.kept}"
                )
            self.details.show_solution(title, found, plan.objectives)
        self.update_buttons()

    def _change(self, change: Callable[[Archive], None]) -> None:
        archive = self._session.archive

        def changed() -> Contents:
            change(archive)
            return archive.contents

        self._session.load(changed)

    def _toggle(self) -> None:
        if found := self.found:
            self._change(lambda archive: (archive.unkeep if found.kept else archive.keep)(found))

    def _decide(self, found: FoundSolution | None = None) -> None:
        if chosen := found or self.found:
            which = f"plan {chosen.kept}" if chosen.kept else "this plan"
            question = f"Why {which}? Your note is optional, and goes into the report."
            note, agreed = QInputDialog.getMultiLineText(self, "Decide", question, chosen.note)
            if agreed:
                self._change(lambda archive: archive.decide(chosen, note.strip()))

    def _compare(self) -> None:
        kept = kept_solutions(self._session.opened)

        def read() -> tuple[list[FoundSolution], Table, Table]:
            return list(kept), side_by_side(kept), side_by_side(kept, differences=True)

        def show(result: tuple[list[FoundSolution], Table, Table]) -> None:
            dialog = KeptDialog(self, result[1], result[2], self._session.can_edit)
            answer, found = dialog.exec(), result[0][dialog.which.currentIndex()]
            dialog.deleteLater()
            if answer == EXPORT:
                self._export(kept, "kept plans", True)
            elif answer == DECIDE:
                self._decide(found)
            elif answer == UNKEEP:
                self._change(lambda archive: archive.unkeep(found))

        self._comparing.request(read, show, self._session.failed.emit)
