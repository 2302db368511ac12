"""Exercising an installed copy. Modules, examples and kernels are discovered, never listed."""

import io
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name, walk_packages
from typing import Any

import numpy as np

from frontrace import InputError, WorkError
from frontrace_app.diagnostics.versions import dependencies

# A check returns what it found, and raises if something is wrong.
Check = Callable[[], str]
# Some kernels serve only some parameter values, so a quick target runs with many configurations.
_CONFIGURATIONS = 10
_SLOW_SECONDS = 0.5
_MORE_RUNS = 50
# By opening the window, and by running a target.
_TESTED_ELSEWHERE = {"PySide6_Essentials", "pyqtgraph", "QtAwesome", "pywin32"}


@dataclass(frozen=True, slots=True)
class Finding:
    name: str
    passed: bool
    detail: str
    seconds: float


def attempt(name: str, check: Check) -> Finding:
    start = time.perf_counter()
    try:
        passed, detail = True, check()
    except Exception as error:  # Whatever is broken, the other checks still tell something.
        # Only an optional package's absence is ever reported as an InputError.
        passed = isinstance(error, InputError) and isinstance(
            error.__context__, ModuleNotFoundError
        )
        detail = f"{'Skipped' if passed else type(error).__name__}: {error}"
    return Finding(name, passed, detail, round(time.perf_counter() - start, 2))


def checks(folder: Path) -> Iterator[tuple[str, Check]]:
    """Yield the core's checks, which write into an empty folder. `check_kernels` comes after."""
    from frontrace.algorithms import EXAMPLES

    yield "dependencies", _import_dependencies
    yield "modules", partial(import_modules, "frontrace")
    for objectives in (2, 3):
        yield f"{objectives} objectives", partial(_compare, objectives)
    yield "6 objectives", _estimate
    yield "hitting times", _hit
    for name in EXAMPLES:
        yield f"example {name}", partial(_run_example, name, folder / name)


def import_modules(package: str) -> str:
    found = walk_packages(import_module(package).__path__, f"{package}.")
    return _import_all(each.name for each in found if not each.name.endswith("__main__"))


def try_deciding(path: Path) -> str:
    """Answer a question about a tuning, tune on, decide, and read the exported plan back."""
    from frontrace import Archive

    archive, exported = Archive(path), path.with_name("plan.json")
    archive.question(workers=1).answer("left")
    archive.resume(budget=int(archive.contents.budget) + _MORE_RUNS, workers=1)
    best = archive.solutions()[0]
    archive.decide(best)
    again = Archive(path)
    again.kept().save(exported)
    (plan,) = json.loads(exported.read_bytes())["solutions"]
    if len(again.choices().rows) != 1:
        raise WorkError("The answer was not stored.")
    if not plan["solution"] or plan["id"] != best.id:
        raise WorkError(f"The exported plan is not the one decided on: {plan}")
    return "asked, answered, tuned on, decided and exported"


def check_kernels() -> str:
    """Require that every kernel has run in this process, by itself or inside another."""
    kernels = {
        value
        for name, module in sys.modules.copy().items()
        if name.startswith("frontrace.")
        for value in vars(module).values()
        if hasattr(value, "py_func")
    }
    if not kernels:
        raise WorkError("No kernel could be imported.")
    reached = {inner for kernel in kernels if kernel.signatures for inner in _within(kernel)}
    if missed := sorted(f"{k.__module__}.{k.__name__}" for k in kernels - reached):
        raise WorkError(f"No check runs {', '.join(missed)}.")
    compiled = sum(bool(kernel.stats.cache_misses) for kernel in kernels)
    return f"{len(kernels)} reached, of which {compiled} had to be compiled"


def _within(kernel: Any) -> Iterator[Any]:
    yield kernel
    function = kernel.py_func
    for value in map(function.__globals__.get, function.__code__.co_names):
        if hasattr(value, "py_func") and value is not kernel:
            yield from _within(value)


