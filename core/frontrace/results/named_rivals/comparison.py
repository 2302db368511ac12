"""The statistics of configurations that made the same runs: means, paired tests and ranks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import inf

import numpy as np

from frontrace.arrays import Floats
from frontrace.attainment import Box
from frontrace.figures import BoxPlot, MeanRanks
from frontrace.metrics import (
    LEVEL,
    critical_difference,
    friedman_p,
    holm,
    mean_interval,
    paired_gain,
    rank_rows,
    signed_rank_p,
)
from frontrace.quantities import counted, readable
from frontrace.results.captions import boxes_of, describe_boxes, describe_failures, on_instances
from frontrace.results.evidence import are_unseen, tally, validated_by, without_repeats
from frontrace.results.measure import Measure, measure_of
from frontrace.results.named_rivals.caveats import outside_boxes, unseen_failures
from frontrace.results.scoring import costs_of
from frontrace.results.validating import validation_entries
from frontrace.results.winners import own_settings
from frontrace.storage import Contents, Purpose, Run

Interval = tuple[float, float]
_MOST_BOXES = 3


@dataclass(frozen=True, slots=True)
class Side:
    """One configuration. `cost` is the mean of the comparison's `measure`, in the user's sign.

    Attributes
    ----------
    interval
        95%, over what the comparison's `over` says.
    across
        95%, for other instances like these.
    rank
        The mean over the instances, 1 being the best.
    named
        Whether it is one of the rivals that the user gave.
    """

    name: str
    configuration: str
    cost: float
    interval: Interval
    across: Interval
    rank: float
    runs: int
    failed: int
    timed_out: int
    named: bool


@dataclass(frozen=True, slots=True)
class PairedTest:
    """`difference` is the mean of `second` less that of `first`, with its own 95% `interval`.

    Attributes
    ----------
    p_value, holm_p, rank_p
        Of the paired t-test; that corrected for all the pairs; and of Wilcoxon's, corrected too.
    a12
        The chance that a run of `first` beats one of `second` on the same instance.
    lead
        1 if `first` is better after the correction, -1 if `second` is, and otherwise 0.
    """

    first: str
    second: str
    difference: float
    interval: Interval
    p_value: float
    holm_p: float
    rank_p: float
    a12: float
    lead: int


@dataclass(frozen=True, slots=True, repr=False)
class RivalComparison:
    """The first side is the tuning's winner or, without a tuning, the one with the best mean.

    Attributes
    ----------
    over
        What intervals allow for: other "seeds" on these instances, or other "instances".
    friedman_p, critical_difference
        Of the mean ranks, if there are several instances.
    samples, made
        By instance, then side: each run's `measure`, and the runs themselves.
    """

    sides: tuple[Side, ...]
    tests: tuple[PairedTest, ...]
    measure: Measure
    over: str
    friedman_p: float | None
    critical_difference: float | None
    boxes: dict[str, Box]
    samples: dict[str, dict[str, list[float]]]
    notes: tuple[str, ...]
    made: dict[str, dict[str, list[Run]]] = field(default_factory=dict)

    @property
    def rivals(self) -> list[Side]:
        return [side for side in self.sides if side.named]

    def against_first(self) -> tuple[PairedTest, ...]:
        return self.tests[: len(self.sides) - 1]

    def figure(self) -> MeanRanks | BoxPlot:
        """Return the critical-difference diagram, or for one instance, a box for each side."""
        names, ranks = [s.name for s in self.sides], [s.rank for s in self.sides]
        if self.critical_difference is None or self.friedman_p is None:
            runs = {n: [v for each in self.samples.values() for v in each[n]] for n in names}
            return BoxPlot(runs, self.measure.label)
        label = f"Mean rank on {len(self.samples):,} instances (1 is best)"
        return MeanRanks(names, ranks, self.critical_difference, self.friedman_p < LEVEL, label)

    def figure_caption(self) -> str:
        if self.critical_difference is None:
            return "Each box holds one configuration's runs."
        return "A thick line joins those whose ranks across the instances do not clearly differ."

    def headline(self) -> str:
        verbs = {1: "beats", 0: "is not clearly different from", -1: "loses to"}
        clauses = [
            f"{verb} {' and '.join(filter(None, [', '.join(names[:-1]), names[-1]]))}"
            for lead, verb in verbs.items()
            if (names := [test.second for test in self.against_first() if test.lead == lead])
        ]
        if not clauses:
            return f"{self.sides[0].name} has no rival to be compared with."
        where = " on these instances" * (self.over == "seeds" and len(self.samples) > 1)
        return f"By mean {self.measure.name}{where}, {self.sides[0].name} {', but '.join(clauses)}."

    def grounds(self) -> str:
        """Say what the figures rest on, as a table's caption must."""
        runs, count = self.sides[0].runs, len(self.samples)
        where = on_instances(list(self.samples)) if count < 4 else f" on {count:,} instances"
        spread = {
            "seeds": "other seeds" + " on these instances, not for other instances" * (count > 1),
            "instances": "other instances like these",
        }
        return (
            f"Mean {self.measure.label} of {counted(runs, 'run')} each{where}, with the "
            f"same seeds for all. The 95% intervals allow for {spread[self.over]}."
        )

    def findings(self) -> list[str]:
        said = [self.headline(), self.grounds()]
        if self.tests:
            said.append(
                "p is of the paired t-test, with Holm's correction for "
                f"{counted(len(self.tests), 'pair')}. A12 is the chance that "
                f"{self.sides[0].name} has the better run on an instance."
            )
        if self.critical_difference is not None:
            said.append(
                f"Across instances, Friedman's p is {self.friedman_p:.3g}, and mean ranks must "
                f"differ by {self.critical_difference:.2f} (Nemenyi's critical difference)."
            )
        said += self.notes
        if len(self.boxes) > _MOST_BOXES:
            said.append("Each instance has its own box, which the table of instances states.")
        elif self.boxes:
            said.append(describe_boxes(self.boxes))
        return said

    def __repr__(self) -> str:
        return "\n".join(self.findings())


