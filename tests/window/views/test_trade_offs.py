from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction

import frontrace
from frontrace.algorithms.examples import write_example
from frontrace_app.window.dialogs.new_tuning import NewTuningDialog
from frontrace_app.window.dialogs.protocol import ProtocolDialog
from frontrace_app.window.shell import runs
from trade_offs import trade_off_project


def click_point(user, page, position, modifier=Qt.KeyboardModifier.NoModifier):
    canvas, place = page.plot.canvas.viewport(), page.plot.place(position).toPoint()
    user.qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, modifier, place)
    user.settle()


def test_the_protocol_runs_from_the_menu_and_two_clicks_compare(user, tmp_path, monkeypatch):
    class Scenario(NewTuningDialog):
        def __init__(self, parent, *_, **__):
            super().__init__(parent, trade_off_project(tmp_path), tmp_path / "runs.h5")
            self.timer = QTimer(self, interval=100)
            self.timer.timeout.connect(self.press_start)
            self.timer.start()

        def press_start(self):
            if self.draft.base:
                self.timer.stop()
                self.accept()

    class Phases(ProtocolDialog):
        def showEvent(self, event):
            self.trainings.setValue(2)
            self.runs.setValue(12)
            QTimer.singleShot(0, self.start.click)

    monkeypatch.setattr(runs, "NewTuningDialog", Scenario)
    monkeypatch.setattr(runs, "ProtocolDialog", Phases)
    actions = user.window.findChildren(QAction)
    next(action for action in actions if action.text().startswith("Train, ")).trigger()
    user.settle()
    contents = user.session.contents
    page, elites = user.workspace.views["pareto"], contents.elites
    assert [stage.training for stage in contents.stages] == [0, 1, None]
    assert page.isVisible() and page.phase.currentData() == "validation"
    assert page.table.rowCount() == len(elites) > 2 and not page.compare.isEnabled()

    user.press(page.colour, Qt.Key.Key_Down)
    assert page.plot.legend.accessibleDescription().startswith("0. 1")
    click_point(user, page, 1)
    click_point(user, page, 2)
    assert page.picked == list(elites[1:3]) and page.compare.isEnabled()
    assert contents.name(elites[2]) in page.fronts.accessibleDescription()
    click_point(user, page, 0, Qt.KeyboardModifier.ControlModifier)
    compare = user.workspace.compare
    assert compare.isVisible()
    assert compare.pane.compared.names == (contents.name(elites[2]), contents.name(elites[0]))

    user.show(page)
    user.press(page.phase, Qt.Key.Key_Down)
    assert "12 test runs" in page.remark.text()
    ranks = user.show("ranks")
    assert ranks.table.item(0, 0).text() == contents.name(elites[0])
    assert ranks.table.item(1, 1).text() == "2"


def test_a_schedule_shows_its_timeline_and_a_control_its_arms(user, tmp_path):
    scenario = write_example("mols-schedule", tmp_path / "schedule")
    frontrace.tune(scenario, tmp_path / "schedule.h5", budget=3, seed=1, workers=1)
    user.open(tmp_path / "schedule.h5")
    course = user.show("pareto").course
    user.qtbot.waitUntil(lambda: not course.image.isNull(), timeout=60_000)
    assert course.isVisible() and course.figure.lanes[0].periods[-1].end == 1

    scenario = write_example("mols-control", tmp_path / "control")
    frontrace.tune(scenario, tmp_path / "control.h5", budget=1, seed=1, workers=1)
    user.open(tmp_path / "control.h5")
    user.show("pareto")
    shares = course.figure.lanes[0].shares
    assert course.isVisible() and list(shares) == ["imp", "imp_ndom", "ndom"]
    assert sum(shares.values()).min() > 0.99
