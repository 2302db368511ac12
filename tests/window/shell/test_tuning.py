import shutil
from itertools import permutations
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QPushButton

import frontrace
from clusters import loopback_cluster
from frontrace.algorithms.examples import write_example
from frontrace.running.cluster.connection import connect
from frontrace.storage.access import read_archive
from frontrace.studies.approaches import person
from frontrace.studies.planning import GOALS
from frontrace_app.window.dialogs import new_tuning
from frontrace_app.window.dialogs.new_tuning import NewTuningDialog
from frontrace_app.window.dialogs.saving import FigureDialog
from frontrace_app.window.dialogs.where_to_run import WhereToRunDialog
from frontrace_app.window.state.jobs import Latest
from fronts import aiming_project, three_aims
from planted import made_up_tuning
from projects import COST, shell_project, survivors


def answer(user, caption, seen=None):
    """Press a button of the next modal dialog, as soon as it can be pressed."""
    timer = QTimer(user.window, interval=20)

    def press():
        dialog = QApplication.activeModalWidget()
        if dialog is None or not all(job.idle for job in dialog.findChildren(Latest)):
            return
        for button in dialog.findChildren(QPushButton):
            if button.text().replace("&", "") == caption and button.isEnabled():
                timer.stop()
                if seen is not None:
                    seen.append(dialog.text() if isinstance(dialog, QMessageBox) else dialog)
                button.click()

    timer.timeout.connect(press)
    timer.start()


def details(user):
    decide = user.show("decide")
    user.click(decide.switches[decide.details])
    return decide.details


def start(user, scenario):
    answer(user, "Start tuning")
    user.window.open_paths([scenario])
    user.qtbot.waitUntil(lambda: user.session.running or user.message != "", timeout=60_000)


def test_the_script_example_tunes_a_real_subprocess(user, tmp_path):
    scenario = write_example("script", tmp_path / "script")
    scenario.write_text(scenario.read_text().replace("budget = 300", "budget = 80\nseed = 1"))
    start(user, scenario)
    user.settle()
    assert user.workspace.race.ask.isVisible()
    summary = details(user)
    assert "--operator" in summary.arguments.toPlainText()
    assert "hypervolume" in summary.findings.toPlainText()

    race = user.workspace.race
    user.show(race)
    user.click(race.every_run)
    user.press(race.page.grid, Qt.Key.Key_Down)
    assert race.page.details.command.toPlainText().startswith("./solver.py --instance train/")
    assert race.headline.text() == "Finished"


def test_an_imported_archive_is_tuned_for_a_choice(user, tmp_path, monkeypatch):
    frontrace.write_archive(tmp_path / "runs.h5", three_aims())
    scenario = aiming_project(tmp_path / "project")
    user.open(tmp_path / "runs.h5")
    user.workspace.show_pair(0, 2)
    user.settle()
    user.click(user.workspace.compare.prefer_right)
    opened = NewTuningDialog.__init__
    monkeypatch.setattr(
        new_tuning.NewTuningDialog,
        "__init__",
        lambda self, parent, _, archive, **__: opened(self, parent, scenario, archive),
    )
    answer(user, "Start tuning")
    user.click(user.show("set_up").attach)
    user.click(user.workspace.race.decide_now)
    contents = read_archive(tmp_path / "runs.h5")
    assert contents.configurations[contents.elites[0]].values[0] == pytest.approx(0.78, abs=0.12)
    assert "high cannot be run" in details(user).findings.toPlainText()


