"""The leading configurations on every instance at once."""

from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSplitter

from frontrace.figures import Chart, leader_hue, save_figure
from frontrace.results import Across, across, common_runs, leaders, pooled_chart, roster, sharing
from frontrace.storage import Contents
from frontrace_app.window.plots.curves import CurvePlot
from frontrace_app.window.state.actions import Actions
from frontrace_app.window.state.jobs import Latest
from frontrace_app.window.state.session import Session
from frontrace_app.window.theme import colours
from frontrace_app.window.views.view import Figures, View
from frontrace_app.window.widgets import column, fill_table, holder, label, table, tip

_MOST_SHOWN, _MOST_ROWS = 6, 200
_POOLED = "The line is a typical run, and the band holds the middle half. Instances count alike."


def _read(contents: Contents) -> tuple[Contents, list[int], Across, Chart | None]:
    labels = sharing(contents, leaders(roster(contents), _MOST_SHOWN))
    names, ground = list(labels.values()), common_runs(contents, list(labels))
    chart = pooled_chart(contents, names, ground)
    return contents, list(labels), across(contents, names, ground), chart


class InstancesPage(View):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.reader = Latest(self)
        self._instances: list[int] = []
        self.finding, self.caption, self.plot = label(role="lead"), label(role="hint"), CurvePlot()
        self.plot.setAccessibleName("Results pooled over the instances")
        self.table = table("Who wins where")
        self.table.cellActivated.connect(self._open_instance)
        heading = label("Pooled, each instance in its own range", "heading")
        self._pooled = holder(column(heading, (self.plot, 1), label(_POOLED, "hint")))
        self._panes = QSplitter(childrenCollapsible=False)
        self._panes.addWidget(self._pooled)
        wins = column(label("Who wins where", "heading"), (self.table, 1), self.caption)
        self._panes.addWidget(holder(wins))
        self._panes.setSizes([1400, 1000])
        self.setLayout(column(self.finding, (self._panes, 1), margin=12))
        session.scoring_changed.connect(self.invalidate)

    def forget(self) -> None:
        self.reader.cancel()
        self.finding.setText("Comparing the instances…")
        self._panes.hide()

    def refresh(self) -> None:
        if self.session.contents and self.session.contents.groups:
            self.reader.request(partial(_read, self.session.as_shown()), lambda r: self._show(*r))

    def figures(self) -> Figures:
        return {"pooled": partial(save_figure, self.plot.chart)} if self.plot.isVisible() else {}

    def _show(
        self, contents: Contents, members: list[int], found: Across, chart: Chart | None
    ) -> None:
        self.finding.setText(found.finding())
        self._panes.show()
        self._pooled.setVisible(chart is not None)
        if chart:
            self.plot.set_chart(chart)
        self._instances = found.instances[:_MOST_ROWS]
        means = zip(self._instances, found.means.tolist(), strict=False)
        rows = [(contents.instances[instance], *values) for instance, values in means]
        fill_table(self.table, ["Instance", *map(contents.name, members)], rows)
        self._mark_winners(found)
        count, total = len(found.instances), len(contents.groups)
        said = [f"Mean {found.measure.label}, the best in bold."]
        if count < total:
            said.append(f"These {count} of the {total} instances have runs of each.")
        if count > _MOST_ROWS:
            said.append(f"The first {_MOST_ROWS} are listed.")
        if not found.fresh:
            said.append("Tuning runs are among these, and flatter the winner: validate it.")
        if len(contents.axes) > 1:
            said.append("Double-click a row to look at it alone.")
        self.caption.setText(" ".join(said))

    def _mark_winners(self, found: Across) -> None:
        bold = self.font()
        bold.setBold(True)
        for r, (best, runs) in enumerate(zip(found.best[:_MOST_ROWS], found.runs, strict=False)):
            for c, (wins, count) in enumerate(zip(best, runs, strict=True)):
                item = self.table.item(r, c + 1)
                assert item
                item.setToolTip(tip(f"{count} run{'s' * (count > 1)}"))
                if wins and not all(best):
                    wash = QColor(colours().serial(leader_hue(c)))
                    wash.setAlphaF(0.22)
                    item.setFont(bold)
                    item.setBackground(wash)

    def _open_instance(self, position: int) -> None:
        contents = self.session.opened
        if len(contents.axes) > 1:
            self.session.pick_instance(self._instances[position])
            self.action_list.trigger("show", "anytime" if contents.has_traces else "indicators")
