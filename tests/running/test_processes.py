"""No process outlives its run or its executor."""

import os
import signal
import tempfile
from contextlib import closing

import psutil
import pytest

from frontrace.running.command_line import locate
from frontrace.running.local_executor import LocalExecutor
from frontrace.running.target import Call
from frontrace.runs import Status
from frontrace.scenarios.reading import read_scenario
from projects import function_project, lines_of, script, shell_project, survivors, wait_until

CALL = Call({}, [], (), 1)
DETACH = "(setsid sleep 600 &)"


def executor(path):
    return closing(LocalExecutor(read_scenario(path), 1))


@pytest.fixture
def no_subreaper(tmp_path_factory, monkeypatch):
    """Let orphans leave the workers' trees, as they do on macOS."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "sitecustomize.py").write_text(
        "from frontrace.running import process_tree\nprocess_tree.adopt_orphans = lambda: None"
    )
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)


@pytest.mark.parametrize("kind", ["command", "function"])
@pytest.mark.parametrize("timeout", [0.5, None])
def test_nothing_survives_without_a_subreaper(tmp_path, no_subreaper, kind, timeout):
    body = f"{DETACH}; (env -i timeout 60 sleep 60 &); echo > started; timeout 60 sleep 60"
    limit = {"timeout": timeout} if timeout else {}
    if kind == "command":
        path = shell_project(tmp_path, body, **limit)
    else:
        path = function_project(tmp_path, f"os.system({body!r})", **limit)
    with executor(path) as pool:
        future = pool.submit(CALL)
        wait_until((tmp_path / "started").exists)
        if timeout:
            assert future.result().status is Status.TIMEOUT
            assert not survivors(tmp_path, 3)
    assert not survivors(tmp_path, 3)


def test_a_detached_process_that_holds_the_pipes_ends_with_its_run(tmp_path):
    with executor(shell_project(tmp_path, f"{DETACH}; echo 5")) as pool:
        assert pool.submit(CALL).result().cost == 5
        assert not survivors(tmp_path, 0)


def test_a_time_out_ends_even_what_ignores_signals(tmp_path):
    body = f"trap '' TERM INT HUP; {DETACH}; sleep 600"
    with executor(shell_project(tmp_path, body, timeout=0.2)) as pool:
        assert pool.submit(CALL).result().status is Status.TIMEOUT
        assert not survivors(tmp_path, 0)


@pytest.mark.parametrize("kind", ["command", "function"])
def test_closing_ends_a_run_and_removes_its_scratch_files(tmp_path, monkeypatch, kind):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setattr(tempfile, "tempdir", None)
    body = f"{DETACH}; echo > started; sleep 600"
    if kind == "command":
        path = shell_project(tmp_path, body, command=["./solver", "{output}"])
    else:
        path = function_project(tmp_path, f"os.system({body!r})")
    with executor(path) as pool:
        future = pool.submit(CALL)
        wait_until((tmp_path / "started").exists)
    assert not survivors(tmp_path, 0)
    assert future.exception() is not None
    assert not list(scratch.iterdir())


def test_closing_does_not_wait_for_a_worker_whose_supervisor_was_killed(tmp_path):
    path = function_project(tmp_path, "os.system('echo $PPID > worker; sleep 600')")
    with executor(path) as pool:
        pool.submit(CALL)
        wait_until(lambda: lines_of(tmp_path / "worker"))
        supervisor = psutil.Process(int(lines_of(tmp_path / "worker")[0])).parent()
        os.kill(supervisor.pid, signal.SIGKILL)
        wait_until(lambda: supervisor.status() == psutil.STATUS_ZOMBIE)
    assert not survivors(tmp_path)


def test_a_python_script_needs_no_first_line_and_no_permission(tmp_path):
    (tmp_path / "plain.py").write_text("print(3)")
    with executor(shell_project(tmp_path, command=["plain.py"])) as pool:
        assert pool.submit(CALL).result().cost == 3


def test_a_program_is_sought_on_the_path_only_by_its_bare_name(tmp_path):
    local = script(tmp_path / "sh", "")
    assert locate("./sh", str(tmp_path)) == [str(local)]
    assert locate("sh", str(tmp_path)) != [str(local)]
    assert locate("./ls", str(tmp_path)) == ["./ls"]
