"""However a tuning is cut off, it resumes to where an unbroken one ends."""

import os
import resource
import signal

import pytest
from benchmarks import kills
from msgspec import structs

import frontrace
from frontrace.errors import InputError
from frontrace.progress import Paused, finish
from frontrace.running.resources import Resources
from frontrace.storage.access import edit_archive, read_archive
from frontrace.tuning import starting as tuning
from projects import COST, history, lines_of, shell_project, start, survivors, wait_until

# While the file `gate` exists, the 70th call and all later ones wait.
GATED = f"""echo >> calls
while [ -e gate ] && [ $(wc -l < calls) -ge 70 ]; do sleep 0.01; done
{COST}"""


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    frontrace.tune(shell_project(folder), folder / "runs.h5", workers=1)
    return history(read_archive(folder / "runs.h5"))


@pytest.fixture
def gated(tmp_path):
    (tmp_path / "gate").touch()
    return shell_project(tmp_path, GATED)


def at_gate(folder):
    return len(lines_of(folder / "calls")) >= 70


def resumed(folder):
    (folder / "gate").unlink(missing_ok=True)
    frontrace.resume(folder / "runs.h5", workers=2)
    assert [path.name for path in folder.glob("runs.h5*")] == ["runs.h5"]
    return history(read_archive(folder / "runs.h5"))


def stop_at_gate(path):
    work = tuning.tune(tuning.load_scenario(path), path.with_name("runs.h5"), Resources(1))
    while next(work).done < 67:
        pass
    work.close()


def test_random_kills(tmp_path):
    assert kills.trial(tmp_path, kills=3, budget=100, seed=1)["kills"] == 3


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -15), (signal.SIGKILL, -9)]
)
def test_a_signal_while_others_read_and_try_to_write(gated, tmp_path, unbroken, number, status):
    archive = tmp_path / "runs.h5"
    process = start(tmp_path, "tune", gated, "-o", archive, "--workers", 1)
    try:
        wait_until(lambda: archive.exists() and len(read_archive(archive).runs) == 67)
        with pytest.raises(InputError, match="another Frontrace is writing"):
            frontrace.resume(archive)
    finally:
        os.killpg(process.pid, number)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == status
    assert not survivors(tmp_path)
    assert len(read_archive(archive).runs) == 67
    assert resumed(tmp_path) == unbroken
    assert len(lines_of(tmp_path / "calls")) <= 2 + len(unbroken[0]) + 1  # Pre-flight, one cut off.


@pytest.mark.parametrize("lifted", [False, True])
def test_a_pause_lets_the_runs_under_way_finish(gated, tmp_path, unbroken, lifted):
    resources, reports = Resources(2), []

    def observe(progress):
        if at_gate(tmp_path):
            reports.append(progress)
        if len(reports) == 1:
            resources.pause.set()
        if len(reports) == 4:
            if lifted:
                resources.pause.clear()
            (tmp_path / "gate").unlink()

    with pytest.raises(Paused):
        finish(tuning.tune(tuning.load_scenario(gated), tmp_path / "runs.h5", resources), observe)
    assert resumed(tmp_path) == unbroken
    assert len(lines_of(tmp_path / "calls")) == 2 + len(unbroken[0])


def test_a_full_disk_stops_the_tuning_and_loses_nothing(tmp_path, unbroken):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    path = shell_project(tmp_path, f"sleep 0.002; {COST}")
    process = start(tmp_path, "tune", path, "-o", "runs.h5", "--workers", 1, preexec_fn=limit)
    message = process.communicate()[1]
    assert process.returncode == 1
    assert "Free some disk space" in message
    assert read_archive(tmp_path / "runs.h5").runs
    assert resumed(tmp_path) == unbroken


def test_a_replay_that_diverges_keeps_its_runs_its_races_and_its_budget(gated, tmp_path):
    stop_at_gate(gated)
    with edit_archive(tmp_path / "runs.h5") as archive:  # As if a newer version sampled otherwise.
        scenario = archive.header.scenario
        reseeded = structs.replace(scenario.tuning, seed=2)
        archive.update_header(scenario=structs.replace(scenario, tuning=reseeded))
    before = history(archive.contents)
    runs, _, races, verdicts, stages = resumed(tmp_path)
    assert len(stages) == 2
    assert len(before[0]) < len(runs) <= 120
    for old, new in ((before[0], runs), (before[2], races), (before[3], verdicts)):
        assert old and new[: len(old)] == old
