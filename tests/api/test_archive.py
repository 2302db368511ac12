import subprocess
import sys
from threading import Event

import numpy as np
import pytest
from matplotlib.figure import Figure

import frontrace
from frontrace import Archive, Categorical, FrontraceError, Real, Space

SPACE = Space(centre=Real(0, 1), quick=Categorical([False, True]))
SIDES = {"<b>a</b>": [[[1, 3]], [[1, 4]]], "$b$": [[[3, 1]], [[4, 1]]]}


def run(parameters, instance, seed):
    x = np.random.default_rng(seed).normal(parameters["centre"], 0.1, 10)
    return np.column_stack([x**2, (x - 1) ** 2]) + 0.01 * parameters["quick"]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tuned():
    archive = Archive()
    archive.tune(run, SPACE, budget=60, seed=1, objectives=["cost", "delay"])
    return archive


@pytest.fixture
def imported():
    archive = Archive()
    archive.add_runs(SIDES)
    return archive


def test_the_whole_loop_in_memory_writes_and_prints_nothing(tuned, tmp_path, capfd):
    question = tuned.question()
    assert isinstance(question.left_parameters["quick"], bool)
    question.answer("left")
    assert 60 < tuned.resume(budget=120).runs <= 120
    assert tuned.validate(runs=5).best.runs == 5
    tuned.ablate(runs=2)
    runs = tuned.table("runs").to_pandas()
    assert len(runs) == len(tuned.contents.runs) and runs["quick"].dtype == bool
    row, points = runs.iloc[7], tuned.table("points").to_pandas()
    assert points[points.run == row.run].cost.min() == run(row, None, row.seed)[:, 0].min()
    assert not list(tmp_path.iterdir()) and capfd.readouterr() == ("", "")


def test_a_file_is_created_and_gives_the_same_tuning(tuned, tmp_path):
    archive = Archive("runs.h5")
    assert (tmp_path / "runs.h5").exists() and Archive("runs.h5").info().runs == 0
    result = archive.tune(run, SPACE, budget=60, seed=1, workers=2, objectives=["cost", "delay"])
    assert result.elites == tuned.result.elites


def test_the_same_tune_again_returns_or_continues(tuned):
    best, count = tuned.result.best, len(tuned.contents.runs)
    assert tuned.tune(run, SPACE, budget=60, seed=1).best == best
    assert len(tuned.contents.runs) == count
    longer = tuned.tune(run, SPACE, budget=120, seed=1)
    assert longer.runs > 60 and tuned.tune(run, SPACE, budget=60, seed=1) == longer


def test_another_tuning_is_refused_and_leaves_the_target_bound(tuned):
    with pytest.raises(FrontraceError, match="new archive"):
        tuned.tune(run, Space(centre=Real(0, 0.5), quick=Categorical([False, True])), budget=60)
    with pytest.raises(FrontraceError, match="function"):
        tuned.tune(lambda *given: 2 * run(*given), SPACE, budget=120)
    assert tuned.resume(budget=120).runs > 60


def test_a_scenario_can_be_tuned_twice_but_not_replaced(tmp_path):
    scenario, archive = frontrace.write_example("wrots", "wrots"), Archive()
    first = archive.tune(scenario, budget=40, seed=1, workers="here")
    assert archive.tune(scenario, budget=40, seed=1, workers="here").elites == first.elites
    with pytest.raises(FrontraceError, match="seed"):
        archive.tune(scenario, budget=40, seed=2)
    with pytest.raises(FrontraceError, match="another target"):
        archive.tune(frontrace.write_example("planning", "planning"))


def test_a_new_process_resumes_with_the_callable(tmp_path):
    start = (
        "from frontrace import Archive, Real, Space\nrun = lambda p, i, s: (p['x'] - 0.3) ** 2\n"
    )
    for line in (
        "a = Archive(); a.tune(run, Space(x=Real(0, 1)), budget=50, seed=1); a.save('a.h5')",
        "Archive('a.h5').resume(budget=100, target=run)",
    ):
        subprocess.run([sys.executable, "-c", start + line], check=True)
    assert Archive("a.h5").result.runs > 50
    with pytest.raises(FrontraceError, match="Give it again"):
        Archive("a.h5").resume(budget=200)


