import numpy as np
import pytest

from frontrace.algorithms import scip
from frontrace.algorithms.examples import write_example
from frontrace.errors import InputError, WorkError
from frontrace.scenarios.toml_file import read_toml_scenario

pytest.importorskip("pyscipopt")

KNAPSACK = "Maximize\n 6 a + 5 b + 4 c + 7\nSubject To\n 5 a + 4 b + 3 c {}\nBinary\n a b c\nEnd\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_example("scip-anytime", tmp_path_factory.mktemp("scip")).parent


def knapsack(folder, limit="<= 7"):
    (folder / "knapsack.lp").write_text(KNAPSACK.format(limit))
    return str(folder / "knapsack.lp")


@pytest.mark.parametrize("emphasis", scip.EMPHASES)
def test_the_last_incumbent_of_a_solved_model_is_its_optimum(tmp_path, emphasis):
    parameters = dict.fromkeys(("presolving", "heuristics", "separating"), emphasis)
    assert scip.run(parameters, knapsack(tmp_path), 1).trace[-1, 1] == pytest.approx(16)


def test_incumbents_improve_until_the_time_limit(folder):
    times, revenues = scip.run({}, str(folder / "train/auction01.lp"), 1, seconds=0.3).trace.T
    assert len(times) > 1
    assert (np.diff(revenues) > 0).all()
    assert (np.diff(times) >= 0).all()
    assert times[-1] < 1


def test_the_large_space_starts_from_scips_defaults_and_reaches_scip(folder, monkeypatch):
    scenario = read_toml_scenario(folder / "large.toml")
    space, model = scenario.space, scip.new_model()
    assert 150 < len(space.names) < 250
    settings = []

    class Watched:
        def __getattr__(self, name):
            return getattr(model, name)

        def readProblem(self, _):
            settings.append({name: model.getParam(name.replace(".", "/")) for name in space.names})
            raise OSError

    defaults = {name: model.getParam(name.replace(".", "/")) for name in space.names}
    drawn = space.as_dict(space.from_unit(np.random.default_rng(1).random(len(space.names))))
    assert scip.run(drawn, knapsack(folder), 1).trace[-1, 1] == pytest.approx(16)
    monkeypatch.setattr(scip, "new_model", Watched)
    for parameters in (drawn, scenario.initial[0]):
        with pytest.raises(InputError, match="SCIP cannot read it"):
            scip.run(parameters, knapsack(folder), 1)
    assert sum(settings[0][name] != defaults[name] for name in defaults) > 75
    assert settings[1] == defaults


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"heuristics": "wild"}, "default, aggressive, fast, off"),
        ({"lp.prizing": "d"}, "no parameter lp/prizing"),
        ({"heuristics.rins.freq": -5}, "heuristics/rins/freq = -5"),
        ({"conflict.enable": "maybe"}, "conflict/enable = 'maybe'"),
    ],
)
def test_a_bad_parameter_is_named(tmp_path, parameters, message):
    with pytest.raises(InputError, match=message):
        scip.run(parameters, knapsack(tmp_path), 1)


def test_a_model_without_solutions_says_so(tmp_path):
    with pytest.raises(WorkError, match="infeasible"):
        scip.run({}, knapsack(tmp_path, ">= 13"), 1)


def test_a_file_that_is_no_model_is_refused(tmp_path):
    (tmp_path / "notes.lp").write_text("Some notes\n")
    with pytest.raises(InputError, match=r"notes\.lp: SCIP found no variables"):
        scip.run({}, str(tmp_path / "notes.lp"), 1)


def test_a_model_of_the_other_direction_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"the model maximises\. Set maximise = true"):
        scip.run({}, knapsack(tmp_path), 1, maximise=False)
