"""CPU time and peak memory of each job on an archive, at the usual size and at ten times it.

python tests/benchmarks/scale.py [--shapes SHAPE...] [--jobs JOB...] [--profile]

Each job runs in a forked process, with its modules and kernels loaded, and begins by reading the
file. Memory is what it adds to that process. A * marks time that grows over 15-fold.
"""

import argparse
import cProfile
import multiprocessing
import os
import pstats
import resource
import shutil
import sys
import tempfile
import time
import traceback
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import frontrace
from frontrace import results
from frontrace.preferences import Scoring
from frontrace.storage import Purpose, Race, Run, Stage, edit_archive

MOST_SECONDS = 40


@dataclass(frozen=True)
class Shape:
    """A tuning with ten runs for each configuration. `grows` names the fields that are scaled."""

    grows: str
    runs: int = 2000
    instances: int = 5
    points: int = 50
    objectives: int = 2
    parameters: int = 12
    rivals: int = 3
    output: str = "front"

    def times(self, factor):
        return replace(self, **{k: int(getattr(self, k) * factor) for k in self.grows.split()})


SHAPES = {
    "runs": Shape("runs"),
    "points": Shape("points", runs=500, points=200),
    "instances": Shape("runs instances", runs=1000, instances=20, points=20),
    "three": Shape("runs", runs=500, objectives=3),
    "costs": Shape("runs parameters rivals", rivals=2, output="cost", objectives=0),
    "traces": Shape("runs", runs=1000, output="trace", objectives=1),
}


class Target:
    """`p0` is quality, and `p1` bends the front, so that configurations trade off."""

    def __init__(self, shape):
        self.shape = shape

    def __call__(self, parameters, instance, seed):
        shape, random = self.shape, np.random.default_rng([seed, int(1e6 * parameters["p0"])])
        level = 0.1 * parameters["p0"] + 0.02 * random.random()
        if shape.output == "cost":
            return frontrace.Outcome(cost=(1 + instance) * level)
        if shape.output == "trace":
            times = np.sort(random.uniform(0.01, 10, shape.points))
            values = (1 + instance) * (level + (1 + times) ** -(0.5 + parameters["p1"]))
            return frontrace.Outcome(trace=np.column_stack([times, values]))
        shares = random.dirichlet(np.ones(shape.objectives), shape.points)
        front = (shares * (1 - 0.6 * parameters["p1"]) + 0.2 * parameters["p1"] + level) ** 2
        return frontrace.Outcome((1 + instance) * front, random.random((shape.points, 8)))


