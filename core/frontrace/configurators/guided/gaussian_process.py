"""A Gaussian process over configurations (Rasmussen and Williams 2006).

Its kernel adds three things: a main effect for each parameter, with its own size; a Matérn 5/2 for
interactions, with a relevance for each parameter; and a quirk of each configuration alone, which
lets one beside a cliff differ from its neighbours.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from frontrace.arrays import Floats
from frontrace.configurators.guided.evidence import Estimates, inverse
from frontrace.configurators.guided.features import Encoder, Features

# The hyperparameters have log-normal priors: their width, how many widths they reach, and medians.
_PRIOR_WIDTH, _PRIOR_REACH = 1.5, 4
_EFFECT, _RELEVANCE, _INTERACTION, _QUIRK, _NOISE = 0.3, 1.5, 0.3, 0.02, 0.3
# The standard deviation of the share of the encoder's expected curvature that a target has.
_BOWL_WIDTH = 0.6
# Steps of an adaptation. The first has furthest to go, above all in a resumed tuning.
_STEPS, _FIRST_STEPS = 10, 25


class Hyperparameters(NamedTuple):
    """Variances, except `relevances`, inverse squared length scales, and `bowl`, a factor."""

    effects: Floats
    relevances: Floats
    interaction: float
    quirk: float
    noise: float
    bowl: float


class GaussianProcess:
    """Keeps its hyperparameters between fits, so that each adaptation needs few steps.

    The estimates' means may have a column for each of several outputs, which share the kernel.
    With `learn_bowl`, the runs decide how far costs curve upwards: many real solvers' do not.
    """

    def __init__(self, encoder: Encoder, learn_bowl: bool = False) -> None:
        self._encoder, size = encoder, encoder.size
        shares = np.repeat([_EFFECT / size, _RELEVANCE / size], size)
        self._medians = np.append(shares, [_INTERACTION, _QUIRK, _NOISE])
        self._deviations = np.zeros(len(self._medians) + 1)
        self._bowl_width = _BOWL_WIDTH * learn_bowl

    @property
    def noise(self) -> float:
        """The standard deviation of a run."""
        return float(np.sqrt(self._hyper.noise))

    def adapt(self, features: Features, estimates: Estimates) -> None:
        """Move the hyperparameters towards their most probable values."""
        steps = _STEPS if self._deviations.any() else _FIRST_STEPS
        self._deviations = minimize(
            self._loss,
            self._deviations,
            (features, estimates),
            method="L-BFGS-B",
            jac=True,
            bounds=[(-_PRIOR_REACH, _PRIOR_REACH)] * len(self._deviations),
            options={"maxfun": steps, "ftol": 1e-4},
        ).x

    def fit(self, features: Features, estimates: Estimates) -> Floats:
        """Condition on some configurations, and return their expected scores, quirks included."""
        self._hyper = hyper = self._unpack(self._deviations)
        self._known = self._scaled(features, hyper)
        prior = self._kernel(self._known, self._known, hyper)[0]
        prior[np.diag_indices_from(prior)] += hyper.quirk
        self._precision, _ = inverse(prior + hyper.noise * estimates.covariance)
        gaps = (estimates.means.T - self._trend(self._known, hyper)).T
        self._weights = self._precision @ gaps
        return estimates.means - gaps + prior @ self._weights

    def mean(self, features: Features) -> Floats:
        scaled = self._scaled(features, self._hyper)
        return self._mean(scaled, self._kernel(scaled, self._known, self._hyper)[0])

    def doubt(self, features: Features) -> Floats:
        """Return the standard deviations of the scores, quirks left out."""
        scaled = self._scaled(features, self._hyper)
        across = self._kernel(scaled, self._known, self._hyper)[0]
        prior = (scaled.effects**2).sum(axis=1) + self._hyper.interaction
        doubt: Floats = np.sqrt(np.abs(prior - ((across @ self._precision) * across).sum(axis=1)))
        return doubt

    def belief(self, features: Features) -> tuple[Floats, Floats]:
        """Return the mean and the covariance of the scores, quirks left out."""
        scaled = self._scaled(features, self._hyper)
        across = self._kernel(scaled, self._known, self._hyper)[0]
        prior = self._kernel(scaled, scaled, self._hyper)[0]
        return self._mean(scaled, across), prior - across @ self._precision @ across.T

    def _mean(self, scaled: Features, across: Floats) -> Floats:
        return ((across @ self._weights).T + self._trend(scaled, self._hyper)).T

    def _trend(self, scaled: Features, hyper: Hyperparameters) -> Floats:
        return scaled.effects @ (hyper.bowl * self._encoder.expected_weights)

    def _unpack(self, deviations: Floats) -> Hyperparameters:
        values, size = self._medians * np.exp(_PRIOR_WIDTH * deviations[:-1]), self._encoder.size
        (interaction, quirk, noise), bowl = values[-3:], 1 + self._bowl_width * deviations[-1]
        return Hyperparameters(values[:size], values[size:-3], interaction, quirk, noise, bowl)

    def _scaled(self, features: Features, hyper: Hyperparameters) -> Features:
        return Features(
            features.effects * np.sqrt(hyper.effects)[self._encoder.effect_owners],
            features.positions * np.sqrt(5 * hyper.relevances)[self._encoder.position_owners],
        )

    @staticmethod
    def _kernel(a: Features, b: Features, hyper: Hyperparameters) -> tuple[Floats, Floats, Floats]:
        """Return the kernel, its Matérn part, and −6 × that part's slope in squared distance."""
        squares = (-2 * a.positions) @ b.positions.T
        squares += (a.positions**2).sum(axis=1)[:, None]
        squares += (b.positions**2).sum(axis=1)
        slope = np.sqrt(np.abs(squares))
        decay = np.exp(np.log(hyper.interaction) - slope)
        slope += 1
        slope *= decay
        matern = squares * decay / 3 + slope
        return a.effects @ b.effects.T + matern, matern, slope

    def _loss(
        self, deviations: Floats, features: Features, estimates: Estimates
    ) -> tuple[float, Floats]:
        """Return twice the negative log posterior of the hyperparameters, and its gradient."""
        hyper, encoder = self._unpack(deviations), self._encoder
        effects, positions = scaled = self._scaled(features, hyper)
        total, matern, slope = self._kernel(scaled, scaled, hyper)
        total += hyper.noise * estimates.covariance
        total[np.diag_indices_from(total)] += hyper.quirk
        pull, log_determinant = inverse(total)
        gaps = (estimates.means.T - self._trend(scaled, hyper)).T
        weights = pull @ gaps
        columns = weights.reshape(len(weights), -1)
        outputs = columns.shape[1]
        pull -= columns @ columns.T / outputs
        slope *= pull
        stretch = (positions * (slope @ positions) - positions**2 * slope.sum(axis=1)[:, None]) / 3
        scatter = estimates.scatter / hyper.noise
        noise = hyper.noise * np.vdot(pull, estimates.covariance) + estimates.freedom - scatter
        bowls = encoder.expected_weights * (columns.mean(axis=1) @ effects)
        sizes = (effects * (pull @ effects)).sum(axis=0) - hyper.bowl * bowls
        gradient = np.concatenate(
            [
                np.bincount(encoder.effect_owners, sizes),
                np.bincount(encoder.position_owners, stretch.sum(axis=0)),
                [np.vdot(pull, matern), hyper.quirk * np.trace(pull), noise],
            ]
        )
        value = np.vdot(weights, gaps) / outputs + log_determinant + deviations @ deviations
        value += scatter + estimates.freedom * np.log(hyper.noise)
        gradient = np.append(_PRIOR_WIDTH * gradient, -2 * self._bowl_width * bowls.sum())
        return float(value), gradient + 2 * deviations
