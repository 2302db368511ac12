import numpy as np
from PySide6.QtCore import Qt

from frontrace.progress import finish
from frontrace.running.resources import Resources
from frontrace.storage.access import read_archive
from frontrace.tuning import starting as tuning
from frontrace_app.window.dialogs import trust
from projects import shell_project
from traces import archive_of, patient_project

TRACES = {"a": [[(1, 9), (10, 5)], [(1, 8), (30, 4)]], "b": [[(2, 7), (50, 1)]]}


def cells(view, title):
    table = view.tables[title]
    columns = range(table.columnCount())
    return [[table.item(r, c).text() for c in columns] for r in range(table.rowCount())]


def opened(user, path):
    user.open(path)
    user.show(user.workspace.views["anytime"])
    return user.workspace.views["anytime"]


def test_ticks_choose_the_configurations(user, tmp_path):
    view = opened(user, archive_of(tmp_path / "a.h5", TRACES).path)
    assert [(row[0], row[5]) for row in cells(view, "Summary")] == [("a", "∞"), ("b", "50")]
    view.ticks.setCurrentRow(0)
    user.press(view.ticks, Qt.Key.Key_Space)
    assert [row[0] for row in cells(view, "Fixed target")] == ["b"]


def test_a_change_of_metric_is_saved_and_can_be_undone(user, tmp_path):
    path = archive_of(tmp_path / "a.h5", TRACES).path
    view = opened(user, path)
    user.press(view.picker.name, Qt.Key.Key_Down)
    user.press(view.picker.levels["target"], "5", Qt.Key.Key_Return)
    assert cells(view, "Summary")[0][5] == "20"
    metric = read_archive(path).metric()
    assert (metric.name, metric.target) == ("final", 5)
    user.press(view.picker.levels["horizon"], "x", Qt.Key.Key_Return)
    assert "Give a number" in user.message
    user.session.undo.setIndex(0)
    user.settle()
    assert read_archive(path).scoring.metric is None
    assert view.picker.name.currentData() == "anytime"


def test_the_cursor_shows_the_fronts_at_its_time(user, tmp_path):
    view = opened(user, archive_of(tmp_path / "a.h5", {"a": [[(1, 5, 5), (9, 4, 4)]]}).path)
    assert view.moment.chart.curves[0].table().T.tolist() == [[4, 4]]
    user.press(view.moment.slider, Qt.Key.Key_Left)
    assert view.moment.chart.curves[0].table().T.tolist() == [[5, 5]]


def test_a_slow_run_grows_its_curve(user, qtbot, tmp_path):
    body = "[ -e slow ] || { echo 1 $2; exit; }\n"
    body += "for t in $(seq 99); do echo $t -$t; sleep 0.1; done"
    scenario = tuning.load_scenario(shell_project(tmp_path, body, output="trace", budget=100))
    finish(tuning.tune(scenario, tmp_path / "a.h5", Resources(1)))
    (tmp_path / "slow").touch()
    view = opened(user, tmp_path / "a.h5")
    stored = len(user.session.contents.runs)
    trust.trust(user.session.contents.scenario)
    user.click(view.add_runs, settle=False)
    qtbot.waitUntil(view.live.isVisible, timeout=20_000)
    first = np.max(view.live.chart.curves[0].x)
    qtbot.waitUntil(lambda: np.max(view.live.chart.curves[0].x) > first, timeout=20_000)
    assert len(user.session.contents.runs) == stored
    user.session.stop()
    user.settle()
    assert view.live.isHidden()


def test_the_early_and_the_late_side_lead_to_different_winners(user, tmp_path):
    scenario = tuning.load_scenario(patient_project(tmp_path))
    finish(tuning.tune(scenario, tmp_path / "a.h5", Resources(1)))
    view, compare, winners = opened(user, tmp_path / "a.h5"), user.workspace.compare, []
    trust.trust(user.session.contents.scenario)
    for side in (compare.prefer_left, compare.prefer_right):
        user.session.undo.setIndex(0)
        user.workspace.show_pair(0, 1)
        user.settle()
        user.click(side)
        user.click(user.workspace.compare.answers.tune)
        contents = user.session.contents
        winners += contents.configurations[contents.elites[0]].values
    assert winners[0] < 20 < 60 < winners[1]
    user.show(view)
    assert all(f"side of patience={p}" in view.plot.accessibleDescription() for p in (5, 80))
