"""Gaussian processes on the unit cube, from scikit-learn, which is imported when first needed."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from frontrace.arrays import Floats
from frontrace.errors import InputError

# Each is a Matérn kernel of this smoothness, roughest first.
KERNELS = {"exponential": 0.5, "matern32": 1.5, "matern52": 2.5, "rbf": math.inf}
_LEAST_NOISE = 1e-8


@dataclass(frozen=True, slots=True)
class Model:
    """A kernel and its hyper-parameters. Those that are None are fitted by maximum likelihood.

    Attributes
    ----------
    length
        The length scale, as a fraction of each variable's range. Fitting gives each its own.
    noise
        The standard deviation of an evaluation's error, as a fraction of that of the objective.
    """

    kernel: str
    length: float | None = None
    noise: float | None = None

    def __post_init__(self) -> None:
        if self.kernel not in KERNELS:
            raise InputError(f"There is no kernel {self.kernel!r}. Use {', '.join(KERNELS)}.")
        if self.length is not None and not 0.001 <= self.length <= 100:
            raise InputError(f"The length scale is {self.length}. Give 0.001 to 100.")
        if self.noise is not None and not 0 <= self.noise <= 1:
            raise InputError(f"The noise is {self.noise}. Give a fraction from 0 to 1.")

    @property
    def name(self) -> str:
        given = (("length", self.length), ("noise", self.noise))
        return " ".join([self.kernel, *(f"{key}={v:g}" for key, v in given if v is not None)])

    def fit(self, designs: Floats, values: Floats) -> Any:
        """Return a regressor of one objective. Its predictions leave out the noise."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.gaussian_process import GaussianProcessRegressor
        from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

        lengths = np.full(designs.shape[1], self.length or 0.5)
        shape = Matern(lengths, "fixed" if self.length else (0.02, 20), KERNELS[self.kernel])
        noise = WhiteKernel(0.01, (_LEAST_NOISE, 1))
        if self.noise is not None:
            noise = WhiteKernel(max(self.noise**2, _LEAST_NOISE), "fixed")
        kernel = ConstantKernel(1, (0.01, 1000)) * shape + noise
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted = GaussianProcessRegressor(kernel, normalize_y=True).fit(designs, values).kernel_
        return _conditioned(fitted.k1, fitted.k2.noise_level, designs, values)


def interpolate(kernel: str, length: float, designs: Floats, values: Floats) -> Any:
    """Return a regressor of all the objectives. It fits no hyper-parameter, and so is quick."""
    from sklearn.gaussian_process.kernels import Matern

    return _conditioned(Matern(length, nu=KERNELS[kernel]), 1e-6, designs, values)


def _conditioned(kernel: Any, noise: float, designs: Floats, values: Floats) -> Any:
    from sklearn.gaussian_process import GaussianProcessRegressor

    regressor = GaussianProcessRegressor(kernel, alpha=noise, optimizer=None, normalize_y=True)
    return regressor.fit(designs, values)
