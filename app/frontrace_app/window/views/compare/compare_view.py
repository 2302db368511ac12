"""Going through the pairs, and choosing a side."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QStackedWidget

from frontrace.api.drafts import describe_choice, make_choice
from frontrace.errors import FrontraceError
from frontrace.preferences.answers import Choice, Side
from frontrace.results.comparing import ENOUGH_RUNS, Compared, compare
from frontrace.results.questions import can_top_up, questions
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest, counter
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.compare.difference_pane import DifferencePane
from frontrace_app.window.views.compare.gallery import Gallery
from frontrace_app.window.views.instance_box import InstanceBox
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import button, column, combo, fill_combo, holder, label, row

_MOST_LISTED = 300
_HOW = (
    "Shading marks results that one side reaches more often. Drag to zoom in, then prefer the side "
    "whose results matter more to you."
)


class CompareView(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self._pairs: list[tuple[int, int, float]] = []
        self._pair: tuple[int, int] | None = None
        self._ranked_for: object = None
        self._path: object = None
        self.ranker, self.comparer, self.chooser = Latest(self), Latest(self), Latest(self)
        self.previous = button("‹", lambda: self._step(-1), "The previous pair")
        self.next = button("›", lambda: self._step(1), "The next pair")
        self.previous.setAccessibleName("Previous pair")
        self.next.setAccessibleName("Next pair")
        self.position = label(wrap=False)
        self.all_pairs = button("&All pairs", self._toggle_gallery)
        self.all_pairs.setCheckable(True)
        instances = InstanceBox(session)
        self.top_up = button(
            "Add &runs",
            self._top_up,
            f"Few runs can mislead. Bring both to {ENOUGH_RUNS} fresh runs.",
        )
        self.pane, self.gallery = DifferencePane(), Gallery()
        self.slices = self.pane.slices
        self.left = combo("Left configuration", self._picked, 14)
        self.prefer_left = button("Prefer this", lambda: self._prefer("left"), side="left")
        self.neither = button(
            "&Neither",
            lambda: self._prefer("neither"),
            "Record that neither is better, and move on",
        )
        self.prefer_right = button("Prefer this", lambda: self._prefer("right"), side="right")
        self.right = combo("Right configuration", self._picked, 14)
        self.prefer_left.setAccessibleName("Prefer the left side")
        self.prefer_right.setAccessibleName("Prefer the right side")
        answers = row(
            2, self.left, self.prefer_left, 2, self.neither, 2, self.prefer_right, self.right, 2
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(holder(column((self.pane, 1), label(_HOW, "hint"), answers)))
        self._pages.addWidget(self.gallery)
        pairs = row(self.previous, self.position, self.next, self.all_pairs, instances)
        tools = row(self.top_up, self.pane.mark, self.pane.options)
        self.setLayout(column(row(pairs, 1, tools), (self._pages, 1), margin=8))
        self.pane.save_wanted.connect(actions["save_figure"].trigger)
        self.gallery.picked.connect(self.show_pair)
        self.pane.described.connect(self.session.said.emit)
        session.instance_changed.connect(self.invalidate)
        session.running_changed.connect(self._enable)

    def figures(self) -> Figures:
        return self.pane.figures()

    def offer_first_pair(self) -> None:
        self._pair = self._ranked_for = None
        self.invalidate()

    def show_pair(self, left: int, right: int) -> None:
        """Compare two configurations, on another instance if they have not both run on this one."""
        contents = self.session.contents
        assert contents
        self._pair, self._path = (left, right), contents.path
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
        contents, instance = self.session.contents, self.session.instance
        if contents is None or len(contents.axes) < 2:
            return
        if contents.path != self._path:
            self._pair, self._path = None, contents.path
            self.pane.show_message("Working…")
        group = contents.groups.get(instance, {})
        if self._pair and not all(side in group for side in self._pair):
            self._pair = None
        if self._pair:
            self.show_pair(*self._pair)
        if (wanted := (contents.path, instance, len(contents.runs))) != self._ranked_for:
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
        for box, side in ((self.left, compared.left), (self.right, compared.right)):
            fill_combo(box, ((contents.name(c), c) for c in sorted(listed)), side)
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
        for widget in (self.prefer_left, self.neither, self.prefer_right):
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
        self.show_pair(self.left.currentData(), self.right.currentData())

    def _toggle_gallery(self) -> None:
        self._pages.setCurrentIndex(self.all_pairs.isChecked())
        self.gallery.painter.cancel()
        if self.all_pairs.isChecked() and self.session.contents:
            self.gallery.show_pairs(self.session.contents, self.session.instance, self._pairs)
            self.gallery.setFocus()

    def _top_up(self) -> None:
        if compared := self.pane.compared:
            self.action_list.trigger("top_up", [compared.left, compared.right], compared.instance)

    def _prefer(self, side: Side) -> None:
        compared, area, sight = self.pane.compared, self.pane.area, self.pane.sight
        assert compared

        def record(choice: Choice) -> None:
            scoring = self.session.scoring
            if not scoring.choices or scoring.choices[-1].unseen != choice.unseen:
                self.session.change_scoring(scoring.with_choice(choice), "Choose a side")
            chosen = describe_choice(compared.contents, choice)
            if side != "neither":
                advice = "Now press “Tune for it”, or compare more pairs."
            elif self.next.isEnabled():
                advice = "Here is the next pair."
                self._step(1)
            else:
                advice = "That was the last pair."
            self.session.said.emit(f"You prefer {chosen}. {advice}")

        self.chooser.request(lambda: make_choice(compared, side, area, sight), record)
