"""Small comparisons for the tests of figures and plots, and the definition to check them by."""

import numpy as np

from frontrace.figures.builders import PLOTS
from frontrace.objectives import Objective
from frontrace.preferences.comparison import eaf_difference

NAMES = ("<b>x", "=1+1 $a^$")
OBJECTIVES = (Objective("<i>cost"), Objective("@time"))


def random_runs(seed, count, maximise=(False, False)):
    """Return noisy fronts within 1 to 100 that trade one objective against the other."""
    random = np.random.default_rng(seed)
    runs = []
    for _ in range(count):
        x = random.uniform(10, 90, 6)
        y = x if maximise[0] != maximise[1] else 100 - x
        runs.append(np.column_stack((x, y + random.uniform(-9, 9, 6))))
    return runs


def picture_of(kind="difference", maximise=(False, False), critical=None):
    """Return a picture of 5 runs against 3, and those runs."""
    left, right = random_runs(1, 5, maximise), random_runs(2, 3, maximise)
    difference = eaf_difference(left, right, maximise)
    picture = PLOTS[kind].build(difference, NAMES, OBJECTIVES, difference.box(), critical)
    return picture, left, right


def attaining(runs, maximise, viewport, shape):
    """Return how many runs attain each pixel centre, by the definition. Row 0 is the lowest."""
    signs = np.where(maximise, -1, 1)
    grid = np.stack(np.meshgrid(viewport.x.centres(shape[1]), viewport.y.centres(shape[0])), -1)
    return sum((run * signs <= grid[:, :, None] * signs).all(-1).any(-1) for run in runs)


def fifteenths(left, right, maximise, viewport, shape):
    """Return the difference of `picture_of`'s runs at each pixel centre, in fifteenths."""
    counts = [attaining(runs, maximise, viewport, shape) for runs in (left, right)]
    return 3 * counts[0] - 5 * counts[1]