def entrants(contents: Contents) -> dict[str, int]:
    """Return the configurations to compare, by name: the winner, the default and the rivals."""
    known = {each.values: number for number, each in enumerate(contents.configurations)}
    named = {r.name: known[r.values] for r in contents.header.rivals if r.values in known}
    roles = {"Frontrace": next(iter(contents.elites), None), "default": own_settings(contents)}
    found: dict[str, int] = {}
    for role, number in roles.items():
        if number is None or number in found.values():
            continue
        # A rival may stand for the default, but not for the winner, which must be seen to lead.
        if role == "default" and number in named.values():
            continue
        found[f"{role} ({contents.name(number)})" if role in named else role] = number
    return found | named


def stored_comparison(contents: Contents, runs: int | None = None) -> RivalComparison | None:
    """Return the comparison from the stored validation runs, if there are any."""
    stored = {
        (r.configuration, r.instance, r.seed): r for r in contents.runs_for(Purpose.VALIDATION)
    }
    if not stored or not contents.scenario:
        return None
    entries = validation_entries(contents, runs or len(stored))
    # Rivals that were not run again after the tuning went on are left out.
    sides = {n: c for n, c in entrants(contents).items() if entries and (c, *entries[0]) in stored}
    entries = [e for e in entries if all((c, *e) in stored for c in sides.values())]
    if not sides or (contents.elites and contents.elites[0] not in sides.values()):
        return None
    return _compared(contents, {n: [stored[c, *e] for e in entries] for n, c in sides.items()})


