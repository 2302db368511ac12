import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from frontrace.benchmark.catalogue import NAMES, SOLVERS, find_task
from frontrace.benchmark.scores import Trial, read_scores
from frontrace_app.cli.main import main

RECORDED = ["quality06", "quality20", "runtime10", "runtime30", "minisat"]


def task_and_samples(name, count=6):
    if name in SOLVERS and not SOLVERS[name].installed:
        pytest.skip(f"{name} is not installed")
    task = find_task(name)
    rows = np.random.default_rng(0).random((count, len(task.space.names))).tolist()
    return task, list(map(task.space.from_unit, rows))


@pytest.fixture(scope="module")
def scenarios(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenarios")
    subprocess.run([sys.executable, data / "tuning" / "scenarios.py", folder], check=True)
    return folder


@pytest.mark.skipif(not shutil.which("awk"), reason="awk is not installed")
@pytest.mark.parametrize("name", RECORDED)
def test_costs_are_those_on_which_the_baselines_were_recorded(name, scenarios):
    task, samples = task_and_samples(name)
    for instance, values in enumerate(samples, 1):
        seed = 10**8 * (instance - 1)
        words = ["0", "0", str(seed), f"{instance}.cnf" if name in SOLVERS else str(instance)]
        words += task.space.command_line(task.space.as_dict(values))
        printed = subprocess.check_output(["./target-runner", *words], cwd=scenarios / name)
        assert task.cost(values, instance, seed) == float(printed)


@pytest.mark.parametrize("name", NAMES)
def test_parameters_matter(name):
    task, samples = task_and_samples(name, 6 if name in SOLVERS else 60)
    costs = [task.cost(values, 1, 0) for values in samples]
    assert np.isfinite(costs).all() and len(set(costs)) > 2


def test_the_command_resumes_and_draws_beside_the_baselines(tmp_path, capsys):
    (tmp_path / "scores.csv").write_text("quality06,race,60,1,-5\n")
    options = ["--targets", "quality06,tails08", "--budgets", "60", "--seeds", "2", "--json"]
    assert main(["benchmark", str(tmp_path), *options]) == 0
    rows = json.loads(capsys.readouterr().out)["scores"]
    assert {row["tuner"] for row in rows} == {"guided", "race", "irace", "optuna"}
    scores = read_scores(tmp_path / "scores.csv")
    assert len(scores) == 8 and scores[Trial("quality06", "race", 60, 1)] == -5
    assert (tmp_path / "scores.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("option", ["--targets", "--methods", "--budgets"])
def test_bad_options_are_named_and_change_nothing(tmp_path, capsys, option):
    assert main(["benchmark", str(tmp_path / "new"), option, "nonsense"]) == 2
    assert "nonsense" in capsys.readouterr().err and not (tmp_path / "new").exists()
