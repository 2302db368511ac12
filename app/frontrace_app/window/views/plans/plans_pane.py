"""The best solutions found, to narrow down, keep, decide on and export."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget

from frontrace.figures import Picture
from frontrace.results import (
    UNNAMED,
    SolutionSet,
    as_text,
    best_solutions,
    instances_with_solutions,
    kept_solutions,
    letter,
    order_sentence,
)
from frontrace.storage import Purpose
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.plans.limits import Limits
from frontrace_app.window.views.plans.parallel import Parallel
from frontrace_app.window.views.plans.plan_card import PlanCard
from frontrace_app.window.views.plans.rows import Rows
from frontrace_app.window.views.plans.scatter import Marks, Scatter, stage_for
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import column, combo, fill_combo, holder, label, one_layout, row


class PlansPane(View):
    """A plot with limits, the plans within those in order, and the one on show.

    Attributes
    ----------
    instance
        The session's, or else one that the winner was used on.
    """

    limits_changed = Signal(object)
    """The worst value accepted in each objective that has a limit, by name."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.instance = 0
        self._plans: SolutionSet | None = None
        self._listed = np.empty(0, np.int64)
        self._current: tuple[int, int] | None = None
        self._backdrop: tuple[Picture | None, int] = None, -1
        self._computed_for: object = None
        self._followed: tuple[object, int, int | None] = None, -1, None
        self._job = Latest(self)
        self.plot, self.parallel, self.limits = Scatter(), Parallel(), Limits()
        self.plots = QStackedWidget()
        for plot in (self.plot, self.parallel):
            self.plots.addWidget(plot)
            plot.picked.connect(self.pick)
        self.parallel.limit_dragged.connect(self.limits.drag)
        self.limits.changed.connect(self._narrow)
        self.limits.changed.connect(lambda: self.limits_changed.emit(self.limits.values))
        self.instances = combo("Instance", self._pick_instance)
        self.count, self.order = label(role="heading"), label(role="caption")
        self.list = Rows("The best plans, the most preferred first")
        self.list.selectionModel().currentRowChanged.connect(self._pick_row)
        self.card = PlanCard(session, actions, self.within_limits)
        self.winner = QPushButton("Use the winner")
        self.winner.setMenu(menu := QMenu(self.winner))
        menu.addAction("Run on a new instance…", partial(actions.trigger, "run_winner"))
        menu.addAction("Export winner…", partial(actions.trigger, "export_winner"))
        below = row(self.card.kept, self.winner)
        listing = column(self.instances, self.count, self.order, (self.list, 1), below)
        listing.setSpacing(4)
        self._middle, self._left = holder(listing), holder(column((self.plots, 1), self.limits))
        self._middle.setMinimumWidth(260)
        self.setLayout(row((self._left, 9), (self._middle, 4), (self.card, 4)))
        for signal in (session.instance_changed, session.scoring_changed):
            signal.connect(self.invalidate)
        session.running_changed.connect(self._enable)

    def set_backdrop(self, picture: Picture | None, instance: int) -> None:
        """Draw a one-panel picture behind the plans of an instance."""
        self._backdrop = picture, instance
        self._stage()

    def figures(self) -> Figures:
        from frontrace.figures import save_figure

        if not self.plot.isVisible() or not (picture := self.plot.figure()):
            return {}
        return {"plans": partial(save_figure, picture)}

    def within_limits(self) -> SolutionSet:
        assert self._plans is not None
        return self._plans.take(self._listed)

    def refresh(self) -> None:
        self._enable()
        if self.session.contents is None:
            self._job.cancel()
            self._computed_for, self._followed = None, (None, -1, None)
            self._take(None)
            return
        self._follow()
        contents = self.session.as_shown()
        key = contents.path, self.instance, contents.scoring, contents.header.objectives
        signature = key, len(contents.runs), len(contents.stages), contents.header.sources
        if signature == self._computed_for and self._plans is not None:
            self._take(replace(self._plans, contents=contents))
            return

        def done(plans: SolutionSet) -> None:
            self._computed_for, self._current = signature, None
            if (decision := contents.header.decision) is not None:
                self._current = kept_solutions(contents).place(decision)
            with one_layout(self):
                self._take(plans)

        self._computed_for = None
        work = partial(best_solutions, contents, self.instance)
        self._job.request(work, done, self.session.failed.emit)

    def pick(self, position: int | None) -> None:
        """Show one of the best plans, and select it in the list if it is within the limits."""
        assert self._plans is not None
        self._current = None if position is None else self._plans.place(position)
        rows = np.flatnonzero(self._listed == position)
        if len(rows):
            self.list.selectRow(int(rows[0]))
        else:
            self.list.clearSelection()
        if position is None:
            self.card.show_plan("", None)
        else:
            title = f"Plan {position + 1:,} of {len(self._plans):,}"
            self.card.show_plan(title, self._plans.take([position]))
        self._mark()

    def _follow(self) -> None:
        """Go to the session's instance when that changes, and to a new use of the winner."""
        contents, before = self.session.opened, self.instance
        used = next((r.instance for r in contents.runs[::-1] if r.purpose is Purpose.USE), None)
        path, instance, earlier = self._followed
        self._followed = contents.path, self.session.instance, used
        offered = instances_with_solutions(contents)
        if path == contents.path and used not in (None, earlier):
            self.instance = used or 0
        elif (path, instance) != self._followed[:2] or self.instance not in offered:
            self.instance = self.session.instance
        if path != contents.path or before != self.instance:
            self._start_over()
        names = ((contents.instances[k], k) for k in offered)
        plain = (("The tuning's runs" if n in UNNAMED else n, k) for n, k in names)
        fill_combo(self.instances, plain, self.instance)
        self.instances.setVisible(len(offered) > 1)

    def _pick_instance(self) -> None:
        chosen = self.instances.currentData()
        if chosen in self.session.opened.groups and chosen != self.session.instance:
            self.session.pick_instance(chosen)
        else:
            self.instance = chosen
            self._start_over()
            self.refresh()

    def _start_over(self) -> None:
        self._take(None)
        self.limits.values = {}
        self.limits_changed.emit({})

    def _pick_row(self, index: QModelIndex) -> None:
        if self._plans and index.isValid():
            position = int(self._listed[index.row()])
            if self._plans.place(position) != self._current:
                self.pick(position)

    def _take(self, plans: SolutionSet | None) -> None:
        same = plans is not None and self._plans is not None and plans.points is self._plans.points
        self._plans = plans
        self.limits.setVisible(bool(plans and len(plans) > 1))
        self.order.setText(order_sentence(plans.contents) if plans else "")
        if plans:
            self.limits.set_plans(plans)
        if not same:
            self._stage()
        self._narrow()

    def _stage(self) -> None:
        plans, (backdrop, instance) = self._plans, self._backdrop
        backdrop = backdrop if instance == self.instance else None
        count = len(plans.objectives) if plans else 0
        timed = plans is not None and plans.contents.over_time
        if plans and count == 2:
            zoomed = self.plot.zoom() is not None
            self.plot.set_picture(stage_for(plans, None if timed else backdrop), zoomed)
        else:
            self.plot.set_picture(backdrop if plans is not None else None)
        nothing = (
            "No run has found a feasible solution here. Tune further, or pick another instance."
        )
        self.plot.set_empty_text("Finding the best plans…" if plans is None else nothing)
        self._mark()
        self.plots.setCurrentWidget(self.parallel if count > 2 else self.plot)
        self._left.setVisible(plotted := count != 1 or backdrop is not None)
        for each in (self._middle, self.card):  # On a wide screen, the plot takes the room.
            each.setMaximumWidth(460 if plotted and count < 3 else 10**6)

    def _narrow(self) -> None:
        plans, scrolled = self._plans, self.list.verticalScrollBar().value()
        if not plans:
            self._listed = self._listed[:0]
            self.count.setText("" if plans is None else "No plans")
            self.list.fill((), 0, lambda _: (), 0)
            self.card.show_plan("", None)
            return
        self._listed = listed = np.flatnonzero(plans.accepted(self.limits.values))
        letters, total = self._letters(), len(plans)

        def cells(k: int) -> list[str]:
            position = int(listed[k])
            values = map(as_text, plans.points[position].tolist())
            return [f"{position + 1}  {letters.get(position, '')}", *values]

        self.list.fill(("Plan", *(each.name for each in plans.objectives)), len(listed), cells, 0)
        self.list.verticalScrollBar().setValue(scrolled)
        whole = f"The {total:,} best plans" if total > 1 else "The best plan"
        self.count.setText(
            whole if len(listed) == total else f"{len(listed):,} of {total:,} plans fit"
        )
        position = plans.position(self._current)
        if position is None or position not in listed:
            position = int(listed[0]) if len(listed) else None
        self.pick(position)

    def _letters(self) -> dict[int, str]:
        assert self._plans
        header, find = self._plans.contents.header, self._plans.position
        places = (find((each.run, each.row)) for each in header.kept)
        return {at: letter(k) for k, at in enumerate(places) if at is not None}

    def _mark(self) -> None:
        marks, plans = None, self._plans
        if plans and len(plans.objectives) > 1:
            limits, current = self.limits.values, plans.position(self._current)
            marks = Marks(plans, plans.accepted(limits), limits, self._letters(), current)
            self.parallel.set_marks(marks)
        self.plot.set_marks(marks if plans and len(plans.objectives) == 2 else None)

    def _enable(self) -> None:
        contents = self.session.contents
        self.winner.setVisible(bool(contents and contents.elites))
        self.winner.setEnabled(self.session.has_winner)
        self.card.update_buttons()
