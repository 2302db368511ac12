"""Each explanation as a sentence, a table and diagrams, for window, command line and report."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from statistics import median_low

import numpy as np

from frontrace.configurators import diversity
from frontrace.errors import InputError
from frontrace.explanations.ablation import DEFAULT_RUNS, Step, ends, stored_ablation
from frontrace.explanations.history import history_of
from frontrace.explanations.importance import FEWEST_CONFIGURATIONS, Importance, importance
from frontrace.explanations.observations import Observations
from frontrace.figures import (
    Bars,
    Diagram,
    Dimension,
    Drift,
    Parallel,
    Trend,
    Waterfall,
    Width,
    csv_bytes,
    figure_format,
    save_figure,
)
from frontrace.outputs import write_file
from frontrace.results import (
    NO_SETTINGS,
    costs_of,
    describe_gain,
    measure_of,
    on_instances,
    own_settings,
)
from frontrace.spaces import Parameter, Value
from frontrace.storage import Contents

_MOST_BARS = 15
_A_PAGE = 8
_MOST_LINES = 400
_MOST_TICKS = 8
_WEAK_FIT = 0.2
_NO_WINNER = "There is no winner to explain yet."


@dataclass(frozen=True, slots=True)
class Explanation:
    """Without `diagrams`, `text` says why. With several, each shows some of the parameters."""

    text: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[Value]] = ()
    diagrams: Sequence[Diagram] = ()
    needs_runs: bool = False

    def save(self, path: Path, greys: bool = False, page: int = 0, width: Width = None) -> None:
        """Save a diagram, or as `.csv` the table."""
        kind = figure_format(path)
        if page >= len(self.diagrams):
            pages = f"The last page is {len(self.diagrams)}." if self.diagrams else self.text
            raise InputError.at(path, None, f"there is nothing to plot. {pages}")
        if kind == "csv":
            write_file(path, csv_bytes([self.header, *self.rows]))
        else:
            save_figure(self.diagrams[page], path, greys, width=width)


class Explainer:
    """Explains one archive's tuning, and keeps what its explanations share. It runs no target."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self._history = history_of(contents)
        self._space = self._history.space
        self._tuned = [k for k, each in enumerate(self._space.parameters) if not each.fixed]

    def importance(self) -> Explanation:
        found, seen = self._importance, self._observed
        if not self._tuned:
            return Explanation("No parameter takes more than one value.")
        if found is None:
            return Explanation(
                f"Importance needs runs of {FEWEST_CONFIGURATIONS} configurations, "
                f"and there are {len(seen.costs)}."
            )
        names = [self._space.names[k] for k in self._ranked]
        shares = np.sort(found.shares)[::-1].round(4).tolist()
        order = np.argsort(-found.shares, kind="stable")
        errors = [(low, high) for low, high in found.intervals[order].round(4).tolist()]
        if found.fit < _WEAK_FIT:
            finding = "The runs reveal no clear effect of any parameter, so distrust this order."
        elif len(names) == 1:
            finding = f"{names[0]} is the only parameter tuned."
        else:
            finding = f"{names[0]} matters most."
        text = (
            f"{finding} Each bar shows how much a model of {seen.runs:,} runs relies on "
            f"a parameter; the model predicts {found.fit:.0%} of the variation between "
            "configurations. Error bars are 95% intervals from resampling those."
        )
        if self._history.origin:
            text += f" {self._history.origin}"
        elif any(run.outcome.failed for run in self.contents.runs):
            text += f" {self._counted(costs_of(self.contents).failure)}"
        if len(names) > _MOST_BARS:
            text += f" The first {_MOST_BARS} of {len(names)} are drawn."
        drawn = slice(_MOST_BARS)
        bars = Bars(names[drawn], shares[drawn], "Share of the importance", errors[drawn])
        rows = [(n, share, *ends) for n, share, ends in zip(names, shares, errors, strict=True)]
        return Explanation(text, ("parameter", "importance", "low", "high"), rows, [bars])

    def ablation(self) -> Explanation:
        if self._history.origin:
            return Explanation("Ablation needs the target. Tune --from this archive, then ablate.")
        if not self.contents.elites:
            return Explanation(_NO_WINNER)
        baseline, winner = map(self.contents.name, ends(self.contents))
        if baseline == winner:
            return Explanation(
                f"The starting point, {baseline}, is the winner: nothing was changed."
            )
        if (found := stored_ablation(self.contents)) is None:
            return Explanation(
                f"Ablation turns {baseline} into {winner} one parameter at a time, to show which "
                "changes bring the gain. It needs runs of its own, outside the budget.",
                needs_runs=True,
            )
        steps = found.steps
        labels = [_describe(step) for step in steps]
        costs = [step.cost for step in steps]
        gains = [before - after for before, after in pairwise(costs)]
        finding = f"On these runs, the winner is not clearly better than {baseline}."
        if found.gain.sign > 0:
            best = int(np.argmax(gains))
            finding = (
                f"The best step, {labels[best + 1]}, brings "
                f"{gains[best] / (costs[0] - costs[-1]):.0%} of the difference."
            )
        where = on_instances(found.instances)
        text = (
            f"{finding} From the top, each row makes the most useful remaining change from "
            f"{baseline} towards {winner}, judged on {found.runs} fresh runs{where}. From end to "
            f"end the mean goes from {self._shown(costs[0])} to {self._shown(costs[-1])}, "
            f"{describe_gain(found.gain)}."
        )
        if own_settings(self.contents) is None:
            text += f" {NO_SETTINGS}"
        if any(step.failed or step.timed_out for step in steps):
            text += f" {self._counted(found.failure_cost)}"
        rows = [
            (label, step.configuration, step.cost, gain, step.failed, step.timed_out)
            for label, step, gain in zip(labels, steps, [None, *gains], strict=True)
        ]
        marked = [f"{row[0]} ({row[4]} failed)" if row[4] else row[0] for row in rows]
        measure = measure_of(self.contents)
        values = list(map(measure.shown, costs))
        diagram = Waterfall(marked, values, f"Mean {measure.label}", measure.maximise)
        header = "step", "configuration", "cost", "gain", "failed", "timed out"
        few = (
            found.runs < DEFAULT_RUNS and not self.contents.require_scenario().target.deterministic
        )
        return Explanation(text, header, rows, [diagram], needs_runs=few)

    def parallel(self) -> Explanation:
        seen, history, elites = self._observed, self._history, self._history.elites
        if not (count := len(seen.costs)) or not self._tuned:
            return Explanation("No configuration has run yet.")
        rows = np.flatnonzero(np.isin(seen.configurations, elites))
        rows = np.union1d(rows, np.linspace(0, count - 1, min(count, _MOST_LINES)).astype(int))
        ranks = rows / max(1, count - 1)
        winner = next((k for k, r in enumerate(rows) if seen.configurations[r] in elites[:1]), None)
        diagrams = [
            Parallel(dimensions, seen.units[rows][:, page], ranks, winner)
            for page, dimensions in self._pages()
        ]
        text = (
            "Each line is a configuration, crossing every axis at its value. Where the strongly "
            "coloured lines bunch, good configurations agree."
        )
        if winner:
            text += " Ranks are by mean cost, so one with few runs can pass the winner by luck."
        if len(rows) < count:
            text += f" {len(rows)} of {count:,} are drawn, evenly from best to worst."
        table = [
            (history.names[c], rank + 1, *history.values[c])
            for rank, c in zip(rows.tolist(), seen.configurations[rows].tolist(), strict=True)
        ]
        header = "configuration name", "rank by cost", *self._space.names
        return Explanation(text, header, table, diagrams)

    def sampling(self) -> Explanation:
        history = self._history
        first: dict[int, int] = {}
        for spent, configuration in enumerate(history.tried, 1):
            first.setdefault(configuration, spent)
        if not first or not self._tuned:
            return Explanation("The tuning has not tried any configuration yet.")
        tried = [history.values[configuration] for configuration in first]
        units = np.array([self._space.to_unit(values) for values in tried])
        elite = np.isin(list(first), [c for _, elites in history.races for c in elites])
        winner = list(first).index(best) if (best := (*history.elites, -1)[0]) in first else None
        times = np.array(list(first.values()), np.float64)
        diagrams = [
            Drift(dimensions, units[:, page], times, elite, winner)
            for page, dimensions in self._pages()
        ]
        text = (
            "Each dot is a configuration, placed where the tuning first tried it. A cloud that "
            "narrows to the right shows the search settling on a value."
        )
        quarter = -(-len(tried) // 4)
        rows = [
            (
                self._space.names[k],
                *(_typical(part, k) for part in (tried[:quarter], tried[-quarter:])),
            )
            for k in self._ranked
        ]
        return Explanation(
            text, ("parameter", "typical at first", "typical at last"), rows, diagrams
        )

    def diversity(self) -> Explanation:
        history = self._history
        rows = [
            (number, runs, len(elites), diversity(self._space, [history.values[e] for e in elites]))
            for number, (runs, elites) in enumerate(history.races, 1)
            if elites and self._tuned
        ]
        if not rows:
            none = "Its tuner records no elites." if history.origin else "No race has finished yet."
            return Explanation(none)
        values = [row[-1] for row in rows]
        text = (
            f"The elites' diversity is now {values[-1]:.2f}, and was at most {max(values):.2f}. It "
            "is the mean distance between the configurations that survive a race: 0 if they are "
            "alike or only one survives, and 1 if they differ in everything."
        )
        trend = Trend([row[0] for row in rows], values, "Race", "Elite diversity (Gower)")
        return Explanation(text, ("race", "runs", "elites", "diversity"), rows, [trend])

    def _shown(self, cost: float) -> str:
        return f"{measure_of(self.contents).shown(cost):.6g}"

    def _counted(self, failure: float) -> str:
        return f"A failed run counts as {measure_of(self.contents).name} {self._shown(failure)}."

    @cached_property
    def _observed(self) -> Observations:
        return self._history.observe()

    @cached_property
    def _importance(self) -> Importance | None:
        seen = self._observed
        if len(seen.costs) < FEWEST_CONFIGURATIONS or not self._tuned:
            return None
        return importance(seen.units[:, self._tuned], seen.costs)

    @cached_property
    def _ranked(self) -> list[int]:
        """The tuned parameters, the most important first."""
        if self._importance is None:
            return self._tuned
        return [self._tuned[k] for k in np.argsort(-self._importance.shares, kind="stable")]

    def _pages(self) -> Iterator[tuple[list[int], list[Dimension]]]:
        for part in np.array_split(self._ranked, -(-len(self._ranked) // _A_PAGE)):
            yield part.tolist(), [_dimension(self._space.parameters[k]) for k in part]


# Each explanation's name, title and maker.
EXPLANATIONS: dict[str, tuple[str, Callable[[Explainer], Explanation]]] = {
    "importance": ("Importance", Explainer.importance),
    "ablation": ("Ablation", Explainer.ablation),
    "parallel": ("Parallel coordinates", Explainer.parallel),
    "sampling": ("Sampling", Explainer.sampling),
    "diversity": ("Elite diversity", Explainer.diversity),
}


def _describe(step: Step) -> str:
    if not step.changes:
        return "baseline"
    name, change = next(iter(step.changes.items()))
    before, after = ("inactive" if value is None else value for value in change)
    more = len(step.changes) - 1
    return f"{name}: {before} → {after}" + f", and {more} more" * bool(more)


def _typical(configurations: Sequence[Sequence[Value]], k: int) -> Value:
    """Return a parameter's median, or its commonest level, where it is active."""
    values = [value for each in configurations if (value := each[k]) is not None]
    if values and isinstance(values[0], str):
        return Counter(values).most_common(1)[0][0]
    return median_low(values) if values else None


def _dimension(parameter: Parameter) -> Dimension:
    if parameter.dependent:
        return Dimension(parameter.name, {0.0: "least", 1.0: "most"})
    low, high, decode = parameter.low, parameter.high, parameter.decoder()
    levels = parameter.levels[:: -(-len(parameter.levels) // _MOST_TICKS) or 1]
    ticks = {}
    for value in levels or [decode(u, low, high) for u in (0, 0.5, 1)]:
        assert value is not None
        text = f"{value:.4g}" if parameter.kind == "r" else str(value)
        ticks[parameter.coordinate(value, low, high)] = text
    return Dimension(parameter.name, ticks)
