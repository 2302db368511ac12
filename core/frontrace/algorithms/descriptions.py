"""How a built-in target, and an example, are described without importing them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from frontrace.scenarios import OutputKind
from frontrace.spaces import Value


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
    defaults
        The values of the parameters that a command line leaves out.
    instance
        What an instance is, or None if it takes none.
    """

    function: str
    summary: str
    parameters: str
    output: OutputKind
    options: Mapping[str, Option] = field(default_factory=dict)
    defaults: Mapping[str, Value] = field(default_factory=dict)
    instance: str | None = "the path of a problem file"


@dataclass(frozen=True, slots=True)
class Example:
    """A folder of files in the resources, plus any that code generates.

    Attributes
    ----------
    generate
        Returns the text of each generated file, by its path within the example.
    """

    summary: str
    generate: Callable[[], dict[str, str]] = dict
