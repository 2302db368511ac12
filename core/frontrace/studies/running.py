"""Running a study by name."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Literal

from frontrace.api import Observer, Workers, checked
from frontrace.errors import InputError, StrPath, checked_path
from frontrace.studies.catalogue import STUDIES
from frontrace.studies.lab import Lab
from frontrace.table import Table


@checked
def study(
    name: str,
    folder: StrPath,
    *,
    scale: Literal["quick", "published"] = "quick",
    repetitions: int | None = None,
    scenario: StrPath | None = None,
    workers: Workers = "here",
    progress: Observer = None,
) -> list[Table]:
    """Run whatever a study still lacks in `folder`/NAME-SCALE, and return its tables.

    The study "choices" can take a `scenario` with fronts in place of its built-in ones.
    """
    if name not in STUDIES:
        raise InputError(f"There is no study {name!r}. Choose from: {', '.join(STUDIES)}.")
    if repetitions is not None and repetitions < 1:
        raise InputError(f"Cannot make {repetitions} repetitions. Give 1 or more.")
    if scenario and name != "choices":
        raise InputError("Only the study 'choices' takes a scenario.")
    own = Path(scenario) if scenario else None
    home = checked_path(Path(folder, f"{name}-{scale}")).absolute()
    script = resolve_name(f"frontrace.studies.{name.replace('-', '_')}:study")
    try:
        tables: list[Table] = script(
            Lab(home, scale == "published", repetitions, workers, progress, own)
        )
    except OSError as error:
        problem = f"{error.strerror}. Name a folder that you can write to."
        raise InputError.at(error.filename or home, None, problem) from error
    return tables
