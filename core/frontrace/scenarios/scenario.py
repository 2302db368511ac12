"""A scenario as a value: self-contained, and the same whichever file format it came from."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, Struct

from frontrace.metric_settings import MetricSettings
from frontrace.objectives import Objective

if TYPE_CHECKING:
    from frontrace.spaces import Space

LARGEST_INTEGER = 2**63 - 1  # What an archive can store.

Count = Annotated[int, Meta(ge=1, le=LARGEST_INTEGER)]
Whole = Annotated[int, Meta(ge=0, le=LARGEST_INTEGER)]
Positive = Annotated[float, Meta(gt=0)]
Fraction = Annotated[float, Meta(gt=0, lt=1)]
OutputKind = Literal["cost", "front", "trace"]
Clock = Literal["cpu", "wall"]
EliteRule = Literal["best", "random", "entropy", "gower"]
TestName = Literal["F-test", "t-test", "t-test-holm", "t-test-bonferroni"]


class Section(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Base of the parts of a scenario."""


class Instance(Section, frozen=True, kw_only=True):
    """A problem instance: its name in the archive, and the words that `{instance}` becomes."""

    name: str
    words: tuple[str, ...]


class FixedBox(Section, frozen=True, kw_only=True):
    """One instance's ideal and reference point, and the front that IGD+ and epsilon measure to.

    In a scenario file, `front` may be the path of a file of points.
    """

    ideal: tuple[float, ...] = ()
    ref: tuple[float, ...] = ()
    front: tuple[tuple[float, ...], ...] | str = ()


class TargetSettings(Section, frozen=True, kw_only=True):
    """The `[target]` table: exactly one of `command`, `function` and `callable`.

    Attributes
    ----------
    command, evaluator
        Words with the placeholders {instance}, {seed}, {parameters}, {output}, {bound},
        {configuration_id}, {instance_id} and, for the evaluator, {alive}.
    function
        `module:name`, called as `name(parameters, instance, seed, **options)`.
    callable
        The name of a Python object that is not stored, and that a `Binding` supplies.
    output
        None leaves it to the pre-flight runs to tell a cost from a front.
    success_codes
        The exit statuses of a command that has worked.
    success_text
        Plain texts, of which it prints one if it has worked. None leaves it to `missing_answer`.
    cost_after
        Plain text. The cost is the first number after its last occurrence in the output.
    objectives_after
        The same for each of several objectives, which make a front of one point.
    measure
        The cost is the time that a run takes on this clock, whatever it prints or returns.
    constraints, solutions
        How many numbers follow the objectives on a line, and whether its rest is the solution.
    variables
        With these names, a solution is read as numbers. Otherwise it is kept as text.
    irace_output
        Whether two numbers that are all the output are a cost and a time, on whichever lines.
    concurrent
        Whether runs may overlap. None leaves it to pre-flight.
    """

    command: tuple[str, ...] = ()
    function: str | None = None
    callable: str | None = None
    options: dict[str, Any] = {}
    output: OutputKind | None = None
    success_codes: Annotated[tuple[Whole, ...], Meta(min_length=1)] = (0,)
    cost_after: str = ""
    timeout: Positive | None = None
    retries: Whole = 0
    deterministic: bool = False
    evaluator: tuple[str, ...] = ()
    irace_output: bool = False
    concurrent: bool | None = None
    objectives_after: tuple[str, ...] = ()
    measure: Clock | None = None
    constraints: Whole = 0
    solutions: bool = False
    variables: tuple[str, ...] = ()
    success_text: str | tuple[str, ...] | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        """The texts that the objectives' values follow, if they are found that way."""
        return (self.cost_after,) if self.cost_after else self.objectives_after


class Capping(Section, frozen=True, kw_only=True):
    """The `[tuning.capping]` table: irace's adaptive capping."""

    aggregate: Literal["median", "mean", "best", "worst"] = "median"
    bound_type: Literal["candidate", "instance"] = "candidate"
    after_first_test: bool = False


