"""Ordinary goals without a wrapper, and going on in a wider space."""

import sys
import time

import pytest

import frontrace
from frontrace import Archive, Categorical, FrontraceError, Integer, Space
from frontrace.results.measure import measure_of
from frontrace.results.scoring import costs_of
from frontrace.scenarios.reading import read_scenario
from projects import shell_project

BURN = f"{sys.executable} -S -c 'import time\nwhile time.process_time() < 0.1: pass'"
LABELLED = 'echo "conflicts : $2 (9 /sec)"; echo "Memory used = $3 MB"'


def one_run(folder, body, **settings):
    scenario = shell_project(folder, body, **settings)
    return frontrace.run(scenario, {"x": 3, "y": 4}, [1], workers=1)[0]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux adopts orphans")
def test_cpu_time_is_the_whole_tree_s_and_leaves_out_waiting(tmp_path):
    body = f"{BURN}\n( ({BURN}; touch done) & )\nuntil [ -e done ]; do sleep 0.2; done; sleep 0.3"
    outcome = one_run(tmp_path, body, measure="cpu")
    assert 0.2 <= outcome.cost == outcome.time <= outcome.seconds - 0.25
    assert one_run(tmp_path, "sleep 0.1", measure="wall").cost >= 0.1


def test_a_time_out_costs_ten_times_the_limit(tmp_path):
    archive, space = Archive(), 'x "" c (0, 1)\ny "" c (0)\n'
    body = '[ "$2" = 1 ] || sleep 9'
    scenario = shell_project(tmp_path, body, measure="cpu", timeout=0.2, parameters=space)
    assert archive.tune(scenario, method="exhaustive", runs_each=2, workers=1).best["x"] == "1"
    assert costs_of(archive.contents).failure == 2
    assert measure_of(archive.contents).name == "CPU seconds"


def test_a_function_is_timed():
    def run(given, instance, seed):
        end = time.process_time() + given["busy"]
        while time.process_time() < end:
            pass

    space = Space(busy=Categorical([0.005, 0]))
    assert Archive().tune(run, space, budget=40, measure="cpu").best == {"busy": 0}


def test_labelled_values_keep_their_names(tmp_path):
    point = one_run(tmp_path, LABELLED, output="front", objectives_after=["conflicts", "used"])
    assert point.front.tolist() == [[3, 4]]
    archive = Archive()
    archive.tune(shell_project(tmp_path, LABELLED, cost_after="conflicts :", budget=60), workers=1)
    assert measure_of(archive.contents).name == "conflicts"


@pytest.mark.parametrize(
    "change", [{"cost_after": "used"}, {"command": ["./solver", "{seed}", "{parameters}", "-fast"]}]
)
def test_runs_that_meant_something_else_are_not_inherited(tmp_path, change):
    first, second = Archive(), Archive()
    first.tune(shell_project(tmp_path, LABELLED, cost_after="conflicts", budget=40), workers=1)
    scenario = shell_project(tmp_path, LABELLED, budget=40, **{"cost_after": "conflicts"} | change)
    assert "inherited" not in second.tune(scenario, earlier=first, workers=1).extra_runs


def test_defaults_are_the_first_configuration(tmp_path):
    space = 'x "" i (0, 9)\ny "" i (0, 9) | x > 5\n'
    path = shell_project(tmp_path, parameters=space)
    text = path.read_text()
    path.write_text(f"initial = [{{ x = 1 }}]\ndefaults = {{ x = 2, y = 3 }}\n{text}")
    assert read_scenario(path).initial == ({"x": 2, "y": None}, {"x": 1, "y": None})
    path.write_text(f"defaults = {{ x = 7 }}\n{text}")
    with pytest.raises(FrontraceError, match="y is active here but has no value"):
        read_scenario(path)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"measure": "user"}, "Choose cpu or wall"),
        ({"measure": "cpu", "cost_after": "a"}, "measure is also set"),
        ({"measure": "cpu", "output": "front"}, "a single cost"),
        ({"solutions": True, "output": "front"}, "List the objectives"),
        ({"variables": ["x"]}, "Set solutions = true"),
        ({"objectives_after": ["a"], "output": "front"}, "two or more"),
    ],
)
def test_contradictory_keys_are_refused(tmp_path, settings, said):
    with pytest.raises(FrontraceError, match=said):
        read_scenario(shell_project(tmp_path, **settings))


@pytest.mark.parametrize("method", ["guided", "race", "paramils"])
def test_a_wider_range_goes_on_with_the_runs(tmp_path, method):
    def tune(low, high, budget):
        space = Space(x=Integer(low, high), kind=Categorical([1, 2, 3][: 2 + (high > 50)]))
        options = {"budget": budget, "seed": 1, "method": method}
        return Archive(tmp_path / "a.h5").tune(lambda c, i, s: s % 3 - c["x"], space, **options)

    first = tune(0, 50, 120)
    before = [(run.configuration, run.seed) for run in Archive(tmp_path / "a.h5").contents.runs]
    with pytest.raises(FrontraceError, match="differs in: space"):
        tune(0, 10, 300)
    with pytest.raises(FrontraceError, match="Give more"):
        tune(0, 100, 120)
    second = tune(0, 100, 360)
    after = [(run.configuration, run.seed) for run in Archive(tmp_path / "a.h5").contents.runs]
    assert first.best["x"] <= 50 < second.best["x"]
    assert after[: len(before)] == before and second.runs <= 360
    assert tune(0, 100, 360).best == second.best
