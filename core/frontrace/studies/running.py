"""Running a study by name."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Literal

from frontrace.api import Observer, Workers, checked
from frontrace.errors import InputError, StrPath, checked_path
from frontrace.studies.catalogue import STUDIES
from frontrace.studies.lab import Lab
from frontrace.table import Table

RESIZABLE = ("mo-paramils", "schedules", "ert-auc", "elites")
_LEAST_BUDGET = 20


@checked
def study(
    name: str,
    folder: StrPath,
    *,
    scale: Literal["quick", "published"] = "quick",
    repetitions: int | None = None,
    budget: int | None = None,
    scenario: StrPath | None = None,
    workers: Workers = "here",
    progress: Observer = None,
) -> list[Table]:
    """Run whatever a study still lacks in `folder`/NAME-SCALE, and return its tables.

    The study "choices" can take a `scenario` with fronts in place of its built-in ones. Those in
    `RESIZABLE` can take the `budget` of each tuning, which joins the folder's name.
    """
    if name not in STUDIES:
        raise InputError(f"There is no study {name!r}. Choose from: {', '.join(STUDIES)}.")
    if repetitions is not None and repetitions < 1:
        raise InputError(f"Cannot make {repetitions} repetitions. Give 1 or more.")
    if scenario and name != "choices":
        raise InputError("Only the study 'choices' takes a scenario.")
    if budget is not None and (name not in RESIZABLE or budget < _LEAST_BUDGET):
        raise InputError(
            f"The study {name!r} cannot take a budget of {budget}. "
            f"Give {_LEAST_BUDGET} or more, to one of: {', '.join(RESIZABLE)}."
        )
    own = Path(scenario) if scenario else None
    home = checked_path(
        Path(folder, f"{name}-{scale}" + (f"-{budget}" if budget else ""))
    ).absolute()
    script = resolve_name(f"frontrace.studies.{name.replace('-', '_')}:study")
    try:
        tables: list[Table] = script(
            Lab(home, scale == "published", repetitions, workers, progress, own, budget)
        )
    except OSError as error:
        problem = f"{error.strerror}. Name a folder that you can write to."
        raise InputError.at(error.filename or home, None, problem) from error
    return tables