def _import_dependencies() -> str:
    wanted = {metadata.distribution(name).name for name in dependencies()} - _TESTED_ELSEWHERE
    owned = metadata.packages_distributions().items()
    names = (name for name, owners in owned if wanted.intersection(owners))
    return _import_all(name for name in names if name.isidentifier() and find_spec(name))


def _import_all(names: Iterable[str]) -> str:
    found = [attempt(name, partial(_import, name)) for name in names]
    if problems := dict.fromkeys(each.detail for each in found if not each.passed):
        raise WorkError(" ".join(problems))
    return f"{len(found)} imported"


def _import(name: str) -> str:
    return import_module(name).__name__


def _compare(objectives: int) -> str:
    """Compare random runs, and hold the results against plain counting and against moocore."""
    import moocore

    from frontrace import Archive
    from frontrace.attainment import rank_pairs
    from frontrace.metrics import entering, growth
    from frontrace.preferences import eaf_difference

    rng = np.random.default_rng(0)
    left, right = rng.random((2, 8, 12, objectives))
    points = rng.random((50, objectives))
    difference = eaf_difference(list(left), list(right))
    attained = [(side[:, :, None] <= points).all(3).any(1).mean(0) for side in (left, right)]
    np.testing.assert_allclose(difference.at(points), attained[0] - attained[1])
    np.testing.assert_allclose(difference.prefer("left").share(np.full((1, objectives), -1.0)), 1)
    times = np.arange(len(points), dtype=float)
    kept = entering(times, points)
    volume = growth(times[kept], points[kept], 1.0)[1][-1]
    np.testing.assert_allclose(volume, moocore.hypervolume(points, ref=1.0))
    difference.extremes()
    difference.test(20)
    rank_pairs({"left": list(left), "right": list(right)})
    archive = Archive()
    archive.add_runs({"left": list(left), "right": list(right)})
    archive.choose("left", "right", "neither")
    archive.standings()
    plane = difference.slice((0, 1), np.ones(objectives))
    plane.raster((0, 1), (0, 1), (8, 8))
    plane.rectangles()
    plane.best_surface()
    return "differences, shares and hypervolumes are right"


def _hit() -> str:
    from frontrace.algorithms import hitting_times

    values = {"mu": 1, "lambda": 1, "mutation_rate": 0.1}
    times = hitting_times(values, "onemax-10", 1, runs=5, targets=np.array([10.0]))
    if not np.isfinite(times).all():
        raise WorkError("The genetic algorithm did not solve OneMax.")
    return f"OneMax solved in {times.mean():g} evaluations"


def _estimate() -> str:
    import moocore

    from frontrace.metrics import growth

    points = np.random.default_rng(0).random((20, 6))
    volume = growth(np.arange(20.0), points, 1.0)[1][-1]
    np.testing.assert_allclose(volume, moocore.hypervolume(points, ref=1.0), rtol=0.05)
    return "the estimated hypervolume is within 5% of the exact one"


def _run_example(name: str, folder: Path) -> str:
    from frontrace.algorithms import write_example
    from frontrace.progress import finish
    from frontrace.running import Calls, Expected, outcome_of
    from frontrace.tuning import first_configurations, load_scenario, try_once

    scenario = load_scenario(write_example(name, folder))
    calls, target = Calls(scenario), scenario.target
    if not target.function:
        trial = finish(try_once(scenario))
        if trial.outcome.failed:
            raise WorkError(trial.reading)
        return trial.reading
    function = resolve_name(target.function)  # Here and not in a worker, to see its kernels run.
    seconds: list[float] = []
    for values in first_configurations(calls, _CONFIGURATIONS):
        call, start = calls.call(values, 0, calls.training[0], seed=1), time.process_time()
        instance = " ".join(call.instance) or None
        with chdir(folder), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            run = partial(function, call.parameters, instance, call.seed, **target.options)
            outcome = outcome_of(run, Expected.of(scenario))
        if outcome.failed:
            raise WorkError(outcome.problem)
        seconds.append(time.process_time() - start)
        if len(seconds) > 1 and min(seconds) > _SLOW_SECONDS:  # The first may have compiled.
            break
    return f"{len(seconds)} configurations ran"
