"""Tune optimisation algorithms to what a decision maker really wants.

Each public name is imported when first used, so that `import frontrace` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from frontrace.errors import FrontraceError as FrontraceError

if TYPE_CHECKING:
    from frontrace.api.functions import choose as choose
    from frontrace.api.functions import conditional_fronts as conditional_fronts
    from frontrace.api.functions import import_results as import_results
    from frontrace.api.functions import next_pair as next_pair
    from frontrace.api.functions import prefer as prefer
    from frontrace.api.functions import read_runs as read_runs
    from frontrace.api.functions import resume as resume
    from frontrace.api.functions import run as run
    from frontrace.api.functions import set_score as set_score
    from frontrace.api.functions import tune as tune
    from frontrace.api.functions import validate as validate
    from frontrace.api.functions import write_archive as write_archive
    from frontrace.api.functions import write_example as write_example
    from frontrace.attainment.pairs import rank_pairs as rank_pairs
    from frontrace.preferences.comparison import eaf_difference as eaf_difference
    from frontrace.preferences.simulated import SimulatedDM as SimulatedDM
    from frontrace.runs import Outcome as Outcome
    from frontrace.spaces.parameter_file import read_parameters as read_parameters
    from frontrace.studies.running import study as study

_HOMES = {
    "choose": "api.functions",
    "conditional_fronts": "api.functions",
    "import_results": "api.functions",
    "read_runs": "api.functions",
    "resume": "api.functions",
    "tune": "api.functions",
    "validate": "api.functions",
    "write_archive": "api.functions",
    "next_pair": "api.functions",
    "prefer": "api.functions",
    "run": "api.functions",
    "set_score": "api.functions",
    "write_example": "api.functions",
    "SimulatedDM": "preferences.simulated",
    "rank_pairs": "attainment.pairs",
    "eaf_difference": "preferences.comparison",
    "study": "studies.running",
    "Outcome": "runs",
    "read_parameters": "spaces.parameter_file",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'frontrace' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"frontrace.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return ["FrontraceError", *_HOMES]
