"""What an archive is about, and the ways to correct it."""

import shlex
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QHeaderView

from frontrace.quantities import counted, readable
from frontrace.running import NO_INSTANCE
from frontrace.spaces import Parameter
from frontrace.storage import Contents
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.view import View
from frontrace_app.window.widgets import (
    button,
    card,
    column,
    combo,
    fill_combo,
    fill_table,
    holder,
    label,
    row,
    table,
)

_MOST_NAMED = 6
_KINDS = {"i": "whole number", "r": "number", "c": "choice", "o": "ordered choice"}
_WAYS = (("Lower is better", False), ("Higher is better", True))
_TUNED = "To correct a range or a direction, change the set-up. The runs that still apply are kept."
_IMPORTED = "Check each direction: every comparison rests on it."


class SetUpView(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.title, self.hint = label(role="title"), label(role="hint")
        self.facts, self.directions = QFormLayout(), QFormLayout()
        for form in (self.facts, self.directions):
            form.setHorizontalSpacing(24)
            form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.ExpandingFieldsGrow)
        self.facts.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.parameters = table("Parameters")
        self.build_on = self.action_button("build_on", "Change the set-up and go on…")
        self.attach = self.action_button("tune", "Tune a program on these…")
        self.more = self.action_button("import", "Import more…")
        self.next = button("Continue", partial(actions.trigger, "show", "next"), primary=True)
        aims = column(label("Objectives", "heading"), self.directions, self.hint, margin=16)
        page = column(
            self.title,
            card(column(self.facts, margin=16)),
            card(aims),
            (self.parameters, 100),
            row(self.build_on, self.attach, self.more, 1, self.next),
            1,
        )
        body = holder(page)
        body.setMaximumWidth(960)
        self.setLayout(row(1, (body, 100), 1, margin=12))
        session.running_changed.connect(self.invalidate)

    def refresh(self) -> None:
        if (contents := self.session.contents) is None:
            return
        scenario = contents.scenario
        self.title.setText("What is being tuned" if scenario else "What was imported")
        self.hint.setText(_TUNED if scenario else _IMPORTED)
        for form in (self.facts, self.directions):
            while form.rowCount():
                form.removeRow(0)
        for name, text in _facts(contents).items():
            value = label(text)
            value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self.facts.addRow(label(name, "hint", wrap=False), value)
        for objective in contents.header.objectives:
            turn = partial(self._turn, objective.name, objective.maximise)
            box = combo(f"Direction of {objective.name}", lambda: None, 16)
            fill_combo(box, _WAYS, objective.maximise)
            box.activated.connect(turn, Qt.ConnectionType.QueuedConnection)
            box.setEnabled(self.session.can_edit)
            way = label(box.currentText(), wrap=False) if scenario else box
            self.directions.addRow(label(objective.name, wrap=False), way)
        if not contents.header.objectives:
            self.directions.addRow(label("cost"), label(_WAYS[0][0], wrap=False))
        for widget in (self.parameters, self.build_on):
            widget.setVisible(scenario is not None)
        for widget in (self.attach, self.more):
            widget.setVisible(scenario is None)
        if scenario:
            own = scenario.initial[0] if scenario.initial else {}
            rows = [
                (p.name, _KINDS[p.kind] + ", log scale" * p.log, _range(p), own.get(p.name))
                for p in scenario.space.parameters
            ]
            fill_table(self.parameters, ["Parameter", "Kind", "Range", "Your setting"], rows)
            self.parameters.setColumnHidden(3, not own)
            header = self.parameters.horizontalHeader()
            header.setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
            rows_height = self.parameters.verticalHeader().length()
            self.parameters.setMaximumHeight(header.sizeHint().height() + rows_height + 4)

    def _turn(self, name: str, was: bool, position: int) -> None:
        turn = partial(self.session.archive.set_direction, name)
        if _WAYS[position][1] != was:
            do, undo = partial(turn, maximise=not was), partial(turn, maximise=was)
            self.session.edit("Change a direction", do, undo)


def _range(parameter: Parameter) -> str:
    if parameter.levels or parameter.dependent:
        return parameter.domain_text
    return f"{readable(parameter.low)} to {readable(parameter.high)}"


def _facts(contents: Contents) -> dict[str, str]:
    facts = {}
    if scenario := contents.scenario:
        target, unit = scenario.target, "seconds" if scenario.tuning.time_budget else "runs"
        facts["Program"] = target.function or target.callable or shlex.join(target.command)
        facts["Budget"] = f"{contents.budget:,.0f} {unit}"
    if sources := contents.header.sources:
        facts["Files"] = _some([source.path for source in sources], 2)
    if set(contents.instances) - {"", NO_INSTANCE.name}:
        facts["Instances"] = _some(list(contents.instances), _MOST_NAMED)
    count = len(contents.by_configuration)
    facts["Runs"] = f"{len(contents.runs):,}, of {counted(count, 'configuration')}"
    by_runs = scenario and not scenario.tuning.time_budget
    if by_runs and (spent := contents.spent()) < len(contents.runs):
        facts["Runs"] += f". The budget counts only the {spent:,} that tuned."
    return facts | {"Saved in": str(contents.path)}


def _some(names: list[str], most: int) -> str:
    more = f", and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
