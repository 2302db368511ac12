"""What lies behind the verdict: the winner's arguments, the runs' scores and the tests."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QPlainTextEdit

from frontrace.figures import save_figure
from frontrace.reports import headed
from frontrace.results import Verdict, as_of, episode_in_force, stored_validation, tuning_result
from frontrace.storage import Contents
from frontrace_app.window.plots.figure_view import FigureView
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import (
    code_box,
    column,
    copy_button,
    fill_table,
    holder,
    label,
    row,
    table,
)


@dataclass(frozen=True, slots=True)
class _Tuning:
    arguments: str
    findings: str


class Details(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.reader = Latest(self)
        self.arguments = code_box("The winner's arguments", lines=2)
        copy = copy_button(self.arguments.toPlainText)
        self._winner = holder(row(label("Winner", "heading"), (self.arguments, 1), copy))
        self.boxes, self.standing = FigureView("Every run's score"), table("Each side's runs")
        self.findings = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.findings.setAccessibleName("Indicators and tests")
        figures = column((self.standing, 2), (self.findings, 3))
        self.setLayout(column(self._winner, (row((self.boxes, 2), (figures, 3)), 1)))

    def set_verdict(self, verdict: Verdict) -> None:
        fill_table(self.standing, headed(verdict.standing).header, verdict.standing.rows)
        self.standing.setVisible(bool(verdict.standing))
        if verdict.boxes:
            self.boxes.set_figure(verdict.boxes)
        else:
            self.boxes.clear("Validate to see the winner's runs beside its rivals'.")
        self.invalidate()

    def refresh(self) -> None:
        if self.session.is_open and self.session.opened.elites:
            self.reader.request(partial(_read, self.session.as_shown()), self._show)
        else:
            self.reader.cancel()
            self._show(_Tuning("", ""))

    def figures(self) -> Figures:
        return {"scores": partial(save_figure, self.boxes.figure)} if self.boxes.figure else {}

    def _show(self, tuning: _Tuning) -> None:
        self.arguments.setPlainText(tuning.arguments)
        self.findings.setPlainText(tuning.findings)
        for widget in (self._winner, self.findings):
            widget.setVisible(bool(tuning.findings))


def _read(contents: Contents) -> _Tuning:
    then = as_of(contents, episode_in_force(contents))
    result, validation = tuning_result(then), stored_validation(then)
    best, said = result.elites[0], validation.findings() if validation else []
    if len(result.pareto) > 1:
        said.append(f"{len(result.pareto)} configurations trade off; see Evidence, Pareto set.")
    if result.stopped:
        said.append(result.stops)
    if best.failed:
        said.append(f"In all, {best.name} failed in {best.failed:,} of its {best.runs:,} runs.")
    extra = sum(result.extra_runs.values())
    said.append(
        f"{result.runs:,} tuning runs, {result.failed:,} failed; method {result.method}, "
        f"seed {result.seed}." + f" Questions and checks took {extra:,} more runs." * bool(extra)
    )
    return _Tuning(best.arguments, "\n\n".join(filter(None, [*said, result.grid])))
