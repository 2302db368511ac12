import shlex
import subprocess
import sys
from pathlib import Path

import pytest

SOLVER = """\
import sys
size, seed, aim = float(open(sys.argv[1]).read()), int(sys.argv[2]), float(sys.argv[4])
for x in (aim, aim / 2, seed % 10 / 10):
    print(size * x * x, -size * (1 - x) ** 2, "make", x)
"""
SCENARIO = """\
parameters = "parameters.txt"
instances = ["old.txt"]
objectives = [{ name = "cost" }, { name = "gain", maximise = true }]

[target]
command = ["solver.py", "{instance}", "{seed}", "{parameters}"]
output = "front"
solutions = true
"""


def test_from_a_tuning_to_a_decision_on_a_new_instance(cli):
    Path("solver.py").write_text(f"#!{sys.executable} -S\n{SOLVER}")
    Path("solver.py").chmod(0o755)
    Path("scenario.toml").write_text(SCENARIO)
    Path("parameters.txt").write_text('aim "--aim " c (0.2, 0.7)')
    Path("old.txt").write_text("1")
    Path("next week.txt").write_text("100")
    cli("tune", "scenario.toml", "-o", "runs.h5", "--budget", 30, "--seed", 1, "--workers", 1)
    found = cli.json("solutions", "runs.h5", "--limit", "gain", -0.3)["solutions"]
    assert found and all(each["objectives"][1] >= -0.3 for each in found)
    assert {"solution", "configuration", "instance", "seed"} <= found[0].keys()
    assert "no objective 'time'" in cli.refusal("run", "runs.h5", "old.txt", "--limit", "time", 1)
    assert "no such instance file" in cli.refusal("run", "runs.h5", "missing.txt")
    assert "unknown format" in cli.refusal("solutions", "runs.h5", "--keep", "1-1", "-o", "a.b")
    assert "No solution is kept" in cli("solutions", "runs.h5", "--kept")

    first = cli.json("run", "runs.h5", "next week.txt", "--runs", 2, "--workers", 1)["solutions"][0]
    assert first["instance"] == "next week.txt"
    assert first["objectives"][0] == pytest.approx(100 * float(first["solution"][5:]) ** 2)
    cli("solutions", "runs.h5", "--keep", "1-1", "--decide", first["id"], "--note", "fine")
    cli("solutions", "runs.h5", "--decision", "-o", "plan.txt")
    assert f"Note: fine\n\n{first['solution']}" in Path("plan.txt").read_text()
    Path("next week.txt").unlink()
    assert cli.json("changed", "runs.h5")["changed"] == []

    assert shlex.split(cli("winner", "runs.h5", "-o", "winner.sh"))[-2] == "--aim"
    assert "make" in subprocess.check_output(
        ["sh", Path("winner.sh").absolute()], cwd="/", text=True
    )
