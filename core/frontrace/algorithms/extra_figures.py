"""Figures that only one built-in algorithm has."""

from frontrace.algorithms.local_search.course import Shown, course
from frontrace.figures import Diagram

EXTRA_FIGURES = {"local search": course}
"""Each returns None for configurations that are not its algorithm's."""


def extra_figure(shown: Shown) -> Diagram | None:
    """Return the figure that the algorithm of these configurations supplies, if any."""
    return next(filter(None, (supply(shown) for supply in EXTRA_FIGURES.values())), None)
