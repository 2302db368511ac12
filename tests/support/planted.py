"""Synthetic tunings whose parameters have known effects."""

import numpy as np
from msgspec import structs

from frontrace.objectives import Objective
from frontrace.preferences.answers import Scoring
from frontrace.progress import finish
from frontrace.running.resources import Resources
from frontrace.runs import Outcome, Status
from frontrace.scenarios.scenario import Instance, Scenario, TargetSettings, TuningSettings
from frontrace.spaces.parameter_file import parse_parameters
from frontrace.storage.access import edit_archive, read_archive
from frontrace.storage.records import Purpose, Race, Run, Stage
from frontrace.tuning import starting as tuning
from projects import function_project

PARAMETERS = """
idle "--idle " r (0, 1)
minor "--minor " r (0, 1)
mode "--mode " c ("<b>x", "=1+1")
child "--child " i (1, 100) | mode == "=1+1"
major "--major " r (0, 1)
"""
BASELINE = {"idle": 0.5, "minor": 1.0, "mode": "<b>x", "major": 1.0}
COST = (
    "p = parameters; assert p['idle'] < 0.9, '<i>too idle'; "
    "noise = np.random.default_rng([seed, int(1e4 * p['idle'])]).normal(0, 0.1); "
    "return 10 * p['major'] + 4 * p['minor'] + (p['mode'] == '<b>x') + noise"
)


def planted_tuning(folder):
    """Tune a real target where `major` matters most, then `minor`, then `mode`."""
    scenario = tuning.load_scenario(function_project(folder, COST, parameters=PARAMETERS), 400)
    scenario = structs.replace(scenario, initial=(BASELINE,))
    finish(tuning.tune(scenario, folder / "runs.h5", Resources(1)))
    return folder / "runs.h5"


def made_up_tuning(path, parameters, runs, output="cost"):
    """Write ten runs for each random configuration. Only the first parameter has an effect."""
    random = np.random.default_rng(0)
    text = "".join(f'p{k} "--p{k} " r (0, 1)\n' for k in range(parameters))
    objectives = (Objective("<b>x"), Objective("=1+1"))[: ("cost", "trace", "front").index(output)]
    scenario = Scenario(
        folder=str(path.parent),
        parameters=text,
        target=TargetSettings(command=("./solver", "{parameters}"), output=output),
        tuning=TuningSettings(method="race", budget=runs, seed=1),
        objectives=objectives,
        instances=tuple(Instance(name=f"i{k}", words=()) for k in range(5)),
    )
    space, levels = parse_parameters(text), {}
    with edit_archive(path, create=True) as archive:
        archive.update_header(scenario=scenario, objectives=objectives)
        instances = [archive.instance(instance.name) for instance in scenario.instances]
        archive.add("stages", Stage(runs, Scoring(), 0, True, "The budget is spent."))
        for order in range(runs):
            if order % 10 == 0:
                values = space.from_unit(random.random(parameters).tolist())
                number = archive.configuration("", values)
                levels[number] = values[0]
            level = levels[number] + random.normal(0, 0.05)
            x = np.sort(random.random(20))
            points = np.column_stack([x, level + 1 - x])
            outcome = Outcome(**{output: level if output == "cost" else points})
            if order % 97 == 96:
                outcome = Outcome(Status.CRASH, problem="It crashed.", log="<script>boom</script>")
            place = number, instances[order % 5], order % 10
            archive.add("runs", Run(*place, Purpose.TUNING, outcome, 0, order))
        elites = tuple(sorted(levels, key=levels.get)[:3])
        archive.add("races", Race(0, tuple(levels), "", elites, runs))
    return read_archive(path)
