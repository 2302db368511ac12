"""What the answers so far imply, and what to do next."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from msgspec import structs
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSlider, QSpinBox

from frontrace.api import contradictions, describe_choice
from frontrace.figures import Picture
from frontrace.results import Slice, advice, learned, model_name, pending_question, weight_map
from frontrace.storage import Contents
from frontrace_app.window.plots.picture_view import PictureView
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.view import View
from frontrace_app.window.widgets import button, card, column, holder, label, row, tip

STRENGTHS = (0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100)
_HOW = (
    "Every spot in the picture is a result that you might want.\n\n"
    "Colour marks the results that one side reaches more often than the other. The stronger the "
    "colour, the surer the lead.\n\n"
    "Prefer the side whose coloured results matter more to you. Point at a spot to read it, and "
    "drag a box to look closer.\n\n"
    "You will see what your answer implies, and can undo it."
)


@dataclass(frozen=True, slots=True)
class _Implied:
    wishes: str
    advice: str = ""
    picture: Picture | None = None
    warnings: Sequence[str] = ()
    has_strength: bool = False


def _imply(contents: Contents, instance: int, cut: Slice | None) -> _Implied:
    picture = weight_map(contents, contents.scoring, instance, cut)
    return _Implied(
        learned(contents, instance) if picture else "No answer in force favours any results.",
        advice(contents, instance) if picture else "",
        picture,
        contradictions(contents, contents.scoring),
        model_name(contents) == "regions",
    )


class AnswersPanel(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self._slice: Slice | None = None
        self._budget_known = False
        self.mapper = Latest(self)
        self.history = QListWidget()
        self.history.setWordWrap(True)
        self.history.setAccessibleName("Your answers, newest first")
        self.history.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.history.setMinimumHeight(44)
        self.history.itemChanged.connect(self._switched)
        self.undo = self.action_button("undo", "Undo", "Undo the last change (Ctrl+Z)")
        self.wishes, self.advice, self.warning = label(), label(role="hint"), label(role="warning")
        self.map = PictureView(compact=True)
        self.map.setMaximumHeight(24 * self.fontMetrics().height())
        self.strength = QSlider(Qt.Orientation.Horizontal)
        self.strength.setAccessibleName("Strength of the answers")
        self.strength.setToolTip("At 0 only overall quality counts. More favours your answers.")
        self.strength.setRange(0, len(STRENGTHS) - 1)
        self.strength.setPageStep(3)
        self.strength.valueChanged.connect(self._strength_moved)
        self.strength.sliderReleased.connect(self._keep_strength)
        self._strength_text = label(wrap=False)
        self._strength_box = holder(row(self._strength_text, (self.strength, 1)))
        self.budget = QSpinBox(minimum=1, maximum=10**8, singleStep=100)
        self.budget.setAccessibleName("Further budget")
        self.tune = button(
            "Tune f&or it", self._tune, "Search for settings that suit", primary=True
        )
        decide = partial(actions.trigger, "show", "decide")
        self.decide = button("See the &recommendation", decide, primary=True)
        self.ask = button("Another &question", partial(actions.trigger, "ask"))
        self.state = self.action_button(
            "state", "State a &wish…", "Give a limit or a goal directly"
        )
        self._tuning = holder(row((self.budget, 1), (self.tune, 1)))
        self._how = holder(column(label("How to read it", "heading"), label(_HOW), 1))
        self._body = holder(
            column(
                row((label("What your answers imply", "heading"), 1), self.undo),
                card(column(self.wishes, self.warning, margin=10), "note"),
                (self.map, 5),
                (self.history, 1),
                self._strength_box,
                self.advice,
            )
        )
        others = row((self.ask, 1), (self.state, 1))
        parts = (self._how, 1), (self._body, 1), others, self._tuning, self.decide
        self.setLayout(column(card(column(*parts, margin=12))))
        self.setFixedWidth(22 * self.fontMetrics().height())
        session.scoring_changed.connect(self.invalidate)
        session.instance_changed.connect(self.invalidate)
        session.running_changed.connect(self._enable)

    def set_slice(self, cut: Slice | None) -> None:
        self._slice = cut
        self.invalidate()

    def propose_budget(self, budget: float) -> None:
        self.budget.setValue(round(budget))
        self._budget_known = True

    def forget(self) -> None:
        self._slice, self._budget_known = None, False
        self.mapper.cancel()
        self._show(_Implied("Working out what you want…"))

    def refresh(self) -> None:
        contents, scoring = self.session.contents, self.session.scoring
        if contents is None or len(contents.axes) < 2:
            return
        answered, scenario = bool(scoring.entries), contents.scenario
        self._how.setVisible(not answered)
        self._body.setVisible(answered)
        tuned = self.session.as_shown().is_up_to_date and bool(contents.stages[-1].ending)
        self._tuning.setVisible(answered and scenario is not None and not tuned)
        self.decide.setVisible(answered and scenario is None)
        prepared = pending_question(contents, self.session.instance) or not contents.elites
        self.ask.setText("Another &question" if answered else "Find a good &question")
        self.ask.setVisible(answered or not prepared)
        self._list_answers(contents)
        self.strength.blockSignals(True)
        self.strength.setValue(
            min(range(len(STRENGTHS)), key=lambda k: abs(STRENGTHS[k] - scoring.strength))
        )
        self.strength.blockSignals(False)
        self._strength_text.setText(f"Strength {scoring.strength:g}")
        if scenario:
            self.budget.setSuffix(" more seconds" if scenario.tuning.time_budget else " more runs")
            if not self._budget_known:
                self.propose_budget(scenario.tuning.time_budget or scenario.tuning.budget or 0)
        self._enable()
        if answered:
            imply = partial(_imply, self.session.as_shown(), self.session.instance, self._slice)
            self.mapper.request(imply, self._show)
        else:
            self.mapper.cancel()
            self._show(_Implied("Working out what you want…"))

    def _list_answers(self, contents: Contents) -> None:
        current = self.history.currentRow()
        self.history.clear()
        for number, choice in reversed(list(enumerate(self.session.scoring.entries, 1))):
            item = QListWidgetItem(f"{number}. {describe_choice(contents, choice)}")
            item.setCheckState(Qt.CheckState.Checked if choice.enabled else Qt.CheckState.Unchecked)
            item.setToolTip(tip("Untick an answer to ignore it."))
            self.history.addItem(item)
        self.history.setCurrentRow(current)

    def _show(self, implied: _Implied) -> None:
        self.wishes.setText(implied.wishes)
        self.advice.setText(implied.advice)
        self.map.set_picture(implied.picture)
        self.warning.setText("\n".join(implied.warnings[-2:]))
        self.warning.setVisible(bool(implied.warnings))
        self._strength_box.setVisible(implied.has_strength)

    def _enable(self) -> None:
        for widget in (self.history, self.budget, self.tune, self.strength, self.ask):
            widget.setEnabled(self.session.can_edit)

    def _tune(self) -> None:
        self.action_list.trigger("tune", self.budget.value())

    def _switched(self, item: QListWidgetItem) -> None:
        position = self.history.count() - 1 - self.history.row(item)
        scoring = self.session.scoring.switched(
            position, item.checkState() == Qt.CheckState.Checked
        )
        # Later, since the change rebuilds the list that is still handling this click.
        QTimer.singleShot(0, self, lambda: self.session.change_scoring(scoring, "Switch an answer"))

    def _strength_moved(self, position: int) -> None:
        self._strength_text.setText(f"Strength {STRENGTHS[position]:g}")
        if not self.strength.isSliderDown():
            self._keep_strength()

    def _keep_strength(self) -> None:
        strength = float(STRENGTHS[self.strength.value()])
        scoring = structs.replace(self.session.scoring.with_model("regions"), strength=strength)
        self.session.change_scoring(scoring, "Change the strength")
