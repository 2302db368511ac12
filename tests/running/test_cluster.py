import json
import os
import signal
import socket
import subprocess
import sys

import pytest

import frontrace
from clusters import loopback_cluster
from frontrace.storage.access import read_archive
from projects import COST, history, lines_of, script, shell_project, start, survivors, wait_until

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    with loopback_cluster(2) as cluster:
        yield cluster


def test_a_cluster_gives_the_local_result_even_when_a_worker_is_killed(cluster, tmp_path):
    hang_once = "echo >> calls; [ $(wc -l < calls) -ge 30 ] && mkdir hung 2>/dev/null && sleep 600"
    scenario = shell_project(tmp_path, f"{hang_once}\n{COST}")
    with distributed.Client(cluster) as client:
        victims = client.run(os.getpid).values()
    address = cluster.scheduler_address
    tuning = start(tmp_path, "tune", scenario, "-o", "far.h5", "--scheduler", address, "--json")
    wait_until((tmp_path / "hung").exists, 120)
    for pid in victims:
        os.kill(pid, signal.SIGKILL)
    assert json.loads(tuning.communicate(timeout=200)[0])["failed"] == 0
    frontrace.tune(scenario, tmp_path / "near.h5")
    assert history(read_archive(tmp_path / "far.h5")) == history(read_archive(tmp_path / "near.h5"))
    assert not survivors(tmp_path)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_ending_a_tuning_ends_its_runs_on_the_cluster(cluster, tmp_path, how):
    scenario = shell_project(tmp_path, "echo >> calls; sleep 600")
    tuning = start(
        tmp_path, "tune", scenario, "-o", "a.h5", "--scheduler", cluster.scheduler_address
    )
    wait_until(lambda: lines_of(tmp_path / "calls"), 120)
    tuning.send_signal(how)
    tuning.communicate(timeout=60)
    assert not survivors(tmp_path, 30)


def mock_batch_system(tmp_path, system, submit, cancel):
    """Return an environment in which jobs are processes of this machine."""
    script(
        tmp_path / "bin" / submit,
        'cp "$1" job-$$; setsid sh job-$$ >log 2>&1 </dev/null &\necho $!',
    )
    script(tmp_path / "bin" / cancel, "kill -- -$1")
    settings = {
        "cores": 2,
        "processes": 1,
        "memory": "2GB",
        "python": sys.executable,
        "shared-temp-directory": str(tmp_path),
        "scheduler-options": {"host": "127.0.0.1"},
        "worker-extra-args": [
            "--host 127.0.0.1",
            "--no-dashboard",
            "--dashboard-address 127.0.0.1:0",
        ],
    }
    (tmp_path / "dask.json").write_text(json.dumps({"jobqueue": {system: settings}}))
    return os.environ | {
        "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}",
        "DASK_CONFIG": str(tmp_path / "dask.json"),
    }


@pytest.mark.parametrize(
    ("system", "submit", "cancel"),
    [("slurm", "sbatch", "scancel"), ("pbs", "qsub", "qdel"), ("sge", "qsub", "qdel")],
)
def test_workers_start_through_a_mock_batch_system(tmp_path, system, submit, cancel):
    environment = mock_batch_system(tmp_path, system, submit, cancel)
    words = ["tune", shell_project(tmp_path, budget=30), "-o", "a.h5", "--json", "--workers", 2]
    out, err = start(tmp_path, *words, "--scheduler", system, env=environment).communicate(
        timeout=200
    )
    assert out, err
    assert json.loads(out)["failed"] == 0
    [job] = tmp_path.glob("job-*")
    assert "tls://127.0.0.1" in job.read_text()
    assert not survivors(tmp_path, 30)


def test_a_batch_system_works_from_any_thread_and_leaves_ctrl_c_alone(tmp_path):
    program = """if True:
        import signal, sys, frontrace
        from concurrent.futures import ThreadPoolExecutor
        handler = signal.getsignal(signal.SIGINT)
        options = {"scheduler": "slurm", "workers": 2}
        tuning = ThreadPoolExecutor().submit(frontrace.tune, sys.argv[1], "a.h5", **options)
        print(tuning.result().failed, signal.getsignal(signal.SIGINT) is handler)
    """
    environment = mock_batch_system(tmp_path, "slurm", "sbatch", "scancel")
    words = [sys.executable, "-c", program, shell_project(tmp_path, budget=30)]
    assert subprocess.check_output(words, cwd=tmp_path, env=environment, timeout=200) == b"0 True\n"


def test_a_scheduler_that_does_not_answer_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("frontrace.running.cluster_connection._CONNECT_SECONDS", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(frontrace.FrontraceError, match="Cannot use the scheduler"):
            frontrace.tune(shell_project(tmp_path), tmp_path / "a.h5", scheduler=address)
    assert not (tmp_path / "a.h5").exists()