def test_the_guided_procedure_asks_about_a_topped_up_pair(user, tmp_path, monkeypatch):
    start(user, aiming_project(tmp_path))
    user.settle()
    user.click(user.workspace.race.ask)
    compare = user.workspace.compare
    compared = compare.pane.compared
    assert compare.isVisible() and compare.top_up.isHidden()
    assert min(len(compared.left_runs), len(compared.right_runs)) >= 20
    user.click(compare.prefer_left)
    user.click(user.workspace.compare.answers.tune)
    contents = user.session.contents
    assert user.workspace.race.ask.text() == "Next: &question 2 of up to 3"
    assert [len(stage.scoring.choices) for stage in contents.stages] == [0, 1]
    aims = [contents.configurations[c].values[0] for c in (compared.left, compared.right)]
    best = contents.configurations[contents.elites[0]].values[0]
    assert abs(best - aims[0]) < abs(best - aims[1])

    monkeypatch.setattr("frontrace.results.asking._WORTHWHILE", 1.0)
    user.click(user.workspace.race.ask)
    decide = user.workspace.views["decide"]
    assert decide.isVisible() and "No more questions" in decide.wishes.text()
    assert decide.gain.text() and not user.session.question_due
    user.click(decide.ask)
    assert compare.isVisible()


def test_two_plant_managers_each_end_with_the_planner_for_their_goal(user, tmp_path):
    scenario = write_example("planning", tmp_path / "planning")
    scenario.write_text(scenario.read_text().replace("budget = 1000", "budget = 300\nseed = 1"))
    start(user, scenario)
    user.settle()
    compare, decide = user.workspace.compare, user.workspace.views["decide"]
    first, fronts = user.session.contents.path, {}
    dms = {name: next(iter(person(first, place).values())) for name, place in GOALS.items()}
    for name, dm in dms.items():
        user.open(archive := Path(shutil.copy(first, first.with_stem(name))))
        user.click(decide.ask)
        assert "Each is better somewhere" in compare.pane.verdict.text()
        runs = frontrace.read_runs(archive)
        side = dm.side(*(runs[each] for each in compare.pane.compared.names))
        user.click(getattr(compare, f"prefer_{side}"))
        user.click(user.workspace.compare.answers.tune)
        winner = frontrace.resume(archive).best
        fronts[name] = [run.front for run in frontrace.run(scenario, winner, range(20))]
    for own, other in permutations(dms):
        assert dms[own].satisfaction(fronts[own]) > dms[own].satisfaction(fronts[other])


def test_each_page_saves_its_figure_or_says_that_it_has_none(user, tmp_path, monkeypatch):
    def save():
        user.window.action_list.trigger("save_figure")
        user.settle()

    def next_width(dialog):
        user.qtbot.keyClick(dialog.across, Qt.Key.Key_Down)
        return True

    start(user, aiming_project(tmp_path, budget=60))
    user.settle()
    first = user.session.opened.path
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    monkeypatch.setattr(FigureDialog, "exec", next_width)
    user.show("indicators")
    save()
    assert not user.show("configurations").figures()  # One parameter makes no parallel lines.
    made_up_tuning(tmp_path / "wide.h5", 3, 40)
    user.open(tmp_path / "wide.h5")
    user.show("configurations")
    save()
    user.open(first)
    saved = {path.stem.rpartition("-")[2]: path.read_bytes() for path in tmp_path.glob("*.pdf")}
    assert saved.keys() == {"hypervolume", "parallel"}
    assert b"/MediaBox [ 0 0 240 " in saved["hypervolume"]
    assert b"/MediaBox [ 0 0 504 " in saved["parallel"]  # One on from the remembered width.
    user.show("ranks")
    answer(user, "OK", seen := [])
    save()
    assert seen == ["This page shows no figure to save."]


@pytest.mark.parametrize("button", ["pause", "stop"])
def test_an_interrupted_tuning_resumes_to_the_same_winner(user, tmp_path, button):
    scenario = shell_project(tmp_path / "project", f"sleep 0.01; {COST}")
    race = user.workspace.race
    start(user, scenario)
    user.qtbot.waitUntil(lambda: race.isVisible() and race.bar.value() > 50, timeout=60_000)
    user.click(getattr(race, button))
    assert race.headline.text() == "Paused"
    assert not survivors(tmp_path / "project")
    user.click(race.resume)
    unbroken = frontrace.tune(scenario, tmp_path / "unbroken.h5")
    assert details(user).arguments.toPlainText() == unbroken.elites[0].arguments


