"""Small projects whose targets are real processes, and ways to look at what they leave behind."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import tomli_w

FRONTRACE = [sys.executable, "-m", "frontrace_app"]
PARAMETERS = 'x "" i (0, 1000)\ny "" i (0, 1000)\n'
# A shell target is given its seed, x and y. This cost is lowest at (300, 700), with some noise.
COST = "echo $(( ($2 - 300) * ($2 - 300) + ($3 - 700) * ($3 - 700) + ($1 + $2 * 7919) % 20011 ))"


def script(path, body):
    """Write an executable shell script."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n", encoding="utf-8")
    path.chmod(0o755)
    return path


def shell_project(folder, body=COST, **settings):
    """Write a scenario whose target is a shell script, and return its path."""
    script(folder / "solver", body)
    command = settings.pop("command", ["./solver", "{seed}", "{parameters}"])
    return _scenario(folder, command=command, **settings)


def function_project(folder, body, **settings):
    """Write a scenario whose target is a Python function with this one-line body."""
    folder.mkdir(parents=True, exist_ok=True)
    imports = "import ctypes, os, subprocess, sys, time\nimport numpy as np\nimport frontrace\n"
    source = f"{imports}def run(parameters, instance, seed):\n    {body}\n"
    (folder / "solver.py").write_text(source, encoding="utf-8")
    return _scenario(folder, function="solver:run", **settings)


def _scenario(folder, parameters=PARAMETERS, budget=120, objectives=0, **target):
    (folder / "parameters.txt").write_text(parameters, encoding="utf-8")
    document = {
        "parameters": "parameters.txt",
        "objectives": [{"name": f"f{k + 1}"} for k in range(objectives)],
        "target": {"output": "cost"} | target,
        "tuning": {"budget": budget, "seed": 1, "method": "race"},
    }
    (folder / "scenario.toml").write_text(tomli_w.dumps(document), encoding="utf-8")
    return folder / "scenario.toml"


def irace_project(folder, runner, *options, parameters=PARAMETERS):
    """Write an irace project with three training instances. Options are lines of its scenario."""
    script(folder / "target-runner", runner)
    (folder / "parameters.txt").write_text(parameters, encoding="utf-8")
    (folder / "Instances").mkdir()
    for number in (1, 2, 3):
        (folder / "Instances" / f"{number}.txt").write_text(f"{number}\n")
    lines = ['trainInstancesDir = "./Instances"', "maxExperiments = 100", "seed = 1", *options]
    (folder / "scenario.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder / "scenario.txt"


def history(contents):
    """Return all that a tuning decided and measured, apart from timings."""
    runs = sorted(
        (r.stage, r.order, r.purpose, r.configuration, r.instance, r.seed, r.outcome.cost)
        for r in contents.runs
    )
    return runs, contents.configurations, contents.races, contents.verdicts, contents.stages


def start(folder, *words, **options):
    """Start the command line in a folder, in a session of its own."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    command = [*FRONTRACE, *map(str, words)]
    return subprocess.Popen(command, cwd=folder, start_new_session=True, **options)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)


def survivors(folder, seconds=10):
    """Return the processes that are still working in a folder after some time."""
    deadline = time.monotonic() + seconds
    while True:
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if Path(process.cwd()).is_relative_to(folder):
                    found.append(process.cmdline())
        if not found or time.monotonic() > deadline:
            return found
        time.sleep(0.02)


def lines_of(path):
    return path.read_text(encoding="utf-8").splitlines() if path.exists() else []
