"""Ready-made scenarios, written into a folder of the user's choice."""

from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import numpy as np

from frontrace.algorithms.bayesian import entries as bayesian
from frontrace.algorithms.bqap import format_instance, uniform_instance
from frontrace.algorithms.descriptions import Example
from frontrace.algorithms.local_search import entries as local_search
from frontrace.algorithms.scip_example import scip_files
from frontrace.errors import InputError, checked_path
from frontrace.outputs import holds, make_folder_for, write_file


def _wrots_instance() -> dict[str, str]:
    return {"layout30.dat": format_instance(uniform_instance(30, correlation=-0.5, seed=1))}


def _project_lists() -> dict[str, str]:
    names = [f"train/{k}.txt" for k in (1, 2, 3, 4)] + [f"test/{k}.txt" for k in (1, 2)]
    projects = np.random.default_rng(1).integers(1, 100, (len(names), 150, 2), endpoint=True)
    heading = "# One project a line: cost, then benefit.\n"
    return {
        name: heading + "".join(f"{cost} {benefit}\n" for cost, benefit in rows)
        for name, rows in zip(names, projects, strict=True)
    }


EXAMPLES = {
    "wrots": Example(
        "Tune the search length of W-RoTS on a facility layout problem with two objectives",
        _wrots_instance,
    ),
    "script": Example(
        "Tune a small stand-alone program: the pattern to copy for your own", _project_lists
    ),
    "planning": Example("Tune a production planner for a synthetic plant: profit against risk"),
    "nsga2-anytime": Example("Tune NSGA-II to be good whenever it is stopped"),
    "spea2-anytime": Example("Tune SPEA2 to be good whenever it is stopped"),
    "ibea-anytime": Example("Tune IBEA to be good whenever it is stopped"),
    "scip-anytime": Example("Tune the SCIP solver to find good solutions early", scip_files),
    "ga-ert": Example("Tune a genetic algorithm to reach the optimum in the fewest evaluations"),
    "ga-auc": Example("Tune a genetic algorithm to reach every level of fitness early"),
    **local_search.EXAMPLES,
    **bayesian.EXAMPLES,
}


def write_example(name: str, folder: Path) -> Path:
    """Write an example and return the path of its scenario. No differing file is overwritten."""
    if name not in EXAMPLES:
        raise InputError(f"There is no example '{name}'. Choose from: {', '.join(EXAMPLES)}.")
    texts = _static_files(name) | EXAMPLES[name].generate()
    contents = {folder / relative: text.encode() for relative, text in texts.items()}
    for path, content in contents.items():
        if checked_path(path).exists() and not holds(path, content):
            problem = "already exists and differs from the example's. Choose an empty folder."
            raise InputError.at(path, None, problem)
    for path, content in contents.items():
        if not path.exists():
            make_folder_for(path)
            write_file(path, content)
            if content.startswith(b"#!"):
                with suppress(OSError):  # Some file systems have no permissions.
                    path.chmod(path.stat().st_mode | 0o111)
    return folder / "scenario.toml"


def _static_files(name: str) -> dict[str, str]:
    root = Path(str(files("frontrace_resources") / "examples" / name))
    return {
        path.relative_to(root).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(root.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
