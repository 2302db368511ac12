import subprocess
import sys
import threading
import time
from functools import partial

import numpy as np
import pytest

from clusters import loopback_cluster
from frontrace.errors import FrontraceError
from frontrace.progress import finish
from frontrace.running.binding import Binding
from frontrace.running.resources import Resources
from frontrace.runs import Status
from frontrace.spaces.parameter_file import read_parameters
from frontrace.spaces.python_space import Categorical, Integer, Real, Space
from frontrace.storage.access import read_archive
from frontrace.storage.memory import Memory
from frontrace.tuning import starting
from frontrace.tuning.changes import go_on
from frontrace.tuning.fingerprints import TargetChanged
from frontrace.tuning.python_targets import rebind, result_of_tuning, scenario_for
from projects import history


class Problem:
    def __init__(self, centre):
        self.centre = np.array([centre])


SPACE = Space(
    x=Real(0, 1, default=0.9),
    nested=Categorical([False, True], default=False),
    depth=Integer(1, 9, when="nested"),
    pick=Categorical([max, min]),
)
PROBLEMS = [Problem(0.3), Problem(0.4)]
PLAIN = Space(x=Real(0, 1), shape=Categorical([(1, 2), None]))
CELL = """
import numpy as np
SCALE = 2.0
seen = []
class Model:
    names = {"a", "b", "c"}
    def cost(self, x):
        return abs(x - 0.5)
model, weights = Model(), np.array([1.0, 3.0])
def helper(x, power=2):
    return SCALE * model.cost(x) ** power
def run(parameters, instance, seed):
    seen.append(seed)
    return helper(parameters["x"]) + weights[0] + (parameters["shape"] is None)
"""


def cost(p, problem, seed, noise=1e-3):
    assert (p["depth"] is None) == (p["nested"] is False)
    own = p["pick"](0, 1) + (p["nested"] is False)
    return own + (p["x"] - problem.centre[0]) ** 2 + noise * (seed % 7)


def tune(run, space=SPACE, where=None, workers=None, scheduler=None, **settings):
    usual = {"budget": 100, "seed": 1, "method": "race", "instances": PROBLEMS}
    scenario, binding = scenario_for(run, space, **usual | settings)
    where, resources = where or Memory(), Resources(workers, scheduler, binding=binding)
    return finish(starting.tune(scenario, where, resources)), read_archive(where)


def resume(where, run, budget, **given):
    binding = rebind(read_archive(where), run, **given)
    return finish(starting.resume(where, Resources(binding=binding), budget))


def cell(source=CELL):
    exec(source, names := {"__name__": "__main__"})
    return names["run"]


def test_any_callable_gives_one_history_wherever_it_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    noise = 1e-3
    result, here = tune(cost)
    assert result.best["pick"] is min and result.best["nested"] is True and not result.failed
    assert here.values_of(0) == (0.9, "False", None, "max")
    assert history(tune(lambda *a: cost(*a, noise), workers=2)[1]) == history(here)
    assert not list(tmp_path.iterdir())
    pytest.importorskip("distributed")
    with loopback_cluster(1) as cluster:
        far = tune(partial(cost, noise=noise), scheduler=cluster.scheduler_address, workers=1)
    assert history(far[1]) == history(here)


def test_an_exception_is_a_failed_run_unless_it_is_asked_for():
    def run(p, instance, seed):
        return p["x"] if p["x"] < 0.7 else 1 / 0

    failed = [r.outcome for r in tune(run, PLAIN)[1].runs if r.outcome.failed]
    assert failed and all("else 1 / 0" in outcome.log for outcome in failed)
    with pytest.raises(ZeroDivisionError):
        tune(run, PLAIN, workers="here")


def test_an_interrupt_keeps_the_finished_runs():
    def run(p, instance, seed):
        calls.append(seed)
        if len(calls) == 12:
            raise KeyboardInterrupt
        return p["x"]

    calls, where = [], Memory()
    with pytest.raises(KeyboardInterrupt):
        tune(run, PLAIN, where, instances=())
    assert len(read_archive(where).runs) == 11 - 2  # Pre-flight made two.
    resume(where, run, None)
    assert history(read_archive(where)) == history(tune(run, PLAIN, instances=())[1])


