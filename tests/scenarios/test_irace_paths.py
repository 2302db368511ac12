"""Projects that irace is started in from another folder than the scenario's."""

import pytest

from frontrace.errors import InputError
from frontrace.scenarios.reading import read_scenario


@pytest.fixture
def nested(project, monkeypatch):
    (project / "qap").mkdir()
    (project / "qap" / "scenario.txt").write_text('trainInstancesDir = "../train"\n')
    monkeypatch.chdir(project)
    return project


def test_default_paths_are_sought_in_the_working_directory(nested):
    scenario = read_scenario("qap/scenario.txt")
    assert scenario.target.command[0] == str(nested / "target-runner")
    assert scenario.folder == str(nested)
    assert any(note.startswith("targetRunner is") for note in scenario.notes)


def test_files_beside_the_scenario_come_first_with_a_note(nested):
    (nested / "qap" / "target-runner").touch()
    scenario = read_scenario("qap/scenario.txt")
    assert scenario.target.command[0] == str(nested / "qap" / "target-runner")
    assert any("give --target-runner" in note for note in scenario.notes)


def test_the_command_line_replaces_the_file(nested):
    (nested / "qap" / "arena").mkdir()
    paths = {"execDir": "arena", "trainInstancesDir": "test", "targetRunner": "list.txt"}
    scenario = read_scenario("qap/scenario.txt", irace_paths=paths)
    assert scenario.folder == str(nested / "arena")
    assert scenario.target.command[0] == str(nested / "list.txt")
    assert [each.words for each in scenario.instances] == [(str(nested / "test" / "B.dat"),)]
    with pytest.raises(InputError, match="--exec-dir: there is no folder"):
        read_scenario("qap/scenario.txt", irace_paths={"execDir": "absent"})
    with pytest.raises(InputError, match="--exec-dir is for irace's"):
        read_scenario("scenario.toml", irace_paths={"execDir": "arena"})


def test_a_column_of_remarks_is_ignored_but_a_misspelt_parameter_is_not(nested):
    paths = {"configurationsFile": "start.csv"}
    (nested / "start.csv").write_text("kind,rate,Remarks\nx,0.5,our default\nx,0.7\n")
    scenario = read_scenario("qap/scenario.txt", irace_paths=paths)
    assert [each["rate"] for each in scenario.initial] == [0.5, 0.7]
    assert "'Remarks' is no parameter" in scenario.notes[-1]
    (nested / "start.csv").write_text("kind,rate,sise\nx,0.5,\n")
    with pytest.raises(InputError, match="Did you mean 'size'"):
        read_scenario("qap/scenario.txt", irace_paths=paths)
