"""The built-in targets, described without importing them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from frontrace.scenarios.scenario import OutputKind


@dataclass(frozen=True, slots=True)
class Option:
    """A keyword argument of a target function: a setting that is not tuned."""

    kind: type[int] | type[float] | type[bool]
    summary: str


@dataclass(frozen=True, slots=True)
class Algorithm:
    """A built-in target.

    Attributes
    ----------
    function
        `module:name`, called as `name(parameters, instance, seed, **options)`.
    parameters
        Its parameter space, in irace's format.
    """

    function: str
    summary: str
    parameters: str
    output: OutputKind
    options: Mapping[str, Option] = field(default_factory=dict)


ALGORITHMS = {
    "wrots": Algorithm(
        function="frontrace.algorithms.wrots:run",
        summary="Weighted robust taboo search for the bi-objective quadratic assignment problem",
        parameters='length "--length " i,log (1, 200)\n',
        output="front",
        options={
            "iterations": Option(int, "total iterations (default: 400 for each facility)"),
            "seconds": Option(float, "stop after this many seconds"),
            "archive_all": Option(bool, "archive every visited solution, not each search's best"),
        },
    ),
}