def _compared(contents: Contents, made: Mapping[str, Sequence[Run]]) -> RivalComparison:
    every = [run for runs in made.values() for run in runs]
    costs, measure = costs_of(contents, runs=validated_by(contents, every)), measure_of(contents)
    counted = dict(zip(made, without_repeats(*made.values()), strict=True))
    cost = {
        name: np.array([costs.cost(run.instance, run.outcome, run.bound) for run in runs])
        for name, runs in counted.items()
    }
    names = sorted(made, key=lambda name: cost[name].mean())
    if contents.elites:
        names.sort(key=lambda name: name != next(iter(made)))
    places: dict[str, list[int]] = defaultdict(list)
    for place, run in enumerate(counted[names[0]]):
        places[contents.instances[run.instance]].append(place)
    groups = list(places.values())
    means = np.array([[cost[name][group].mean() for name in names] for group in groups])
    ranks, sign = rank_rows(means).mean(axis=0), measure.shown(1)
    blind = len(counted[names[0]]) < len(made[names[0]])
    exact = blind or contents.require_scenario().target.deterministic
    by_seeds = len(groups) == 1 or min(map(len, groups)) > 1
    rivals = {rival.name for rival in contents.header.rivals}

    def side(k: int, name: str) -> Side:
        values = sign * cost[name] + 0.0
        mean, strata = float(values.mean()), [values[g] for g in groups] if by_seeds else [values]
        interval = (mean, mean) if exact and len(groups) == 1 else mean_interval(strata)
        across = mean_interval([sign * means[:, k]]) if len(groups) > 1 else (-inf, inf)
        if not by_seeds and len(values) > len(groups):  # An instance's runs are not independent.
            shift = mean - sign * float(means[:, k].mean())
            interval = across[0] + shift, across[1] + shift
        label, counts = contents.name(made[name][0].configuration), tally(contents, made[name])
        return Side(name, label, mean, interval, across, float(ranks[k]), *counts, name in rivals)

    sides = tuple(side(k, name) for k, name in enumerate(names))
    several = len(groups) > 1 and len(names) > 1
    samples = {i: {n: (sign * cost[n][g]).tolist() for n in names} for i, g in places.items()}
    return RivalComparison(
        sides,
        _tests({name: cost[name] for name in names}, groups, sign),
        measure,
        "seeds" if by_seeds else "instances",
        friedman_p(means) if several else None,
        critical_difference(len(names), len(groups)) if several else None,
        boxes_of(contents, costs.metric, every),
        samples,
        (
            *_notes(contents, sides, places, measure.shown(costs.failure), exact),
            *unseen_failures(contents, {} if exact else made),
            *outside_boxes(measure, samples),
        ),
        {i: {n: [counted[n][k] for k in g] for n in names} for i, g in places.items()},
    )


def _tests(
    cost: Mapping[str, Floats], groups: Sequence[list[int]], sign: float
) -> tuple[PairedTest, ...]:
    def chance_of_better(first: Floats, second: Floats) -> float:
        total = 0.0
        for block in blocks:
            size, ranks = block.shape[1], rank_rows(np.hstack((second[block], first[block])))
            total += float((ranks[:, :size].mean(axis=1) - (size + 1) / 2).sum()) / size
        return total / len(groups)

    blocks = [np.array([g for g in groups if len(g) == size]) for size in set(map(len, groups))]
    pairs = list(combinations(cost, 2))
    gains = [paired_gain(cost[b], cost[a]) for a, b in pairs]
    by_means = holm(np.array([gain.p_value for gain in gains])).tolist()
    by_ranks = holm(np.array([signed_rank_p(cost[b] - cost[a]) for a, b in pairs])).tolist()
    return tuple(
        PairedTest(
            a,
            b,
            sign * gain.mean + 0.0,
            (gain.low, gain.high) if sign > 0 else (-gain.high, -gain.low),
            gain.p_value,
            p,
            rank_p,
            chance_of_better(cost[a], cost[b]),
            gain.sign if p < LEVEL else 0,
        )
        for (a, b), gain, p, rank_p in zip(pairs, gains, by_means, by_ranks, strict=True)
    )


def _notes(
    contents: Contents,
    sides: Sequence[Side],
    places: Mapping[str, list[int]],
    failure: float,
    exact: bool,
) -> Iterator[str]:
    if contents.elites:
        yield f"{sides[0].name} stands for the tuning's winner, {sides[0].configuration}."
    first = {side.configuration: side.name for side in reversed(sides)}
    for side in sides:
        if first[side.configuration] != side.name:
            yield f"{side.name} has the same settings as {first[side.configuration]}."
    if said := [
        t for s in sides if (t := describe_failures(s.name, s.runs, s.failed, s.timed_out))
    ]:
        yield " ".join(said)
        yield f"The means include them: a failed run counts as {readable(failure)}."
    if exact:
        yield "The seed changes nothing, so each instance counts once."
    if len(set(map(len, places.values()))) > 1:
        yield f"Some instances have one run more. Ask for a multiple of {len(places):,} runs."
    tuned = {contents.instances[run.instance] for run in contents.runs if run.stage >= 0}
    if len(tuned) > 1 and not are_unseen(contents, map(contents.find_instance, places)):
        yield "The tuning also used these instances, which favours its winner."
