"""Tune optimisation algorithms to what a decision maker really wants.

Each public name is imported when first used, so that `import frontrace` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from frontrace.errors import FrontraceError as FrontraceError

if TYPE_CHECKING:
    from frontrace.api.archive import Archive as Archive
    from frontrace.api.functions import choose as choose
    from frontrace.api.functions import conditional_fronts as conditional_fronts
    from frontrace.api.functions import import_results as import_results
    from frontrace.api.functions import next_pair as next_pair
    from frontrace.api.functions import prefer as prefer
    from frontrace.api.functions import read_runs as read_runs
    from frontrace.api.functions import resume as resume
    from frontrace.api.functions import set_score as set_score
    from frontrace.api.functions import tune as tune
    from frontrace.api.functions import validate as validate
    from frontrace.api.functions import write_archive as write_archive
    from frontrace.api.questions import Question as Question
    from frontrace.api.scenarios import run as run
    from frontrace.api.scenarios import write_example as write_example
    from frontrace.api.standalone import SimulatedDM as SimulatedDM
    from frontrace.api.standalone import eaf_difference as eaf_difference
    from frontrace.api.standalone import rank_pairs as rank_pairs
    from frontrace.api.standalone import read_parameters as read_parameters
    from frontrace.api.tuner import Tuner as Tuner
    from frontrace.progress import Paused as Paused
    from frontrace.progress import Progress as Progress
    from frontrace.runs import Outcome as Outcome
    from frontrace.spaces.python_space import Categorical as Categorical
    from frontrace.spaces.python_space import Integer as Integer
    from frontrace.spaces.python_space import Ordinal as Ordinal
    from frontrace.spaces.python_space import Real as Real
    from frontrace.spaces.python_space import Space as Space
    from frontrace.studies.running import study as study
    from frontrace.table import Table as Table

_HOMES = {
    "Categorical": "spaces.python_space",
    "Integer": "spaces.python_space",
    "Ordinal": "spaces.python_space",
    "Real": "spaces.python_space",
    "Space": "spaces.python_space",
    "Tuner": "api.tuner",
    "Archive": "api.archive",
    "choose": "api.functions",
    "conditional_fronts": "api.functions",
    "import_results": "api.functions",
    "next_pair": "api.functions",
    "prefer": "api.functions",
    "read_runs": "api.functions",
    "resume": "api.functions",
    "set_score": "api.functions",
    "tune": "api.functions",
    "validate": "api.functions",
    "write_archive": "api.functions",
    "Question": "api.questions",
    "run": "api.scenarios",
    "write_example": "api.scenarios",
    "SimulatedDM": "api.standalone",
    "eaf_difference": "api.standalone",
    "rank_pairs": "api.standalone",
    "read_parameters": "api.standalone",
    "Paused": "progress",
    "Progress": "progress",
    "Outcome": "runs",
    "study": "studies.running",
    "Table": "table",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'frontrace' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"frontrace.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return ["FrontraceError", *_HOMES]
