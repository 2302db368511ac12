import sys
from pathlib import Path

import numpy as np
import pytest

from frontrace.algorithms import ga
from frontrace_app.cli.main import main


def test_a_target_uses_its_defaults_and_prints_its_trace(cli):
    printed = cli("target", "ga", "--instance", "onemax-30", "--seed", 4)
    expected = ga.run({"mu": 1, "lambda": 1, "mutation_rate": 0.01}, "onemax-30", 4).trace
    assert np.array_equal(np.loadtxt(printed.splitlines()), expected)


def test_a_target_refuses_an_inactive_value_and_asks_for_an_active_one(cli):
    words = ("target", "ga", "--instance", "onemax-30")
    assert "inactive" in cli.refusal(*words, "--crossover", 0.5)
    assert "has no value" in cli.refusal(*words, "--mu", 5)
    assert cli(*words, "--mu", 5, "--crossover", 0.5).endswith(" 30\n")


def test_a_moea_prints_its_quality_its_improvements_or_its_front(cli):
    words = ("target", "ibea", "--instance", "dtlz2-10", "--population", 20)
    assert np.shape(cli.json(*words)["trace"]) == (100, 2)
    assert np.shape(cli.json(*words, "--improvements")["trace"])[1] == 4
    assert np.shape(cli.json(*words, "--output", "front")["front"])[1] == 3


def test_planning_takes_no_instance(cli):
    assert np.min(cli.json("target", "planning", "--init", "greedy")["front"]) >= 0


def test_a_missing_package_gives_the_install_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyscipopt", None)
    assert "pip install '.[scip]'" in cli.refusal("target", "scip", "--instance", "model.lp")


def test_a_tuning_without_its_package_gives_the_install_command(cli, capfd):
    pytest.importorskip("pyscipopt")  # To write the example.
    cli("example", "scip-anytime", ".")
    Path("pyscipopt.py").write_text("raise ModuleNotFoundError")  # Hides it from the workers.
    assert main(["tune", ".", "-o", "runs.h5", "--workers", "1"]) != 0
    assert "pip install '.[scip]'" in capfd.readouterr().err


def test_tuned_nsga2_beats_its_default_on_unseen_sizes(cli):
    cli("example", "nsga2-anytime", ".")
    cli("tune", ".", "-o", "runs.h5", "--seed", 1, "--workers", 1, "--method", "race")
    result = cli.json("validate", "runs.h5")
    assert result["best"]["cost"] < result["baseline"]["cost"]
    assert result["p_value"] < 0.01
