"""Checking what a built-in target is given. Users may widen its parameter file at will."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from frontrace.errors import InputError


@dataclass(frozen=True, slots=True)
class Settings:
    """An algorithm's parameters and options, by name."""

    algorithm: str
    values: Mapping[str, object]

    def count(self, name: str, low: int = 1, high: float = math.inf) -> int:
        value = self._float(name)
        if low <= value <= high and value.is_integer():
            return int(value)
        limits = f"{low} or more" if high == math.inf else f"from {low} to {high:,}"
        raise self._refusal(name, f"a whole number, {limits}")

    def number(self, name: str, low: float, high: float) -> float:
        if low <= (value := self._float(name)) <= high:
            return value
        raise self._refusal(name, f"a number from {low:g} to {high:g}")

    def choice(self, name: str, choices: Collection[str]) -> str:
        if (value := str(self.values.get(name))) in choices:
            return value
        raise self._refusal(name, f"one of {', '.join(choices)}")

    def _float(self, name: str) -> float:
        try:  # The values of ordinal and categorical parameters are text.
            return float(str(self.values.get(name)))
        except ValueError:
            return math.nan

    def _refusal(self, name: str, wanted: str) -> InputError:
        value = self.values.get(name)
        fault = f"needs {name}" if value is None else f"cannot use {name} = {value!r}"
        return InputError(f"{self.algorithm} {fault}. Give {wanted}.")


def sized_problem(instance: str | None, names: Collection[str], sizes: range) -> tuple[str, int]:
    """Split an instance such as "zdt1-30" into a problem's name and its number of variables."""
    parts = re.fullmatch(r"(\w+)-([0-9]{1,9})", (instance or "").strip().lower())
    if parts and parts[1] in names and int(parts[2]) in sizes:
        return parts[1], int(parts[2])
    raise InputError(
        f"There is no instance {instance!r:.60}. Give a problem and its size, from {sizes[0]} to "
        f"{sizes[-1]:,}, as in '{next(iter(names))}-30'. The problems are {', '.join(names)}."
    )


def generator(seed: int) -> np.random.Generator:
    """Return a run's random numbers. Any whole number is a seed."""
    return np.random.default_rng(seed % 2**64)
