"""Each indicator of a run, with the penalties for failures and time-outs."""

from collections.abc import Iterable, Sequence

from msgspec import structs

from frontrace.attainment import Box
from frontrace.metrics import RunCosts, WeightedSum, has_result
from frontrace.results.captions import boxes_of
from frontrace.results.scoring import costs_of, criteria_of
from frontrace.scenarios import TuningSettings
from frontrace.storage import Contents, Run


class IndicatorCosts:
    """The named indicators, or else the archive's, scaled by its first `runs` runs.

    Attributes
    ----------
    failure
        What a failed run counts as in each. It has no hypervolume.
    """

    def __init__(
        self, contents: Contents, names: Sequence[str] = (), runs: int | None = None
    ) -> None:
        criteria = criteria_of(contents, runs=0, names=names)
        self.labels, self._contents, self._runs = criteria.labels, contents, runs
        self._costs = [_costs(contents, name, runs) for name in criteria.names]
        self.failure = [
            1.0 if label == "1-hypervolume" else costs.failure
            for label, costs in zip(self.labels, self._costs, strict=True)
        ]

    def values(self, run: Run) -> list[float]:
        if not has_result(run.outcome) or run.outcome.infeasible:
            return self.failure
        return [costs.cost(run.instance, run.outcome, run.bound) for costs in self._costs]

    def boxes(self, runs: Iterable[Run]) -> dict[str, Box]:
        """Return the boxes in which some runs are measured, by the name of their instance."""
        return boxes_of(self._contents, _costs(self._contents, "score", self._runs).metric, runs)


def _costs(contents: Contents, name: str, runs: int | None) -> RunCosts:
    if name in ("score", "cost") and (name == "score" or len(contents.axes) < 2):
        alone = structs.replace(contents.metric(), indicators=(), weights=())
        return costs_of(contents, structs.replace(contents.scoring, metric=alone), runs)
    criteria = criteria_of(contents, runs=runs, names=(name,))
    costs = RunCosts(WeightedSum(criteria, (1.0,)), TuningSettings())
    for run in contents.runs[:runs]:
        costs.note(run.instance, run.outcome)
    return costs
