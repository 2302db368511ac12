"""Every configuration's mean score, from the stored runs."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from frontrace.arrays import Floats
from frontrace.metrics import PreferenceMetric, RunCosts, has_result, scaled_means
from frontrace.preferences import Scoring
from frontrace.results.scoring import costs_of, model_name
from frontrace.storage import Contents, Purpose, Run

_FEW_RUNS = 5


class Standings:
    """Each configuration's mean over its runs, corrected for instance difficulty.

    Arrays are indexed by configuration, with NaN for one without runs. Without `costs` there are
    only the run counts, which take no time.
    """

    def __init__(self, contents: Contents, costs: RunCosts | None = None, adds: bool = False):
        self._costs, self._adds, self._size = costs, adds, len(contents.configurations)
        metric = costs and costs.metric
        self._steered = metric if isinstance(metric, PreferenceMetric) else None
        evidence = contents.evidence()
        made = [r.configuration for r in evidence if r.purpose is not Purpose.EVALUATOR]
        failed = [run.configuration for run in evidence if run.outcome.failed]
        self.runs = np.bincount(np.array(made, np.int64), minlength=self._size)
        self.failed = np.bincount(np.array(failed, np.int64), minlength=self._size)
        self._groups: dict[int, list[Run]] = {}
        for run in evidence if costs else ():
            if run.outcome.failed or has_result(run.outcome):
                self._groups.setdefault(run.instance, []).append(run)

    @classmethod
    def unscored(cls, contents: Contents) -> "Standings":
        return cls(contents)

    @cached_property
    def quality(self) -> Floats:
        """The score before any choice: for fronts, the hypervolume as a fraction of the box."""
        costs, metric = self._costs, self._steered

        def quality(run: Run) -> float:
            assert costs
            if metric and not metric.base:
                return metric.hypervolume(run.instance, metric.points(run.outcome))
            if metric and metric.base and run.outcome.feasible and has_result(run.outcome):
                return -metric.base.cost(run.instance, run.outcome)
            return -costs.cost(run.instance, run.outcome, run.bound)

        return self._means(lambda _, runs: np.array(list(map(quality, runs))))

    @cached_property
    def share(self) -> Floats:
        """Of what the decision maker wants, from 0 to 1."""
        if not (metric := self._steered):
            return np.zeros(self._size)
        return self._means(
            lambda k, runs: metric.model.parts(k, [metric.points(r.outcome) for r in runs])["share"]
        )

    @cached_property
    def _utility(self) -> Floats:
        metric = self._steered
        assert metric
        return self._means(lambda k, runs: metric.scores(k, [run.outcome for run in runs]))

    def scores(self, strength: float) -> Floats:
        """Return the scores, at a strength if the model has one. More is better."""
        if self._steered and not self._adds:
            return self._utility
        return self.quality + strength * self.share

    def order(self, strength: float) -> list[int]:
        """Return the configurations that have runs, best first.

        Those with few runs may be lucky, so they follow the rest.
        """
        few, hopeless = self.runs < _FEW_RUNS, self.failed >= self.runs
        order = np.lexsort((-self.scores(strength), few, hopeless))
        return [*order[self.runs[order] > 0].tolist()]

    def _means(self, measure: Callable[[int, Sequence[Run]], Floats]) -> Floats:
        means = np.full(self._size, np.nan)
        if groups := self._groups:
            configurations = np.array([r.configuration for runs in groups.values() for r in runs])
            instances = np.repeat(list(groups), list(map(len, groups.values())))
            values = np.concatenate([measure(*group) for group in groups.items()])
            means[: configurations.max() + 1] = scaled_means(configurations, instances, values)
        return means


def standings(contents: Contents, scoring: Scoring | None = None) -> Standings:
    """Rescore every stored run."""
    adds = model_name(contents, scoring) == "regions"
    found = Standings(contents, costs_of(contents, scoring), adds)
    found.scores(0)  # Here, and not on whichever thread shows them.
    return found
