"""Tunings whose runs have solutions, and may find nothing feasible."""

from contextlib import ExitStack

import numpy as np
import pytest

import frontrace
from clusters import loopback_cluster
from frontrace import Archive, Categorical, Integer, Outcome, Real, Space
from frontrace.metrics.front_metric import FrontMetric
from frontrace.metrics.metric import ReportedCost
from frontrace.metrics.run_costs import RunCosts
from frontrace.objectives import Objective
from frontrace.results.evidence import Tally
from frontrace.running.cluster.connection import connect
from frontrace.runs import Status
from frontrace.scenarios.scenario import TuningSettings
from projects import shell_project

SPACE = Space(x=Integer(0, 1000), y=Integer(0, 1000))


def cost(value, violation):
    return Outcome(cost=value, violations=np.array([violation], float))


@pytest.mark.parametrize("maximise", [False, True])
@pytest.mark.parametrize("failure_cost", [None, 0])
def test_feasible_beats_nearly_feasible_beats_infeasible_beats_failed(maximise, failure_cost):
    sign, settings = -1 if maximise else 1, TuningSettings(failure_cost=failure_cost)
    costs = RunCosts(ReportedCost(maximise), settings, guiding=True)
    runs = [cost(sign * 5e6, 0), cost(sign * 9, 1e-9), cost(sign, 2), cost(-sign * 1e9, 1e9)]
    runs += [Outcome(violations=np.empty(0)), Outcome(Status.CRASH)]
    for run in reversed(runs):
        costs.observe(0, run)
        costs.cost(0, run)
    assert (np.diff([costs.cost(0, run) for run in runs]) > 0).all()


def test_results_count_nothing_feasible_as_an_empty_front():
    costs = RunCosts(FrontMetric([Objective("a"), Objective("b")], False), TuningSettings())
    mixed = Outcome(np.array([[1.0, 2], [2, 1], [-9, -9]]), None, np.array([0, 0, 1.0]))
    for run in (mixed, mixed.take([2])):
        costs.observe(0, run)
    assert costs.cost(0, mixed.take([2])) == 0
    assert costs.cost(0, mixed) == costs.cost(0, mixed.take([0, 1])) < 0
    assert min(costs.metric.box(0).ideal) > 0


@pytest.mark.parametrize("output", ["cost", "front"])
@pytest.mark.parametrize("method", ["guided", "race", "paramils", "mo-paramils"])
def test_violations_lead_to_a_small_feasible_region(method, output):
    def run(given, instance, seed):  # Feasible in 0.7% of the space.
        x, y = given["x"], given["y"]
        violation = [abs(x - 833) + abs(y - 667) - 60]
        if output == "cost":
            return Outcome(cost=x + y, violations=violation, time=x)
        return Outcome([[x, y]], None, violation)

    options = {"budget": 400, "seed": 1, "method": method, "deterministic": True}
    result = Archive().tune(run, SPACE, instances=[1, 2, 3, 4, 5], **options)
    assert run(result.best, 1, 1).violations[0] <= 0 and not result.failed


def test_a_winner_that_is_never_feasible_is_called_so():
    result = Archive().tune(lambda c, *_: cost(-c["x"], 1 + c["x"]), SPACE, budget=100, seed=1)
    assert result.best["x"] < 100 and "nothing feasible" in result.warnings[-1]


def test_there_is_no_winner_if_nothing_comes_nearer():
    with pytest.raises(frontrace.FrontraceError, match="No run found anything feasible"):
        Archive().tune(lambda *_: Outcome(None), SPACE, budget=60, objectives=["a", "b"])


@pytest.mark.parametrize("where", ["here", "workers", "told", "cluster"])
def test_an_outcome_arrives_whole(where, tmp_path):
    def run(given, instance, seed):
        x = given["x"]
        if x < 300:
            return Outcome(None)
        front = [[x, 1], [0, 0], [1, x]]
        return Outcome(front, [[x, 1], [0, 0], [1, x]], [0, x, x - 700], variables=("p", "q"))

    path, options = tmp_path / "a.h5", {"budget": 40, "seed": 1, "objectives": ["a", "b"]}
    with ExitStack() as stack:
        if where == "told":
            tuner = frontrace.Tuner(SPACE, archive=path, **options)
            while calls := tuner.ask():
                for call in calls:
                    tuner.tell(call, run(call.parameters, call.instance, call.seed))
        else:
            if where == "cluster":
                options["scheduler"] = stack.enter_context(loopback_cluster(1)).scheduler_address
                stack.callback(connect(options["scheduler"]).client.close)
            Archive(path).tune(run, SPACE, workers=None if where == "here" else 1, **options)
    contents = Archive(path).contents
    found = [contents.values_of(run.configuration)[0] for run in contents.runs]
    for x, run in zip(found, contents.runs, strict=True):
        points = [[x, 1], [1, x]][: (x >= 300) + (300 <= x <= 700)]
        outcome = run.outcome
        assert outcome.feasible_front.tolist() == points and not outcome.failed
        assert [outcome.solution(row) for row in outcome.scored_rows()] == points
        assert outcome.variables == ("p", "q") * bool(points)
    tally = Tally(contents)
    feasible = dict(zip(tally.titles, tally.of(contents.runs), strict=True))["feasible"]
    assert 0 < feasible == sum(x >= 300 for x in found) < len(found)


def test_a_program_is_tuned_under_its_constraint(tmp_path):
    body = 'echo "$2 $((600 - $2)) take $2"'
    archive = Archive()
    archive.tune(shell_project(tmp_path, body, constraints=1, solutions=True), workers=1)
    contents = archive.contents
    run = contents.runs[contents.by_configuration[contents.elites[0]][0]].outcome
    assert 600 <= run.cost < 700 and run.solution(0) == f"take {run.cost:g}"


def test_pymoo_gives_feasible_designs_on_mw1():
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.operators.mutation.pm import PM
    from pymoo.optimize import minimize
    from pymoo.problems import get_problem

    def run(given, instance, seed):
        method = NSGA2(given["size"], mutation=PM(eta=given["eta"]), eliminate_duplicates=False)
        problem = get_problem("mw1", n_var=3)
        found = minimize(problem, method, ("n_evals", 300), seed=seed, copy_algorithm=False)
        return Outcome(found.F, found.X, found.CV)

    archive, space = Archive(), Space(size=Categorical([20, 50, 150]), eta=Real(1, 30))
    assert not archive.tune(run, space, budget=40, seed=1, objectives=["f", "g"]).failed
    outcomes = [run.outcome for run in archive.contents.runs if run.outcome.feasible]
    assert outcomes
    for outcome in outcomes:
        designs = np.array(outcome.load_solutions())[outcome.scored_rows()]
        values, limits = get_problem("mw1", n_var=3).evaluate(designs)
        assert (limits <= 0).all() and np.allclose(values, outcome.feasible_front)
