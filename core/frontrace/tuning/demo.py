"""The W-RoTS demonstration: many short searches against a few long ones."""

import tempfile
from datetime import date
from pathlib import Path

import platformdirs

from frontrace.algorithms import write_example
from frontrace.errors import InputError
from frontrace.progress import Work
from frontrace.running import Resources
from frontrace.storage import Contents, edit_archive
from frontrace.tuning.attaching import attach, with_defaults
from frontrace.tuning.driver import open_driver
from frontrace.tuning.extra_runs import run_top_up
from frontrace.tuning.starting import continue_tuning, load_scenario

RUNS_A_SIDE = 30
UNASKED_RUNS, MORE_RUNS = 300, 100
VALIDATION_RUNS = 100
STORY = (
    "A search algorithm places 30 departments in a building, so that both goods and staff travel "
    "as little as possible (a synthetic problem). Each run of it ends with several layouts that "
    "trade one against the other, and its settings decide which trade-offs it is good at."
)


def prepare_demo(path: Path | None, seed: int | None, resources: Resources) -> Work[Contents]:
    """Tune unasked, in an archive whose configurations 0 (ℓ = 1) and 1 (ℓ = 100) can be compared.

    Without a path, it goes into a new folder among the user's application data. The scenario is
    written beside it, so that the tuning can be resumed later.
    """
    if path is None:
        home = platformdirs.user_data_path("frontrace", appauthor=False, ensure_exists=True)
        path = Path(tempfile.mkdtemp(prefix=f"demo-{date.today()}-", dir=home), "demo.h5")
    if path.exists():
        raise InputError.at(path, None, "it already exists. Name a new file for the demo.")
    with edit_archive(path, create=True) as archive:
        example = write_example("wrots", path.with_name(f"{path.stem}-scenario"))
        scenario = load_scenario(example, UNASKED_RUNS, seed=1 if seed is None else seed)
        attach(archive, with_defaults(scenario, resources.worker_count(scenario)))
        with open_driver(archive, resources) as driver:
            space = driver.calls.space
            sides = [driver.configuration(space.values_of(values)) for values in scenario.initial]
            yield from run_top_up(driver, sides, 0, RUNS_A_SIDE)
        yield from continue_tuning(archive, resources)
    return archive.contents
