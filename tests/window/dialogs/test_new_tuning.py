import os
import sys

import pytest
from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QWidget

from frontrace.objectives import Objective
from frontrace.progress import finish
from frontrace.running.resources import Resources
from frontrace.scenarios.drafting import Draft
from frontrace.scenarios.reading import read_scenario
from frontrace.storage.access import read_archive
from frontrace.tuning.starting import tune
from frontrace_app.window.dialogs.new_tuning import NewTuningDialog
from projects import shell_project

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the targets are shell scripts")

SOLVER = """#!/bin/sh
echo "restarts    : 6"
echo "conflicts   : ${1#-x=}    (1000 /sec)"
echo SATISFIABLE
exit 10
"""


def script(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return path


def press(parent, name):
    buttons = parent.findChildren(QAbstractButton)
    next(b for b in buttons if name in (b.text().replace("&", ""), b.accessibleName())).click()


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def opened(qtbot, settle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def open_dialog(*arguments):
        dialog = NewTuningDialog(None, *arguments)
        qtbot.addWidget(dialog)
        dialog.show()
        qtbot.waitActive(dialog)
        settle(dialog)
        return dialog

    return open_dialog


@pytest.fixture
def irace(tmp_path):
    script(tmp_path / "target-runner", "#!/bin/sh\necho $6\n")
    (tmp_path / "parameters.txt").write_text('# Mine\nx "--x " i (1, 90)\ny "-y=" c (a, b)\n')
    (tmp_path / "train.txt").write_text("one\ntwo\n")
    (tmp_path / "first.txt").write_text("x y\n80 a\n")
    (tmp_path / "scenario.txt").write_text(
        'trainInstancesFile = "train.txt"\ntrainInstancesDir = ""\nmaxExperiments = 96\n'
        'configurationsFile = "first.txt"\nfirstTest = 4\nconfidence = 0.9\n'
    )
    return tmp_path / "scenario.txt"


def test_a_solver_is_set_up_from_nothing_and_tuned(
    qtbot, opened, settle, answer, pick, retype, tmp_path
):
    (tmp_path / "my cnfs").mkdir()
    for name in ("a.cnf", "b.cnf", "é.cnf", "notes.txt"):
        (tmp_path / "my cnfs" / name).touch()
    dialog = opened()
    answer(script(tmp_path / "my solver", SOLVER))
    press(dialog, "Choose a program")
    dialog.tabs.setCurrentWidget(dialog.parameters)
    dialog.parameters.add.click()
    for text in ("<b>x", "-x=", "i", "1, 99"):
        qtbot.keyClicks(QApplication.focusWidget(), text)
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    settle(dialog)
    assert dialog.trial.command.toPlainText() == "'./my solver' -x=50"
    assert "under Instances" in dialog.notice.text

    answer(tmp_path / "my cnfs")
    press(dialog, "Training instances: Add every file in a folder")
    settle(dialog)
    press(dialog, "Keep only .cnf")
    retype(dialog.budget.budget, "60")
    dialog.trial.run.click()
    settle(dialog)
    assert "status 10" in dialog.trial.reading.text
    assert "Ready" not in dialog.notice.text
    dialog.trial.accept_status.click()
    settle(dialog)
    pick(dialog.trial.markers, "The lowest “conflicts")
    settle(dialog)
    assert dialog.trial.reading.text.startswith("Read as conflicts = 50.")

    dialog.start.click()
    settle(dialog)
    assert dialog.result() == QDialog.DialogCode.Accepted
    assert read_scenario(dialog.scenario_path) == dialog.scenario
    assert dialog.scenario.target.success_codes == (0, 10, 20)
    assert [each.name for each in dialog.scenario.instances] == ["a.cnf", "b.cnf", "é.cnf"]
    finish(tune(dialog.scenario, dialog.archive, Resources(1)))
    contents = read_archive(dialog.archive)
    assert contents.runs
    for run in contents.runs:
        assert run.outcome.cost == contents.configurations[run.configuration].values[0]

    again = opened(dialog.scenario_path)
    assert again.archive_field.path.name == "my solver-2.h5"
    retype(again.archive_field.edit, dialog.archive.name)
    again.start.click()
    settle(again)
    assert again.isVisible()
    assert "already holds a tuning" in again.notice.text


@pytest.mark.parametrize(
    ("typed", "kind", "domain"),
    [
        ("1 to 10", "r", "1, 10"),
        ("-5..-0.5", "r", "-5, -0.5"),
        ("1-9", "r", "1, 9"),
        ("shy, bold", "c", "shy, bold"),
    ],
)
def test_a_domain_is_taken_as_people_write_it(opened, tmp_path, typed, kind, domain):
    dialog = opened(shell_project(tmp_path, "echo 1"))
    dialog.parameters.table.item(0, 2).setText("real")
    dialog.parameters.table.item(0, 3).setText(typed)
    assert dialog.draft.rows[0][2:4] == (kind, domain)


def test_a_goal_is_picked_from_a_trial_run(opened, settle, pick, tmp_path):
    dialog = opened(shell_project(tmp_path, 'echo "gain : $2"; echo "restarts : 6"'))

    def aim(widget, text):
        pick(widget, text)
        settle(dialog)
        return dialog.draft.scenario()

    dialog.trial.run.click()
    settle(dialog)
    scenario = aim(dialog.trial.markers, "The highest “gain")
    assert dialog.trial.markers.currentText() == "The highest “gain”, now 500"
    assert (scenario.target.cost_after, scenario.objectives) == (
        "gain :",
        (Objective("gain", True),),
    )
    scenario = aim(dialog.trial.further, "The lowest “restarts")
    assert scenario.objectives == (Objective("gain", True), Objective("restarts"))
    assert dialog.trial.reading.text.startswith("Read as gain = 500, restarts = 6.")
    scenario = aim(dialog.trial.markers, "Its CPU time")
    assert (scenario.target.measure, scenario.target.labels, scenario.objectives) == ("cpu", (), ())
    assert dialog.notice.text.startswith("Ready. Without a time-out")
    assert aim(dialog.program.output, "The least wall").target.measure == "wall"


def test_an_earlier_tuning_fills_the_form_and_keeps_its_runs(opened, settle, irace, tmp_path):
    finish(tune(read_scenario(irace), tmp_path / "a.h5", Resources(1)))
    earlier = read_archive(tmp_path / "a.h5")
    dialog = opened(None, None, earlier.scenario)
    assert dialog.draft.defaults == ("80", "a")
    dialog.parameters.table.item(0, 3).setText("-90, 90")
    dialog.start.click()
    settle(dialog)
    result = finish(tune(dialog.scenario, dialog.archive, Resources(1), earlier.path))
    assert result.best["x"] < 0
    assert result.extra_runs["inherited"] == len(earlier.runs)


def test_an_unchanged_scenario_is_tuned_as_it_is(opened, settle, irace, tmp_path):
    before = snapshot(tmp_path)
    dialog = opened(irace, tmp_path / "open.h5")
    assert not dialog.archive_field.isEnabled()
    dialog.start.click()
    settle(dialog)
    assert (dialog.scenario, dialog.archive) == (read_scenario(irace), tmp_path / "open.h5")
    assert snapshot(tmp_path) == before


def test_a_changed_scenario_keeps_hidden_settings_and_the_old_files(
    opened, settle, retype, irace, tmp_path
):
    before, old = snapshot(tmp_path), read_scenario(irace)
    dialog = opened(irace)
    retype(dialog.budget.budget, "200")
    dialog.start.click()
    settle(dialog)
    expected = structs.replace(old, tuning=structs.replace(old.tuning, budget=200))
    assert dialog.scenario == expected == read_scenario(tmp_path / "scenario.toml")
    assert before.items() <= snapshot(tmp_path).items()


def test_a_file_is_replaced_only_when_asked(opened, settle, retype, answer, tmp_path):
    dialog = opened()
    answer(tmp_path)
    next(a for a in dialog.examples.menu().actions() if "W-RoTS" in a.text()).trigger()
    settle(dialog)
    path = tmp_path / "wrots" / "scenario.toml"
    text = path.read_text()
    retype(dialog.budget.seed, "7")
    settle(dialog)
    assert dialog.scenario_field.path.name == "scenario-2.toml"
    assert dialog.archive_field.path.name == "wrots.h5"
    retype(dialog.scenario_field.edit, "scenario.toml")
    dialog.save.click()
    settle(dialog)
    assert "exists" in dialog.notice.text
    assert path.read_text() == text
    dialog.overwrite.click()
    dialog.save.click()
    settle(dialog)
    saved = read_scenario(path)
    assert (saved.tuning.seed, saved.target.function) == (7, "frontrace.algorithms.wrots:run")


@pytest.mark.parametrize(
    ("cell", "text", "said"),
    [
        ((0, 3), "9, 1", "Parameter 1: x:"),
        ((1, 0), "my y", "Parameter 2: name it"),
        ((1, 5), "z > 1", "Parameter 2: y:"),
        ((0, 3), "1, 9", "Your settings, under Parameters: x cannot be"),
    ],
)
def test_a_faulty_parameter_is_named_and_stops_the_start(opened, settle, irace, cell, text, said):
    dialog = opened(irace)
    dialog.parameters.table.item(*cell).setText(text)
    dialog.start.click()
    settle(dialog)
    assert dialog.notice.text.startswith(said)
    assert dialog.isVisible()


def test_a_pcs_file_fills_the_table(opened, settle, answer, irace, tmp_path):
    (tmp_path / "p.pcs").write_text("a [1, 9] [3]i\nb {u, v} [u]\n{a=1, b=v}\n")
    dialog = opened(irace)
    answer(tmp_path / "p.pcs")
    dialog.parameters.load.click()
    settle(dialog)
    assert dialog.trial.command.toPlainText().endswith("-a 3 -b u")
    assert dialog.draft.forbidden == 'a == 1 & b == "v"'


@pytest.mark.parametrize("end", ["Stop the run", "Cancel"])
def test_ending_a_trial_ends_its_process(qtbot, opened, settle, irace, tmp_path, end):
    script(tmp_path / "target-runner", "#!/bin/sh\necho $$ > new; mv new pid\nexec sleep 600\n")
    dialog = opened(irace)
    dialog.trial.run.click()
    qtbot.waitUntil((tmp_path / "pid").exists, timeout=30_000)
    press(dialog, end)
    settle(dialog)
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_a_stray_key_neither_starts_nor_discards(qtbot, opened, settle, retype, irace):
    dialog = opened(irace)
    retype(dialog.budget.seed, "1")
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Escape):
        qtbot.keyClick(dialog.program.folder, key)
        settle(dialog)
        assert dialog.isVisible()


def test_it_fits_a_small_screen_and_names_its_fields(opened, irace):
    dialog = opened(irace)
    assert dialog.minimumSizeHint().width() < 1200
    assert dialog.minimumSizeHint().height() < 680
    for widget in dialog.findChildren(QWidget):
        tabbed = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        if tabbed and widget.window() is dialog and not isinstance(widget, QAbstractButton):
            assert widget.accessibleName() or widget.parent().accessibleName(), widget


def test_a_draft_gives_back_its_scenario(irace):
    scenario = read_scenario(irace)
    target = structs.replace(scenario.target, command=("a b", "it's {seed}", ""), timeout=1e-7)
    tuning = structs.replace(scenario.tuning, budget=None, time_budget=0.1 + 0.2, seed=2**62 + 1)
    scenario = structs.replace(scenario, target=target, tuning=tuning)
    assert Draft.of(scenario).scenario() == scenario
