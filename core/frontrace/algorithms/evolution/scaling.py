"""Making objectives comparable, whatever their units."""

import numpy as np

from frontrace.arrays import Floats


def per_range(values: Floats) -> Floats:
    """Divide each objective by its range over the rows, unless that is 0."""
    spans = np.ptp(values, axis=0)
    return np.asarray(values / np.where(spans > 0, spans, 1))
