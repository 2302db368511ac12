"""Archives of traces to test with."""

import numpy as np

from frontrace.editing.importing import add_results
from frontrace.formats.results import ImportedRun, Results
from frontrace.objectives import Objective
from frontrace.runs import Outcome

# A synthetic target: the longer it waits for its one improvement, the larger that is.
_SOLVER = """import numpy as np

def run(parameters, instance, seed):
    patience, noise = parameters["patience"], np.random.default_rng(seed).random(2)
    return [(1, 100), (patience + round(3 * noise[0]), 60 - patience / 2 + noise[1])]
"""
_SCENARIO = '''parameters = """
patience "" i (2, 90)
"""
initial = [{ patience = 5 }, { patience = 80 }]

[target]
function = "solver:run"
output = "trace"

[metric]
horizon = 100

[tuning]
budget = 100
seed = 1
workers = 1
method = "race"
'''


def patient_project(folder):
    """Write a scenario in which waiting longer gives a better result, and return its path."""
    (folder / "solver.py").write_text(_SOLVER)
    (folder / "scenario.toml").write_text(_SCENARIO)
    return folder / "scenario.toml"


def archive_of(path, traces, maximise=False):
    """Import {configuration: [trace, ...]}, and return the archive's contents."""
    runs = tuple(
        ImportedRun(name, "", Outcome(front=trace[-1:, 1:], trace=trace))
        for name, each in traces.items()
        for trace in (np.array(rows, float) for rows in each)
    )
    objectives = tuple(Objective(f"f{k + 1}", maximise) for k in range(runs[0].front.shape[1]))
    return add_results(path, Results(objectives, runs))[0]
