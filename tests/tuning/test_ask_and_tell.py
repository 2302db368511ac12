import random

import numpy as np
import pytest

from frontrace.api.tuner import Tuner
from frontrace.configurators.methods import METHODS
from frontrace.errors import FrontraceError
from frontrace.progress import finish
from frontrace.running.resources import Resources
from frontrace.spaces.python_space import Categorical, Real, Space
from frontrace.storage.access import read_archive
from frontrace.storage.memory import Memory
from frontrace.tuning.python_targets import scenario_for
from frontrace.tuning.starting import tune
from projects import history

SPACE = Space(x=Real(0, 1), flag=Categorical([False, True]))


def cost(p, instance, seed):
    if p["x"] > 0.85:
        raise ValueError("too large")
    return (p["x"] - 0.3) ** 2 + (p["flag"] is True) + seed % 11 / 100


def front(p, instance, seed):
    return np.array([[0, 1.5], [1, 0.5], [p["x"], 1 - p["x"]]]) + cost(p, instance, seed)


def serve(tuner, run, most=10**6):
    """Tell one of the calls that are out at a time, in no order."""
    order = random.Random(0)
    while most and (calls := tuner.ask()):
        call, most = order.choice(calls), most - 1
        try:
            result = run(call.parameters, call.instance, call.seed)
        except ValueError as error:
            result = error
        tuner.tell(call, result)
    return tuner


@pytest.mark.parametrize("run", [cost, front])
@pytest.mark.parametrize("method", METHODS)
def test_it_ends_where_tune_does(method, run):
    if (method, run) == ("mo-paramils", cost):
        run = lambda *call: (cost(*call), call[0]["x"])  # noqa: E731
    settings = {"budget": 120, "seed": 3, "method": method, "instances": [1, 2]}
    scenario, binding = scenario_for(run, SPACE, **settings)
    where = Memory()
    expected = finish(tune(scenario, where, Resources(binding=binding)))
    tuner = serve(Tuner(SPACE, **settings), run)
    assert tuner.result.elites == expected.elites
    assert history(read_archive(tuner.location)) == history(read_archive(where))


def test_calls_stay_out_until_they_are_told_once():
    tuner = Tuner(SPACE, budget=100, seed=1)
    first = tuner.ask()
    assert first and tuner.ask() == first
    tuner.tell(first[-1], 1.0)
    assert tuner.ask() == first[:-1]
    for call in (first[-1], Tuner(SPACE, budget=100, seed=1).ask()[0], None):
        with pytest.raises(FrontraceError, match="told already"):
            tuner.tell(call, 2.0)


def test_a_new_tuner_goes_on_from_an_archive(tmp_path):
    path, settings = tmp_path / "a.h5", {"budget": 100, "seed": 1, "method": "race"}
    left = serve(Tuner(SPACE, archive=path, **settings), front, 37)
    tuner = serve(Tuner(SPACE, archive=path, **settings), front)
    unbroken = serve(Tuner(SPACE, **settings), front)
    assert history(read_archive(path)) == history(read_archive(unbroken.location))
    assert tuner.ask() == [] and list(tmp_path.iterdir()) == [path]
    with pytest.raises(FrontraceError, match="closed"):
        left.ask()
    with pytest.raises(FrontraceError, match="differs in: seed"):
        Tuner(SPACE, archive=path, seed=2)
    assert serve(Tuner(SPACE, archive=path, budget=150), front).result.runs > 100
