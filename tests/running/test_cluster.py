import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from unittest.mock import patch

import pytest
from msgspec import structs

import frontrace
from clusters import loopback_cluster
from frontrace.running.cluster.checks import Reference
from frontrace.running.cluster.connection import connect
from frontrace.running.cluster.jobs import BatchJobs
from frontrace.running.resources import Resources
from frontrace.running.target import Call
from frontrace.scenarios.reading import read_scenario
from frontrace.scenarios.scenario import Instance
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


@pytest.mark.parametrize("crash", ["exit 3", "kill -9 $$"])
def test_a_crash_counts_though_its_repeat_succeeds(cluster, tmp_path, monkeypatch, crash):
    monkeypatch.setattr("frontrace.running.cluster.executor._DYING_SECONDS", 0)
    scenario = read_scenario(shell_project(tmp_path, f"mkdir crashed && {crash}; echo 5"))
    with closing(Resources(2, cluster.scheduler_address).executor(scenario)) as executor:
        outcomes = [executor.submit(Call({}, [], (), seed)).result() for seed in range(2)]
    assert [(each.status, each.cost) for each in outcomes] == [("crash", None), ("ok", 5)]


def mock_batch_system(tmp_path, system, submit, cancel, **settings):
    """Return an environment in which jobs are processes of this machine."""
    script(
        tmp_path / "bin" / submit,
        'cp "$1" job-$$; setsid sh job-$$ >log 2>&1 </dev/null &\necho $!',
    )
    script(tmp_path / "bin" / cancel, "for job; do kill -TERM -$job; done")
    listing = "for job; do :; done; ps -o stat= -p $job | grep -v Z || echo Invalid job id"
    for query in ("squeue", "qstat"):
        script(tmp_path / "bin" / query, listing)
    settings |= {
        "cores": 2,
        "processes": 1,
        "memory": "2GB",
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
    [("pbs", "qsub", "qdel"), ("sge", "qsub", "qdel")],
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


def test_a_job_that_ends_is_replaced_and_the_result_is_the_local_one(tmp_path):
    # As at a time limit, the target is signalled first. It has a wrong answer ready for that.
    end_job = 'trap "echo 0; exit 1" TERM; kill -TERM -$JOB $$; sleep 600'
    once = '[ -n "$JOB" ] && echo >> calls && [ $(wc -l < calls) -ge 15 ] && mkdir ended'
    scenario = shell_project(tmp_path, f"{once} && {{ {end_job}; }}\n{COST}", budget=30)
    prologue = {"job-script-prologue": ["export JOB=$$"]}
    environment = mock_batch_system(tmp_path, "slurm", "sbatch", "scancel", **prologue)
    words = ["tune", scenario, "-o", "far.h5", "--json", "--workers", 2, "--scheduler", "slurm"]
    out, err = start(tmp_path, *words, env=environment).communicate(timeout=200)
    assert out, err
    assert len(list(tmp_path.glob("job-*"))) == 2
    frontrace.tune(scenario, tmp_path / "near.h5")
    assert history(read_archive(tmp_path / "far.h5")) == history(read_archive(tmp_path / "near.h5"))


@pytest.mark.parametrize(
    ("submit", "prologue", "quoted"),
    [
        ("echo 'error: invalid partition' >&2; exit 1", "", "invalid partition"),
        ("", "echo no module gcc; exit 1", "no module gcc"),
        ("", "echo loading; kill -9 $$", "loading"),
        ("echo $$", "", "left no log"),
    ],
)
def test_jobs_that_are_refused_or_die_at_the_start_are_quoted(
    tmp_path, monkeypatch, submit, prologue, quoted
):
    with patch("signal.signal"):
        import dask_jobqueue  # noqa: F401  Its defaults must be there before they are overridden.
    import dask

    settings = {"job-script-prologue": [prologue]}
    environment = mock_batch_system(tmp_path, "slurm", "sbatch", "scancel", **settings)
    if submit:
        script(tmp_path / "bin" / "sbatch", submit)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", environment["PATH"])
    monkeypatch.setattr("frontrace.running.cluster.jobs._QUERY_SECONDS", (0, 0))
    settings = json.loads((tmp_path / "dask.json").read_text())["jobqueue"]["slurm"]
    with (
        dask.config.set({f"jobqueue.slurm.{key}": value for key, value in settings.items()}),
        closing(BatchJobs("slurm", print)) as jobs,
        pytest.raises(frontrace.FrontraceError, match=quoted),
    ):
        wait_until(lambda: jobs.tend(2, []))
    assert not list(tmp_path.glob(".frontrace-*"))


@pytest.mark.parametrize(
    ("command", "theirs", "why"),
    [
        (["mysolver"], None, "it lacks mysolver"),
        (["mysolver"], "echo 7", "its mysolver differs"),
        (["./solver"], "echo no libfoo >&2; exit 127", "no libfoo"),
    ],
)
def test_a_bad_worker_is_dropped_and_named(
    cluster, tmp_path, monkeypatch, caplog, command, theirs, why
):
    script(tmp_path / "good" / "mysolver", "echo 5")
    if theirs:
        script(tmp_path / "bad" / "mysolver", theirs)
    scenario = read_scenario(shell_project(tmp_path, "mysolver", command=command))
    monkeypatch.setenv("PATH", str(tmp_path / "good"), prepend=os.pathsep)
    with distributed.Client(cluster) as client:
        client.wait_for_workers(2)
        bad, good = client.nthreads()
        for worker, folder in ((bad, "bad"), (good, "good")):
            path = f"{tmp_path / folder}:{os.defpath}"
            client.run(lambda path=path: os.environ.update(PATH=path), workers=[worker])
    with closing(Resources(2, cluster.scheduler_address).executor(scenario)) as executor:
        while not (notes := [r.message for r in caplog.records if r.name == "frontrace"]):
            runs = [executor.submit(Call({}, [], (), seed)) for seed in range(4)]
            assert [run.result().cost for run in runs] == [5] * 4
    connect(cluster.scheduler_address).close()
    [note] = notes
    assert bad in note
    assert why in note


def test_a_worker_needs_the_same_instances_and_files_but_not_the_same_outputs(tmp_path):
    for name in ("a.txt", "b.txt", "settings.ini", "out.txt"):
        (tmp_path / name).write_text(name)
    command = ["./solver", "{instance}", "settings.ini", "out.txt"]
    scenario = read_scenario(shell_project(tmp_path, command=command))
    instances = tuple(Instance(name=name, words=(name,)) for name in ("a.txt", "b.txt"))
    reference = Reference(structs.replace(scenario, instances=instances))
    needs = reference.needs(reference.owners(("a.txt",)))
    (tmp_path / "b.txt").unlink()
    (tmp_path / "out.txt").write_text("written by a run")
    os.utime(tmp_path / "out.txt", (time.time() + 1,) * 2)
    assert not reference.objection(needs, needs.unmet())
    for name in ("a.txt", "settings.ini"):
        theirs = replace(needs, files=needs.files | {str(tmp_path / name): "another digest"})
        assert f"{name} differs" in reference.objection(theirs, theirs.unmet())
    assert "frontrace" in replace(needs, packages={"frontrace": "0.0"}).unmet()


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
    monkeypatch.setattr("frontrace.running.cluster.connection._CONNECT_SECONDS", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(frontrace.FrontraceError, match="Cannot use the scheduler"):
            frontrace.tune(shell_project(tmp_path), tmp_path / "a.h5", scheduler=address)
    assert not (tmp_path / "a.h5").exists()
