"""Parameter importance: how much worse a forest predicts without each one (Breiman 2001)."""

from dataclasses import dataclass

import numpy as np

from frontrace.arrays import Floats

FEWEST_CONFIGURATIONS = 10
_TREES = 64
_ROWS_A_TREE = 1000
_TEST_ROWS = 300
_RESAMPLES = 400


@dataclass(frozen=True, slots=True, eq=False)
class Importance:
    """`shares` has one value a parameter, and sums to 1 unless nothing matters.

    Attributes
    ----------
    fit
        The part of the costs' variance that trees predict for configurations they have not seen.
    intervals
        Shape (parameters, 2): where 95% of the shares lie when the configurations that the trees
        are tested on are resampled. The trees are not fitted again.
    """

    shares: Floats
    fit: float
    intervals: Floats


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
        return Importance(np.zeros(columns), 0.0, np.zeros((columns, 2)))
    forest = ExtraTreesRegressor(
        _TREES,
        min_samples_leaf=2,
        bootstrap=True,
        max_samples=min(rows, _ROWS_A_TREE),
        random_state=0,
    ).fit(inputs, costs)
    losses, sums, votes = np.zeros((rows, columns)), np.zeros(rows), np.zeros(rows)
    for tree, seen in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        unseen = random.permutation(np.setdiff1d(np.arange(rows), seen))
        if not len(unseen):
            continue
        predicted = tree.predict(inputs[unseen], check_input=False)
        sums[unseen] += predicted
        votes[unseen] += 1
        test, truth = inputs[unseen[:_TEST_ROWS]], costs[unseen[:_TEST_ROWS]]
        errors = (predicted[:_TEST_ROWS] - truth) ** 2
        for k in np.flatnonzero(tree.feature_importances_):
            own, test[:, k] = test[:, k].copy(), np.roll(test[:, k], 1)
            worse = (tree.predict(test, check_input=False) - truth) ** 2 - errors
            losses[unseen[:_TEST_ROWS], k] += worse / len(worse)
            test[:, k] = own
    shares = _shares(losses.sum(axis=0))
    again = [_shares(random.exponential(size=rows) @ losses) for _ in range(_RESAMPLES)]
    low, high = np.quantile(again, [0.025, 0.975], axis=0)
    intervals = np.column_stack((np.minimum(low, shares), np.maximum(high, shares)))
    fit = 1 - np.mean((sums / np.maximum(votes, 1) - costs)[votes > 0] ** 2) / costs.var()
    return Importance(shares, max(0.0, float(fit)), intervals)


def _shares(losses: Floats) -> Floats:
    kept: Floats = np.maximum(losses, 0)
    return kept / (float(kept.sum()) or 1)


def _filled(units: Floats, random: np.random.Generator) -> np.ndarray:
    """Give inactive parameters random values, so that none takes the credit for its condition."""
    inputs = np.array(units, np.float32, order="C")
    for column in inputs.T:
        inactive = np.isnan(column)
        column[inactive] = 0 if inactive.all() else random.choice(column[~inactive], inactive.sum())
    return inputs
