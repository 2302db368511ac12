"""What a tuning found, read from its archive."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from frontrace.configurators import grid_note
from frontrace.errors import WorkError
from frontrace.results.evidence import stored_by
from frontrace.results.scoring import costs_of
from frontrace.results.stopped_runs import describe_stops, saved_share
from frontrace.results.trade_offs import TradeOff, deciding_phase, has_trade_off, trade_off
from frontrace.running import Calls, commonest_failure, quote
from frontrace.spaces import Value
from frontrace.storage import NO_WINNER, Contents, Purpose


@dataclass(frozen=True, slots=True)
class Elite:
    """One of the best configurations.

    Attributes
    ----------
    arguments
        Its part of the target's command line, quoted for a shell.
    runs, failed
        Its runs for any purpose, and how many of them failed.
    test_cost
        Its mean over the test instances, if it has run on them.
    """

    name: str
    values: dict[str, Value]
    arguments: str
    runs: int
    failed: int
    test_cost: float | None


@dataclass(frozen=True, slots=True)
class Compromise:
    """A member of the Pareto set of configurations.

    Attributes
    ----------
    indicators
        Means over the `runs` that chose it, by label. Lower is better.
    test
        The same over its test runs, if it has any.
    """

    name: str
    values: dict[str, Value]
    arguments: str
    runs: int
    indicators: dict[str, float]
    test: dict[str, float] | None


@dataclass(frozen=True, slots=True)
class TuningResult:
    """The outcome of a tuning.

    Attributes
    ----------
    best
        The winner, as {parameter: value, or None if inactive}.
    runs, failed
        The runs that count towards the budget, and how many of them failed.
    time
        The target's seconds that count towards a time budget.
    extra_runs
        The other runs, by purpose.
    elites
        Best first.
    ending
        Why it ended; empty if it can be resumed.
    pareto
        With several indicators, the nondominated configurations, ordered by the first.
    grid
        Which values numeric ranges were held to, if they were.
    stopped, saved
        How many of the runs were stopped as hopeless, and the share of target time saved.
    """

    best: dict[str, Value]
    runs: int
    failed: int
    time: float | None
    extra_runs: dict[str, int]
    elites: tuple[Elite, ...]
    ending: str
    method: str
    seed: int
    warnings: tuple[str, ...] = ()
    pareto: tuple[Compromise, ...] = ()
    grid: str = ""
    stopped: int = 0
    saved: float = field(default=0.0, compare=False)

    @property
    def stops(self) -> str:
        """A sentence on the stopped runs, if there are any."""
        return describe_stops(self.stopped, self.saved)


def tuning_result(contents: Contents) -> TuningResult:
    """Summarise the tuning so far, or raise `WorkError` if it has no winner."""
    scenario = contents.require_scenario()
    calls = Calls(scenario)
    if not contents.elites:
        raise _why_no_winner(contents, calls)
    purposes = Counter(run.purpose for run in contents.runs)
    tests, evidence = _test_costs(contents), contents.evidence()
    elites = []
    for number in contents.elites:
        values = calls.space.as_dict(contents.values_of(number))
        runs = [run for run in evidence if run.configuration == number]
        elites.append(
            Elite(
                contents.name(number),
                values,
                quote(calls.space.command_line(values)),
                sum(run.purpose is not Purpose.EVALUATOR for run in runs),
                sum(run.outcome.failed for run in runs),
                fmean(tests[number]) if number in tests else None,
            )
        )
    return TuningResult(
        best=elites[0].values,
        runs=purposes.pop(Purpose.TUNING, 0),
        failed=contents.failed_in_tuning,
        time=contents.spent() if scenario.tuning.time_budget else None,
        extra_runs={str(p): n for p, n in purposes.items() if p is not Purpose.IMPORTED},
        elites=tuple(elites),
        ending=contents.stages[-1].ending,
        method=scenario.tuning.method or "",
        seed=scenario.tuning.seed or 0,
        pareto=_pareto(contents, calls) if has_trade_off(contents) else (),
        grid=grid_note(scenario),
        stopped=sum(run.outcome.stopped for run in contents.runs),
        saved=saved_share(contents),
    )


def pareto_table(members: Sequence[Compromise]) -> tuple[list[str], list[list[Value]]]:
    """Return a header and a row for each member, with test figures if all have them."""
    labels = list(members[0].indicators)
    tested = labels if all(member.test for member in members) else []
    header = ["configuration", "runs", *labels, *(f"test {name}" for name in tested), "arguments"]
    return header, [
        [m.name, m.runs, *m.indicators.values(), *map((m.test or {}).get, tested), m.arguments]
        for m in members
    ]


def _pareto(contents: Contents, calls: Calls) -> tuple[Compromise, ...]:
    found, tested = trade_off(contents, deciding_phase(contents)), trade_off(contents, "test")
    if found is None:
        return ()
    members = []
    for number, runs in zip(found.pareto, found.runs, strict=False):
        values = calls.space.as_dict(contents.values_of(number))
        arguments = quote(calls.space.command_line(values))
        means, test = _means(found, number) or {}, _means(tested, number)
        members.append(Compromise(contents.name(number), values, arguments, runs, means, test))
    return tuple(members)


def _means(found: TradeOff | None, configuration: int) -> dict[str, float] | None:
    if found is None or configuration not in found.configurations:
        return None
    means = found.means[found.configurations.index(configuration)]
    return dict(zip(found.labels, means.tolist(), strict=True))


def _test_costs(contents: Contents) -> dict[int, list[float]]:
    costs: dict[int, list[float]] = {}
    if runs := contents.runs_for(Purpose.TEST):
        cost = costs_of(contents, runs=stored_by(contents, runs)).cost
        for run in runs:
            costs.setdefault(run.configuration, []).append(
                cost(run.instance, run.outcome, run.bound)
            )
    return costs


def _why_no_winner(contents: Contents, calls: Calls) -> WorkError:
    last = next((stage for stage in reversed(contents.stages) if stage.training is not None), None)
    if last and last.ending.startswith(NO_WINNER):
        return WorkError(last.ending)
    failures = [
        (calls.describe(call), run.outcome)
        for run in contents.runs[-1000:]
        if run.outcome.failed and (call := calls.call_of(contents, run))
    ]
    if not (failures and contents.stages and contents.stages[-1].ending):
        return WorkError(f"{contents.path}: no race has found a winner yet. Resume the tuning.")
    return commonest_failure("No configuration ran successfully.", failures)
