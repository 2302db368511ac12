"""Time attainment and preferences, beside moocore where it does the same job.

    python tests/benchmarks/attainment.py [peer] [large] [solid]

All runs are synthetic. Each time is the best of a few, in CPU time over all threads.
"""

import resource
import sys
import time
from functools import partial
from pathlib import Path

import moocore
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from frontrace.attainment.pairs import rank_pairs
from frontrace.preferences.comparison import eaf_difference
from oracles import noisy_fronts


def best(work, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def show(name, work, repeats=5, peer=None):
    ours = best(work, repeats)
    line = f"{name:<58}{ours * 1e3:10.3f} ms"
    if peer:
        theirs = best(peer, 2)
        line += f"   moocore {theirs * 1e3:9.1f} ms {theirs / ours:6.0f}×"
    print(line, flush=True)


def ragged_fronts(random, runs, points, tilt=0.0, noise=0.01):
    """Return sorted fronts whose points stray one by one, as a local search's do."""
    fronts = []
    for _ in range(runs):
        x = np.sort(random.uniform(size=4 * points))
        y = (
            (1 - x**0.5)
            + tilt * (x - 0.5)
            + noise * (random.normal() + 0.3 * random.normal(size=len(x)))
        )
        front = moocore.filter_dominated(np.column_stack([x, y]))
        fronts.append(front[np.sort(random.permutation(len(front))[:points])])
    return fronts


SHAPES = {
    "tight": partial(noisy_fronts, noise=0.003),
    "loose": partial(noisy_fronts, noise=0.03),
    "ragged": partial(ragged_fronts, noise=0.003),
}


def stacked(runs):
    return np.vstack([np.column_stack([run, np.full(len(run), k)]) for k, run in enumerate(runs)])


def beside_moocore(shape, make):
    random = np.random.default_rng(0)
    left, right = (make(random, 90, 500, tilt=tilt) for tilt in (0.02, -0.02))
    tables = stacked(left), stacked(right)
    difference = eaf_difference(left, right)
    show(
        f"{shape}: {len(difference.rectangles()):,} rectangles, 90 v 90 × {len(left[0])}",
        lambda: eaf_difference(left, right).rectangles(),
        15,
        lambda: moocore.eafdiff(*tables, rectangles=True),
    )

    preference = difference.prefer("left")
    rectangles = moocore.eafdiff(*tables, rectangles=True)
    rectangles = rectangles[rectangles[:, 4] >= 18]
    # whv_rect sorts its arguments in place, so it is given copies.
    fronts = left[:10] + right[:10]
    show(
        f"{shape}: share of 20 fronts",
        lambda: [preference.share(front) for front in fronts],
        15,
        lambda: [
            moocore.whv_rect(f.copy(), rectangles.copy(), ref=preference.box.ref) for f in fronts
        ],
    )

    configurations = {str(k): make(random, 10, 100, tilt=0.002 * k) for k in range(25)}
    tables = [stacked(runs) for runs in configurations.values()]
    show(
        f"{shape}: ranking 25 × 10 runs × 100",
        lambda: rank_pairs(configurations, ref=(2, 2)),
        15,
        lambda: moocore.largest_eafdiff(tables, ref=(2, 2)),
    )


def peer():
    for shape, make in SHAPES.items():
        beside_moocore(shape, make)


def large():
    random = np.random.default_rng(0)
    for shape, make in SHAPES.items():
        many = {str(k): make(random, 20, 100, tilt=0.0003 * k) for k in range(200)}
        show(f"{shape}: ranking 200 × 20 runs × 100", partial(rank_pairs, many), 1)
    for runs in 30, 100:
        sides = [noisy_fronts(random, runs, 100) for _ in "lr"]
        show(f"1,000 permutations, {runs} v {runs} × 100", eaf_difference(*sides).test, 2)

    left, right = (noisy_fronts(random, 900, 556, tilt=tilt) for tilt in (0.02, -0.02))
    print("900 v 900 runs, a million points")
    show("  prepare", lambda: eaf_difference(left, right).steps, 2)
    difference = eaf_difference(left, right)
    for view in (0.3, 1.7), (0.7, 0.9), (0.8, 0.8001), (1e-9, 1e9):
        show(f"  900 × 900 raster of {view}", partial(difference.raster, view, view, (900, 900)))
    show("  log raster", lambda: difference.raster((0.3, 2), (0.3, 2), (900, 900), (True, True)))
    show("  counts at a point", lambda: difference.counts([[1.5, 0.5]]))
    show("  median surface", lambda: difference.left.surface(50))
    show("  best and worst", lambda: (difference.best_surface(), difference.worst_surface()))
    show("  extremes", difference.extremes, 1)
    show("  areas", lambda: difference.areas(difference.box()), 1)
    show("  prefer", lambda: difference.prefer("left"), 1)
    show("  score", partial(difference.prefer("left").score, left[0]))
    show("  1,000 permutations", difference.test, 1)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def solid():
    random = np.random.default_rng(0)
    for objectives, points in (3, 100), (3, 250), (5, 100):
        left, right = (noisy_fronts(random, 30, points, objectives, tilt) for tilt in (0.03, -0.03))
        difference = eaf_difference(left, right)
        print(f"{objectives} objectives, 30 v 30 × {points}")
        show("  extremes", difference.extremes, 2)
        show("  1,000 permutations", difference.test, 2)
        show("  prefer", partial(difference.prefer, "left"), 2)
        show("  score", partial(difference.prefer("left").score, left[0]))
        many = {str(k): noisy_fronts(random, 10, points, objectives, 0.003 * k) for k in range(25)}
        show("  ranking 25 × 10 runs", partial(rank_pairs, many), 2)


if __name__ == "__main__":
    parts = {"peer": peer, "large": large, "solid": solid}
    for part in sys.argv[1:] or parts:
        parts[part]()
