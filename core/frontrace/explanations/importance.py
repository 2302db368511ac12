"""Parameter importance: how much worse a forest predicts without each one (Breiman 2001)."""

from dataclasses import dataclass

import numpy as np

from frontrace.arrays import Floats

FEWEST_CONFIGURATIONS = 10
_TREES = 64
_ROWS_A_TREE = 1000
_TEST_ROWS = 300


@dataclass(frozen=True, slots=True, eq=False)
class Importance:
    """`shares` has one value a parameter, and sums to 1 unless nothing matters.

    Attributes
    ----------
    fit
        The part of the costs' variance that trees predict for configurations they have not seen.
    """

    shares: Floats
    fit: float


def importance(units: Floats, costs: Floats) -> Importance:
    """Return the out-of-bag permutation importance of each column.

    Parameters
    ----------
    units
        Shape (configurations, parameters), with NaN where inactive.
    """
    from sklearn.ensemble import ExtraTreesRegressor  # Importing it is slow.

    random = np.random.default_rng(0)
    rows, columns = units.shape
    inputs = _filled(units, random)
    costs = np.minimum(costs, np.quantile(costs, 0.98))  # A few disasters must not decide it all.
    if not np.ptp(costs):
        return Importance(np.zeros(columns), 0.0)
    forest = ExtraTreesRegressor(
        _TREES,
        min_samples_leaf=2,
        bootstrap=True,
        max_samples=min(rows, _ROWS_A_TREE),
        random_state=0,
    ).fit(inputs, costs)
    losses, sums, votes = np.zeros(columns), np.zeros(rows), np.zeros(rows)
    for tree, seen in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        unseen = random.permutation(np.setdiff1d(np.arange(rows), seen))
        if not len(unseen):
            continue
        predicted = tree.predict(inputs[unseen], check_input=False)
        sums[unseen] += predicted
        votes[unseen] += 1
        test, truth = inputs[unseen[:_TEST_ROWS]], costs[unseen[:_TEST_ROWS]]
        error = np.mean((predicted[:_TEST_ROWS] - truth) ** 2)
        for k in np.flatnonzero(tree.feature_importances_):
            own, test[:, k] = test[:, k].copy(), np.roll(test[:, k], 1)
            losses[k] += np.mean((tree.predict(test, check_input=False) - truth) ** 2) - error
            test[:, k] = own
    losses = np.maximum(losses, 0)
    fit = 1 - np.mean((sums / np.maximum(votes, 1) - costs)[votes > 0] ** 2) / costs.var()
    return Importance(losses / (losses.sum() or 1), max(0.0, float(fit)))


def _filled(units: Floats, random: np.random.Generator) -> np.ndarray:
    """Give inactive parameters random values, so that none takes the credit for its condition."""
    inputs = np.array(units, np.float32, order="C")
    for column in inputs.T:
        inactive = np.isnan(column)
        column[inactive] = 0 if inactive.all() else random.choice(column[~inactive], inactive.sum())
    return inputs
