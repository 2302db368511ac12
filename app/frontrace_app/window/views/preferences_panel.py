"""The decision maker's choices: their history, their combined weight and their strength."""

from msgspec import structs
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSlider, QSpinBox

from frontrace.api.drafts import contradictions, describe_choice
from frontrace.figures.picture import Picture
from frontrace.results.pictures import Slice, weight_map
from frontrace_app.window.plots.picture_view import PictureView
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.view import View
from frontrace_app.window.widgets import button, column, holder, label, row, tip

STRENGTHS = (0, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100)
_EMPTY = "No choice yet. Compare two configurations, and press “Prefer this” under the better one."


class PreferencesPanel(View):
    strength_moved = Signal(float)

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self._slice: Slice | None = None
        self._budget_for: object = None
        self.mapper = Latest(self)
        self.history = QListWidget()
        self.history.setAccessibleName("Choices, newest first")
        self.history.setWordWrap(True)
        self.history.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.history.setMinimumHeight(60)
        self.history.itemChanged.connect(self._switched)
        self.undo = self.action_button("undo", "Undo", "Undo the last change (Ctrl+Z)")
        self.warning = label()
        self.map = PictureView(compact=True)
        self.strength = QSlider(Qt.Orientation.Horizontal)
        self.strength.setAccessibleName("Strength of the choices")
        self.strength.setToolTip(
            "At 0 only overall quality counts. Higher values favour your choices."
        )
        self.strength.setRange(0, len(STRENGTHS) - 1)
        self.strength.setPageStep(3)
        self.strength.valueChanged.connect(self._strength_moved)
        self.strength.sliderReleased.connect(self._keep_strength)
        self._strength_text = label(wrap=False)
        self.budget = QSpinBox(minimum=1, maximum=10**8, singleStep=100)
        self.budget.setAccessibleName("Further budget")
        self.tune = button(
            "Tune for it", self._tune, "Race configurations against your choices", primary=True
        )
        self.state = self.action_button(
            "state", hint="Give a goal, or ask for the extremes, directly"
        )
        self._empty = label(_EMPTY, "hint")
        self._body = holder(
            column(
                (self.history, 2),
                self.warning,
                (self.map, 5),
                self._strength_text,
                self.strength,
                self.budget,
                self.tune,
            )
        )
        heading = row((label("Preferences", "title"), 1), self.undo)
        self.setLayout(column(heading, self._empty, self.state, (self._body, 100), 1, margin=8))
        session.scoring_changed.connect(self.invalidate)
        session.instance_changed.connect(self.invalidate)
        session.running_changed.connect(self._enable)

    def set_slice(self, cut: Slice | None) -> None:
        self._slice = cut
        self._draw_map()

    def refresh(self) -> None:
        contents, scoring = self.session.contents, self.session.scoring
        if contents is None:
            return
        self._empty.setVisible(not scoring.entries)
        self._body.setVisible(bool(scoring.entries))
        current = self.history.currentRow()
        self.history.clear()
        for number, choice in reversed(list(enumerate(scoring.entries, 1))):
            item = QListWidgetItem(f"{number}. {describe_choice(contents, choice)}")
            item.setCheckState(Qt.CheckState.Checked if choice.enabled else Qt.CheckState.Unchecked)
            item.setToolTip(
                tip("Each choice counts half as much as the next. Untick to ignore it.")
            )
            self.history.addItem(item)
        self.history.setCurrentRow(current)
        self.strength.blockSignals(True)
        self.strength.setValue(
            min(range(len(STRENGTHS)), key=lambda k: abs(STRENGTHS[k] - scoring.strength))
        )
        self.strength.blockSignals(False)
        self._strength_text.setText(f"Strength: {scoring.strength:g}")
        self.budget.setVisible(contents.scenario is not None)
        if contents.scenario and self._budget_for != contents.path:
            self._budget_for, tuning = contents.path, contents.scenario.tuning
            self.budget.setValue(round(tuning.time_budget or tuning.budget or 0))
            self.budget.setSuffix(" more seconds" if tuning.time_budget else " more runs")
        self._enable()
        self._draw_map()

    def _draw_map(self) -> None:
        contents, scoring, instance = (
            self.session.contents,
            self.session.scoring,
            self.session.instance,
        )
        if contents is None or not self.isVisible():
            return
        cut = self._slice if self._slice and len(self._slice.at) == len(contents.axes) else None

        def show(drawn: tuple[Picture | None, list[str]]) -> None:
            self.map.set_picture(drawn[0])
            self.warning.setText("\n".join(f"⚠ {sentence}" for sentence in drawn[1][-2:]))
            self.warning.setVisible(bool(drawn[1]))

        self.mapper.request(
            lambda: (
                weight_map(contents, scoring, instance, cut),
                contradictions(contents, scoring),
            ),
            show,
        )

    def _enable(self) -> None:
        for widget in (self.history, self.budget, self.tune):
            widget.setEnabled(self.session.can_edit)
        self.strength.setEnabled(self.session.can_edit and not self.session.scoring.published)

    def _tune(self) -> None:
        self.action_list.trigger("tune", self.budget.value())

    def _switched(self, item: QListWidgetItem) -> None:
        position = self.history.count() - 1 - self.history.row(item)
        scoring = self.session.scoring.switched(
            position, item.checkState() == Qt.CheckState.Checked
        )
        # Later, since the change rebuilds the list that is still handling this click.
        QTimer.singleShot(0, self, lambda: self.session.change_scoring(scoring, "Switch a choice"))

    def _strength_moved(self, position: int) -> None:
        self._strength_text.setText(f"Strength: {STRENGTHS[position]:g}")
        self.strength_moved.emit(STRENGTHS[position])
        if not self.strength.isSliderDown():
            self._keep_strength()

    def _keep_strength(self) -> None:
        scoring = structs.replace(
            self.session.scoring, strength=float(STRENGTHS[self.strength.value()])
        )
        self.session.change_scoring(scoring, "Change the strength")
