"""Optimisation libraries from PyPI as targets. None is a dependency of Frontrace."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from math import log10
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import moocore
import numpy as np

from frontrace.benchmark.solvers import knapsacks
from frontrace.benchmark.task import Task
from frontrace.errors import InputError
from frontrace.spaces import Value, Values, parse_parameters

_TEST_RUNS = 60


@dataclass(frozen=True, slots=True)
class Library:
    """A function of the parameters, an instance and a seed.

    Attributes
    ----------
    package
        The packages that it needs, by their names on PyPI.
    instances
        Returns those for training and those for testing.
    """

    package: str
    parameters: str
    instances: Callable[[], tuple[list[str], list[str]]]
    run: Callable[[dict[str, Any], str, int], float]
    defaults: Mapping[str, Value] | None = None

    @property
    def installed(self) -> bool:
        return all(map(find_spec, self.package.split()))

    def task(self) -> Task:
        if not self.installed:
            raise InputError(f"{self.package} is not installed. Install it, or leave it out.")
        space, (training, testing) = parse_parameters(self.parameters), self.instances()
        names = training + testing * (_TEST_RUNS // len(testing))

        def cost(values: Values, instance: int, seed: int) -> float:
            return self.run(space.as_dict(values), names[instance], seed or instance)

        initial = (space.values_of(self.defaults),) if self.defaults else ()
        return Task(space, cost, range(len(training)), range(len(training), len(names)), initial)


def _highs(p: dict[str, Any], instance: str, seed: int) -> float:
    """Return the simplex iterations that solving a mixed-integer program takes."""
    solver = import_module("highspy").Highs()
    for name, value in {"output_flag": "false", "threads": 1, "random_seed": seed, **p}.items():
        solver.setOptionValue(name, str(value))
    with TemporaryDirectory() as folder:
        (path := Path(folder, "problem.lp")).write_text(instance)
        solver.readModel(str(path))
    solver.run()
    return float(solver.getInfo().simplex_iteration_count + 1)


def _modcma(p: dict[str, Any], instance: str, seed: int, evaluations: int = 2000) -> float:
    """Return the logarithm of the error on a BBOB function, from −8 to 2, averaged over the run."""
    c, function = (
        import_module("modcma.c_maes"),
        import_module("ioh").get_problem(int(instance), 1, 5),
    )
    modules = c.parameters.Modules()
    for name, options in {
        "ssa": c.options.StepSizeAdaptation,
        "mirrored": c.options.Mirror,
        "weights": c.options.RecombinationWeights,
        "matrix_adaptation": c.options.MatrixAdaptationType,
        "restart_strategy": c.options.RestartStrategy,
        "bound_correction": c.options.CorrectionMethod,
    }.items():
        setattr(modules, name, getattr(options, p[name]))
    modules.elitist, modules.active = p["elitist"] == "1", p["active"] == "1"
    c.utils.set_seed(seed)
    best = function.optimum.y
    settings = c.parameters.Settings(
        5,
        modules,
        budget=evaluations,
        sigma0=p["sigma0"],
        lambda0=p["lambda0"],
        mu0=max(1, int(p["lambda0"] * p["parents"])),
        lb=function.bounds.lb,
        ub=function.bounds.ub,
        target=best + 1e-8,
    )
    strategy, more = c.ModularCMAES(c.Parameters(settings)), True
    times, errors = [0], [2.0]
    while more:
        more = strategy.step(function)
        times.append(min(evaluations, function.state.evaluations))
        errors.append(min(2, log10(max(function.state.current_best.y - best, 1e-8))))
    return float(np.diff(times, append=evaluations) @ errors / evaluations)


def _pygmo(p: dict[str, Any], instance: str, seed: int, evaluations: int = 3000) -> float:
    """Return the share of the box from (0, −1) to its far corner that a front leaves uncovered."""
    pg, (family, *numbers) = import_module("pygmo"), instance.split("-")
    further, far = {"zdt": ((), (1.1, 7)), "wfg": ((2, 4), (3, 5)), "dtlz": ((2,), (2, 7))}[family]
    problem, size = getattr(pg, family)(*map(int, numbers), *further), 4 * p["quads"]
    generations = evaluations // size - 1
    if p["algorithm"] == "nsga2":
        method = pg.nsga2(generations, p["cr"], p["eta_c"], p["m"], p["eta_m"], seed)
    elif p["algorithm"] == "moead":
        p = p | {"neighbours": max(3, int(p["neighbours"] * size)), "diverse": p["diverse"] == "1"}
        names = "weights decomposition neighbours de_cr de_f eta_m realb limit diverse"
        method = pg.moead(generations, *map(p.get, names.split()), seed)
    else:
        swarm = map(p.get, ("omega", "c1", "c2", "chi", "v_coeff", "leaders"))
        method = pg.nspso(generations, *swarm, "crowding distance", False, seed)
    points = pg.algorithm(method).evolve(pg.population(problem, size, seed=seed)).get_f()
    return 1 - float(moocore.hypervolume(points, ref=far)) / (far[0] * (far[1] + 1))


HIGHS = Library(
    "highspy",
    """
    presolve                                "" c (on, off)
    mip_detect_symmetry                     "" c (true, false)
    mip_allow_restart                       "" c (true, false)
    mip_heuristic_effort                    "" r (0, 1)
    mip_heuristic_run_rins                  "" c (true, false)
    mip_heuristic_run_rens                  "" c (true, false)
    mip_heuristic_run_root_reduced_cost     "" c (true, false)
    mip_lp_age_limit                        "" i,log (1, 100)
    mip_pool_age_limit                      "" i,log (1, 1000)
    mip_pool_soft_limit                     "" i,log (1, 10000)
    mip_pscost_minreliable                  "" i (0, 16)
    """,
    lambda: (knapsacks(9, 12, 2)[:100], knapsacks(10, 12, 2)[:_TEST_RUNS]),
    _highs,
)

MODCMA = Library(
    "modcma ioh",
    """
    lambda0           "" i,log (4, 100)
    parents           "" r     (0.1, 0.5)
    sigma0            "" r,log (0.05, 5)
    elitist           "" c     (0, 1)
    active            "" c     (0, 1)
    ssa               "" c     (CSA, TPA, MSR, XNES, PSR)
    mirrored          "" c     (NONE, MIRRORED, PAIRWISE)
    weights           "" c     (DEFAULT, EQUAL, EXPONENTIAL)
    matrix_adaptation "" c     (COVARIANCE, MATRIX, SEPARABLE, NONE)
    restart_strategy  "" c     (NONE, RESTART, IPOP, BIPOP)
    bound_correction  "" c     (NONE, SATURATE, MIRROR, TOROIDAL)
    """,
    lambda: (["1", "2", "6", "8", "10", "12", "14", "17"], ["7", "9", "11", "13", "18"]),
    _modcma,
    {
        **{"lambda0": 8, "parents": 0.5, "sigma0": 2},
        **{"elitist": "0", "active": "0", "ssa": "CSA", "weights": "DEFAULT"},
        "matrix_adaptation": "COVARIANCE",
        **dict.fromkeys(("mirrored", "restart_strategy", "bound_correction"), "NONE"),
    },
)

PYGMO = Library(
    "pygmo",
    """
    algorithm     "" c     (nsga2, moead, nspso)
    quads         "" i,log (3, 40)
    eta_m         "" r,log (1, 99)      | algorithm != "nspso"
    cr            "" r     (0, 0.99)    | algorithm == "nsga2"
    eta_c         "" r,log (1, 99)      | algorithm == "nsga2"
    m             "" r,log (0.002, 0.5) | algorithm == "nsga2"
    weights       "" c     (grid, "low discrepancy", random) | algorithm == "moead"
    decomposition "" c     (weighted, tchebycheff, bi)       | algorithm == "moead"
    neighbours    "" r     (0.05, 0.9)  | algorithm == "moead"
    de_cr         "" r     (0, 1)       | algorithm == "moead"
    de_f          "" r     (0.05, 1)    | algorithm == "moead"
    realb         "" r     (0, 1)       | algorithm == "moead"
    limit         "" i     (1, 10)      | algorithm == "moead"
    diverse       "" c     (0, 1)       | algorithm == "moead"
    omega         "" r     (0.01, 1)    | algorithm == "nspso"
    c1            "" r     (0.01, 3)    | algorithm == "nspso"
    c2            "" r     (0.01, 3)    | algorithm == "nspso"
    chi           "" r     (0.1, 1)     | algorithm == "nspso"
    v_coeff       "" r     (0.05, 1)    | algorithm == "nspso"
    leaders       "" i     (10, 100)    | algorithm == "nspso"
    """,
    lambda: (
        [f"zdt-{k}" for k in ("1-30", "2-30", "3-30", "6-10")]
        + ["wfg-4-12", "wfg-6-12", "wfg-9-12", "dtlz-2-12"],
        ["zdt-1-20", "zdt-3-20", "zdt-4-10", "wfg-5-12", "wfg-7-12", "dtlz-7-12"],
    ),
    _pygmo,
    {"algorithm": "nsga2", "quads": 25, "cr": 0.95, "eta_c": 10, "m": 0.01, "eta_m": 50},
)