def test_a_tuning_runs_on_the_cluster_that_was_named(user, tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    scenario = shell_project(tmp_path / "project", COST)
    with loopback_cluster(2) as cluster:

        def fill_in(dialog):
            user.qtbot.keyClicks(dialog.scheduler, cluster.scheduler_address)
            return True

        monkeypatch.setattr(WhereToRunDialog, "exec", fill_in)
        user.window.action_list.trigger("where_to_run")
        start(user, scenario)
        user.settle()
        assert user.message == "", user.window.banner.details.toPlainText()
        assert cluster.scheduler.n_tasks >= len(user.session.contents.runs) > 100
        connect(cluster.scheduler_address).close()  # Or it would keep calling a closed cluster.
    local = frontrace.tune(scenario, tmp_path / "local.h5")
    assert details(user).arguments.toPlainText() == local.elites[0].arguments


def test_quitting_ends_running_targets(user, tmp_path):
    start(user, shell_project(tmp_path / "project", "sleep 600"))
    user.qtbot.waitUntil(lambda: bool(survivors(tmp_path / "project", 0)), timeout=60_000)
    answer(user, "Yes")
    assert user.window.close()
    assert not survivors(tmp_path / "project")


def test_failures_are_listed_and_can_be_retried(user, tmp_path):
    body = f'[ $2 -gt 800 ] && [ ! -e mended ] && {{ echo "too big" >&2; exit 3; }}\n{COST}'
    start(user, shell_project(tmp_path, body))
    user.settle()
    race = user.workspace.race
    user.show(race)
    user.click(race.every_run)
    race.page.details.failures.setCurrentRow(0)
    user.press(race.page.details.failures, Qt.Key.Key_Return)
    assert "status 3" in race.page.details.summary.text()
    assert race.page.details.log.toPlainText() == "too big"
    (tmp_path / "mended").touch()
    user.click(race.retry)
    assert not any(run.outcome.failed for run in user.session.contents.runs)


def test_a_target_that_never_works_is_explained(user, tmp_path):
    start(user, shell_project(tmp_path, "echo no licence >&2; exit 1"))
    user.settle()
    assert "failed with all" in user.message
    assert "no licence" in user.window.banner.details.toPlainText()
    assert not list(tmp_path.glob("*.h5"))


def test_a_received_archive_runs_nothing_until_the_user_agrees(user, tmp_path):
    scenario = shell_project(tmp_path, f"touch ran; {COST}")
    frontrace.tune(scenario, tmp_path / "received.h5")
    (tmp_path / "ran").unlink()
    user.open(tmp_path / "received.h5")
    seen = []
    answer(user, "Cancel", seen)
    user.click(user.workspace.views["decide"].validate)
    assert "./solver" in seen[0]
    assert not (tmp_path / "ran").exists()
    answer(user, "Run")
    user.click(user.workspace.views["decide"].validate)
    assert (tmp_path / "ran").exists()


def test_a_damaged_archive_gives_a_message(user, tmp_path):
    frontrace.write_archive(tmp_path / "a.h5", three_aims())
    (tmp_path / "a.h5").write_bytes((tmp_path / "a.h5").read_bytes()[:3000])
    user.open(tmp_path / "a.h5")
    assert "damaged" in user.message
    assert user.window.start_page.isVisible()


@pytest.mark.parametrize("way", ["Set aside and tune", "Accept the change"])
def test_an_edited_target_is_asked_about(user, tmp_path, way):
    start(user, shell_project(tmp_path))
    user.settle()
    shell_project(tmp_path, f"echo >> calls\n{COST}")
    seen = []
    answer(user, way, seen)
    user.window.action_list.trigger("validate")
    user.qtbot.waitUntil(lambda: bool(seen) and (tmp_path / "calls").exists(), timeout=60_000)
    user.settle()
    assert "solver changed" in seen[0]
    assert user.workspace.views["decide"].isVisible()
    assert len(list(tmp_path.glob("*-after-change-1.h5"))) == way.startswith("Set")
