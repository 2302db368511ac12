"""Comparing an archive's configurations, two at a time."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from frontrace.arrays import Floats
from frontrace.attainment import Box, Corner, NoiseTest, Pair, rank_pairs
from frontrace.errors import InputError
from frontrace.metrics import LEVEL
from frontrace.preferences import Comparison, box_of, eaf_difference
from frontrace.quantities import readable
from frontrace.results.captions import describe_failures, describe_instance
from frontrace.results.evidence import numbered, tally, without_repeats
from frontrace.storage import Contents, Purpose

# Runs a side from which a difference can be trusted.
ENOUGH_RUNS = 20
# Only this many configurations are paired: those with the most runs.
MOST_PAIRED = 250
_QUICK_TEST, _FEW_FRESH, _MOST_NAMED = 199, 5, 3
_LEAST_LEAD = 0.2

Counter = Callable[[int, int], None]
Lead = Literal["clear", "luck", "none"]


@dataclass(frozen=True, eq=False)
class Compared:
    """Two configurations on one instance. A failed run counts as one that attains nothing."""

    contents: Contents
    left: int
    right: int
    instance: int
    left_runs: tuple[int, ...]
    right_runs: tuple[int, ...]
    difference: Comparison
    box: Box

    @property
    def names(self) -> tuple[str, str]:
        return self.contents.name(self.left), self.contents.name(self.right)

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The smallest and the largest difference."""
        return self.difference.extremes()

    @cached_property
    def evidence(self) -> tuple[Sequence[int], Sequence[int]]:
        """The runs that the noise test counts, on each side.

        Tuning runs picked the pair and so flatter it. They are left out if enough others remain.
        """
        if self.seed_blind:
            return self.left_runs[:1], self.right_runs[:1]
        left, right = (
            fresh_runs(self.contents, runs) for runs in (self.left_runs, self.right_runs)
        )
        if min(len(left), len(right)) >= ENOUGH_RUNS:
            return left, right
        return self.left_runs, self.right_runs

    @cached_property
    def seed_blind(self) -> bool:
        """Whether each side only repeated one result, or ran once and is declared to."""
        sides = [numbered(self.contents, runs) for runs in (self.left_runs, self.right_runs)]
        scenario = self.contents.scenario
        once = all(len(side) == 1 and side[0].purpose is not Purpose.IMPORTED for side in sides)
        if once and scenario and scenario.target.deterministic:
            return True
        return sum(map(len, without_repeats(*sides))) < sum(map(len, sides))

    @cached_property
    def tallies(self) -> list[tuple[int, int, int]]:
        """Each side's runs, failures and time-outs."""
        sides = self.left_runs, self.right_runs
        return [tally(self.contents, numbered(self.contents, runs)) for runs in sides]

    @cached_property
    def _tested(self) -> tuple[Comparison, tuple[float, float]]:
        """The difference of the evidence, and its extremes."""
        if sum(map(len, self.evidence)) == len(self.left_runs) + len(self.right_runs):
            return self.difference, self.extremes
        difference = difference_of(self.contents, *self.evidence)
        return difference, difference.extremes()

    def test(self, permutations: int = 1000, progress: Counter | None = None) -> NoiseTest:
        """Test the difference for noise."""
        return self._tested[0].test(permutations, progress=progress)

    def is_trade_off(self) -> bool:
        """Whether each side leads somewhere beyond noise. Where the seed is ignored, at all."""
        smallest, largest = self._tested[1]
        lead = min(largest, -smallest)
        return lead >= _LEAST_LEAD and (self.seed_blind or lead > self.test(_QUICK_TEST).critical)

    def leads(self, test: NoiseTest) -> tuple[Lead, Lead]:
        """Return how far each side's best lead can be trusted."""

        def kind(seen: float, tested: float) -> Lead:
            if seen < _LEAST_LEAD:
                return "none"
            sure = self.seed_blind or (tested > test.critical and tested >= _LEAST_LEAD)
            return "clear" if sure else "luck"

        (smallest, largest), tested = self.extremes, self._tested[1]
        return kind(largest, tested[1]), kind(-smallest, -tested[0])

    def describe_point(self, point: Floats) -> str:
        """Return how often each side attains a point, in plain words."""
        values = zip(self.contents.axes, point, self.box.ideal, self.box.ref, strict=True)
        where = ", ".join(f"{o.name} {readable(v, abs(b - a) / 100)}" for o, v, a, b in values)
        left, right = (int(count[0]) for count in self.difference.counts(point[None]))
        return (
            f"At {where}: {self.names[0]} does this well or better in {left} of "
            f"{len(self.left_runs)} runs, {self.names[1]} in {right} of {len(self.right_runs)}."
        )

    def verdict(self, test: NoiseTest | None) -> str:
        """Return what the difference, and its test if there is one, mean in plain words."""
        said = [describe_instance(self.contents, self.instance), self._finding(test)]
        said += [describe_failures(n, *t) for n, t in zip(self.names, self.tallies, strict=True)]
        tested = [run for side in self.evidence for run in side]
        if test and test.p_value <= LEVEL and len(fresh_runs(self.contents, tested)) < len(tested):
            said.append("Tuning runs are among these, and flatter its elites.")
        if test and test.sampled:
            said.append("The test looked along a sample of lines.")
        return " ".join(filter(None, said))

    def _finding(self, test: NoiseTest | None) -> str:
        smallest, largest = self._tested[1] if test else self.extremes
        leads = list(zip(self.names, (largest, -smallest), strict=True))
        seen = [name for name, lead in leads if lead >= _LEAST_LEAD]
        if not seen:
            return "They hardly differ anywhere."
        if self.seed_blind:
            ahead = "each leads somewhere" if seen[1:] else f"only {seen[0]} leads anywhere"
            return f"Each repeats one result, in which {ahead}. Repeats are no evidence to test."
        if test is None:
            return "Not yet tested for noise."
        p_value = f"(p = {test.p_value:.2g})."
        sure = [name for name, lead in leads if lead > test.critical and name in seen]
        if not sure:
            return (
                "No clear difference. This could be luck, which alone gives leads of up to "
                f"{test.critical:.0%} {p_value}"
            )
        if len(sure) == 2:
            finding = "Each is better somewhere."
        elif len(seen) == 2:
            finding = f"{sure[0]} is better somewhere; the other's lead is within noise."
        else:
            finding = f"No trade-off: {sure[0]} is simply better."
        return f"{finding} Leads above {test.critical:.0%} are too large to be luck {p_value}"


