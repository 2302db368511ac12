"""Targets and settings of a careless user, which once gave a wrong answer in silence."""

import random

import numpy as np
import pytest

import frontrace
from frontrace import Archive, Real, Space
from frontrace.spaces.parameter_file import parse_parameters
from projects import irace_project, shell_project

SPACE = Space(x=Real(0, 1, default=0.9))


def test_every_run_gets_its_instance_as_it_was_given():
    instance = {"jobs": [3, 1, 2], "times": np.ones(2)}

    def run(parameters, given, seed):
        assert given is instance
        given["times"] *= 2
        cost = given["jobs"].pop() + given["times"].sum() + parameters["x"]
        return frontrace.Outcome(cost=cost, solutions=[given["jobs"]])

    archive = Archive()
    best = archive.tune(run, SPACE, budget=20, seed=1, instances=[instance]).best
    assert archive.table("runs")["cost"] == [6 + x for x in archive.table("runs")["x"]]
    assert best["x"] < 0.5 and archive.solutions()[0].solution == [3, 1]
    assert instance["jobs"] == [3, 1, 2]


@pytest.mark.parametrize(("tested", "unseen"), [(["b"], False), ([[1]], False), (["c"], True)])
def test_a_training_instance_is_no_unseen_test_instance(tested, unseen):
    archive, instances = Archive(), {"instances": ["b", [1]], "test_instances": tested}
    archive.tune(lambda given, _, seed: given["x"] + seed % 3, SPACE, budget=30, **instances)
    assert archive.validate(runs=3).unseen == unseen
    assert ("did not see" in archive.verdict().grounds) == unseen


@pytest.mark.parametrize(("given", "used"), [(3e-5, 3e-5), (0.99995, 0.99995), (0.123456, 0.1235)])
def test_rounding_does_not_change_the_users_settings_into_others(given, used):
    assert parse_parameters('x "" r (0, 1)').values_of({"x": given}) == (used,)


def test_a_negative_number_is_not_taken_for_a_time():
    with pytest.raises(frontrace.FrontraceError, match="it is no time"):
        Archive().tune(lambda given, *_: (given["x"], -given["x"]), SPACE, budget=20)


def test_plans_from_traces_follow_the_preference():
    def run(parameters, instance, seed):
        along = np.random.default_rng(seed).random(15)
        return frontrace.Outcome(trace=np.c_[1:16, along, 1 - along**0.5 + parameters["x"]])

    archive = Archive()
    archive.tune(run, SPACE, budget=20, seed=1, objectives=["a", "b"])
    assert 0.15 < archive.solutions()[0].objectives[0] < 0.7
    archive.prefer("limit", limits={"a": 0.1})
    assert archive.solutions()[0].objectives[0] <= 0.1


@pytest.mark.parametrize(
    ("body", "cost"),
    [
        ("no-such-solver | awk '{s = $2} END {print s + 0}'", None),
        ("echo No solution found; echo -1", None),
        ("echo no solution is better; echo 0", 0),
        ("echo -1", -1),
    ],
)
def test_a_stand_in_for_a_cost_is_a_failure(tmp_path, body, cost):
    [outcome] = frontrace.run(shell_project(tmp_path, body), {"x": 1, "y": 1}, [1], workers=1)
    assert (outcome.cost, outcome.failed) == (cost, cost is None)


def test_retrying_does_not_erase_failures_that_strike_at_random():
    luck = random.Random(1)

    def run(parameters, instance, seed):
        if parameters["x"] < 0.4 and luck.random() < 0.4:
            raise MemoryError
        return 100 + parameters["x"]

    archive = Archive()
    before = archive.tune(run, SPACE, budget=120, seed=1, method="race")
    after = archive.resume(retry_failed=True)
    assert (after.failed, after.best) == (before.failed, before.best) and before.failed > 5


def test_no_output_replaces_a_file_that_the_scenario_was_read_from(tmp_path):
    (tmp_path / "own.txt").write_text("x y\n1 2\n")
    options = 'configurationsFile = "./own.txt"', '# Export to "best.txt".'
    archive = Archive(tmp_path / "runs.h5")
    archive.tune(irace_project(tmp_path, "echo $5", *options), budget=20, workers=1)
    for name in ("own.txt", "parameters.txt", "scenario.txt"):
        with pytest.raises(frontrace.FrontraceError, match=name):
            archive.export_winner(tmp_path / name)
    for _ in range(2):
        archive.export_winner(tmp_path / "best.txt")
    assert (tmp_path / "own.txt").read_text() == "x y\n1 2\n"
