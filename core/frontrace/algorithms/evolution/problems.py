"""The ZDT (Zitzler, Deb and Thiele 2000) and DTLZ (Deb et al. 2005) test problems.

Each maps solutions in the unit cube, shape (n, variables), to minimised objectives: two for ZDT and
three for DTLZ. As in the papers, g measures the distance from the Pareto front.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from frontrace.arrays import Floats


@dataclass(frozen=True, slots=True)
class Problem:
    """A test function, and the lowest value that each objective takes on its Pareto front."""

    evaluate: Callable[[Floats], Floats]
    ideal: tuple[float, ...]


def _zdt1(x: Floats) -> Floats:
    return _convex(x[:, 0], _linear_g(x[:, 1:]))


def _zdt2(x: Floats) -> Floats:
    return _concave(x[:, 0], _linear_g(x[:, 1:]))


def _zdt3(x: Floats) -> Floats:
    values = _zdt1(x)
    values[:, 1] -= x[:, 0] * np.sin(10 * np.pi * x[:, 0])
    return values


def _zdt4(x: Floats) -> Floats:
    rest = 10 * x[:, 1:] - 5
    return _convex(x[:, 0], 1 + (10 + rest**2 - 10 * np.cos(4 * np.pi * rest)).sum(axis=1))


def _zdt6(x: Floats) -> Floats:
    first = 1 - np.exp(-4 * x[:, 0]) * np.sin(6 * np.pi * x[:, 0]) ** 6
    return _concave(first, 1 + 9 * x[:, 1:].mean(axis=1) ** 0.25)


def _dtlz1(x: Floats) -> Floats:
    a, b = x[:, 0], x[:, 1]
    return _stretched((a * b, a * (1 - b), 1 - a), _rugged_g(x[:, 2:])) / 2


def _dtlz2(x: Floats) -> Floats:
    return _sphere(x[:, 0], x[:, 1], _smooth_g(x[:, 2:]))


def _dtlz3(x: Floats) -> Floats:
    return _sphere(x[:, 0], x[:, 1], _rugged_g(x[:, 2:]))


def _dtlz4(x: Floats) -> Floats:
    return _sphere(x[:, 0] ** 100, x[:, 1] ** 100, _smooth_g(x[:, 2:]))


def _dtlz5(x: Floats) -> Floats:
    return _arc(x, _smooth_g(x[:, 2:]))


def _dtlz6(x: Floats) -> Floats:
    return _arc(x, (x[:, 2:] ** 0.1).sum(axis=1))


def _dtlz7(x: Floats) -> Floats:
    first = x[:, :2]
    waves = (first * (1 + np.sin(3 * np.pi * first))).sum(axis=1)
    return np.column_stack((first, 3 * (1 + _linear_g(x[:, 2:])) - waves))


def _linear_g(rest: Floats) -> Floats:
    return np.asarray(1 + 9 / rest.shape[1] * rest.sum(axis=1))


def _smooth_g(rest: Floats) -> Floats:
    return np.asarray(((rest - 0.5) ** 2).sum(axis=1))


def _rugged_g(rest: Floats) -> Floats:
    return np.asarray(100 * (1 + (rest - 0.5) ** 2 - np.cos(20 * np.pi * (rest - 0.5))).sum(axis=1))


def _convex(first: Floats, g: Floats) -> Floats:
    return np.column_stack((first, g - np.sqrt(first * g)))


def _concave(first: Floats, g: Floats) -> Floats:
    return np.column_stack((first, g - first**2 / g))


def _sphere(latitude: Floats, longitude: Floats, g: Floats) -> Floats:
    a, b = np.pi / 2 * latitude, np.pi / 2 * longitude
    return _stretched((np.cos(a) * np.cos(b), np.cos(a) * np.sin(b), np.sin(a)), g)


def _arc(x: Floats, g: Floats) -> Floats:
    return _sphere(x[:, 0], (0.5 + g * x[:, 1]) / (1 + g), g)


def _stretched(front: tuple[Floats, ...], g: Floats) -> Floats:
    return np.column_stack(front) * (1 + g[:, None])


PROBLEMS = {
    "zdt1": Problem(_zdt1, (0, 0)),
    "zdt2": Problem(_zdt2, (0, 0)),
    "zdt3": Problem(_zdt3, (0, -0.7733691)),
    "zdt4": Problem(_zdt4, (0, 0)),
    "zdt6": Problem(_zdt6, (0.2807753, 0)),
    "dtlz1": Problem(_dtlz1, (0, 0, 0)),
    "dtlz2": Problem(_dtlz2, (0, 0, 0)),
    "dtlz3": Problem(_dtlz3, (0, 0, 0)),
    "dtlz4": Problem(_dtlz4, (0, 0, 0)),
    "dtlz5": Problem(_dtlz5, (0, 0, 0)),
    "dtlz6": Problem(_dtlz6, (0, 0, 0)),
    "dtlz7": Problem(_dtlz7, (0, 0, 2.6140087)),
}
