"""The Pareto set of configurations: look at one, or compare two."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker
from PySide6.QtWidgets import QAbstractItemView, QCheckBox

from frontrace.algorithms import extra_figure
from frontrace.figures import Chart, Curve, Diagram, save_figure
from frontrace.results import (
    TALLY,
    Overview,
    Phase,
    TradeOff,
    deciding_phase,
    describe_boxes,
    has_trade_off,
    on_instances,
    overview_of,
    phases,
    trade_off,
    value_groups,
)
from frontrace.storage import Contents
from frontrace_app.window.plots.curves import CurvePlot
from frontrace_app.window.plots.figure_view import FigureView
from frontrace_app.window.plots.trade_off_plot import TradeOffPlot
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import (
    button,
    column,
    combo,
    fill_combo,
    fill_table,
    label,
    row,
    table,
)

_MOST_ROWS = 200
_HINT = "Click two points to see them side by side; Ctrl+click also opens their comparison."


@dataclass(frozen=True, slots=True)
class _Snapshot:
    contents: Contents
    phases: list[Phase]
    found: TradeOff | None
    parameters: dict[int, str]


def _take_snapshot(contents: Contents, phase: Phase | None) -> _Snapshot:
    held, space = phases(contents), contents.require_scenario().space
    found = trade_off(contents, phase if phase and phase in held else deciding_phase(contents))
    tuned = {k: each.name for k, each in enumerate(space.parameters) if not each.fixed}
    return _Snapshot(contents, held, found, tuned)


class ParetoPage(View):
    """`picked` holds the last two configurations clicked, the earlier first."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self._snapshot: _Snapshot | None = None
        self._phase: Phase | None = None
        self.picked: list[int] = []
        self._listed: list[int] = []
        self.reader, self.painter = Latest(self), Latest(self)
        self.phase = combo("Whose runs to show", self._pick_phase, 12)
        self.across, self.up = combo("Across", self._plot), combo("Up", self._plot)
        self.colour = combo("Colour by a parameter", self._plot, 18)
        self.everything = QCheckBox("Show &all")
        self.everything.setToolTip("Widen the view to the worst configurations")
        self.everything.toggled.connect(self._plot)
        self.compare = button("&Compare the two", self._compare, primary=True)
        self.plot, self.fronts, self.course = (
            TradeOffPlot(),
            CurvePlot(),
            FigureView("The course of a run"),
        )
        self.course.setFixedHeight(8 * self.fontMetrics().height())
        self.course.hide()
        self.fronts.setAccessibleName("Fronts of the chosen configurations")
        self.table = table("The Pareto set")
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.setMinimumHeight(90)
        self.remark = label(role="hint")
        self.plot.clicked.connect(self._clicked)
        self.table.itemSelectionChanged.connect(self._rows_selected)
        top = row(self.phase, self.across, self.up, self.colour, self.everything, 1, self.compare)
        plots = row((self.plot, 5), (self.fronts, 4))
        self.setLayout(
            column(top, (plots, 5), self.course, (self.table, 2), self.remark, margin=12)
        )
        session.scoring_changed.connect(self.invalidate)

    def forget(self) -> None:
        self.reader.cancel()
        self._snapshot, self._phase, self.picked = None, None, []
        self.table.setRowCount(0)
        self.remark.clear()

    def refresh(self) -> None:
        contents = self.session.contents
        if contents and has_trade_off(contents):
            phase = self._phase
            self.reader.request(lambda: _take_snapshot(contents, phase), self._show)

    def figures(self) -> Figures:
        if not self._snapshot or not (found := self._snapshot.found):
            return {}
        x, y = self.across.currentData(), self.up.currentData()
        parts = {"Pareto set": found.means[: found.size], "Others": found.means[found.size :]}
        curves = tuple(Curve(name, part[:, x], part[:, y]) for name, part in parts.items())
        chart = Chart(curves, found.labels[x], found.labels[y], marks="dots")
        return {"pareto": partial(save_figure, chart)}

    def _pick_phase(self) -> None:
        self._phase = self.phase.currentData()
        self.refresh()

    def _show(self, snapshot: _Snapshot) -> None:
        self._snapshot, found = snapshot, snapshot.found
        shown = found.phase if found else self._phase
        fill_combo(self.phase, ((f"{p.capitalize()} runs", p) for p in snapshot.phases), shown)
        if found is None:
            self.remark.setText("No run of this phase succeeded. Pick another.")
            return
        for box, usual in ((self.across, 0), (self.up, 1)):
            current = box.currentData() if box.count() == len(found.labels) else usual
            fill_combo(box, ((text, k) for k, text in enumerate(found.labels)), current)
            box.setVisible(len(found.labels) > 2)
        colourings = ((f"Colour by {name}", k) for k, name in snapshot.parameters.items())
        fill_combo(self.colour, [("One colour", None), *colourings], self.colour.currentData())
        self.picked = [c for c in self.picked if c in found.configurations] or [found.pareto[0]]
        where = on_instances(found.instances)
        boxes = f" {describe_boxes(found.boxes)}" if found.boxes else ""
        fewer = (
            " Most small points rest on fewer, so are less sure."
            if found.phase == "training"
            else ""
        )
        self.remark.setText(
            f"The {found.size} large points are nondominated, over {found.entries} {found.phase} "
            f"{'runs' if found.entries > 1 else 'run'} each{where}.{fewer}{boxes}\n{_HINT}"
        )
        self._plot()
        self._show_picked()

    def _plot(self) -> None:
        if not self._snapshot or not (found := self._snapshot.found):
            return
        axes, parameter = (
            [self.across.currentData(), self.up.currentData()],
            self.colour.currentData(),
        )
        everything = self.everything.isChecked() or found.phase != "training"
        self.everything.setVisible(found.phase == "training")
        labels = [found.labels[k] for k in axes]
        self.plot.set_points(found.means[:, axes], found.size, labels, everything)
        if parameter is None:
            self.plot.set_groups([], [])
        else:
            values = [self._snapshot.contents.values_of(c)[parameter] for c in found.configurations]
            self.plot.set_groups(*value_groups(values))

    def _clicked(self, position: int, held: bool) -> None:
        assert self._snapshot and self._snapshot.found
        clicked = self._snapshot.found.configurations[position]
        self.picked = [*(c for c in self.picked[-1:] if c != clicked), clicked]
        self._show_picked()
        if held:
            self._compare()

    def _rows_selected(self) -> None:
        if rows := [index.row() for index in self.table.selectionModel().selectedRows()]:
            self.picked = [self._listed[k] for k in rows[-2:]]
            self._show_picked(relist=False)

    def _show_picked(self, relist: bool = True) -> None:
        assert self._snapshot and self._snapshot.found
        contents, found, picked = self._snapshot.contents, self._snapshot.found, tuple(self.picked)
        self.plot.mark({found.configurations.index(c): contents.name(c) for c in picked})
        self.compare.setVisible(len(contents.axes) > 1)
        self.compare.setEnabled(len(picked) == 2)
        self.fronts.setVisible(len(contents.axes) > 1)
        if relist:
            self._list(self._snapshot, found)

        def work() -> tuple[int, list[Overview], Diagram | None]:
            shared = (k for k, group in contents.groups.items() if all(c in group for c in picked))
            instance = next(shared, 0)
            made = [overview_of(contents, c, instance) for c in picked]
            return instance, made, extra_figure({o.name: (o.values, o.logs) for o in made})

        self.painter.request(work, lambda made: self._show_overviews(contents, *made))

    def _list(self, snapshot: _Snapshot, found: TradeOff) -> None:
        """List the Pareto set, and after it any other configuration that is picked."""
        self._listed = list(dict.fromkeys([*found.pareto[:_MOST_ROWS], *self.picked]))
        rows = []
        for number in self._listed:
            k, values = found.configurations.index(number), snapshot.contents.values_of(number)
            name = snapshot.contents.name(number) + ("" if k < found.size else " (dominated)")
            counts = found.runs[k], found.failed[k], found.timed_out[k], *found.feasible[k : k + 1]
            means = map(float, found.means[k])
            rows.append((name, *counts, *means, *(values[p] for p in snapshot.parameters)))
        header = [
            "Configuration",
            *map(str.capitalize, TALLY),
            *["Feasible"] * bool(found.feasible),
            *found.labels,
            *snapshot.parameters.values(),
        ]
        flags = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
        with QSignalBlocker(self.table):
            fill_table(self.table, header, rows)
            self.table.clearSelection()
            for number in self.picked:
                index = self.table.model().index(self._listed.index(number), 0)
                self.table.selectionModel().select(index, flags)
                self.table.scrollTo(index)

    def _show_overviews(
        self, contents: Contents, instance: int, overviews: list[Overview], extra: Diagram | None
    ) -> None:
        self.course.setVisible(extra is not None)
        if extra:
            self.course.set_figure(extra)
        if len(contents.axes) > 1:
            x, y = (axis.name for axis in contents.axes[:2])
            curves = tuple(Curve(p.name, p.points[:, 0], p.points[:, 1]) for p in overviews)
            where = f"{x}, on {contents.instances[instance]}"
            self.fronts.set_chart(Chart(curves, where, y, marks="dots"))

    def _compare(self) -> None:
        if len(self.picked) == 2 and self.compare.isVisible():
            self.pair_wanted.emit(*self.picked)
