import pytest

from frontrace.errors import WorkError
from frontrace.scenarios.reading import read_scenario
from frontrace.workflows.preflight import check, first_command, try_once
from frontrace.workflows.progress import finish
from frontrace.workflows.resources import Resources
from projects import function_project, irace_project, lines_of, shell_project


def checked(path, workers=1):
    return finish(check(read_scenario(path), Resources(workers)))


def test_a_sound_target_needs_two_runs_and_gets_a_forecast(tmp_path):
    result = checked(shell_project(tmp_path, "sleep 0.05; echo $1", budget=1000), workers=4)
    assert (len(result.trials), result.warnings) == (2, ())
    assert result.seconds >= 1000 * 0.05 / 4
    assert "4 workers" in result.forecast


@pytest.mark.parametrize(("deterministic", "warnings"), [(False, 1), (True, 0)])
def test_ignoring_the_seed_only_warns(tmp_path, deterministic, warnings):
    result = checked(shell_project(tmp_path, "echo 1", deterministic=deterministic))
    assert sum("same result" in warning for warning in result.warnings) == warnings


def test_one_failing_configuration_only_warns(tmp_path):
    result = checked(shell_project(tmp_path, "[ $2 = 500 ] && exit 1; echo $1"))
    assert result.warnings == ("1 of 3 runs failed. It exited with status 1.",)


def test_it_gives_up_only_after_several_different_configurations(tmp_path):
    with pytest.raises(WorkError, match="all 10 configurations"):
        checked(shell_project(tmp_path, "echo $2 $3 >> calls; exit 1"))
    assert len(set(lines_of(tmp_path / "calls"))) == 10


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda solver: solver.unlink(), "neither in"),
        (lambda solver: solver.chmod(0o644), "chmod"),
        (lambda solver: solver.write_bytes(b"#!/bin/sh\r\necho 1\r\n"), "CRLF"),
    ],
)
def test_a_program_that_cannot_start_is_explained(tmp_path, spoil, advice):
    scenario = read_scenario(shell_project(tmp_path))
    spoil(tmp_path / "solver")
    trial = finish(try_once(scenario))
    assert advice in trial.reading
    assert trial.command == first_command(scenario) == "./solver 1234567 500 500"


def test_a_function_that_cannot_be_imported_is_explained(tmp_path):
    with pytest.raises(WorkError, match="SyntaxError"):
        checked(function_project(tmp_path, "return ("))


@pytest.mark.parametrize(
    ("runner", "output"),
    [("echo $3 2", "cost"), ("echo $3 2; [ $5 = 500 ] || echo 1 $3", "front")],
)
def test_a_front_of_one_point_is_told_from_a_cost_and_a_time(tmp_path, runner, output):
    assert checked(irace_project(tmp_path, runner)).scenario.target.output == output