def build(path, shape):
    """Write the tuning's runs directly. Then answer three questions, validate and keep a plan."""
    random, target = np.random.default_rng(1), Target(shape)
    names = [f"p{k}" for k in range(shape.parameters)]
    space = frontrace.Space({name: frontrace.Real(0, 1, default=0.5) for name in names})
    archive, instances = frontrace.Archive(path), list(range(shape.instances))
    given = {"objectives": [f"f{k}" for k in range(shape.objectives)]} if shape.objectives else {}
    archive.attach(target, space, instances=instances, budget=shape.runs, seed=1, **given)
    with edit_archive(path) as writer:
        places = [writer.instance(each.name) for each in writer.header.scenario.instances]
        writer.add("stages", Stage(shape.runs, Scoring(), 0, True, "The budget is spent."))
        rows, members = np.sort(random.random((shape.runs // 10, len(names))) ** 2, 0), []
        rows[:, 1:] = random.random(rows[:, 1:].shape)
        for count, row in enumerate(rows[::-1].tolist(), 1):
            members.append(number := writer.configuration("", tuple(row)))
            for seed in range(10):
                place = 0 if seed < 2 else (10 * count + seed) % shape.instances
                outcome = target(dict(zip(names, row, strict=True)), place, seed)
                order = 10 * count + seed - 10
                run = Run(number, places[place], seed, Purpose.TUNING, outcome, 0, order)
                writer.add("runs", run)
            if count % (len(rows) // 5) == 0:
                writer.add("races", Race(0, tuple(members), "", tuple(members[:-4:-1]), order + 1))
                members = members[-3:]
    if shape.output == "front":
        best = np.argsort(rows[:12, 1])
        for narrow, wide in zip(best[:-4:-1], best[:3], strict=True):
            archive.choose(*(archive.contents.name(number - k) for k in (narrow, wide)), "left")
        archive.decide(archive.solutions()[0])
    rivals = {f"r{k}": dict.fromkeys(names, k / shape.rivals / 2) for k in range(shape.rivals)}
    archive.validate(against=rivals)
    if shape.output == "front":
        archive.export(path.with_suffix(".csv"), "points")


def pair(archive):
    return [archive.contents.name(k) for k in archive.contents.elites[:2]]


def export(name, table=None):
    return lambda archive: archive.export(archive.location.with_name(name), table)


def report(name):
    return lambda archive: archive.report(archive.location.with_name(name))


def caveat(archive):
    contents = archive.contents
    results.caveat(contents, contents.busiest_instance, *contents.elites[:2])


def import_points(archive):
    frontrace.Archive().import_results(archive.location.with_name("points.csv"))


JOBS = {
    "open": lambda a: a.info(),
    "verdict": lambda a: a.verdict().lines(),
    "history": lambda a: a.history(),
    "standings": lambda a: a.standings(),
    "configurations": lambda a: a.table("configurations"),
    "instances": lambda a: a.table("instances"),
    "rivals": lambda a: a.table("tests"),
    "importance": lambda a: a.explain("importance"),
    "label": lambda a: a.label(pair(a)[0], "mine"),
    "html": report("report.html"),
    "pdf": report("report.pdf"),
    "latex": export("table.tex"),
    "csv": export("runs.csv"),
}
ON_FRONTS = {
    "solutions": lambda a: a.solutions({"f0": 0.5})[0],
    "keep": lambda a: a.keep(a.kept()[0].id, "Still good"),
    "plans": lambda a: a.solutions().save(a.location.with_name("plans.csv")),
    "question": lambda a: a.question(),
    "learned": lambda a: a.learned(),
    "caveat": caveat,
    "indicators": lambda a: a.indicators(),
    "ranks": lambda a: a.ranks(),
    "figure": lambda a: a.compare(*pair(a)).plot().savefig(a.location.with_name("figure.pdf")),
    "json": export("tables.json"),
    "import": import_points,
}
ON_TRACES = {"anytime": lambda a: a.anytime(), "question": ON_FRONTS["question"]}


def on_a_copy(job, path, profile=None):
    with tempfile.TemporaryDirectory() as name:
        archive = frontrace.Archive(shutil.copy(path, name), create=False)
        Path(name, "points.csv").symlink_to(path.with_suffix(".csv"))
        began = time.process_time()
        profile.runcall(job, archive) if profile else job(archive)
        return time.process_time() - began


def measure(job, path, profiled):
    """Return seconds and megabytes, or infinities if the job fails or passes `MOST_SECONDS`."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
            before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            profile = cProfile.Profile() if profiled else None
            seconds = on_a_copy(job, path, profile)
            added = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
            os.write(writing, f"{seconds} {added / 1024}".encode())
            if profile:
                pstats.Stats(profile).sort_stats("cumtime").print_stats(45)
        except Exception:
            traceback.print_exc(-2)
        finally:
            sys.stdout.flush()
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        figures = pipe.read() or "inf inf"
    os.waitpid(child, 0)
    return tuple(map(float, figures.split()))


def built(folder, name, factor):
    path = folder / f"{name}-{factor}.h5"
    if not path.exists():
        shape = SHAPES[name].times(factor)
        process = multiprocessing.get_context("fork").Process(target=build, args=(path, shape))
        process.start()  # Apart, so that its memory is not counted.
        process.join()
        if process.exitcode:
            path.unlink(missing_ok=True)
            sys.exit(f"Could not build {shape}.")
    return path


def main(folder, arguments):
    warm = set()
    for name in arguments.shapes:
        jobs = JOBS | {"front": ON_FRONTS, "trace": ON_TRACES}.get(SHAPES[name].output, {})
        print(f"{SHAPES[name]}", flush=True)
        usual, large = (built(folder, name, factor) for factor in (1, 10))
        for label in (each for each in arguments.jobs or jobs if each in jobs):
            if (kind := (label, SHAPES[name].output, SHAPES[name].objectives > 2)) not in warm:
                warm.add(kind)
                on_a_copy(jobs[label], usual)
            (a, small), (b, big) = (
                measure(jobs[label], path, arguments.profile and path == large)
                for path in (usual, large)
            )
            mark = " *" * (b > 15 * a)
            print(
                f"  {label:15}{a:6.2f} s{small:5.0f} MB {b:8.2f} s{big:5.0f} MB{mark}", flush=True
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", default=list(SHAPES), choices=SHAPES)
    parser.add_argument("--jobs", nargs="+", choices=JOBS | ON_FRONTS | ON_TRACES)
    parser.add_argument("--profile", action="store_true", help="profile the larger size")
    parser.add_argument("--folder", type=Path, help="keep the archives here, for the next time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        main((arguments.folder or Path(name)).resolve(), arguments)
