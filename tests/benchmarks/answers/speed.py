"""CPU time of one more answer, of the ranking after it, and of picking a question.

python tests/benchmarks/answers/speed.py [RUNS ANSWERS POINTS OBJECTIVES]
"""

import sys
import time

import numpy as np

from frontrace import Archive
from frontrace.results.ranking import standings

RUNS_EACH = 50


def synthetic(runs, points, objectives):
    random, found = np.random.default_rng(0), {}
    for number in range(runs // RUNS_EACH):
        leaning = 2 + (2 + 9 * random.random()) * (np.arange(objectives) == number % objectives)
        ways = random.dirichlet(leaning, (RUNS_EACH, points))
        ways /= np.linalg.norm(ways, axis=2, keepdims=True)
        found[f"a{number}"] = list(1.2 - ways + random.random((RUNS_EACH, 1, 1)) / 20)
    return found


def timed(work):
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def main(runs=10_000, answers=50, points=20, objectives=2):
    archive = Archive()
    archive.add_runs(synthetic(runs, points, objectives))
    times = []
    for k in range(answers + 3):
        first, second = objectives * (k % 5), objectives * (k // 5) + 1
        sides = f"a{first}", f"a{second}", "neither" if k % 5 == 4 else "left"
        answer = timed(lambda sides=sides: archive.choose(*sides))
        if k >= answers:
            ranking = timed(lambda: standings(archive.contents).order(0))
            times.append((answer, ranking, timed(archive.question)))
    print("Answer {:.0f} ms, ranking {:.0f} ms, question {:.0f} ms".format(*np.median(times, 0)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
