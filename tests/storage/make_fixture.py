"""Write `version-1.h5`, a small synthetic archive with every kind of record.

Run this only while version 1 is unreleased. After that the file must keep opening as it is.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from msgspec import structs

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))

import frontrace
from frontrace.storage.access import edit_archive
from projects import shell_project

TARGET = """echo étape >&2
[ $(( ($1 + $2) % 9 )) = 0 ] && exit 3
echo $(( $2 / 100 )) $(( 10 - $3 / 100 )); echo $(( $1 % 5 )) 12"""

with tempfile.TemporaryDirectory() as name:
    path = Path(name, "runs.h5")
    frontrace.write_archive(path, {"left": [[[1, 9], [2, 8]]] * 3, "right": [[[8, 2.5]]] * 3})
    frontrace.choose(path, "left", "right", "left")
    frontrace.tune(shell_project(path.parent, TARGET, output="front", budget=60), path)
    frontrace.validate(path, runs=3)
    with edit_archive(path) as archive:
        scenario = structs.replace(archive.header.scenario, folder="/project")
        archive.update_header(scenario=scenario, home="/project")
    shutil.copy(path, Path(__file__).with_name("version-1.h5"))
