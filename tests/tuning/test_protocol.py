"""Several indicators, and training, validation and test, with real processes."""

import json
import os
import signal
from collections import Counter
from itertools import groupby

import numpy as np
import pytest

import frontrace
from frontrace.errors import InputError
from frontrace.progress import finish
from frontrace.results.scoring import criteria_of, metric_of
from frontrace.results.tabular.races import race_table
from frontrace.results.tabular.ranks import rank_table
from frontrace.running.resources import Resources
from frontrace.storage.access import read_archive
from frontrace.storage.records import Purpose
from frontrace.tuning import starting as tuning
from projects import history, lines_of, shell_project, start, wait_until
from trade_offs import trade_off_project

PROTOCOL = {"trainings": 2, "final_runs": 4}


def tuned(folder, workers=2, **settings):
    scenario = tuning.load_scenario(trade_off_project(folder), **settings)
    result = finish(tuning.tune(scenario, folder / "runs.h5", Resources(workers)))
    return result, read_archive(folder / "runs.h5")


@pytest.mark.parametrize(
    "method", ["mo-paramils", "paramils", "paramils-basic", "exhaustive", "race"]
)
def test_a_protocol_stopped_in_each_phase_ends_as_an_unbroken_one(tmp_path, method):
    settings = PROTOCOL | {"method": method, "grid": 5}
    result, contents = tuned(tmp_path / "unbroken", 1, **settings)
    calls = lines_of(tmp_path / "unbroken" / "calls")
    assert [seen for seen, _ in groupby(call == "unseen" for call in calls)] == [False, True]
    assert calls.count("unseen") == 4 * len(contents.elites) == result.extra_runs["test"]
    spent = Counter(run.stage for run in contents.runs if run.purpose is Purpose.TUNING)
    seeds = [{run.seed for run in contents.runs if run.stage == k} for k in (0, 1, -1)]
    assert list(spent) == [0, 1] and max(spent.values()) <= 40
    assert len(set.union(*seeds)) == sum(map(len, seeds))
    assert {contents.name(c) for c in contents.elites} == {member.name for member in result.pareto}
    assert (race_table(contents, len(contents.races) - 1).runs >= 0).all()

    scenario = tuning.load_scenario(trade_off_project(tmp_path), **settings)
    work = tuning.tune(scenario, tmp_path / "runs.h5", Resources(3))
    for activity in ("Training 2 of 2", "Validating", "Testing"):
        while next(work).activity != activity:
            pass
        work.close()
        assert not read_archive(tmp_path / "runs.h5").stages[-1].ending
        work = tuning.resume(tmp_path / "runs.h5", Resources(3))
    finish(work)
    resumed = history(read_archive(tmp_path / "runs.h5"))
    assert [run[2:] for run in resumed[0] if run[0] >= 0] == [
        run[2:] for run in history(contents)[0] if run[0] >= 0
    ]
    assert sorted(r[2:] for r in resumed[0]) == sorted(r[2:] for r in history(contents)[0])
    assert resumed[1:] == history(contents)[1:]


def test_the_command_survives_a_kill_in_validation(tmp_path):
    expected, _ = tuned(tmp_path / "unbroken", **PROTOCOL)
    (tmp_path / "gate").touch()
    words = (
        "protocol",
        trade_off_project(tmp_path),
        "-o",
        "runs.h5",
        "--trainings",
        2,
        "--runs",
        4,
    )
    process = start(tmp_path, *words)
    try:
        wait_until(lambda: len(lines_of(tmp_path / "calls")) >= 90, 90)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
    assert "unseen" not in lines_of(tmp_path / "calls")
    (tmp_path / "gate").unlink()
    pareto = json.loads(start(tmp_path, "resume", "runs.h5", "--json").communicate()[0])["pareto"]
    found = [(member["values"], member["indicators"], member["test"]) for member in pareto]
    assert found == [(m.values, m.indicators, m.test) for m in expected.pareto] and len(found) > 1


def test_a_finished_protocol_can_be_extended_and_chooses_again(tmp_path):
    tuned(tmp_path, **PROTOCOL)
    result = frontrace.resume(tmp_path / "runs.h5", budget=110)
    stages = read_archive(tmp_path / "runs.h5").stages
    assert [stage.training for stage in stages] == [0, 1, None, 1, None]
    assert result.runs == 110 and all(member.test for member in result.pareto)


def test_a_line_of_several_costs_is_traded_off_on_a_grid_that_is_shown(tmp_path):
    path = shell_project(tmp_path, "echo $(( $2 + $3 )) $(( 1000 - $2 + $3 ))", output="front")
    notices = []
    result = frontrace.tune(
        path,
        tmp_path / "runs.h5",
        method="mo-paramils",
        progress=lambda p: notices.append(p.notice),
    )
    grid = (0, 167, 333, 500, 667, 833, 1000)
    assert [m.indicators for m in result.pareto] == [{"f1": x, "f2": 1000 - x} for x in grid]
    assert "x: 0, 167, 333" in result.grid and result.grid in " ".join(notices)
    assert "traded off: f1, f2" in " ".join(notices)


def test_weights_make_one_number_and_a_choice_becomes_the_score(tmp_path):
    path = trade_off_project(tmp_path, 'indicators = ["hypervolume", "spread"]\nweights = [3, 1]')
    frontrace.tune(path, tmp_path / "runs.h5", method="paramils")
    contents = read_archive(tmp_path / "runs.h5")
    run = contents.runs[0]
    values = criteria_of(contents).values(run.instance, run.outcome)
    assert metric_of(contents).cost(run.instance, run.outcome) == 3 * values[0] + values[1]
    frontrace.choose(contents.path, contents.name(0), contents.name(1), "left")
    assert criteria_of(read_archive(contents.path)).labels == ("-score", "spread")


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        ('indicators = ["sprad", "time"]', "line 12.*'sprad' cannot be measured. Use hypervolume"),
        ('indicators = ["time", "time"]', "repeated"),
        ('indicators = ["time", "spread"]\nweights = [1]', "one for each of the 2"),
        ('indicators = ["spread"]', "Add one, or use paramils"),
    ],
)
def test_bad_indicators_are_refused(tmp_path, metric, message):
    with pytest.raises(InputError, match=message):
        frontrace.tune(trade_off_project(tmp_path, metric), tmp_path / "runs.h5")


def test_imported_runs_are_ranked_on_each_instance(tmp_path):
    random, path = np.random.default_rng(0), tmp_path / "runs.h5"
    for instance, shifts in {"a": (2, 0, 4), "b": (2, 0, 2)}.items():
        runs = {n: random.random((12, 3, 2)) + s for n, s in zip("xyz", shifts, strict=True)}
        frontrace.write_archive(path, runs, instance=instance)
    found = rank_table(read_archive(path))
    assert (found.configurations, found.mean) == (("y", "x", "z"), (1, 2, 2.5))
    assert [ranking.ranks for ranking in found.instances] == [(1, 2, 3), (1, 2, 2)]
    printed = json.loads(start(tmp_path, "ranks", path, "z", "y", "--json").communicate()[0])
    assert (printed["configurations"], printed["mean"]) == (["y", "z"], [1, 2])
    assert found.pooled.runs == 24 and "order stored" in found.notes[0]
    with pytest.raises(InputError, match="2 to 60"):
        rank_table(read_archive(path), [0])
