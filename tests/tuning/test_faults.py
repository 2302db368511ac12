"""A target's faults are outcomes: stored, ranked last, and explained."""

import json
from contextlib import closing

import pytest

import frontrace
from frontrace.configurators.protocol import Entry, Request
from frontrace.errors import WorkError
from frontrace.progress import finish
from frontrace.running import local_executor
from frontrace.running.local_executor import LocalExecutor
from frontrace.running.resources import Resources
from frontrace.running.target import Call
from frontrace.runs import Status
from frontrace.scenarios.reading import read_scenario
from frontrace.storage.access import edit_archive, read_archive
from frontrace.storage.records import Purpose
from frontrace.tuning.driver import open_driver
from frontrace_app.cli.main import main
from projects import COST, function_project, lines_of, shell_project

# What the target does; then the status, the exit status and a part of the problem.
COMMAND_FAULTS = [
    ("echo 1 2; exit 3", Status.CRASH, 3, "status 3"),
    ("kill -SEGV $$", Status.CRASH, -11, "signal 11"),
    ("echo 1 2; echo -nan 3", Status.NAN, 0, "NaN"),
    ("echo 1 -Infinity", Status.INFINITE, 0, "infinite"),
    ("echo 1 1.79769e+308", Status.INFINITE, 0, "counts as infinite"),
    ("echo 1 1e999", Status.INFINITE, 0, "infinite"),
    ("printf 'licence \\377 expired'", Status.JUNK, 0, "expired"),
    ("echo 1 2; echo 1 2 3", Status.JUNK, 0, "3 values, not 2"),
    (":", Status.EMPTY, 0, "nothing"),
    ("yes 1 2", Status.OVERFLOW, None, "128 MB"),
    ("echo 1 2", Status.OK, 0, ""),
]
FUNCTION_FAULTS = [
    ("1 / 0", Status.CRASH, 1, "ZeroDivisionError"),
    ("(_ for _ in ()).throw(OSError('\\udce9'))", Status.CRASH, 1, "OSError"),
    ("sys.exit(0)", Status.CRASH, 1, "SystemExit"),
    ("os._exit(3)", Status.CRASH, 3, "status 3"),
    ("ctypes.string_at(0)", Status.CRASH, -11, "signal 11"),
    ("[[1, np.nan]]", Status.NAN, 0, "NaN"),
    ("frontrace.Outcome(front=np.ones((1, 2)), time=np.nan)", Status.NAN, 0, "NaN"),
    ("[[1, np.inf]]", Status.INFINITE, 0, "infinite"),
    ("'oops'", Status.JUNK, 0, "oops"),
    ("[[1, 2, 3]]", Status.JUNK, 0, "3 values, not 2"),
    ("frontrace.Outcome('junk', front=np.ones(3))", Status.JUNK, 0, "reported a failure"),
    ("None", Status.EMPTY, 0, "None"),
    ("[]", Status.EMPTY, 0, "no points"),
    ("np.zeros((9_000_000, 2))", Status.OVERFLOW, 0, "128 MB"),
    ("[[1, 2]]", Status.OK, 0, ""),
]


def stored_outcomes(path, count):
    """Run the target with the seeds 0, 1, ... and return what the archive then holds."""
    archive_path = path.with_name("runs.h5")
    with edit_archive(archive_path, create=True) as archive:
        archive.update_header(scenario=read_scenario(path))
        archive.commit()
        with open_driver(archive, Resources(1)) as driver:
            requests = [Request((1, 1), Entry(0, seed)) for seed in range(count)]
            finish(driver.run_all(requests, Purpose.TOP_UP, "Running"))
    return [run.outcome for run in read_archive(archive_path).runs]


def check_faults(outcomes, faults):
    for outcome, (action, status, exit_status, problem) in zip(outcomes, faults, strict=True):
        assert outcome.status is status, action
        assert exit_status in (None, outcome.exit_status), action
        assert problem in outcome.problem, action
        assert "a warning" in outcome.log, action
        assert len(outcome.front) == (status is Status.OK), action


def test_every_fault_of_a_program_is_stored(tmp_path):
    cases = "\n".join(f"{k}) {fault[0]};;" for k, fault in enumerate(COMMAND_FAULTS))
    body = f"echo a warning >&2\ncase $1 in\n{cases}\nesac"
    path = shell_project(tmp_path, body, output="front", objectives=2)
    check_faults(stored_outcomes(path, len(COMMAND_FAULTS)), COMMAND_FAULTS)


