"""The winner, and what it gained and cost."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea

from frontrace.explanations.contrasts import Contrast, contrasts
from frontrace.figures.render.export import save_figure
from frontrace.results.evidence import TALLY, numbered, tally
from frontrace.results.tuning_result import TuningResult, tuning_result
from frontrace.results.validating import stored_validation
from frontrace.results.validation_result import Validation
from frontrace.storage.contents import Contents
from frontrace_app.window.plots.figure_view import FigureView
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import (
    button,
    card,
    code_box,
    column,
    copy_button,
    fill_table,
    holder,
    label,
    row,
    table,
)

_NO_WINNER = "No result yet. Choose a side under Compare and tune for it, or start under Race."
_UNVALIDATED = (
    "Validate to see what it gains over the baseline, on runs that played no part in tuning."
)
_STALE = "Your choices or metric have changed since this tuning. Tune again to act on them."


class Summary(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self._pair: tuple[int, int] | None = None
        self._contrasts: list[Contrast] = []
        self.reader = Latest(self)
        self.winner, self.findings, self._remark = label(role="title"), label(), label(role="hint")
        self.findings.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.findings.setAlignment(Qt.AlignmentFlag.AlignTop)
        findings = QScrollArea(widgetResizable=True)
        findings.setFrameShape(QFrame.Shape.NoFrame)
        findings.setWidget(self.findings)
        findings.viewport().setAutoFillBackground(False)
        self.findings.setAutoFillBackground(False)
        self.arguments = code_box("The winner's arguments", lines=2)
        copy = copy_button(self.arguments.toPlainText)
        self.validate = self.action_button("validate", "Va&lidate", primary=True)
        self.compare = button("&Compare with the baseline", self._compare)
        self.ask = self.action_button(
            "ask",
            "&Ask me the next question",
            "Find the two configurations that differ most, and add runs to them",
        )
        self.plots = [FigureView("Box plot"), FigureView("Box plot")]
        self.verdicts = [label(role="hint") for _ in self.plots]
        self.elites = table("The best configurations")
        self.elites.setMinimumHeight(80)
        top = column(
            self.winner,
            row((self.arguments, 1), copy),
            (findings, 1),
            row(self.validate, self.compare, self.ask, 1),
            margin=14,
        )
        plots = row(*((plot, 1) for plot in self.plots))
        verdicts = row(*((verdict, 1) for verdict in self.verdicts))
        self._boxes = holder(column((plots, 1), verdicts))
        self._body = holder(
            column((card(top), 7), (self._boxes, 4), (self.elites, 2), self._remark)
        )
        self._empty = label(_NO_WINNER, "hint")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._body.hide()
        self.setLayout(column((self._empty, 1), (self._body, 1), margin=8))
        session.scoring_changed.connect(self.invalidate)

    def refresh(self) -> None:
        contents = self.session.contents
        if contents is None or not contents.elites:
            self.reader.cancel()
            self._body.hide()
            self._empty.show()
            return
        self.reader.request(
            lambda: (tuning_result(contents), stored_validation(contents)),
            lambda found: self._show(contents, *found),
        )

    def figures(self) -> Figures:
        shown = self._contrasts if self._body.isVisible() else []
        return {each.measure: partial(save_figure, each.plot()) for each in shown}

    def _show(
        self, contents: Contents, result: TuningResult, validation: Validation | None
    ) -> None:
        best, has_fronts = result.elites[0], len(contents.axes) > 1
        self.winner.setText(f"{'Winner' if result.ending else 'Leading so far'}: {best.name}")
        self.arguments.setPlainText(best.arguments)
        findings = validation.findings() if validation else [_UNVALIDATED]
        if len(result.pareto) > 1:
            findings.append(f"{len(result.pareto)} configurations trade off; see Pareto set.")
        if result.grid:
            findings.append(result.grid)
        if best.failed:
            findings.append(
                f"⚠ In all, {best.name} failed in {best.failed} of its {best.runs} runs."
            )
        if contents.stages[-1].scoring != self.session.scoring.in_force():
            findings.append(f"⚠ {_STALE}")
        self.findings.setText("\n".join(findings))
        self.validate.setVisible(validation is None)
        self.ask.setVisible(has_fronts)
        self._pair = None
        if validation and has_fronts and validation.baseline.name != best.name:
            self._pair = contents.find_configuration(validation.baseline.name), contents.elites[0]
        self.compare.setVisible(self._pair is not None)
        self._plot(validation)
        header = ["Elite", *map(str.capitalize, TALLY), *best.values]
        rows = [
            (
                e.name,
                *tally(contents, numbered(contents, contents.by_configuration[c])),
                *e.values.values(),
            )
            for c, e in zip(contents.elites, result.elites, strict=True)
        ]
        fill_table(self.elites, header, rows)
        extra = ", ".join(f"{count:,} {purpose}" for purpose, count in result.extra_runs.items())
        self._remark.setText(
            f"{result.runs:,} tuning runs, {result.failed:,} failed; method {result.method}, "
            f"seed {result.seed}." + (f" Extra runs: {extra}." if extra else "")
        )
        self._empty.hide()
        self._body.show()

    def _plot(self, validation: Validation | None) -> None:
        self._contrasts = found = contrasts(validation) if validation else []
        self._boxes.setVisible(bool(found))
        for position, widgets in enumerate(zip(self.plots, self.verdicts, strict=True)):
            for widget in widgets:
                widget.setVisible(position < len(found))
        for plot, verdict, contrast in zip(self.plots, self.verdicts, found, strict=False):
            plot.set_figure(contrast.plot())
            verdict.setText(contrast.verdict)

    def _compare(self) -> None:
        if self._pair:
            self.pair_wanted.emit(*self._pair)