def test_a_time_out_takes_workers():
    def run(p, instance, seed):
        return time.sleep(60) if p["n"] == 3 else p["n"]

    settings = {"timeout": 0.5, "method": "exhaustive", "deterministic": True, "instances": ()}
    result, contents = tune(run, Space(n=Integer(1, 3)), **settings)
    assert result.best == {"n": 1}
    assert Status.TIMEOUT in {each.outcome.status for each in contents.runs}


def test_a_reopened_archive_keeps_plain_values_and_asks_for_the_rest(tmp_path):
    path = tmp_path / "a.h5"
    tune(cost, where=path)
    best = result_of_tuning(read_archive(path)).best
    assert best["nested"] is True and best["pick"] == "min"
    with pytest.raises(FrontraceError, match="'cost', which an archive does not store"):
        finish(starting.resume(path, Resources(), 150))
    with pytest.raises(FrontraceError, match="again the space"):
        resume(path, cost, 150)
    with pytest.raises(FrontraceError, match="again the instances"):
        resume(path, cost, 150, space=SPACE)
    with pytest.raises(FrontraceError, match="another space"):
        resume(path, cost, 150, space=PLAIN)
    with pytest.raises(TargetChanged, match="centre of the instance"):
        resume(path, cost, 150, space=SPACE, instances=[Problem(0.3), Problem(0.5)])
    again = [Problem(0.3), Problem(0.4)]
    assert resume(path, cost, 150, space=SPACE, instances=again).best["pick"] is min


def test_the_same_cell_is_recognised_in_any_process():
    run, where = cell(), Memory()
    tune(run, PLAIN, where, instances=[1, "b"])
    assert resume(where, run, 130).best["shape"] == (1, 2)
    assert resume(where, cell(f"# Moved down.\n\n{CELL}"), 160).runs > 130
    show = "from frontrace.running.binding import Binding; print(Binding(run).digests().found)"
    printed = subprocess.check_output([sys.executable, "-c", CELL + show], text=True)
    assert printed.strip() == str(Binding(cell()).digests().found)


@pytest.mark.parametrize(
    "edit",
    [("+ weights", "- weights"), ("2.0", "2.5"), ("0.5", "0.6"), ("3.0", "4.0"), ("=2", "=3")],
)
def test_an_edit_to_anything_that_the_function_reads_is_refused(edit):
    where, edited = Memory(), cell(CELL.replace(*edit))
    tune(cell(), PLAIN, where, instances=())
    with pytest.raises(TargetChanged):
        resume(where, edited, 150)
    go_on(where, "accept", binding=Binding(edited))
    assert resume(where, edited, 150).runs > 100


def test_a_space_from_a_file_is_taken(tmp_path):
    (tmp_path / "p.txt").write_text('n "" i (1, 4)\nk "" c (a, b) | n > 2\n[forbidden]\nn == 4\n')
    space = read_parameters(tmp_path / "p.txt")
    result, _ = tune(lambda p, *_: p["n"] + (p["k"] == "b"), space, maximise=True)
    assert result.best == {"n": 3, "k": "b"}


@pytest.mark.parametrize(
    ("run", "settings", "message"),
    [
        ("solver:run", {}, "Give a plain function"),
        (lambda p: 0, {}, "three arguments"),
        (partial(cost, noise=threading.Lock()), {"workers": 2}, "inside the function"),
        (cost, {"space": {"x": (0, 1)}}, "Give Space"),
        (cost, {"instances": "a.txt"}, "Give a list"),
        (cost, {"budget": "many"}, "budget cannot be used"),
        (cost, {"buget": 5}, "Did you mean 'budget'"),
        (cost, {"workers": 1.5}, "Give 1 to"),
        (cost, {"objectives": ["a", "b"], "maximise": [True]}, "each objective"),
    ],
)
def test_what_cannot_be_tuned_gets_its_remedy(run, settings, message):
    with pytest.raises(FrontraceError, match=message):
        tune(run, **settings)
