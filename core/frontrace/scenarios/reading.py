"""Reading a scenario in either format."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from frontrace.errors import InputError
from frontrace.scenarios.checks import with_budget
from frontrace.scenarios.irace_file import read_irace_scenario
from frontrace.scenarios.irace_options import PATH_FLAGS
from frontrace.scenarios.scenario import Scenario
from frontrace.scenarios.toml_file import read_toml_scenario


def read_scenario(
    path: str | PathLike[str],
    *,
    budget: int | None = None,
    irace_paths: Mapping[str, str] | None = None,
) -> Scenario:
    """Read and check a scenario, and every file that it names.

    Parameters
    ----------
    path
        A `.toml` file, an irace scenario file, or a folder with `scenario.toml` or `scenario.txt`.
    budget
        A number of runs to use in place of the file's run or time budget.
    irace_paths
        Paths from irace's command line, such as {"execDir": "arena"}, in place of the file's.
    """
    try:
        file = scenario_file(Path(path))
        if file.suffix.lower() != ".toml":
            return with_budget(read_irace_scenario(file, irace_paths), budget)
        for name in irace_paths or ():
            problem = f"{PATH_FLAGS[name]} is for irace's scenario files. Set the path in this one."
            raise InputError.at(file, None, problem)
        return with_budget(read_toml_scenario(file), budget)
    except OSError as error:
        raise InputError.at(path, None, f"{str(error)[:300]}. Check its paths.") from error


def scenario_file(path: Path) -> Path:
    """Return the path itself or, for a folder, the scenario file in it."""
    if not path.is_dir():
        return path
    for name in ("scenario.toml", "scenario.txt"):
        if (path / name).is_file():
            return path / name
    raise InputError.at(path, None, "no scenario.toml or scenario.txt here. Name the file itself.")
