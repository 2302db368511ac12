"""The benchmark's targets, by name."""

from functools import cache

from frontrace.benchmark import landscapes as shapes
from frontrace.benchmark import libraries, solvers
from frontrace.benchmark.task import Task
from frontrace.errors import InputError

# The seed, the number of parameters and the shape.
LANDSCAPES = {
    "quality06": (1, 6, shapes.quality),
    "quality20": (2, 20, shapes.quality),
    "runtime10": (3, 10, shapes.runtime),
    "runtime30": (4, 30, shapes.runtime),
    "cliffs12": (11, 12, shapes.cliffs),
    "switches14": (12, 14, shapes.switches),
    "crashes10": (13, 10, shapes.crashes),
    "tails08": (14, 8, shapes.tails),
    "basins09": (21, 9, shapes.basins),
    "cliffs24": (22, 24, shapes.cliffs),
    "switches18": (23, 18, shapes.switches),
    "tails16": (24, 16, shapes.tails),
}
SOLVERS: dict[str, solvers.Solver | libraries.Library] = {
    "minisat": solvers.MINISAT,
    "clasp": solvers.CLASP,
    "cadical": solvers.CADICAL,
    "glpk": solvers.GLPK,
    "highs": libraries.HIGHS,
    "modcma": libraries.MODCMA,
    "pygmo": libraries.PYGMO,
}
NAMES = (*LANDSCAPES, *SOLVERS)


@cache
def find_task(name: str) -> Task:
    if name in LANDSCAPES:
        return shapes.landscape(*LANDSCAPES[name])
    if name in SOLVERS:
        return SOLVERS[name].task()
    raise InputError(f"There is no target {name!r}. Use some of: {', '.join(NAMES)}.")