class TuningSettings(Section, frozen=True, kw_only=True):
    """The `[tuning]` table. None means "computed"; names follow irace's options."""

    method: str | None = None
    budget: Count | None = None
    min_budget: Count | None = None
    time_budget: Positive | None = None
    seed: Whole | None = None
    workers: Count | None = None
    width: Count | None = None
    test: TestName | None = None
    confidence: Fraction = 0.95
    first_test: Count = 5
    each_test: Count = 1
    block_size: Count = 1
    mu: Count = 5
    iterations: Count | None = None
    runs_per_iteration: Count | None = None
    candidates: Count | None = None
    survivors: Count | None = None
    shuffle_instances: bool = True
    elites: EliteRule = "best"
    elitist: bool = True
    elitist_new_instances: Whole = 1
    elitist_limit: Whole = 2
    soft_restart: bool = True
    soft_restart_threshold: Annotated[float, Meta(ge=0)] = 0.0001
    post_selection: bool = True
    test_elites: Count = 1
    test_iteration_elites: bool = False
    estimation_share: Fraction = 0.05
    min_time: Positive = 0.01
    bound: Positive | None = None
    bound_digits: Whole = 0
    bound_penalty: Positive = 1
    bound_as_timeout: bool = True
    failure_cost: Annotated[float, Meta(ge=-1e300, le=1e300)] | None = None
    capping: Capping | None = None
    stop_early: bool | None = None
    grid: Annotated[int, Meta(ge=2, le=1000)] = 7
    runs_each: Annotated[int, Meta(ge=1, le=100_000)] | None = None
    trainings: Annotated[int, Meta(ge=1, le=1000)] | None = None
    final_runs: Annotated[int, Meta(ge=1, le=100_000)] | None = None

    @property
    def by_ranks(self) -> bool:
        """Whether ranks decide the winner. Otherwise its mean cost does."""
        return self.test == "F-test"


class Scenario(Section, frozen=True, kw_only=True):
    """Everything needed to tune, with every file it named already read.

    Attributes
    ----------
    folder
        Absolute path of the target's working directory.
    parameters
        The parameter space, as text in irace's format.
    instances
        Empty when seeds alone tell runs apart.
    initial
        Configurations to try first, as {parameter: value or None}.
    inherited
        An earlier tuning's elites. They are tried next, but are not the user's own settings.
    notes
        What the user should be told about the files, such as a row that was dropped.
    level_literals, instance_literals
        The Python values behind names, as literals. None is an object, which is not stored.
    """

    folder: str
    parameters: str
    target: TargetSettings
    tuning: TuningSettings = TuningSettings()
    metric: MetricSettings = MetricSettings()
    objectives: tuple[Objective, ...] = ()
    instances: tuple[Instance, ...] = ()
    test_instances: tuple[Instance, ...] = ()
    initial: tuple[dict[str, int | float | str | None], ...] = ()
    inherited: tuple[dict[str, int | float | str | None], ...] = ()
    notes: tuple[str, ...] = ()
    level_literals: dict[str, dict[str, str | None]] = {}
    instance_literals: dict[str, str | None] = {}
    boxes: dict[str, FixedBox] = {}

    @property
    def space(self) -> "Space":
        """The parameters, which are parsed once."""
        from frontrace.spaces import parse_parameters  # Slow to import.

        return parse_parameters(self.parameters)


def time_out_cost(scenario: Scenario) -> float | None:
    """Return what a stopped or failed run costs where time is measured: by default, PAR10."""
    target, penalty = scenario.target, scenario.tuning.bound_penalty
    if not target.measure or not target.timeout or any(o.maximise for o in scenario.objectives):
        return None
    return target.timeout * (10 if penalty == 1 else penalty)


def implied_objectives(target: TargetSettings) -> tuple[Objective, ...]:
    """Return objectives named after what is measured, or after the labels of their values."""
    if target.measure:
        return (Objective("CPU seconds" if target.measure == "cpu" else "wall seconds"),)
    names = [label.strip(" \t\r\n:=") for label in target.labels]
    if len(set(names) - {""}) < len(names):
        names = [f"f{k + 1}" for k in range(len(names))]
    return tuple(map(Objective, names))
