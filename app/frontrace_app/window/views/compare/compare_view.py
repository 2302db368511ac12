"""Going through the pairs, and choosing a side."""

from functools import partial

import numpy as np
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMessageBox, QStackedWidget

from frontrace import FrontraceError
from frontrace.api import describe_choice, make_choice
from frontrace.preferences import Area, Choice, Side
from frontrace.results import ENOUGH_RUNS, Compared, can_top_up, compare, differences, questions
from frontrace_app.window.icons import icon
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest, counter
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.compare.answers_panel import AnswersPanel
from frontrace_app.window.views.compare.difference_pane import DifferencePane
from frontrace_app.window.views.compare.gallery import Gallery
from frontrace_app.window.views.compare.sides import SideControls
from frontrace_app.window.views.instance_box import InstanceBox
from frontrace_app.window.views.plans.point_details import show_point
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import button, column, fill_combo, holder, label, row

_MOST_LISTED = 300
_REACH = 0.015  # How near a click must be to a point, as a share of the view.
_SIDES: tuple[Side, Side] = ("left", "right")
_QUESTION = "Which results would you rather have?"


class CompareView(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self._pairs: list[tuple[int, int, float]] = []
        self._pair: tuple[int, int] | None = None
        self._ranked_for: object = None
        self.ranker, self.comparer, self.chooser = Latest(self), Latest(self), Latest(self)
        self.previous = button(
            "", lambda: self._step(-1), "Previous pair", icon="mdi6.chevron-left"
        )
        self.next = button("", lambda: self._step(1), "Next pair", icon="mdi6.chevron-right")
        self.previous.setAccessibleName("Previous pair")
        self.next.setAccessibleName("Next pair")
        self.position = label(role="hint", wrap=False)
        self.all_pairs = button("&All pairs", self._toggle_gallery)
        self.all_pairs.setCheckable(True)
        instances = InstanceBox(session)
        self.top_up = button(
            "Add r&uns",
            self._top_up,
            f"Few runs can mislead. Bring both to {ENOUGH_RUNS} fresh runs.",
        )
        self.pane, self.gallery = DifferencePane(), Gallery()
        self.slices = self.pane.slices
        self.left, self.right = (
            SideControls(side, partial(self._prefer, side), self._picked, partial(self._inspect, k))
            for k, side in enumerate(_SIDES)
        )
        self.prefer_left, self.prefer_right = self.left.prefer, self.right.prefer
        self.neither = button("&Neither", partial(self._prefer, "neither"), "They suit me alike")
        self.neither.setMinimumHeight(self.prefer_left.minimumHeight())
        self.answers, self.story = AnswersPanel(session, actions), label(role="hint")
        sides = row((self.left, 1), column(self.neither, 1), (self.right, 1))
        sides.setSpacing(24)
        self._pages = QStackedWidget()
        self._pages.addWidget(holder(column((self.pane, 1), sides)))
        self._pages.addWidget(self.gallery)
        self._title = label(_QUESTION, "title")
        pairs = row(instances, self.previous, self.position, self.next, self.all_pairs)
        top = row((self._title, 1), self.top_up, pairs, self.pane.options)
        body = row((column(self.story, (self._pages, 1)), 1), self.answers)
        self.setLayout(column(top, (body, 1), margin=12))
        self.slices.moved.connect(lambda: self.answers.set_slice(self.slices.slice()))
        self.pane.plot.clicked.connect(self._show_point)
        self.pane.judged.connect(self._enable)
        self.pane.save_wanted.connect(actions["save_figure"].trigger)
        self.gallery.picked.connect(self.show_pair)
        self.pane.described.connect(self.session.said.emit)
        session.instance_changed.connect(self.invalidate)
        session.running_changed.connect(self._enable)
        session.scoring_changed.connect(self._enable)

    def figures(self) -> Figures:
        return self.pane.figures()

    def forget(self) -> None:
        self._pair, self._ranked_for, self._pairs = None, None, []
        for work in (self.ranker, self.comparer, self.chooser):
            work.cancel()
        self.pane.show_message("Looking for the best question…")
        self.all_pairs.setChecked(False)
        self._toggle_gallery()
        for side in (self.left, self.right):
            side.box.clear()
            side.show_differences("")

    def offer_first_pair(self) -> None:
        self.forget()
        self.invalidate()

    def show_pair(self, left: int, right: int) -> None:
        """Compare two configurations, on another instance if they have not both run on this one."""
        contents = self.session.contents
        assert contents
        self._pair = left, right
        self.all_pairs.setChecked(False)
        self._toggle_gallery()
        group = contents.groups.get(self.session.instance, {})
        instance = self.session.instance if left in group and right in group else None

        def work() -> Compared:
            compared = compare(contents, left, right, instance)
            # Load the compiled code behind the verdict and the crosshair on this thread.
            _ = compared.extremes, compared.describe_point(np.array(compared.box.ref))
            return compared

        self.comparer.request(work, self._show, self._explain)
        self._enable()

    def refresh(self) -> None:
        if not self.session.is_open or len(self.session.opened.axes) < 2:
            return
        contents, instance = self.session.as_shown(), self.session.instance
        self.story.setText(self.session.story)
        self.story.setVisible(bool(self.session.story) and not self.session.scoring.entries)
        group = contents.groups.get(instance, {})
        if self._pair and not all(side in group for side in self._pair):
            self._pair = None
        if self._pair:
            self.show_pair(*self._pair)
        if (wanted := (contents.axes, instance, len(contents.runs))) != self._ranked_for:
            self._pairs = []
            self.ranker.request(
                lambda: questions(contents, instance, counter("Ranking pairs")),
                partial(self._offer, wanted),
                self._explain,
            )
        self._enable()

    def _offer(self, wanted: object, pairs: list[tuple[int, int, float]]) -> None:
        self._pairs, self._ranked_for = pairs, wanted
        if self._pair is None and pairs:
            self.show_pair(*pairs[0][:2])
        elif self._pair is None:
            few = "Comparing needs two configurations with runs. Import results, or tune."
            self.pane.show_message("Running the target…" if self.session.running else few)
        self._enable()

    def _show(self, compared: Compared) -> None:
        self.session.pick_instance(compared.instance)
        self.pane.show_compared(compared)
        contents = compared.contents
        group = contents.groups[compared.instance]
        listed = {
            compared.left,
            compared.right,
            *sorted(group, key=lambda c: -len(group[c]))[:_MOST_LISTED],
        }
        order = dict.fromkeys([*contents.elites, *sorted(listed, key=lambda c: -len(group[c]))])
        names = [(contents.name(c), c) for c in order if c in group]
        pair = compared.left, compared.right
        for side, own, other in ((self.left, *pair), (self.right, *pair[::-1])):
            fill_combo(side.box, names, own)
            said = differences(contents, own, other)
            side.show_differences("" if said.replace(" ", "") == contents.name(own) else said)
        self._enable()

    def _explain(self, error: Exception) -> None:
        if not isinstance(error, FrontraceError):
            raise error
        self.pane.show_message(str(error))
        self._enable()

    def _place(self) -> int | None:
        pair = self._pair or ()
        places = (k for k, (a, b, _) in enumerate(self._pairs) if a in pair and b in pair)
        return next(places, None)

    def _enable(self) -> None:
        place, compared, count = self._place(), self.pane.compared, len(self._pairs)
        self.position.setText(
            f"{count:,} pairs" if place is None else f"Pair {place + 1} of {count:,}"
        )
        self.previous.setEnabled(bool(place))
        self.next.setEnabled(count > (0 if place is None else place + 1))
        self.all_pairs.setEnabled(count > 1)
        test = self.pane.test
        leads = compared.leads(test) if compared and test else (None, None)
        for side, lead in zip((self.left, self.right), leads, strict=True):
            side.show_lead(lead)
            side.details.setEnabled(compared is not None)
        given, due = self._answer_given(), self.session.question_due
        asked = f"{due.capitalize()}: {_QUESTION.lower()}" if due and not given else _QUESTION
        if due and not given and "none" in leads:
            asked = "Nothing to weigh in this pair. Find a good question."
        self._title.setText("Making more runs first…" if self.session.running else asked)
        buttons = {"left": self.prefer_left, "neither": self.neither, "right": self.prefer_right}
        for name, widget in buttons.items():
            tick = icon("mdi6.check-bold", "ink" if name == "neither" else "paper")
            widget.setIcon(tick if given and given.enabled and given.side == name else QIcon())
            widget.setEnabled(compared is not None and self.session.can_edit)
        self.top_up.setEnabled(self.session.can_edit)
        self.top_up.setVisible(
            compared is not None
            and any(
                can_top_up(compared.contents, c, compared.instance)
                for c in (compared.left, compared.right)
            )
        )

    def _step(self, step: int) -> None:
        place = self._place()
        self.show_pair(*self._pairs[0 if place is None else place + step][:2])

    def _picked(self) -> None:
        self.show_pair(self.left.box.currentData(), self.right.box.currentData())

    def _inspect(self, side: int) -> None:
        if compared := self.pane.compared:
            pair = compared.left, compared.right
            self.action_list.trigger("inspect", pair[side], pair[1 - side])

    def _show_point(self, point: tuple[float, float]) -> None:
        if (compared := self.pane.compared) and (cut := self.slices.slice()):
            x, y = ((high - low) * _REACH for low, high in self.pane.plot.view())
            pair = compared.left, compared.right
            show_point(self, self.session, compared.instance, pair, point, (x, y), cut.axes)

    def _toggle_gallery(self) -> None:
        self._pages.setCurrentIndex(self.all_pairs.isChecked())
        self.gallery.painter.cancel()
        if self.all_pairs.isChecked() and self.session.contents:
            self.gallery.show_pairs(
                self.session.contents, self.session.instance, self._pairs, self._place()
            )
            self.gallery.setFocus()

    def _top_up(self) -> None:
        if compared := self.pane.compared:
            self.action_list.trigger("top_up", [compared.left, compared.right], compared.instance)

    def _prefer(self, side: Side) -> None:
        compared, area, shown_plot = self.pane.compared, self.pane.area, self.pane.shown_plot
        assert compared
        if area is None and side != "neither" and (zoomed := self.pane.zoomed_area):
            agreed, area = self._ask_where(zoomed)
            if not agreed:
                return

        def record(choice: Choice) -> None:
            scoring = self.session.scoring
            last = self._answer_given()
            if last and last.area == choice.area:  # A change of mind, not a second answer.
                scoring = scoring.without(len(scoring.choices) - 1)
            if not last or last.unseen != choice.unseen:
                self.session.change_scoring(scoring.with_choice(choice), "Answer")
            self.session.said.emit(f"You prefer {describe_choice(compared.contents, choice)}.")

        self.chooser.request(lambda: make_choice(compared, side, area, shown_plot), record)

    def _answer_given(self) -> Choice | None:
        """Return the latest answer, if it is to the question on show."""
        compared = self.pane.compared
        shown = compared and (compared.left_runs, compared.right_runs)
        latest = self.session.scoring.choices[-1:]
        return next((c for c in latest if (c.left_runs, c.right_runs) == shown), None)

    def _ask_where(self, zoomed: Area) -> tuple[bool, Area | None]:
        """Return whether to go on, and the area that the answer is about."""
        question = "You have zoomed in. Do you prefer this side only here, or everywhere?"
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Where?", question, parent=self)
        here = box.addButton("Only &here", QMessageBox.ButtonRole.AcceptRole)
        everywhere = box.addButton("&Everywhere", QMessageBox.ButtonRole.AcceptRole)
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.setDefaultButton(here)
        box.exec()
        box.deleteLater()
        clicked = box.clickedButton()
        return clicked in (here, everywhere), zoomed if clicked is here else None
