"""A parameter space: which configurations exist, and their coordinates in the unit cube."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from frontrace.errors import InputError
from frontrace.spaces.command_line import CommandLine
from frontrace.spaces.expressions import Condition, Evaluate
from frontrace.spaces.messages import quote, suggest
from frontrace.spaces.parameter import Parameter, Value

COUNT_LIMIT = 20_000
# How many forbidden candidates `enumerate` passes over before it gives up.
_REFUSAL_LIMIT = 100_000

Values = tuple[Value, ...]
Draw = Callable[[int, float, float], float]


class ForbiddenError(InputError):
    """A configuration is sound, but a forbidden expression excludes it."""


class ParameterRow(NamedTuple):
    """A parameter as the cells of a table: `kind` may be "i,log", and `domain` is "1, 10"."""

    name: str
    switch: str
    kind: str
    domain: str
    condition: str = ""


class Space:
    """The parameters of a target, with their conditions and forbidden combinations.

    A configuration is a `Values` tuple in file order, with None for each inactive parameter.

    Parameters
    ----------
    order
        Positions of the parameters, each after those that it depends on.
    text
        All of it in irace's format.
    """

    def __init__(
        self,
        parameters: Sequence[Parameter],
        order: Sequence[int],
        forbidden: Sequence[Condition],
        digits: int,
        text: str,
    ) -> None:
        self.parameters = tuple(parameters)
        self.names = tuple(parameter.name for parameter in parameters)
        self.order = tuple(order)
        self.forbidden = tuple(forbidden)
        self.digits = digits
        self.text = text
        self._command_line = CommandLine(parameters)
        self._steps = [
            (
                index,
                _activity(each := parameters[index]),
                each.levels[0] if each.fixed else None,
                each.bounds if each.dependent else None,
                each.low,
                each.high,
                each.decoder(),
            )
            for index in order
        ]

    def build(self, draw: Draw) -> Values | None:
        """Make a configuration, or return None if it is forbidden or a dependent domain is empty.

        Parameters
        ----------
        draw
            Called as `draw(index, low, high)` for each active parameter that is not fixed, in
            dependency order, with its current bounds. Returns a coordinate in [0, 1].
        """
        values: list[Value] = [None] * len(self._steps)
        for index, active, fixed, bounds, low, high, decode in self._steps:
            if active is not None and not active(values):
                continue
            if fixed is not None:
                values[index] = fixed
                continue
            if bounds is not None:
                current = bounds(values)
                if current is None:
                    return None
                low, high = current
            values[index] = decode(draw(index, low, high), low, high)
        for rule in self.forbidden:
            if rule.holds(values):
                return None
        return tuple(values)

    def from_unit(self, coordinates: Sequence[float]) -> Values | None:
        """Build from one coordinate per parameter. NaN stands for the middle of the domain."""
        return self.build(lambda index, _low, _high: u if (u := coordinates[index]) == u else 0.5)

    def to_unit(self, values: Values) -> list[float]:
        """Return the coordinates that `from_unit` maps to `values`, with NaN where inactive.

        The round trip is exact unless a real's range spans more than about 10¹³ of its last digit.
        """
        return [
            math.nan
            if value is None or (bounds := parameter.bounds(values)) is None
            else parameter.coordinate(value, *bounds)
            for parameter, value in zip(self.parameters, values, strict=True)
        ]

    def as_dict(self, values: Values) -> dict[str, Value]:
        """Return a configuration as {name: value or None}."""
        return dict(zip(self.names, values, strict=True))

    def values_of(self, configuration: Mapping[str, Value], *, prune: bool = False) -> Values:
        """Check a user's configuration. Fixed and inactive parameters may be left out.

        Parameters
        ----------
        prune
            Drop the values of inactive parameters, instead of refusing them.
        """
        for name in sorted(configuration.keys() - self.names):
            remedy = suggest(name, self.names, "Remove it, or add it to the parameters.")
            raise InputError(f"there is no parameter {quote(name)}. {remedy}")
        values: list[Value] = [None] * len(self._steps)
        for index, active, fixed, *_ in self._steps:
            parameter = self.parameters[index]
            name, given = parameter.name, configuration.get(parameter.name)
            if active is not None and not active(values):
                if given not in (None, "", "NA", fixed) and not prune:
                    raise InputError(
                        f"{name} is inactive here, so it cannot be {quote(given)}. "
                        "Leave it out, or write NA in a configurations file."
                    )
            elif (given := fixed if given is None else given) is None:
                raise InputError(f"{name} is active here but has no value. Give it one.")
            elif (bounds := parameter.bounds(values)) is None:
                raise InputError(
                    f"{name}'s domain ({parameter.domain_text}) is empty here. "
                    "Change the values that it depends on."
                )
            else:
                values[index] = parameter.accept(given, *bounds)
        for rule in self.forbidden:
            if rule.holds(values):
                raise ForbiddenError(f"{quote(rule.text)} forbids it. Change one of its values.")
        return tuple(values)

    def command_line(self, configuration: Mapping[str, Value]) -> list[str]:
        """Return the target's arguments, leaving out parameters that are absent or None.

        Each switch is joined to its value and split into words as a POSIX shell would split it.
        No shell runs, so `;`, `$` and `*` are ordinary characters.
        """
        return self._command_line.words(configuration)

    def size(self) -> int | None:
        """Return the number of valid configurations, or None if there are too many to count."""
        return self._size

    @cached_property
    def _size(self) -> int | None:
        configurations = self.enumerate(COUNT_LIMIT)
        return None if configurations is None else len(configurations)

    def enumerate(self, limit: int) -> list[Values] | None:
        """Return every valid configuration, or None if there are more than `limit`.

        A real has one value for each multiple of its last digit. A large space that is almost
        wholly forbidden also gives None.
        """
        refusable = self.forbidden or any(each.dependent for each in self.parameters)
        attempts = limit + (_REFUSAL_LIMIT if refusable else 0)
        always = (each for each in self.parameters if not each.dependent and not each.condition)
        if math.prod(each.count(each.low, each.high) for each in always) > attempts:
            return None
        found: list[Values] = []
        odometer = _Odometer(self.parameters)
        for _ in range(attempts):
            if (values := self.build(odometer.draw)) is not None:
                found.append(values)
            if len(found) > limit or odometer.widest > attempts:
                return None
            if not odometer.advance():
                return found
        return None

    def rows(self) -> list[ParameterRow]:
        """Return the parameters as the rows of a table."""
        return [
            ParameterRow(
                each.name,
                each.switch,
                each.kind + (",log" if each.log else ""),
                each.domain_text,
                each.condition.text if each.condition else "",
            )
            for each in self.parameters
        ]


def _activity(parameter: Parameter) -> Evaluate | None:
    """Return the test of whether a parameter is active, or None if it always is."""
    holds = parameter.condition.holds if parameter.condition else None
    needed = {index for limit in parameter.limits for index in limit.inputs}
    if not needed:
        return holds
    return lambda values: (
        None not in [values[index] for index in needed] and (holds is None or holds(values))
    )


class _Odometer:
    """Steers `Space.build` through every sequence of choices, the last one turning fastest."""

    def __init__(self, parameters: Sequence[Parameter]) -> None:
        self.widest = 0
        self._parameters = parameters
        # Each wheel is [choice, number of choices].
        self._wheels: list[list[int]] = []
        self._coordinates: list[float] = []
        self._position = 0

    def draw(self, index: int, low: float, high: float) -> float:
        position = self._position
        self._position += 1
        if position == len(self._coordinates):
            parameter = self._parameters[index]
            if position == len(self._wheels):
                self._wheels.append([0, parameter.count(low, high)])
                self.widest = max(self.widest, self._wheels[-1][1])
            choice = self._wheels[position][0]
            levels = parameter.levels
            value = levels[choice] if levels else low + choice / 10**parameter.digits
            self._coordinates.append(parameter.coordinate(value, low, high))
        return self._coordinates[position]

    def advance(self) -> bool:
        """Move to the next sequence, and return whether there is one."""
        self._position = 0
        while self._wheels and self._wheels[-1][0] + 1 == self._wheels[-1][1]:
            self._wheels.pop()
        if self._wheels:
            self._wheels[-1][0] += 1
            del self._coordinates[len(self._wheels) - 1 :]
        return bool(self._wheels)
