"""Time reports, exports and explanations of synthetic archives, each in a fresh process."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from planted import made_up_tuning
from projects import FRONTRACE


def measure(label, *words):
    began, before = time.perf_counter(), sum(psutil.Process().cpu_times()[2:4])
    subprocess.run([*FRONTRACE, *map(str, words)], check=True, stdout=subprocess.DEVNULL)
    cpu = sum(psutil.Process().cpu_times()[2:4]) - before
    print(f"{label}: {cpu:.1f} s CPU, {time.perf_counter() - began:.1f} s wall", flush=True)


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    for output in ("cost", "front"):
        contents = made_up_tuning(folder / f"{output}.h5", 10, 10_000, output)
        archive = contents.path
        if output == "front":
            sides = contents.name(contents.elites[0]), "c1"
            measure("a choice", "choose", archive, *sides, "--side", "left")
        for command, file in (("report", "r.html"), ("report", "r.pdf"), ("export", "t.json")):
            measure(f"10,000 {output} runs, {file}", command, archive, "-o", folder / file)
    archive = made_up_tuning(folder / "large.h5", 200, 100_000).path
    measure("100,000 runs, 200 parameters, explain", "explain", archive)
