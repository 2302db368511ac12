"""The metric in force, and its options."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from frontrace import InputError
from frontrace.api import with_metric
from frontrace.metrics import TRACE_METRICS, Scale
from frontrace.quantities import readable
from frontrace_app.window.state.session import Session
from frontrace_app.window.widgets import column, combo, fill_combo, label, row, tip

_WEIGHTINGS = {
    "none": "All counts alike",
    "early": "Early results count more",
    "late": "Late results count more",
    "quality": "High quality counts more",
}
_LEVELS = {
    "horizon": "The cut-off. Later improvements are ignored.",
    "target": "The quality that counts as a success, for ERT and AUC.",
    "floor": "The easiest of the targets of the ECDF and its area.",
}
_TITLES = {"horizon": "Cut-off", "target": "Target", "floor": "Easiest target"}


class MetricPicker(QWidget):
    """Every change goes on the session's undo stack."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.name = combo("Metric", lambda: self._change(name=self.name.currentData()), 19)
        self.weighting = combo(
            "Weighting", lambda: self._change(weighting=self.weighting.currentData()), 20
        )
        self.log_time = QCheckBox("Score on log time")
        self.log_time.setToolTip("Each tenfold stretch of time counts alike")
        self.log_time.clicked.connect(lambda checked: self._change(log_time=checked))
        self.levels = {key: QLineEdit() for key in _LEVELS}
        levels = row()
        for key, field in self.levels.items():
            field.setAccessibleName(_TITLES[key])
            field.setToolTip(tip(f"{_LEVELS[key]} Leave it empty to take it from the runs."))
            field.setMaximumWidth(140)
            field.editingFinished.connect(partial(self._typed, key))
            levels.addWidget(label(_TITLES[key], wrap=False))
            levels.addWidget(field)
        levels.addStretch(1)
        metric = row(label("Tune for", wrap=False), self.name, self.weighting, self.log_time, 1)
        self.setLayout(column(metric, levels))
        session.changed.connect(self._fill)
        session.scoring_changed.connect(self._fill)
        session.running_changed.connect(lambda: self.setEnabled(not session.running))

    def show_scale(self, scale: Scale) -> None:
        """Show the values that stand in for the fields left empty."""
        for key, field in self.levels.items():
            field.setPlaceholderText(f"auto: {readable(getattr(scale, key))}")

    def _fill(self) -> None:
        contents = self._session.contents
        if contents is None:
            return
        settings = contents.metric(self._session.scoring)
        titles = {name: metric.title for name, metric in TRACE_METRICS.items()}
        names = ((titles.get(name, f"final {name}"), name) for name in contents.metric_names)
        fill_combo(self.name, names, settings.name)
        fill_combo(self.weighting, ((t, w) for w, t in _WEIGHTINGS.items()), settings.weighting)
        metric = TRACE_METRICS.get(settings.name or "")
        self.weighting.setVisible(metric is not None and "weighting" in metric.options)
        self.log_time.setVisible(metric is not None and "log_time" in metric.options)
        self.log_time.setChecked(settings.log_time)
        for key, field in self.levels.items():
            value = getattr(settings, key)
            with QSignalBlocker(field):
                field.setText("" if value is None else f"{value:.15g}")

    def _typed(self, key: str) -> None:
        if self.levels[key].isModified():
            self._change(**{key: self.levels[key].text().strip() or None})

    def _change(self, **changes: object) -> None:
        session = self._session
        assert session.contents
        try:
            scoring = with_metric(session.contents, session.scoring, **changes)
        except InputError as error:
            self._fill()
            session.failed.emit(error)
        else:
            session.change_scoring(scoring, "change of metric")
