"""Time reading a parameter space, building configurations and writing their command lines."""

import random
from functools import partial
from time import process_time
from timeit import timeit

from frontrace.spaces.parameter_file import parse_parameters

DOMAINS = ["c (a, b, c)", "r (0, 1)", "i (1, 100)", "r,log (0.001, 10)", "i,log (1, 1000)"]


def measure(size):
    """A synthetic space in which every fourth parameter has a condition."""
    text = "\n".join(
        f'p{k} "--p{k} " {DOMAINS[k % 5]}' + (' | p0 %in% c("a", "b")' if k % 4 == 3 else "")
        for k in range(size)
    )
    start = process_time()
    space = parse_parameters(text)
    print(f"{size} parameters: read in {1000 * (process_time() - start):.0f} ms")
    rng = random.Random(1)
    values = space.from_unit([0.4] * size)
    jobs = {
        "build": partial(space.build, lambda index, low, high: rng.random()),
        "to_unit": partial(space.to_unit, values),
        "command_line": partial(space.command_line, space.as_dict(values)),
    }
    repeats = 300_000 // size
    for name, job in jobs.items():
        seconds = timeit(job, timer=process_time, number=repeats)
        print(f"  {name}: {1e6 * seconds / repeats / size:.2f} µs a parameter")


if __name__ == "__main__":
    for size in (30, 300, 3000):
        measure(size)
