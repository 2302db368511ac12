"""Write `version-1-killed.zip` with the first release, whose source tree is the argument.

It holds a project, a tuning that was killed with runs in its SQLite journal, and `expected.json`,
which is what that release reads there and how it ends the tuning.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

from projects import FRONTRACE, shell_project

TARGET = """echo >> calls; [ $(wc -l < calls) = 60 ] && kill -9 $(cat pid)
echo $(( $2 / 10 )) $(( 100 - $3 / 10 )); echo $(( $1 % 5 + 90 )) $(( $3 / 20 ))"""
DESCRIBE = """
import json, frontrace
from frontrace.archive.archive import read_archive
def runs():
    contents = read_archive("runs.h5")
    return [
        [contents.configurations[run.configuration].values, run.seed, run.outcome.front.tolist()]
        for run in contents.runs
    ]
killed = runs()
frontrace.resume("runs.h5", workers=1)
print(json.dumps({"killed": killed, "ended": runs()}))
"""

if __name__ == "__main__":
    tree = Path(sys.argv[1])
    os.environ["PYTHONPATH"] = os.pathsep.join(
        str(tree / part) for part in ("core", "app", "resources")
    )
    with tempfile.TemporaryDirectory() as name:
        folder, kept = Path(name, "project"), Path(name, "kept")
        shell_project(folder, TARGET, output="front", budget=100)
        command = [*FRONTRACE, "tune", "scenario.toml", "-o", "runs.h5", "--workers", "1"]
        with subprocess.Popen(command, cwd=folder) as tuning:
            (folder / "pid").write_text(str(tuning.pid))
        shutil.copytree(folder, kept, ignore=shutil.ignore_patterns("pid"))
        expected = subprocess.check_output([sys.executable, "-c", DESCRIBE], cwd=folder)
        (kept / "expected.json").write_bytes(expected)
        shutil.make_archive(str(Path(__file__).with_name("version-1-killed")), "zip", kept)
