"""Between the numbers by which an archive knows things, and the calls that a target takes."""

from collections.abc import Sequence

from frontrace.configurators import Request
from frontrace.running import Call, Calls
from frontrace.spaces import Values
from frontrace.storage import Writer


class Numbering:
    """An open archive with its scenario's calls. What it is asked to number, it adds."""

    def __init__(self, archive: Writer, calls: Calls) -> None:
        self.archive, self.calls = archive, calls
        self.instance_names = {archive.instance(name): name for name in calls.training}
        self._numbers: dict[Values, int] = {}

    def instances(self, names: Sequence[str]) -> tuple[int, ...]:
        """Return the archive's numbers for some of the scenario's instances."""
        numbers = tuple(map(self.archive.instance, names))
        self.instance_names.update(zip(numbers, names, strict=True))
        return numbers

    def configuration(self, values: Values) -> int:
        if values not in self._numbers:
            self._numbers[values] = self.archive.configuration(self.calls.name(values), values)
        return self._numbers[values]

    def call(self, request: Request) -> Call:
        values, (instance, seed), bound, alive, *_ = request
        number, rivals = self.configuration(values), tuple(map(self.configuration, alive))
        return self.calls.call(values, number, self.instance_names[instance], seed, bound, rivals)
