"""From a scenario's configurations and instances to what its target is given."""

from functools import lru_cache

from frontrace.running.binding import Binding
from frontrace.running.command_line import fill, quote
from frontrace.running.target import Call
from frontrace.scenarios import Instance, Scenario
from frontrace.spaces import Values
from frontrace.storage import Contents, Purpose, Run

NO_INSTANCE = Instance(name="seeds only", words=())


class Calls:
    """Builds the calls of one scenario.

    Attributes
    ----------
    training, testing
        Instance names. `training` is never empty.
    """

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.space = scenario.space
        training = scenario.instances or (NO_INSTANCE,)
        self.training = [instance.name for instance in training]
        self.testing = [instance.name for instance in scenario.test_instances]
        self._instances = {
            instance.name: (instance.words, f"{number}{mark}")
            for instances, mark in ((scenario.test_instances, "t"), (training, ""))
            for number, instance in enumerate(instances, 1)
        }
        self._plain = Binding.stored_in(scenario)
        self._forms = lru_cache(maxsize=4096)(self._dictionary_and_words)

    def can_run_on(self, instance: str) -> bool:
        return instance in self._instances

    def call(
        self,
        values: Values,
        configuration: int,
        instance: str,
        seed: int,
        bound: float | None = None,
        alive: tuple[int, ...] = (),
    ) -> Call:
        """Return a call. Configurations count from 0 here, and from 1 for the target."""
        words, instance_id = self._instances[instance]
        rivals = tuple(number + 1 for number in alive)
        return Call(
            *self._forms(values), words, seed, configuration + 1, instance_id, bound, rivals
        )

    def call_of(self, contents: Contents, run: Run) -> Call | None:
        """Return the call that made a stored run, or None if the run was imported."""
        values = contents.configurations[run.configuration].values
        instance = contents.instances[run.instance]
        if values is None or not self.can_run_on(instance):
            return None
        return self.call(values, run.configuration, instance, run.seed, run.bound)

    def scores(self, run: Run) -> bool:
        """Whether a run's outcome holds the cost. With irace's evaluator, only its calls' do."""
        return run.purpose is Purpose.EVALUATOR or not self.scenario.target.evaluator

    def describe(self, call: Call) -> str:
        """Return what to type, in the scenario's folder, to repeat a call."""
        target = self.scenario.target
        if function := target.function or target.callable:
            arguments = self._plain.arguments(call)
            options = (f"{name}={value!r}" for name, value in target.options.items())
            return f"{function}({', '.join([*map(repr, arguments), *options])})"
        return quote(fill(target.evaluator if call.alive else target.command, call))

    def name(self, values: Values) -> str:
        """Return a name made of the values where that is short, such as "length=30"; else ""."""
        pairs = zip(self.space.parameters, values, strict=True)
        name = ",".join(f"{p.name}={v}" for p, v in pairs if v is not None and not p.fixed)
        return name if len(name) <= 22 else ""

    def _dictionary_and_words(
        self, values: Values
    ) -> tuple[dict[str, int | float | str | None], list[str]]:
        parameters = self.space.as_dict(values)
        return parameters, self.space.command_line(parameters)
