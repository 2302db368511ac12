"""Configurations ranked on each instance, counting only differences that are beyond noise."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, comb, log2

import numpy as np

from frontrace.errors import InputError
from frontrace.metric_settings import INDICATORS_BY_OUTPUT, MetricSettings
from frontrace.metrics import LEVEL, significant_ranks
from frontrace.results.comparing import fresh_runs
from frontrace.results.evidence import numbered, tally
from frontrace.results.indicator_costs import IndicatorCosts
from frontrace.results.tabular.instances import common_runs
from frontrace.storage import Contents, Purpose, Run
from frontrace.table import Table

MOST_RANKED = 60
_LEADERS = 8


@dataclass(frozen=True, slots=True)
class Ranking:
    """The ranks on one instance, from `runs` runs of each configuration, and Friedman's p-value."""

    instance: str
    runs: int
    p_value: float
    ranks: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class RankTable:
    """Rank 1 means that nothing is significantly better. Configurations are best first.

    Attributes
    ----------
    mean
        Each configuration's mean rank over the instances.
    pooled
        One ranking from the runs of all the instances together.
    costs, failed, timed_out
        Each configuration's mean indicator over those runs, lower being better, and its mishaps.
    """

    indicator: str
    configurations: tuple[str, ...]
    mean: tuple[float, ...]
    pooled: Ranking
    instances: tuple[Ranking, ...]
    notes: tuple[str, ...]
    costs: tuple[float, ...]
    failed: tuple[int, ...]
    timed_out: tuple[int, ...]

    def summary(self) -> tuple[list[str], list[tuple[str | float, ...]]]:
        """Return a header, a row for each configuration, and rows for the runs and p-values."""
        columns = [self.pooled] * (len(self.instances) > 1) + list(self.instances)
        rows: list[tuple[str | float, ...]] = [
            (
                name,
                round(self.mean[k], 2),
                *(column.ranks[k] for column in columns),
                self.costs[k],
                self.failed[k],
                self.timed_out[k],
            )
            for k, name in enumerate(self.configurations)
        ]
        rows.append(("runs of each", "", *(column.runs for column in columns), "", "", ""))
        rows.append(("Friedman's p", "", *(float(f"{c.p_value:.2g}") for c in columns), "", "", ""))
        places = (column.instance or "rank" for column in columns)
        return ["configuration", "mean rank", *places, "mean cost", "failed", "timed out"], rows

    def table(self) -> Table:
        """Return the summary with its notes, and the best mean rank marked."""
        best = frozenset((k, 1) for k, rank in enumerate(self.mean) if rank == self.mean[0])
        return Table(*self.summary(), " ".join([f"Ranks by {self.indicator}.", *self.notes]), best)


def rank_indicators(contents: Contents) -> list[str]:
    """Return what the archive's runs can be ranked by, the default first."""
    output, objectives = _output(contents), contents.header.objectives
    names = ["cost" if output == "cost" else "score", *INDICATORS_BY_OUTPUT[output]]
    names += [objective.name for objective in objectives if output != "cost"]
    unfit = {"spread"} if len(objectives) != 2 else set()
    if any(run.purpose is Purpose.IMPORTED for run in contents.runs):
        unfit.add("time")
    return [name for name in dict.fromkeys(names) if name not in unfit]


