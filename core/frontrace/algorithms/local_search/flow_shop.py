"""Permutation flow shops: Taillard's files and generator, and correlated processing times.

An instance is its processing times, with shape (jobs, machines).
"""

import re
from pathlib import Path
from typing import Literal

import numpy as np

from frontrace.arrays import Integers
from frontrace.errors import InputError
from frontrace.text import read_text

MAX_JOBS = 2000
_MODULUS = 2**31 - 1
_WHOLE = re.compile(r"\+?([0-9]{1,10})(\.0{1,2})?")


def read_taillard(path: Path) -> Integers:
    """Read a line that starts with the numbers of jobs and machines, then a row for each machine.

    Captions may stand above either part.
    """
    rows: list[tuple[int, list[int]]] = []
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        words = line.partition("#")[0].replace(";", " ").split()
        if words and (len(rows) > 1 or not words[0][0].isalpha()):
            if "jobs" in line.lower() and len(rows) > 1:
                problem = "a second instance starts here. Save each in a file of its own."
                raise InputError.at(path, number, problem)
            rows.append((number, [_whole(word, path, number) for word in words]))
    number, header = rows[0] if rows else (1, [])
    if len(header) < 2 or not 2 <= header[0] <= MAX_JOBS or header[1] < 1:
        problem = (
            f"a Taillard file starts with its numbers of jobs (2 to {MAX_JOBS:,}) and machines, "
            "as in '20 5'. For a travelling salesman problem, end the file's name in .tsp."
        )
        raise InputError.at(path, number, problem)
    jobs, machines = header[:2]
    for number, row in rows[1:]:
        if len(row) != jobs:
            problem = f"found {len(row)} times for {jobs} jobs. Write one row for each machine."
            raise InputError.at(path, number, problem)
    if len(rows) - 1 != machines:
        problem = f"found {len(rows) - 1} rows for {machines} machines. Write one row for each."
        raise InputError.at(path, None, problem)
    return np.array([row for _, row in rows[1:]]).T


def format_taillard(times: Integers) -> str:
    """Return the text of a file that `read_taillard` reads."""
    jobs, machines = times.shape
    rows = "".join(" ".join(f"{time:2}" for time in row) + "\n" for row in times.T)
    return f"number of jobs, number of machines :\n{jobs} {machines}\nprocessing times :\n{rows}"


def taillard_times(jobs: int, machines: int, seed: int) -> Integers:
    """Draw times from 1..99 as Taillard (1993) did, so that his seeds give his instances."""
    _check_size(jobs, machines)
    if not 0 < seed < _MODULUS:
        raise InputError(f"Taillard's generator cannot use seed {seed}. Give 1 to {_MODULUS - 1}.")
    times = []
    for _ in range(jobs * machines):
        seed = 16807 * seed % _MODULUS
        times.append(1 + 99 * seed // _MODULUS)
    return np.array(times).reshape(machines, jobs).T


def correlated_times(
    jobs: int, machines: int, seed: int, by: Literal["job", "machine"], strength: float = 0.5
) -> Integers:
    """Draw times from 1..99 that are alike within each job, or within each machine.

    Parameters
    ----------
    strength
        In [0, 1]: the weight of the job's or machine's own uniform draw against each operation's.
    """
    _check_size(jobs, machines)
    if by not in ("job", "machine") or not 0 <= strength <= 1:
        raise InputError(
            f"Cannot correlate times by {by!r} with strength {strength}. "
            "Give 'job' or 'machine', and a strength from 0 to 1."
        )
    rng = np.random.default_rng(seed)
    shared = rng.random((jobs, 1) if by == "job" else (1, machines))
    mixed = strength * shared + (1 - strength) * rng.random((jobs, machines))
    return (1 + 99 * mixed).astype(np.int64)


def _whole(word: str, path: Path, line: int) -> int:
    if (match := _WHOLE.fullmatch(word)) and int(match[1]) <= _MODULUS:
        return int(match[1])
    problem = f"'{word[:30]}' is not a whole number below 2³¹. Write digits, separated by blanks."
    raise InputError.at(path, line, problem)


def _check_size(jobs: int, machines: int) -> None:
    if not 2 <= jobs <= MAX_JOBS or machines < 1:
        raise InputError(
            f"Cannot generate {jobs} jobs on {machines} machines. "
            f"Give 2 to {MAX_JOBS:,} jobs and at least one machine."
        )
