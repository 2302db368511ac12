"""What a scenario made in Python cannot store: its callable, and its objects."""

import os
import pickle
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from frontrace.errors import InputError
from frontrace.running.object_digests import Digests
from frontrace.running.target import Call
from frontrace.scenarios import Scenario
from frontrace.spaces import from_literals


@dataclass(frozen=True, slots=True, eq=False)
class Binding:
    """The Python objects behind a scenario's names.

    Attributes
    ----------
    run
        The target, or None if its user makes the runs.
    levels, instances
        Values by name; levels first by parameter. A name that is absent stands for itself.
    """

    run: Callable[..., object] | None = None
    levels: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    instances: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def stored_in(cls, scenario: Scenario) -> "Binding":
        """Return the plain values, which a scenario keeps."""
        levels = {name: from_literals(each) for name, each in scenario.level_literals.items()}
        return cls(None, levels, from_literals(scenario.instance_literals))

    def values(self, configuration: Mapping[str, Any]) -> dict[str, Any]:
        """Return a configuration with its values as the user gave them."""
        values = dict(configuration)
        for name, levels in self.levels.items():
            if isinstance(level := values.get(name), str):
                values[name] = levels.get(level, level)
        return values

    def arguments(self, call: Call) -> tuple[dict[str, Any], Any, int]:
        """Return the parameters, the instance and the seed that a function is called with."""
        name = " ".join(call.instance)
        return self.values(call.parameters), self.instances.get(name, name or None), call.seed

    def prepare(self, call: Call) -> Callable[[], object]:
        """Return the run that a call stands for."""
        assert self.run is not None
        limit = {} if call.bound is None else {"bound": call.bound}
        return partial(self.run, *self.arguments(call), **limit)

    def require_objects(self, scenario: Scenario) -> None:
        """Refuse to go on with names in place of the objects that the runs need."""
        kinds = [
            (f"space, for the values of {name}", written, self.levels.get(name, {}))
            for name, written in scenario.level_literals.items()
        ]
        for what in ("instances", "test_instances"):
            names = scenario.instance_literals.keys() & {i.name for i in getattr(scenario, what)}
            kinds.append((what, dict.fromkeys(names), self.instances))
        for what, written, values in kinds:
            if written.keys() - values.keys():
                raise InputError(f"An archive stores no Python objects. Give again the {what}.")

    def digests(self) -> Digests:
        """Return what runs depend on, as it is just now."""
        digests = Digests()
        if self.run is not None:
            digests.add("the function", self.run)
        for parameter, levels in self.levels.items():
            for name, value in levels.items():
                digests.add(f"{parameter}'s value {name}", value)
        for name, value in self.instances.items():
            digests.add(f"the instance {name}", value)
        return digests

    def pack(self) -> bytes:
        """Return what a worker needs, which `unpack` reads there."""
        import cloudpickle

        try:
            # The user's modules go as they are in memory: a worker may lack them, or find edits.
            with suppress(Exception), ExitStack() as registered:
                for name in self.digests().modules - cloudpickle.list_registry_pickle_by_value():
                    cloudpickle.register_pickle_by_value(module := sys.modules[name])
                    registered.callback(cloudpickle.unregister_pickle_by_value, module)
                return _with_paths(cloudpickle.dumps(self))
            return _with_paths(cloudpickle.dumps(self))
        except Exception as error:  # Pickling runs the objects' own code.
            raise InputError(
                f"The function, or a value or instance, cannot be sent to workers ({error}). "
                "Create such an object inside the function, or leave out workers, scheduler and "
                "timeout, so that it runs in this process."
            ) from error


def _with_paths(pickled: bytes) -> bytes:
    return pickle.dumps((str(Path.cwd()), sys.path, pickled))


def unpack(packed: bytes) -> Binding:
    """Make a worker look for files and modules where the application does, and load a binding."""
    folder, paths, pickled = pickle.loads(packed)
    with suppress(OSError):  # A cluster need not share the folder.
        os.chdir(folder)
    sys.path[:0] = [path for path in paths if path not in sys.path]
    binding: Binding = pickle.loads(pickled)
    return binding
