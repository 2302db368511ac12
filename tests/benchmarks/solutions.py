"""CPU time and peak memory of a million points, without solutions and with 100 numbers each."""

import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from frontrace.figures.marks import Dots
from frontrace.figures.viewport import Viewport
from frontrace.objectives import Objective
from frontrace.results.solutions import best_solutions
from frontrace.runs import Outcome
from frontrace.storage.access import edit_archive, read_archive
from frontrace.storage.records import Purpose, Run

RUNS, POINTS = 2000, 500


def write(path, variables):
    """Commit one run at a time, as a tuning does. The points lie in a band behind a front."""
    rng = np.random.default_rng(1)
    with edit_archive(path, create=True) as archive:
        archive.update_header(objectives=(Objective("f"), Objective("g")))
        for seed in range(RUNS):
            solutions = rng.random((POINTS, variables)) if variables else None
            x = rng.random(POINTS)
            front = np.column_stack([x**2, (1 - x) ** 2]) + 0.05 * rng.random((POINTS, 1))
            outcome = Outcome(front=front, solutions=solutions)
            place = archive.configuration(f"c{seed % 2}"), archive.instance("i")
            archive.add("runs", Run(*place, seed, Purpose.IMPORTED, outcome))
            archive.commit()


def open_points(path, _):
    contents = read_archive(path)
    assert sum(len(contents.points(run)) for run in range(RUNS)) == RUNS * POINTS


def open_one_solution(path, _):
    read_archive(path).runs[RUNS // 2].outcome.solution(7)


def plot(path, _):
    contents = read_archive(path)
    points = np.concatenate([contents.points(run) for run in range(RUNS)])
    Dots("all", points, "left").pixels(Viewport.of(((0, 1), (0, 1)), (False, False)), (600, 800))


def pick(path, _):
    """Order the nondominated points, and read the first one's solution."""
    assert best_solutions(read_archive(path), 0)[0].objectives


def edit(path, _):
    with edit_archive(path) as archive:
        archive.instance("another")


def measured(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


if __name__ == "__main__":
    for variables in (0, 100):
        with tempfile.TemporaryDirectory() as name:
            path = Path(name, "runs.h5")
            for work in (write, open_points, open_one_solution, plot, pick, edit):
                with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                    seconds, memory = pool.submit(measured, work, path, variables).result()
                size = path.stat().st_size / 1e6
                print(f"{size:.0f} MB, {work.__name__}: {seconds:.3f} s, {memory:.0f} MB of memory")
