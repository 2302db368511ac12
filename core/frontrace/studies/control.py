"""Fixed exploration strategies against online control of them (Blot 2018)."""

from functools import partial
from itertools import product
from pathlib import Path

import moocore
import numpy as np

from frontrace.algorithms import format_taillard, taillard_times
from frontrace.arrays import Floats
from frontrace.metrics import significant_ranks
from frontrace.outputs import write_file
from frontrace.studies.lab import Configuration, Lab, example
from frontrace.studies.tables import Trial, averages
from frontrace.table import Table

# Jobs and machines, and the seed of Taillard's first instance. The larger instances are our own.
SEEDS = {
    (20, 5): 873654221,
    (20, 10): 587595453,
    (20, 20): 479340445,
    (50, 5): 1328042058,
    (50, 10): 1958948863,
    (50, 20): 1539989115,
}
LARGER = ((100, 5), (100, 10), (100, 20), (200, 10), (200, 20), (500, 20))
CONTROLS: dict[str, Configuration] = {
    "uniform": {"control": "uniform"},
    "ε-greedy": {"control": "epsilon_greedy", "epsilon": 0.1, "alpha": 0.8},
}
ARMS: dict[str, Configuration] = {
    "three arms": {"arms": 3, "drop": "never"},
    "drop at 50%": {"arms": 3, "drop": "worst", "dropAt": 0.5},
    "drop at 20%": {"arms": 3, "drop": "worst", "dropAt": 0.2},
    "two arms": {"arms": 2},
}
FIXED = ("imp", "imp_ndom", "ndom")
APPROACHES: dict[str, Configuration] = {
    **{arm: {"control": "fixed", "explorStrat": arm} for arm in FIXED},
    **{f"{c}, {a}": {**CONTROLS[c], **ARMS[a]} for c, a in product(CONTROLS, ARMS)},
}
# The approaches that are ranked together.
FIELDS = {
    "Strategies and controls": (*FIXED, *(f"{c}, three arms" for c in CONTROLS)),
    **{f"Long-term learning, {c}": tuple(f"{c}, {a}" for a in ARMS) for c in CONTROLS},
}


def study(lab: Lab) -> list[Table]:
    quick = {50_000: list(SEEDS), 500_000: list(SEEDS)[:3]}
    tables = []
    for evaluations, sizes in lab.size(quick, {5_000_000: [*SEEDS, *LARGER]}).items():
        volumes = []
        for size in sizes:
            name, trial = "{}x{}".format(*size), partial(_hypervolumes, lab, size, evaluations)
            batches = lab.repeat(f"{name}-{evaluations}", 1, trial)
            volumes.append({a: np.concatenate([b[a] for b in batches]) for a in APPROACHES})
        for title, field in FIELDS.items():
            trials = [_ranked({name: each[name] for name in field}) for each in volumes]
            tables.append(averages(f"{title}, {evaluations:,} evaluations", trials))
    return tables


def _ranked(volumes: dict[str, Floats]) -> Trial:
    found, _ = significant_ranks(-np.column_stack(list(volumes.values())))
    return {name: {"rank": float(rank)} for name, rank in zip(volumes, found, strict=True)}


def _hypervolumes(
    lab: Lab, size: tuple[int, int], evaluations: int, folder: Path, batch: int
) -> dict[str, list[float]]:
    """Run every approach on the same seeds, and measure in the widened box around all fronts."""
    target = {"options": {"evaluations": evaluations}}
    scenario = example("mols-control", folder, instances=["shop.txt"], target=target)
    seed = SEEDS.get(size) or int(np.random.default_rng(size).integers(1, 2**30))
    write_file(folder / "shop.txt", format_taillard(taillard_times(*size, seed)).encode())
    runs = lab.size(30, 200)
    seeds = range(1 + (batch - 1) * runs, 1 + batch * runs)
    fronts = {name: lab.fronts(scenario, values, seeds) for name, values in APPROACHES.items()}
    points = np.vstack([front for each in fronts.values() for front in each])
    hypervolume = moocore.Hypervolume(ref=points.max(axis=0) + 0.1 * np.ptp(points, axis=0))
    return {name: [float(hypervolume(front)) for front in each] for name, each in fronts.items()}
