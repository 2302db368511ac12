"""A box plot, as a value."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from frontrace.arrays import Floats
from frontrace.errors import InputError
from frontrace.figures.palette import Role
from frontrace.figures.table import Row


@dataclass(frozen=True, slots=True, eq=False)
class BoxPlot:
    """A box for each named sample of the quantity `label`, in the hue of its role if any."""

    samples: Mapping[str, ArrayLike]
    label: str
    roles: Mapping[str, Role] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.samples:
            raise InputError("There is nothing to plot. Select at least one configuration.")

    def finite(self) -> dict[str, Floats]:
        """Return the values of each sample that can be drawn."""
        arrays = {name: np.asarray(values, np.float64) for name, values in self.samples.items()}
        return {name: values[np.isfinite(values)] for name, values in arrays.items()}

    def rows(self) -> Iterator[Row]:
        yield "name", self.label
        for name, values in self.samples.items():
            yield from ((name, value) for value in np.ravel(values).tolist())
