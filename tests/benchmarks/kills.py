"""Kill tunings at random moments, resume them, and compare each with an unbroken one.

A third of the kills each fall anywhere in the process's life, just after its target has run, and
while the HDF5 file is being written. A run counts as finished once it has been reported.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from frontrace.storage.access import read_archive
from projects import COST, history, lines_of, shell_project, survivors

WORKERS = 2
# The target logs each call, prints a solution, and detaches a process that outlives it.
TARGET = f'echo "$*" >> calls\nsetsid sleep 600 > /dev/null 2>&1 &\n{COST} plan $*'
TUNER = f"""
import os, frontrace
def report(progress):
    os.write(1, b"%d\\n" % progress.done)
if os.path.exists("runs.h5"):
    frontrace.resume("runs.h5", workers={WORKERS}, progress=report)
else:
    frontrace.tune("scenario.toml", "runs.h5", workers={WORKERS}, progress=report)
"""


def project(folder, budget):
    scenario = shell_project(folder, TARGET, budget=budget, output="cost")
    scenario.write_text(scenario.read_text().replace("[target]", "[target]\nsolutions = true"))
    return folder


def launch(folder):
    return subprocess.Popen([sys.executable, "-c", TUNER], cwd=folder, stdout=subprocess.PIPE)


def kill_once(folder, moment, duration, chance):
    """Return whether the tuning was killed before its end, and how many runs it had reported."""
    calls, saving = folder / "calls", folder / "runs.h5.saving"
    saving.unlink(missing_ok=True)
    wanted = len(lines_of(calls)) + chance.randint(1, 60)
    deadline = time.monotonic() + chance.uniform(0, duration)
    is_due = {
        "anywhere": lambda: time.monotonic() > deadline,
        "running": lambda: len(lines_of(calls)) >= wanted,
        "folding": saving.exists,
    }[moment]
    process = launch(folder)
    while process.poll() is None and not is_due():
        time.sleep(0.001)
    time.sleep(chance.uniform(0, 0.02))
    process.kill()
    reported = max(map(int, process.communicate()[0].split()), default=0)
    assert process.returncode in (0, -9), "the tuning failed"
    return process.returncode != 0, reported


def trial(root, kills, budget, seed):
    """Return counts of what happened. Any broken promise is an AssertionError."""
    chance, counts = random.Random(seed), Counter()
    project(root / "unbroken", budget)
    began = time.monotonic()
    launch(root / "unbroken").communicate()
    duration = time.monotonic() - began
    expected = history(read_archive(root / "unbroken" / "runs.h5"))
    while counts["kills"] < kills:
        counts["tunings"] += 1
        folder = project(root / str(counts["tunings"]), budget)
        archive, saved, killed = folder / "runs.h5", 0, True
        for _ in range(min(4, kills - counts["kills"])):
            moment = ("running", "anywhere", "folding")[counts["kills"] % 3]
            killed, reported = kill_once(folder, moment, duration, chance)
            counts["kills"] += killed
            counts["kills in a fold"] += (folder / "runs.h5.saving").exists()
            counts["kills before the archive existed"] += not archive.exists()
            assert not survivors(folder), "a process survived"
            before, saved = saved, len(read_archive(archive).runs) if archive.exists() else 0
            assert saved >= max(before, reported), "a finished run was lost"
            if not killed:
                break
        launch(folder).communicate()
        assert history(read_archive(archive)) == expected, "it ended elsewhere"
        assert [path.name for path in folder.glob("runs.h5*")] == ["runs.h5"], "files were left"
        for run in read_archive(archive).runs:
            assert run.outcome.solution(0).startswith(f"plan {run.seed} "), "a solution was lost"
        seeds = {str(run.seed) for run in read_archive(archive).runs}  # Pre-flight has others.
        calls = [call for call in lines_of(folder / "calls") if call.split()[0] in seeds]
        counts["runs"] += len(expected[0])
        counts["runs that the target saw again"] += len(calls) - len(expected[0])
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--budget", type=int, default=150)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        counts = trial(Path(root).resolve(), arguments.kills, arguments.budget, arguments.seed)
    for name, count in counts.items():
        print(f"{count:6} {name}")
    print("No run was lost, no archive was unreadable, no process survived, and all ended alike.")


if __name__ == "__main__":
    main()