def test_steps_pause_and_go_on(tuned):
    pause = Event()
    pause.set()
    with pytest.raises(frontrace.Paused):
        list(tuned.steps.resume(budget=120, pause=pause))
    seen = []
    assert list(tuned.steps.resume(progress=seen.append)) == seen
    assert tuned.result.runs > 60


def test_answering_again_replaces_the_answer(imported):
    question = imported.question()
    for side in ("left", "neither", "right"):
        question.answer(side)
    with pytest.raises(FrontraceError):
        question.answer("left", area=[(3, 4), (1, 2)])
    assert [choice.side for choice in imported.contents.scoring.choices] == ["right"]


def test_no_question_has_a_reason():
    frontrace.write_archive("a.h5", {"a": [[[1, 1]]], "b": [[[2, 2]]]})
    assert frontrace.next_pair("a.h5") is None
    with pytest.raises(FrontraceError, match="at least as good everywhere"):
        Archive("a.h5").question()


def test_a_transaction_is_saved_whole_or_not_at_all(imported):
    imported.choose(*SIDES, "left")
    imported.choose(*SIDES, "left")
    with pytest.raises(FrontraceError), imported.transaction():
        imported.switch_choice(1, False)
        imported.remove_choice(2)
    assert imported.choices()["enabled"] == [True]


def test_users_text_stays_text_in_a_notebook(imported):
    for shown in (imported, imported.question(), imported.table(), imported.indicators()):
        page = shown._repr_html_()
        assert "&lt;b&gt;a" in page and "<b>" not in page and "$b$" not in page


def test_results_show_themselves_and_plots_are_figures(tuned):
    question = tuned.question()
    question.answer("left")
    for shown in (tuned.result, tuned.validate(runs=5), tuned.explain(), tuned.ranks()):
        assert "<table>" in shown._repr_html_()
    plots = question.plot(), tuned.explain().plot(), tuned.plot_indicator(), tuned.plot_weights()
    assert all(isinstance(plot, Figure) and plot.canvas.manager is None for plot in plots)


def test_anytime_tables_hold_numbers():
    archive = Archive()
    archive.tune(
        lambda p, i, s: frontrace.Outcome(trace=np.array([[1.0, 9.0], [5.0, p["x"]]])),
        Space(x=Real(0, 1, default=0.5)),
        budget=50,
        seed=1,
    )
    assert set(archive.anytime(times=[2])["Fixed budget"]["2"]) == {9.0}
    assert archive.metric("final").name == archive.metric().name == "final"
    assert isinstance(archive.plot_anytime("ecdf"), Figure)


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: Archive(["a.h5"]), "Give a path"),
        (lambda: Archive().tune(run, SPACE, budget="many"), "Give a whole number"),
        (lambda: Archive().tune(run, {"x": (0, 1)}, budget=60), "Give a Space"),
        (lambda: Archive().tune(run, budget=60), "needs a space"),
        (lambda: Archive().steps.resume(budgets=60), "Use: .*budget"),
        (lambda: Archive().validate(workers=2.5), "Give a whole number or 'here'"),
        (lambda: Archive().table("run"), "Use one of: runs"),
        (lambda: Archive().choose("a", "b"), "It takes: left, right, side"),
        (lambda: frontrace.choose("a.h5", "a", "b", "up"), "Give 'left' or 'right'"),
        (lambda: frontrace.conditional_fronts("t", "a.h5", [1], [2, 3], lengths=0.3), "a list"),
        (lambda: frontrace.import_results(["a.txt"], "a.h5", names="cost"), "a list of texts"),
        (lambda: frontrace.write_archive("a.h5", [[[1, 2]]]), "Give a dictionary"),
        (lambda: frontrace.eaf_difference(1, 2), "a list of arrays"),
        (lambda: frontrace.read_parameters(None), "Give a path"),
        (lambda: frontrace.SimulatedDM("goal", ideal=1), "Give a list"),
        (lambda: frontrace.study("wrots", "out", repetitions="2"), "Give a whole number"),
    ],
)
def test_wrong_types_are_refused_with_the_remedy(call, remedy, tmp_path):
    with pytest.raises(FrontraceError, match=remedy):
        call()
    assert not list(tmp_path.iterdir())


def test_numpy_values_count_as_pythons(imported):
    imported.choose(*SIDES, "left", area=np.array([[1, 3], [3, 4.2]]))
    imported.switch_choice(np.int64(1), np.False_)
    assert imported.contents.scoring.choices[0].area == ((1, 3), (3, 4.2))
