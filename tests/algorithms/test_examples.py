import inspect
import pkgutil
import subprocess
import sys

import moocore
import numpy as np
import pytest

from frontrace.algorithms import wrots
from frontrace.algorithms.catalogue import ALGORITHMS
from frontrace.algorithms.examples import EXAMPLES, write_example
from frontrace.errors import InputError
from frontrace.preferences.comparison import eaf_difference
from frontrace.progress import finish
from frontrace.scenarios.toml_file import read_toml_scenario


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_a_scenario_whose_function_runs(tmp_path, monkeypatch, name):
    if name == "scip-anytime":
        pytest.importorskip("pyscipopt")
    path = write_example(name, tmp_path / "new")
    assert write_example(name, tmp_path / "new") == path
    scenario = read_toml_scenario(path)
    target = scenario.target
    if target.function and scenario.initial:
        monkeypatch.chdir(path.parent)
        instance = scenario.instances[0].words[0] if scenario.instances else None
        run = pkgutil.resolve_name(target.function)
        outcome = run(scenario.initial[0], instance, 1, **target.options)
        outcome = finish(outcome) if inspect.isgenerator(outcome) else outcome
        width = len(scenario.objectives) + (target.output == "trace")
        assert getattr(outcome, target.output).shape[1] == width


def test_a_missing_package_gives_the_install_command_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyscipopt", None)
    with pytest.raises(InputError, match=r"pyscipopt.*pip install '\.\[scip\]'"):
        write_example("scip-anytime", tmp_path)
    assert not list(tmp_path.iterdir())


def test_an_edited_file_stops_the_whole_example(tmp_path):
    (tmp_path / "solver.py").write_text("mine")
    with pytest.raises(InputError, match=r"solver\.py: already exists"):
        write_example("script", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_unknown_name_lists_the_known_ones(tmp_path):
    with pytest.raises(InputError, match="wrots, script"):
        write_example("nope", tmp_path)


@pytest.mark.parametrize("algorithm", ALGORITHMS.values(), ids=ALGORITHMS)
def test_catalogued_options_are_those_of_the_function(algorithm):
    given = inspect.signature(pkgutil.resolve_name(algorithm.function)).parameters.values()
    assert {each.name for each in given if each.kind == each.KEYWORD_ONLY} == set(algorithm.options)


def test_the_script_prints_a_repeatable_front_that_tuning_can_improve(tmp_path):
    write_example("script", tmp_path)

    def solve(*words):
        command = [sys.executable, "-I", "solver.py", "--instance", "train/1.txt", "--seed", "1"]
        printed = subprocess.check_output([*command, *words], cwd=tmp_path, text=True)
        return np.loadtxt(printed.splitlines()[1:], usecols=(0, 1)) * [1, -1]

    plain, guided = solve(), solve("--operator", "guided", "--rivals", "8", "--moves", "4")
    assert np.array_equal(plain, solve())
    assert moocore.is_nondominated(guided).all()
    assert moocore.hypervolume(guided, ref=[9000, 0]) > moocore.hypervolume(plain, ref=[9000, 0])


def test_the_two_sides_of_the_wrots_example_want_different_lengths(tmp_path):
    instance = str(write_example("wrots", tmp_path).with_name("layout30.dat"))

    def fronts(length, seeds):
        return [wrots.run({"length": length}, instance, seed).front for seed in seeds]

    difference = eaf_difference(fronts(1, range(30)), fronts(100, range(30)))
    fresh = {length: fronts(length, range(100, 112)) for length in (1, 3, 10, 30, 100)}

    def best(side):
        score = difference.prefer(side).score
        return max(fresh, key=lambda length: sum(map(score, fresh[length])))

    assert (best("left"), best("right")) == (3, 30)