def fresh_runs(contents: Contents, runs: Sequence[int]) -> list[int]:
    """Return those that played no part in tuning."""
    biased = (Purpose.TUNING, Purpose.INHERITED, Purpose.BREEDING, Purpose.SELECTION)
    return [run for run in runs if contents.runs[run].purpose not in biased]


def fair_runs(contents: Contents, runs: Sequence[int]) -> list[int]:
    """Return the runs to describe a configuration by: its fresh ones, unless they are too few."""
    fresh = fresh_runs(contents, runs)
    return fresh if len(fresh) >= min(_FEW_FRESH, len(runs) - len(fresh)) else list(runs)


def describe_fairness(contents: Contents, instance: int, configurations: Iterable[int]) -> str:
    """Say which of some configurations `fair_runs` describes by tuning runs, or that none is."""
    group = contents.groups.get(instance, {})
    tuned = [c for c in configurations if len(fresh_runs(contents, group[c])) < len(group[c])]
    if not (flattered := [c for c in tuned if fair_runs(contents, group[c]) == group[c]]):
        return "Tuning runs are left out." * bool(tuned)
    names = ", ".join(map(contents.name, flattered[:_MOST_NAMED]))
    names += " and others" * (len(flattered) > _MOST_NAMED)
    return f"For want of fresh runs, tuning runs count for {names}. They flatter a winner."


def compare(contents: Contents, left: int, right: int, instance: int | None = None) -> Compared:
    """Compare on an instance; by default, the one where the two have the most runs."""
    require_fronts(contents)
    shared = {
        number: min(len(group[left]), len(group[right]))
        for number, group in contents.groups.items()
        if left in group and right in group and instance in (None, number)
    }
    if not shared:
        where = "any one instance" if instance is None else repr(contents.instances[instance])
        problem = (
            f"{contents.name(left)!r} and {contents.name(right)!r} have not both run on {where}. "
            "Pick another pair, or top up their runs."
        )
        raise InputError.at(contents.path, None, problem)
    instance = max(shared, key=shared.__getitem__)
    left_runs, right_runs = (
        tuple(sorted(contents.groups[instance][side], key=lambda run: contents.runs[run].seed))
        for side in (left, right)
    )
    difference = difference_of(contents, left_runs, right_runs)
    box = box_of(contents.axes_on(instance), _points(contents, left_runs + right_runs))
    return Compared(contents, left, right, instance, left_runs, right_runs, difference, box)


def compare_named(contents: Contents, left: str, right: str, instance: str | None) -> Compared:
    sides = contents.find_configuration(left), contents.find_configuration(right)
    return compare(contents, *sides, None if instance is None else contents.find_instance(instance))


def pick_instance(contents: Contents, name: str | None = None) -> int:
    """Return the instance of that name, or without a name, the one with the most runs."""
    if name is not None:
        return contents.find_instance(name)
    if contents.busiest_instance is None:
        raise InputError.at(contents.path, None, "it has no runs. Import some, or tune.")
    return contents.busiest_instance


def pairs(
    contents: Contents,
    instance: int,
    *,
    among: Collection[int] | None = None,
    ideal: Corner = None,
    ref: Corner = None,
    progress: Counter | None = None,
) -> list[Pair]:
    """Rank the pairs on an instance by how much they trade off."""
    fronts = {
        contents.name(c): runs for c, runs in fronts_to_pair(contents, instance, among).items()
    }
    if len(fronts) < 2:
        return []
    every = [run for runs in fronts.values() for run in runs]
    box = box_of(contents.axes_on(instance), every, ideal, ref)
    return rank_pairs(fronts, box.ideal, box.ref, maximise=contents.maximise, progress=progress)


def fronts_to_pair(
    contents: Contents, instance: int, among: Collection[int] | None = None
) -> dict[int, list[Floats]]:
    """Return the fronts of the configurations that have any points, or of those with most runs."""
    require_fronts(contents)
    group = contents.groups.get(instance, {})
    candidates = [
        configuration
        for configuration, runs in group.items()
        if (among is None or configuration in among) and any(len(contents.points(r)) for r in runs)
    ]
    kept = sorted(sorted(candidates, key=lambda c: -len(group[c]))[:MOST_PAIRED])
    return {configuration: _points(contents, group[configuration]) for configuration in kept}


def _points(contents: Contents, runs: Sequence[int]) -> list[Floats]:
    return [contents.points(run) for run in runs]


def difference_of(contents: Contents, left: Sequence[int], right: Sequence[int]) -> Comparison:
    return eaf_difference(_points(contents, left), _points(contents, right), contents.maximise)


def require_fronts(contents: Contents) -> None:
    if len(contents.axes) < 2:
        problem = "its runs give one cost each. Comparing needs fronts or traces."
        raise InputError.at(contents.path, None, problem)