def rank_table(
    contents: Contents, configurations: Sequence[int] = (), indicator: str | None = None
) -> RankTable:
    """Rank some configurations; by default, a tuning's leaders or else all."""
    indicator = indicator or rank_indicators(contents)[0]
    settings = MetricSettings(indicators=(indicator,))
    for _, problem in settings.indicator_problems(_output(contents), contents.header.objectives):
        raise InputError.at(contents.path, None, problem)
    members = list(dict.fromkeys(configurations)) or _usual(contents)
    if not 2 <= len(members) <= MOST_RANKED:
        problem = f"a rank table takes 2 to {MOST_RANKED} configurations, not {len(members)}."
        raise InputError.at(contents.path, None, f"{problem} Name the ones to rank.")
    # With fewer pairs than this, even a clean sweep is not significant after Holm's correction.
    needed = ceil(log2(2 * comb(len(members), 2) / LEVEL))
    blocks, notes = _blocks(contents, members, needed)
    indicators = IndicatorCosts(contents, (indicator,))
    costs = {}
    for instance, found in blocks.items():
        table = np.array([[indicators.values(run)[0] for run in block] for block in found])
        costs[contents.instances[instance]] = table[:1] if (table == table[0]).all() else table
    if sum(map(len, costs.values())) < sum(map(len, blocks.values())):
        notes.append("Where the seed changed no result, the repeats count as one run.")
    tables = [*costs.items(), ("all runs", np.concatenate(list(costs.values())))]
    tested = [(name, len(table), *significant_ranks(table)) for name, table in tables]
    mean = np.mean([ranks for _, _, ranks, _ in tested[:-1]], axis=0)
    places = tables[-1][1].argsort(axis=1).argsort(axis=1).sum(axis=0)
    order = np.lexsort((places, tested[-1][2], mean))
    *rankings, pooled = (Ranking(n, r, p, tuple(k[order].tolist())) for n, r, k, p in tested)
    if min(ranking.runs for ranking in rankings) < needed:
        notes.append(f"Fewer than {needed} runs cannot tell {len(members)} configurations apart.")
    names = tuple(contents.name(members[k]) for k in order)
    means = tuple(mean[order].tolist())
    own = list(zip(*(block for found in blocks.values() for block in found), strict=True))
    _, failed, timed_out = zip(*(tally(contents, own[k]) for k in order), strict=True)
    if any(failed):
        notes.append(f"A failed run counts as {indicators.labels[0]} {indicators.failure[0]:.6g}.")
    cost = tables[-1][1].mean(axis=0)[order]
    if means[cheapest := int(cost.argmin())] > means[0]:
        notes.append(f"Ranks and means disagree: {names[cheapest]} has the best mean cost.")
    return RankTable(
        indicator,
        names,
        means,
        pooled,
        tuple(rankings),
        tuple(notes),
        tuple(cost.tolist()),
        failed,
        timed_out,
    )


def _output(contents: Contents) -> str:
    return "trace" if contents.over_time else "front" if len(contents.axes) > 1 else "cost"


def _usual(contents: Contents) -> list[int]:
    """Return all, or after a tuning its elites and others that have about as many runs."""
    runs = Counter({c: len(numbers) for c, numbers in contents.by_configuration.items()})
    if not contents.elites:
        return list(runs)
    order = list(dict.fromkeys([*contents.elites, *(c for c, _ in runs.most_common())]))
    enough = sorted(runs.values())[-2:][0] / 3
    most = min(MOST_RANKED, max(_LEADERS, len(contents.elites)))
    members, shared = list[int](), list(contents.groups.values())
    for member in (c for c in order if runs[c] >= enough):
        if left := [group for group in shared if member in group]:  # Or nothing could be paired.
            members, shared = [*members, member], left
        if len(members) == most:
            break
    return members


def _blocks(
    contents: Contents, members: Sequence[int], needed: int
) -> tuple[dict[int, list[tuple[Run, ...]]], list[str]]:
    """Return each instance's paired runs, one of each member, and what to say about them.

    Tuning runs are left out if each member has `needed` fresh ones.
    """
    judged = {
        (run.configuration, run.instance, run.seed): run
        for run in contents.runs
        if run.purpose is Purpose.EVALUATOR
    }
    ground = common_runs(contents, members, fresh=False)
    fresh = {k: [fresh_runs(contents, own) for own in sides] for k, sides in ground.items()}
    fresh = {k: sides for k, sides in fresh.items() if all(sides)}
    spared = fresh != ground and sum(min(map(len, sides)) for sides in fresh.values()) >= needed
    blocks, in_order = {}, False
    for instance, sides in (fresh if spared else ground).items():
        runs = [numbered(contents, own) for own in sides]
        runs = [[judged.get((r.configuration, instance, r.seed), r) for r in own] for own in runs]
        seeds = [{r.seed: r for r in own if r.purpose is not Purpose.IMPORTED} for own in runs]
        shared = [seed for seed in seeds[0] if all(seed in own for own in seeds)]
        paired = [tuple(own[seed] for own in seeds) for seed in shared]
        rest = [
            [r for r in own if r.purpose is Purpose.IMPORTED or r.seed not in shared]
            for own in runs
        ]
        blocks[instance] = paired + list(zip(*rest, strict=False))
        in_order |= all(rest)
    if not blocks:
        problem = "these configurations have not all run on any one instance. Name fewer."
        raise InputError.at(contents.path, None, problem)
    left = len(contents.groups) - len(blocks)
    notes = {
        "Runs that share no seed are paired in the order stored.": in_order,
        "Some of these runs chose the elites, which flatters them.": fresh != ground and not spared,
        "Tuning runs are left out.": spared,
        f"Instances on which not all have run are left out ({left}).": left,
    }
    return blocks, [note for note, applies in notes.items() if applies]
