import numpy as np
import pytest

import frontrace
from frontrace.editing.sharing import use_choices
from frontrace.results.scoring import front_metric_of
from frontrace.storage.access import read_archive
from projects import function_project

SCENARIO = """
parameters = "x '' r (0, 1)\\nflaw '' r (0, 1)\\n"
objectives = [{ name = "profit", maximise = true }, { name = "risk" }]
[target]
function = "one_point:run"
output = "front"
"""
TARGET = """
import random
def run(parameters, instance, seed):
    x, flaw = parameters["x"], parameters["flaw"] / 5 + random.Random(seed).random() / 100
    return [[100 * (x - flaw), x * x + flaw]]
"""


@pytest.fixture
def tuned(tmp_path):
    (tmp_path / "scenario.toml").write_text(SCENARIO.replace("'", '\\"'))
    (tmp_path / "one_point.py").write_text(TARGET)
    archive = tmp_path / "runs.h5"
    frontrace.tune(tmp_path, archive, budget=150, seed=1, method="race", workers="here")
    return archive


@pytest.mark.parametrize("x", [0.2, 0.9])
def test_a_stated_goal_steers_the_tuning(tuned, x):
    frontrace.prefer(tuned, "goal", goal=(100 * x, x * x))
    best = frontrace.resume(tuned, budget=500, workers="here").best
    assert best["x"] == pytest.approx(x, abs=0.1)
    validation = frontrace.validate(tuned, workers="here")
    assert validation.best.share >= validation.baseline.share


def test_validation_says_what_choosing_cost_against_the_plain_winner(tuned):
    plain = frontrace.resume(tuned, workers="here").elites[0].name
    assert frontrace.validate(tuned, workers="here").before is None
    frontrace.prefer(tuned, "goal", goal=(10, 0.01))
    frontrace.resume(tuned, budget=400, workers="here")
    validation = frontrace.validate(tuned, runs=12, workers="here")
    before, best = validation.before, validation.best
    assert (before.name, before.runs) == (plain, 12)
    assert before.share < best.share and before.hypervolume > best.hypervolume
    findings = " ".join(validation.findings())
    assert f"from {before.hypervolume:.3f} to {best.hypervolume:.3f}" in findings
    assert "No cost" not in findings


def test_the_offered_pair_is_a_trade_off_among_the_winner_and_its_rivals(tuned):
    pair = frontrace.next_pair(tuned, workers="here")
    runs = frontrace.read_runs(tuned)
    assert min(len(runs[name]) for name in pair) >= 20
    smallest, largest = frontrace.eaf_difference(*map(runs.get, pair), (True, False)).extremes()
    assert smallest <= -0.2 and largest >= 0.2


def test_a_run_in_this_process_equals_one_in_a_worker(tuned):
    arguments = tuned.parent, {"x": 0.5, "flaw": 0.1}, [1, 2]
    here, there = (frontrace.run(*arguments, workers=workers) for workers in ("here", 1))
    assert [run.front.tolist() for run in here] == [run.front.tolist() for run in there]
    with pytest.raises(frontrace.FrontraceError, match="no instance 'b'"):
        frontrace.run(*arguments, instance="b")


def test_a_goal_carries_to_other_instances_and_counts_as_the_newest_choice(tmp_path):
    archive, runs = tmp_path / "a.h5", {"a": [np.array([[0, 2]])], "b": [np.array([[2, 0]])]}
    frontrace.write_archive(archive, runs, instance="small")
    frontrace.write_archive(archive, {k: [10 * v[0]] for k, v in runs.items()}, instance="large")
    frontrace.prefer(archive, "goal", goal=(1, 0.5), instance="small")
    frontrace.choose(archive, "a", "b", "left", instance="small")
    frontrace.set_score(archive, model="regions")
    (older, _), (newer, stated) = front_metric_of(read_archive(archive)).model.weights(1)
    assert newer == 2 * older
    assert stated.goal == pytest.approx((10, 5))
    assert use_choices(tmp_path / "b.h5", archive).scoring.statement is None


def test_two_scenarios_in_this_process_each_get_their_own_module(tmp_path):
    scenarios = [function_project(tmp_path / str(k), f"return {k}") for k in (1, 2)]
    configuration = {"x": 1, "y": 2}
    runs = [frontrace.run(each, configuration, [1], workers="here") for each in 2 * scenarios]
    assert [run.cost for [run] in runs] == [1, 2, 1, 2]
