"""Each example's stored solutions, evaluated again, give exactly its stored objective values."""

import pkgutil
from collections.abc import Generator
from pathlib import Path

import numpy as np
import pytest

import frontrace
from frontrace.algorithms import finds, ga, planning, scip
from frontrace.algorithms.bqap import read_instance
from frontrace.algorithms.evolution.problems import PROBLEMS
from frontrace.algorithms.examples import EXAMPLES, write_example
from frontrace.algorithms.local_search.problems import load_problem
from frontrace.algorithms.plant import synthetic_plant
from frontrace.progress import finish
from frontrace.scenarios.toml_file import read_toml_scenario
from frontrace.storage.access import edit_archive, read_archive
from frontrace.storage.records import Purpose, Run


def layout(instance, locations):
    assert sorted(locations) == list(range(len(locations)))
    return read_instance(Path(instance)).costs(np.array(locations))


def plan(_, lots):
    [profits] = synthetic_plant().profits(np.array([lots], float), planning._final_downtimes())
    return profits.mean(), profits.std(ddof=1)


def vector(instance, values):
    return PROBLEMS[instance.partition("-")[0]].evaluate(np.array([values]))[0]


def bits(instance, values):
    name, _, size = instance.partition("-")
    ioh = pytest.importorskip("ioh")
    return [
        ioh.get_problem(ga.PROBLEMS.index(name) + 1, 1, int(size), ioh.ProblemClass.PBO)(values)
    ]


def model(instance, values):
    solver = scip.new_model()
    solver.readProblem(instance)
    return [sum(v.getObj() * x for v, x in zip(solver.getVars(), values, strict=True))]


def permutation(instance, order):
    problem = load_problem(instance)
    assert sorted(order) == list(range(len(problem.data)))
    if problem.tours:
        return problem.data.reshape(len(order), -1, 2)[order, np.roll(order, 1)].sum(axis=0)
    ends, flowtime = [0] * problem.data.shape[1], 0
    for times in problem.data[order].tolist():
        end = 0
        ends = [end := max(end, free) + time for free, time in zip(ends, times, strict=True)]
        flowtime += end
    return ends[-1], flowtime


ORACLES = {"wrots": layout, "planning": plan, "ga": bits, "scip": model, "mols": permutation}
CASES = [(name, {}) for name in EXAMPLES if name != "script"] + [
    ("wrots", {"archive_all": True}),
    ("nsga2-anytime", {"improvements": True}),
    ("ga-ert", {"instance": "labs-20", "evaluations": 500}),
]


@pytest.mark.parametrize(("name", "options"), CASES)
def test_solutions_give_their_objective_values(tmp_path, monkeypatch, name, options):
    if name == "scip-anytime":
        pytest.importorskip("pyscipopt")
        options = {"seconds": 0.3}
    monkeypatch.setattr(finds, "_PRUNE_BYTES", 2**14)
    scenario = read_toml_scenario(write_example(name, tmp_path))
    monkeypatch.chdir(tmp_path)
    options = scenario.target.options | options
    instance = " ".join(scenario.instances[0].words) if scenario.instances else None
    instance = options.pop("instance", instance)
    parameters = scenario.initial[0] if scenario.initial else {"length": 3}
    outcome = pkgutil.resolve_name(scenario.target.function)(parameters, instance, 1, **options)
    if isinstance(outcome, Generator):
        outcome = finish(outcome)
    if options.get("improvements"):
        outcome = outcome.without_front()
    with edit_archive("runs.h5", create=True) as archive:
        place = archive.configuration("a"), archive.instance("i")
        archive.add("runs", Run(*place, 1, Purpose.IMPORTED, outcome))
    stored = read_archive("runs.h5").runs[0].outcome
    points = stored.front if len(stored.front) else stored.trace[:, 1:]
    solved = [row for row in range(len(points)) if stored.solution(row) is not None]
    assert solved[-1] == len(points) - 1 and len(solved) >= len(stored.front)
    evaluate = ORACLES.get(name.partition("-")[0], vector)
    for row in solved:
        assert list(evaluate(instance, stored.solution(row))) == points[row].tolist()


def test_the_scripts_solutions_give_their_objective_values(tmp_path):
    path = write_example("script", tmp_path)
    [outcome] = frontrace.run(path, read_toml_scenario(path).initial[0], [1])
    projects = np.loadtxt(tmp_path / "train" / "1.txt")
    funded = [[int(n) - 1 for n in text.split() if n.isdecimal()] for text in outcome.solutions]
    assert [projects[each].sum(axis=0).tolist() for each in funded] == outcome.front.tolist()
