"""Attainment computed straight from its definition, in any dimension, and runs to try it on."""

import itertools

import numpy as np


def counts(runs, points, maximise):
    """Return how many runs attain each point."""
    signs = np.where(maximise, -1, 1)
    points = np.reshape(points, (-1, 1, len(signs))) * signs
    tables = (np.reshape(run, (1, -1, len(signs))) * signs for run in runs)
    return sum((run <= points).all(axis=2).any(axis=1).astype(int) for run in tables)


def difference(left, right, points, maximise):
    lead = counts(left, points, maximise) * len(right) - counts(right, points, maximise) * len(left)
    return lead / (len(left) * len(right))


def cells(runs, ideal, ref):
    """Return the centres and volumes of the cells into which the runs' values cut a box."""
    points = np.concatenate([np.reshape(run, (-1, len(ideal))) for run in [*runs, ideal, ref]])
    points = np.clip(points, np.minimum(ideal, ref), np.maximum(ideal, ref))
    cuts = [np.unique(column) for column in points.T]
    centres = np.array(list(itertools.product(*((c[1:] + c[:-1]) / 2 for c in cuts))))
    return centres, np.array(list(itertools.product(*map(np.diff, cuts)))).prod(axis=1)


def everywhere(runs, objectives):
    """Return a point in every cell, the unbounded ones included."""
    return cells(runs, [-1e3] * objectives, [1e3] * objectives)[0]


def areas(left, right, box):
    centres, volumes = cells([*left, *right], box.ideal, box.ref)
    values = difference(left, right, centres, box.maximise)
    return volumes[values >= 0.2].sum(), volumes[values <= -0.2].sum()


def weight(chosen, rejected, front, box, area=None, least=0.2):
    """Return the integral of the weight over what the front attains, and over the whole box."""
    limits = np.transpose(area if area else np.sort([box.ideal, box.ref], axis=0).T)
    centres, volumes = cells([*chosen, *rejected, front, limits], box.ideal, box.ref)
    values = difference(chosen, rejected, centres, box.maximise)
    marked = ((limits[0] < centres) & (centres < limits[1])).all(axis=1)
    mass = values * volumes * (values >= least) * marked
    return mass @ counts([front], centres, box.maximise), mass.sum()


def hypervolume(front, box):
    far = np.where(box.maximise, 1e3, -1e3)
    centres, volumes = cells([front], far, box.ref)
    return volumes @ counts([front], centres, box.maximise)


def awkward_case(seed, objectives=2, most_runs=7, most_points=7):
    """Return left runs, right runs, a front and `maximise`.

    Run counts differ, points are dominated and some runs are empty. Odd seeds give whole numbers,
    so ties and duplicates abound.
    """
    random = np.random.default_rng(seed)

    def run(least=0):
        points = random.uniform(0, 8, (random.integers(least, most_points), objectives))
        return np.floor(points) if seed % 2 else points

    left, right = ([run(1), *(run() for _ in range(random.integers(most_runs)))] for _ in "lr")
    return left, right, run(), tuple(bool(flag) for flag in random.integers(2, size=objectives))


def noisy_fronts(random, runs, points, objectives=2, tilt=0.0, noise=0.03):
    """Return synthetic nondominated runs near a sphere. `tilt` favours one end of the front."""
    fronts = []
    for _ in range(runs):
        rays = np.abs(random.normal(size=(points, objectives)))
        rays /= np.linalg.norm(rays, axis=1, keepdims=True)
        stretch = 1 + noise * random.normal(size=objectives)
        stretch[:2] += tilt, -tilt
        fronts.append(1.5 - rays * stretch + noise * random.normal(size=objectives))
    return fronts