def test_every_fault_of_a_function_is_stored(tmp_path):
    actions = [fault[0] for fault in FUNCTION_FAULTS]
    body = f"print('a warning'); return eval({actions!r}[seed])"
    path = function_project(tmp_path, body, output="front", objectives=2)
    check_faults(stored_outcomes(path, len(actions)), FUNCTION_FAULTS)


@pytest.mark.parametrize(
    ("project", "body"),
    [
        (shell_project, "echo thinking; [ $1 = 1 ] || sleep 600; echo 4"),
        (
            function_project,
            "print('thinking'); return 4 if seed else ctypes.PyDLL(None).sleep(600)",
        ),
    ],
)
def test_a_hang_is_timed_out_and_the_next_run_works(tmp_path, project, body):
    hung, after = stored_outcomes(project(tmp_path, body, timeout=0.5), 2)
    assert (hung.status, after.cost) == (Status.TIMEOUT, 4)
    assert "thinking" in hung.log


def test_a_function_that_prints_for_ever_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(local_executor, "LOG_LIMIT", 10_000)
    path = function_project(tmp_path, "while True: print('again' * 100); time.sleep(0.001)")
    (outcome,) = stored_outcomes(path, 1)
    assert outcome.status is Status.OVERFLOW
    assert "again" in outcome.log


def test_an_output_file_is_read_in_place_of_what_is_printed(tmp_path):
    body = '[ $1 = 0 ] && echo 7 > "${2#--to=}"; echo 99'
    path = shell_project(tmp_path, body, command=["./solver", "{seed}", "--to={output}"])
    written, unwritten = stored_outcomes(path, 2)
    assert (written.cost, written.log) == (7, "99")
    assert unwritten.status is Status.EMPTY
    assert "{output}" in unwritten.problem


@pytest.mark.parametrize(("retries", "cost", "calls"), [(1, None, 2), (5, 8, 3)])
def test_a_failed_run_is_retried(tmp_path, retries, cost, calls):
    body = "echo >> calls; [ $(wc -l < calls) -ge 3 ] && echo 8"
    scenario = read_scenario(shell_project(tmp_path, body, retries=retries))
    with closing(LocalExecutor(scenario, 1)) as executor:
        assert executor.submit(Call({}, [], (), 1)).result().cost == cost
    assert len(lines_of(tmp_path / "calls")) == calls


def test_a_region_that_fails_never_wins(tmp_path):
    path = shell_project(tmp_path, f"[ $2 -lt 500 ] && {{ echo 0; exit 1; }}\n{COST}", budget=200)
    result = frontrace.tune(path, tmp_path / "runs.h5", workers=2)
    assert result.failed > 0
    assert result.best["x"] >= 500


def test_a_winners_failures_are_shown(tmp_path, capsys):
    path = shell_project(tmp_path, f"[ $(( $1 % 3 )) = 0 ] && exit 1\n{COST}")
    assert main(["tune", str(path), "-o", str(tmp_path / "runs.h5")]) == 0
    assert "Warning: it failed in" in capsys.readouterr().out


def test_a_target_that_always_fails_stops_at_once(tmp_path, capsys):
    path = shell_project(tmp_path, "echo no licence >&2; exit 4")
    assert main(["tune", str(path), "-o", str(tmp_path / "runs.h5")]) == 1
    message = capsys.readouterr().err
    assert all(part in message for part in ("status 4", "Command: ./solver", "no licence"))
    assert not list(tmp_path.glob("runs.h5*"))


def test_an_outage_stops_the_tuning_and_can_be_mended(tmp_path, capsys):
    outage = "echo >> calls; [ -e mended ] || [ $(wc -l < calls) -lt 150 ] || exit 9"
    path, archive = shell_project(tmp_path, f"{outage}\n{COST}", budget=400), tmp_path / "runs.h5"
    with pytest.raises(WorkError, match=r"(?s)all failed.*status 9.*\./solver"):
        frontrace.tune(path, archive, workers=1)
    assert len(read_archive(archive).runs) < 300
    (tmp_path / "mended").touch()
    assert main(["resume", str(archive), "--retry-failed", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["failed"] == 0
    assert 350 < result["runs"] <= 400
    assert [stage.rescored for stage in read_archive(archive).stages] == [True, True]
