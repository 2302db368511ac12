import tomllib

import pytest
from msgspec.structs import replace

from frontrace.errors import InputError
from frontrace.objectives import Objective
from frontrace.scenarios.instances import distinct, list_instances, read_instance_list
from frontrace.scenarios.reading import read_scenario
from frontrace.scenarios.scenario import Capping, Instance, Scenario, TargetSettings, TuningSettings
from frontrace.scenarios.writing import write_scenario


@pytest.fixture
def scenario(project):
    instances = list_instances(project / "train")
    return Scenario(
        folder=str(project),
        parameters=(project / "parameters.txt").read_text(),
        target=TargetSettings(command=("./solver", 'a "b" \\', "{bound}", "{parameters}")),
        tuning=TuningSettings(budget=100, seed=0, bound=5, capping=Capping()),
        objectives=(Objective("coût"), Objective("profit", maximise=True, ref=0)),
        instances=instances,
        test_instances=distinct(list_instances(project / "test"), instances),
        initial=({"kind": "x", "size": None, "rate": 0.5},),
    )


def test_the_file_is_tidy(scenario, project):
    write_scenario(scenario, project / "scenario.toml")
    assert tomllib.loads((project / "scenario.toml").read_text(encoding="utf-8")) == {
        "parameters": "parameters.txt",
        "instances": "train",
        "test_instances": "test",
        "objectives": [{"name": "coût"}, {"name": "profit", "maximise": True, "ref": 0}],
        "initial": [{"kind": "x", "rate": 0.5}],
        "target": {"command": list(scenario.target.command)},
        "tuning": {"budget": 100, "seed": 0, "bound": 5, "capping": {}},
    }


@pytest.mark.parametrize("place", ["scenario.toml", "new/folder/s.toml", "../other/s.toml"])
def test_round_trips(scenario, project, place):
    function = TargetSettings(function="a.b:c", options={"n": 3, "t": {"u": [1]}}, output="front")
    listings = [
        scenario.instances[1:],
        read_instance_list(project / "list.txt"),
        read_instance_list(project / "list.txt", project / "train"),
        (Instance(name="first", words=("1",)),),
        (),
    ]
    others = [replace(scenario, instances=each, test_instances=()) for each in listings]
    for each in [scenario, replace(scenario, target=function), *others]:
        write_scenario(each, project / place)
        assert read_scenario(project / place) == each


def test_another_parameter_file_is_never_overwritten(scenario, project):
    changed = replace(scenario, parameters='a "" i (1, 2)\n', initial=())
    for _ in range(2):
        write_scenario(changed, project / "scenario.toml")
    assert (project / "parameters.txt").read_text() == scenario.parameters
    assert len(list(project.glob("parameters*"))) == 2
    assert read_scenario(project) == changed


@pytest.mark.parametrize("place", ["scenario.txt", "list.txt/scenario.toml"])
def test_unusable_places_are_refused(scenario, project, place):
    with pytest.raises(InputError, match="scenario"):
        write_scenario(scenario, project / place)
