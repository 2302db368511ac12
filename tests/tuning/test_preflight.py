import sys
import tempfile
import threading
from pathlib import Path

import pytest

import frontrace
from frontrace.errors import WorkError
from frontrace.progress import finish
from frontrace.running.resources import Resources
from frontrace.scenarios.reading import read_scenario
from frontrace.storage.access import read_archive
from frontrace.tuning.preflight import check, first_command, try_once
from projects import function_project, irace_project, lines_of, shell_project


def checked(path, workers=1):
    return finish(check(read_scenario(path), Resources(workers)))


def test_a_sound_target_needs_few_runs_and_gets_a_forecast(tmp_path):
    result = checked(
        shell_project(tmp_path, "sleep 0.05; echo $(($1 + $2))", budget=1000), workers=4
    )
    assert (len(result.trials), result.warnings) == (5, ())
    assert result.seconds >= 1000 * 0.05 / 4
    assert "4 workers" in result.forecast


@pytest.mark.parametrize(("deterministic", "warnings"), [(False, 1), (True, 0)])
def test_a_constant_cost_only_warns_about_the_seed(tmp_path, deterministic, warnings):
    result = checked(shell_project(tmp_path, "echo 1", deterministic=deterministic))
    assert sum("same result" in warning for warning in result.warnings) == warnings
    assert result.scenario.target.deterministic == deterministic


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


def test_equal_results_do_not_make_a_target_deterministic(tmp_path):
    rarely = "echo $(($2 + ($1 % 50 == 0) * 9000))"
    assert not checked(shell_project(tmp_path, rarely)).scenario.target.deterministic


OWN = "echo $(($1 + $2))"


@pytest.mark.parametrize(
    ("body", "workers"),
    [
        (f"{OWN} > ../scratch; sleep 0.3; cat ../scratch", 1),
        (f"{OWN} > ../scratch; sleep 0.3; cat ../scratch; rm ../scratch", 1),
        (f"mkdir ../lock || exit 1; sleep 0.3; rmdir ../lock; {OWN}", 1),
        (f"{OWN} > $1-$2; sleep 0.02; cat $1-$2", 4),
        (f"echo $2 >> log; echo $2 > last; {OWN}", 4),
        ("start=$(date +%s%N); sleep 0.02; echo $(($(date +%s%N) - start))", 4),
    ],
)
def test_runs_that_spoil_each_other_get_one_worker(tmp_path, body, workers):
    assert checked(shell_project(tmp_path / "project", body), workers=4).workers == workers


def test_a_scratch_file_means_one_worker_from_then_on(tmp_path):
    body = f"{OWN} > scratch; sleep 0.02; cat scratch"
    archive = tmp_path / "runs.h5"
    frontrace.tune(shell_project(tmp_path, body, budget=40), archive, workers=2)
    frontrace.resume(archive, budget=70, workers=4)
    contents = read_archive(archive)
    assert len(contents.runs) > 40
    for run in contents.runs:
        assert run.outcome.cost == run.seed + contents.configurations[run.configuration].values[0]


def test_a_target_may_be_declared_safe_to_overlap(tmp_path):
    path = shell_project(tmp_path, f"{OWN} > scratch; cat scratch", concurrent=True)
    assert checked(path, workers=4).workers == 4


def test_a_function_may_change_its_arguments(tmp_path):
    source = (
        "def run(p, instance, seed, seen):\n    seen.append(1)\n    return p.pop('x') + len(seen)\n"
    )
    (tmp_path / "greedy.py").write_text(source)
    path = function_project(tmp_path, "pass", options={"seen": []})
    path.write_text(path.read_text().replace("solver:run", "greedy:run"))
    trials = finish(check(read_scenario(path), Resources("here"))).trials
    assert [trial.outcome.cost for trial in trials[:2]] == [501, 501]


@pytest.mark.skipif(sys.platform != "linux", reason="Needs inotify.")
@pytest.mark.parametrize(
    ("file", "shared"),
    [("out", True), ("../out", True), ("out-$1", True), ("out-$1-$2-$3", False)],
)
def test_a_short_lived_scratch_file_is_seen_without_a_clash(tmp_path, file, shared):
    body = f"{OWN} > {file}; cat {file}; rm {file}; echo $1 >> ../log"
    result = checked(shell_project(tmp_path / "project", body), workers=4)
    assert result.workers == (1 if shared else 4)
    assert any("write and read" in warning for warning in result.warnings) == shared


@pytest.mark.parametrize("named", [True, False])
def test_the_files_of_other_programs_are_not_taken_for_the_targets(tmp_path, named):
    scenario, done = shell_project(tmp_path, f"sleep 0.3; {OWN}"), threading.Event()

    def scribble():
        while not done.wait(0.01):
            with (
                Path(tempfile.gettempdir(), "notes").open("wb+")
                if named
                else tempfile.TemporaryFile() as file
            ):
                file.write(b"x")
                file.seek(0)
                file.read()

    other = threading.Thread(target=scribble)
    other.start()
    try:
        assert checked(scenario, workers=4).workers == 4
    finally:
        done.set()
        other.join()
