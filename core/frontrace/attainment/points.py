"""Checking the points and runs that callers give."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from frontrace.arrays import Floats, Integers
from frontrace.errors import InputError

Runs = Sequence[ArrayLike]

# Within these, volumes and variances neither overflow nor vanish.
_LARGEST, _LEAST_RANGE, _VOLUME_DIGITS = 1e100, 1e-50, 290


def as_points(values: ArrayLike, objectives: int, name: str = "The points") -> Floats:
    """Return finite points of shape (n, objectives). The result may share the caller's memory."""
    points = _table(values, objectives, name)
    if not np.isfinite(points).all():
        row = int(np.argmin(np.isfinite(points).all(axis=1)))
        raise InputError(
            f"{name}: point {row + 1} is {points[row].tolist()}. Give finite numbers only."
        )
    return points


def as_point(values: ArrayLike, objectives: int, name: str) -> Floats:
    """Return one finite point, of shape (objectives,)."""
    return as_points(_numbers(values, name)[None], objectives, name).ravel()


def pool(runs: Runs, objectives: int) -> tuple[Floats, Integers]:
    """Return a copy of all the runs' points, shape (n, objectives), and the size of each run."""
    tables = [_table(run, objectives, f"Run {k}") for k, run in enumerate(runs, 1)]
    points = np.concatenate([np.empty((0, objectives)), *tables])
    if not np.isfinite(points).all():
        for k, table in enumerate(tables, 1):
            as_points(table, objectives, f"Run {k}")
    return np.ascontiguousarray(points), np.array([len(run) for run in tables], dtype=np.int64)


def check_sizes(runs: Sequence[Floats], names: Sequence[str]) -> None:
    """Refuse runs whose values are too large, or too close together, to be measured."""
    if not (filled := [run for run in runs if len(run)]):
        return
    points = np.concatenate(filled)
    for name, values in zip(names, points.T, strict=True):
        if abs(worst := values[np.abs(values).argmax()]) > _LARGEST:
            raise InputError(
                f"{name!r} reaches {worst:g}, and values beyond ±{_LARGEST:g} cannot be measured. "
                "Rescale it or, if that marks a failure, leave such points out."
            )
        if 0 < (span := np.ptp(values)) < _LEAST_RANGE:
            raise InputError(
                f"{name!r} varies by only {span:g}, and a range below {_LEAST_RANGE:g} cannot be "
                "measured. Rescale it, or take its logarithm."
            )
    spans = np.ptp(points, axis=0)
    digits = np.log10(spans[spans > 0])
    if max(digits[digits > 0].sum(), -digits[digits < 0].sum()) > _VOLUME_DIGITS:
        raise InputError(
            "The objectives' ranges multiply to a volume that cannot be measured. "
            "Rescale them to be nearer to 1."
        )


def directions(maximise: Sequence[bool] | None, *configurations: Runs) -> tuple[bool, ...]:
    """Return `maximise` as a tuple. None minimises as many objectives as the runs have."""
    if maximise is None:
        tables = (_numbers(run, f"Run {k}") for c in configurations for k, run in enumerate(c, 1))
        widths = (table.shape[1] for table in tables if table.ndim == 2 and table.size)
        return (False,) * next(widths, 2)
    if np.ndim(maximise) != 1 or any(flag not in (False, True) for flag in maximise):
        raise InputError(f"maximise is {maximise!r}. Give True or False for each objective.")
    return tuple(bool(flag) for flag in maximise)


def signs(maximise: Sequence[bool]) -> Floats:
    """Return the factors that turn every objective into one that is minimised, and back."""
    return np.array([-1.0 if flag else 1.0 for flag in maximise])


def _numbers(values: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name}: expected a table of numbers, one point a row.") from None


def _table(values: ArrayLike, objectives: int, name: str) -> Floats:
    table = _numbers(values, name)
    if table.ndim == 2 and table.shape[1] == objectives:
        return table
    if table.shape in ((0,), (0, 0)):
        return np.empty((0, objectives))
    raise InputError(
        f"{name}: the shape is {table.shape}. "
        f"Give one point a row, with a column for each of the {objectives} objectives."
    )
