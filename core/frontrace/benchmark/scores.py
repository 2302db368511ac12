"""Running the benchmark, and its table of test scores."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO
from itertools import product
from math import nan, sqrt
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from frontrace.benchmark.catalogue import find_task
from frontrace.configurators import find_method
from frontrace.errors import InputError, checked_path
from frontrace.outputs import make_folder_for, write_file
from frontrace.progress import Progress, Work
from frontrace.scenarios import TuningSettings
from frontrace.text import read_text

_BASELINES = Path(__file__).with_name("baselines.csv")
_HEADER = ["scenario", "tuner", "budget", "seed", "score"]


class Trial(NamedTuple):
    """One tuning."""

    target: str
    tuner: str
    budget: int
    seed: int


class Summary(NamedTuple):
    """The winners' test scores over some seeds. Lower is better; `error` is the standard error."""

    target: str
    tuner: str
    budget: int
    seeds: int
    mean: float
    error: float
    worst: float


def read_scores(path: Path) -> dict[Trial, float]:
    """Read a table of test scores."""
    lines = read_text(path).splitlines()
    scores = {}
    for number, row in enumerate(csv.reader(lines), 1):
        try:
            if row and row != _HEADER:
                target, tuner, budget, seed, score = row
                scores[Trial(target, tuner, int(budget), int(seed))] = float(score)
        except ValueError as error:
            problem = f"expected {','.join(_HEADER)}. Mend the line, or name another folder."
            raise InputError.at(path, number, problem) from error
    return scores


def run_benchmark(
    path: Path, targets: Sequence[str], methods: Sequence[str], budgets: Sequence[int], seeds: int
) -> Work[list[Summary]]:
    """Make the tunings that the table at `path` lacks, and summarise them beside the baselines."""
    tasks = {name: find_task(name) for name in targets}
    for method in methods:
        find_method(method)
    trials = [
        Trial(t, m, b, s) for s, t, m, b in product(range(1, seeds + 1), tasks, methods, budgets)
    ]
    scores = read_scores(path) if checked_path(path).exists() else {}
    for trial in trials:
        if trial not in scores:
            done = sum(each.budget for each in trials if each in scores)
            yield Progress("Benchmark", done, sum(each.budget for each in trials))
            task, settings = (
                tasks[trial.target],
                TuningSettings(budget=trial.budget, seed=trial.seed),
            )
            winner = task.winner(trial.tuner, settings)
            scores[trial] = nan if winner is None else task.score(winner)
            _save(path, scores)
    baselines = [item for item in read_scores(_BASELINES).items() if item[0].target in tasks]
    summaries = summarise([*((trial, scores[trial]) for trial in trials), *baselines])
    return sorted(summaries, key=lambda summary: (list(tasks).index(summary.target), summary[1:3]))


def _save(path: Path, scores: dict[Trial, float]) -> None:
    rows = [_HEADER, *((*trial, score) for trial, score in scores.items())]
    csv.writer(text := StringIO()).writerows(rows)
    make_folder_for(path)
    write_file(path, text.getvalue().encode())


def summarise(scores: Iterable[tuple[Trial, float]]) -> list[Summary]:
    groups: dict[tuple[str, str, int], list[float]] = {}
    for trial, score in dict(scores).items():
        groups.setdefault(trial[:3], []).append(score)
    return [
        Summary(*key, len(group), fmean(group), _standard_error(group), max(group))
        for key, group in groups.items()
    ]


def _standard_error(sample: list[float]) -> float:
    if len(sample) < 2:
        return nan
    mean = fmean(sample)
    return sqrt(sum((x - mean) ** 2 for x in sample) / (len(sample) - 1) / len(sample))
