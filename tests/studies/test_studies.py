import json
from dataclasses import replace
from importlib import import_module
from math import inf

import numpy as np
import pytest

import frontrace
from frontrace.configurators import Problem
from frontrace.metrics import ReportedCost
from frontrace.scenarios import TuningSettings
from frontrace.studies.catalogue import STUDIES
from frontrace.studies.direct import elites_by_race
from frontrace.studies.ert_auc import wins
from frontrace.studies.genetic import costs, judged
from frontrace.studies.lab import Lab
from frontrace.studies.local_searches import Bench
from frontrace.studies.protocol import Approach, compare, summary
from frontrace.studies.tables import averages, contrasts
from frontrace_app.cli.main import main


def test_an_interrupted_study_repeats_only_what_was_unfinished(tmp_path):
    lab, started = Lab(tmp_path), []

    def trial(folder, seed):
        assert not any(folder.iterdir())
        (folder / "runs.h5").touch()
        started.append(seed)
        if started == [1, 2]:
            raise KeyboardInterrupt
        return {"ERT": inf if seed == 1 else seed}

    with pytest.raises(KeyboardInterrupt):
        lab.repeat("tuning", 3, trial)
    assert lab.repeat("tuning", 3, trial) == [{"ERT": inf}, {"ERT": 2}, {"ERT": 3}]
    assert started == [1, 2, 2, 3]
    (tmp_path / "tuning-2" / "result.json").write_text("{")
    with pytest.raises(frontrace.FrontraceError, match="damaged"):
        lab.repeat("tuning", 3, trial)


def test_tables_pair_the_approaches_by_repetition():
    trials = [{"a": {"m": 100 * k + k}, "b": {"m": 100 * k}} for k in range(1, 7)]
    assert averages("", trials).rows == [("a", 353.5), ("b", 350)]
    assert contrasts(trials, [("m", "a", "b")]).rows == [("m", "a", "b", 6, 0, 0.031)]
    never = [{"a": {"m": inf}, "b": {"m": inf}}]
    assert contrasts(never, [("m", "a", "b")]).rows == [("m", "a", "b", 0, 0, 1)]


def test_every_study_has_a_script_and_a_place_in_the_manual(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "studies.md").read_text("utf-8")
    for name in STUDIES:
        assert callable(import_module(f"frontrace.studies.{name.replace('-', '_')}").study)
        assert f"frontrace study {name}`" in manual


def test_each_side_of_wrots_wins_under_its_own_preference(tmp_path, capfd):
    words = ["study", "wrots", str(tmp_path), "--repetitions", "1", "--json"]
    assert main(words) == 0
    tables = json.loads(capfd.readouterr().out)["tables"]
    rows = {row[0]: dict(zip(tables[0]["header"], row, strict=True)) for row in tables[0]["rows"]}
    assert rows["C1's side"]["goal"] > rows["C2's side"]["goal"]
    assert rows["C2's side"]["exponential"] > rows["C1's side"]["exponential"]
    assert main(words) == 0
    out, progress = capfd.readouterr()
    assert json.loads(out)["tables"] == tables and not progress


def test_tuning_without_an_archive_ends_where_a_tuning_does():
    space = frontrace.Space(x=frontrace.Real(0, 1), y=frontrace.Integer(1, 9))

    def cost(parameters, _, seed):
        return (parameters["x"] - 0.3) ** 2 + (seed * parameters["y"] % 7) / 50

    def run(values, entry):
        return frontrace.Outcome(cost=cost(space.as_dict(values), None, entry.seed))

    settings = TuningSettings(budget=150, seed=3)
    problem = Problem(space=space, settings=settings, metric=ReportedCost())
    races = elites_by_race(problem, run)
    assert races == elites_by_race(problem, run, workers=3)
    with frontrace.Tuner(space, budget=150, seed=3, method="race") as tuner:
        while calls := tuner.ask():
            for call in calls:
                tuner.tell(call, cost(call.parameters, None, call.seed))
    assert tuner.result.best == space.as_dict(races[-1][0])


def test_validation_chooses_and_the_test_only_measures():
    found = summary(np.array([[0.1, 0.9], [0.2, 0.5]]), np.array([[0.5, 1.0], [0.25, 1.5]]))
    assert list(found.values()) == [0.5, 1.5, 0.625, 2]


def test_more_trainings_keep_the_earlier_ones_and_are_validated_together(tmp_path):
    lab = Lab(tmp_path)
    bench = Bench.of(lab, "mols-flowshop", 300)
    approaches = {
        "long": Approach(replace(bench, evaluations=20_000), "parameters.txt", "mo-paramils", 20),
        "short": Approach(bench, "parameters.txt", "paramils", 20, (1, 0)),
    }
    compare(lab, approaches, 1, [])
    first = (saved := tmp_path / "training-1" / "result.json").stat().st_mtime_ns
    together, alone, tests = compare(lab, approaches, 2, [("long", "short")])
    assert saved.stat().st_mtime_ns == first and "2 trainings" in together.title
    assert np.diff(together["1 − hypervolume"]) > 0 and alone["configurations"][1] == 1
    assert tests.rows[0][:5] == ("1 − hypervolume", "long", "short", 0, 2)


def test_an_experiment_costs_its_ert_or_auc():
    assert costs(np.array([[10], [30], [inf]]), 100, 0.5) == {"ERT": 70, "AUC": -0.54}
    assert costs(np.full((10, 2), inf), 100, 0.5) == {"ERT": 100_500, "AUC": 0}


def test_only_a_clear_difference_in_ert_is_a_win():
    ea = {"mu": 1, "lambda": 1, "mutation_rate": 0.01}
    first, again = (judged("onemax", ea, repetition) for repetition in (1, 2))
    slow, never = judged("onemax", ea | {"lambda": 20}, 1), {"ERT": inf, "error": 0}
    pairs = [(first, again), (first, slow), (never, first), (never, never)]
    assert wins([{"a": a, "b": b} for a, b in pairs], "a", "b") == (1, 1, 2)


def test_a_budget_is_only_for_the_studies_that_use_it(tmp_path):
    with pytest.raises(frontrace.FrontraceError, match=r"cannot take a budget of 50.*ert-auc"):
        frontrace.study("control", tmp_path, budget=50)
