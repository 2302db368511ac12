"""What can be done with a scenario before there is an archive."""

from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, Unpack

from frontrace.api.checking import checked
from frontrace.api.handle import Running, Workers, resources_of, step
from frontrace.errors import InputError, StrPath, checked_path
from frontrace.outputs import holds, make_folder_for, write_file
from frontrace.progress import Work
from frontrace.runs import Outcome
from frontrace.scenarios import Scenario
from frontrace.tuning import Checked, check, run_configuration
from frontrace.tuning import load_scenario as load_scenario

_CHECKED_CONFIGURATIONS = 3
_NOTEBOOK = "nsga2.ipynb"


@step
def check_scenario(scenario: StrPath | Scenario, **options: Unpack[Running]) -> Work[Checked]:
    """Try a scenario's target on a few configurations, and save nothing."""
    loaded = scenario if isinstance(scenario, Scenario) else load_scenario(scenario)
    return (yield from check(loaded, resources_of(options), _CHECKED_CONFIGURATIONS))


@checked
def run(
    scenario: StrPath,
    configuration: Mapping[str, Any],
    seeds: Iterable[int],
    *,
    instance: str | None = None,
    workers: Workers = None,
    scheduler: str | None = None,
) -> list[Outcome]:
    """Run a configuration once for each seed, on a named instance or the first. Save nothing.

    Returns
    -------
    list of Outcome
        One for each seed. A crash or a time-out is an outcome too.

    Raises
    ------
    FrontraceError
        If the configuration is not in the scenario's space, or the instance is unknown.
    """
    resources = resources_of({"workers": workers, "scheduler": scheduler})
    return run_configuration(load_scenario(scenario), configuration, seeds, instance, resources)


@checked
def write_example(name: str, folder: StrPath) -> Path:
    """Write a built-in example into a folder, and return the path of its scenario or notebook.

    Raises
    ------
    FrontraceError
        If there is no such example, or it would overwrite a file that differs.
    """
    from frontrace import algorithms

    if name in algorithms.EXAMPLES:
        return algorithms.write_example(name, Path(folder))
    if name != "notebook":
        names = ", ".join([*algorithms.EXAMPLES, "notebook"])
        raise InputError(f"There is no example '{name}'. Choose from: {names}.")
    path = checked_path(Path(folder, _NOTEBOOK))
    content = (files("frontrace_resources") / "examples" / name / _NOTEBOOK).read_bytes()
    if path.exists() and not holds(path, content):
        problem = "already exists and differs from the example's. Choose an empty folder."
        raise InputError.at(path, None, problem)
    make_folder_for(path)
    write_file(path, content)
    return path
