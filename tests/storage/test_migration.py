"""A tuning that the first release left at a kill opens, becomes version 2 and resumes."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import pytest

import frontrace
from frontrace.storage.access import edit_archive, read_archive

# Dies at the given call of those that change files for good.
MIGRATE = """
import itertools, os, sys
from frontrace.storage.access import edit_archive
calls = itertools.count(1)
def dying(function):
    return lambda *given: os._exit(9) if next(calls) == int(sys.argv[2]) else function(*given)
with edit_archive(sys.argv[1]) as archive:
    os.fsync, os.replace, os.unlink = map(dying, (os.fsync, os.replace, os.unlink))
    archive.instance("new")
    archive.commit()
    os._exit(0)
"""


def unpack(folder):
    shutil.unpack_archive(Path(__file__).with_name("version-1-killed.zip"), folder)
    (folder / "solver").chmod(0o755)
    return folder / "runs.h5", json.loads((folder / "expected.json").read_text())


def runs_in(path):
    contents = read_archive(path)
    assert not contents.notes
    return [
        [list(contents.values_of(run.configuration)), run.seed, run.outcome.front.tolist()]
        for run in contents.runs
    ]


def version_and_runs(path):
    with h5py.File(path) as file:
        return file.attrs["version"], len(file["runs/seed"])


def test_it_opens_unchanged_and_ends_as_the_first_release_would(tmp_path):
    path, expected = unpack(tmp_path)
    assert runs_in(path) == expected["killed"]
    version, folded = version_and_runs(path)
    assert version == 1 and folded + 30 < len(expected["killed"])
    frontrace.resume(path, workers=1)
    assert runs_in(path) == expected["ended"]
    assert version_and_runs(path) == (2, len(expected["ended"]))
    assert list(tmp_path.glob("runs.h5*")) == [path]


@pytest.mark.parametrize("step", range(1, 9))
def test_a_kill_at_any_step_of_the_migration_loses_nothing(tmp_path, step):
    path, expected = unpack(tmp_path)
    assert subprocess.call([sys.executable, "-c", MIGRATE, path, str(step)]) == 9
    assert runs_in(path) == expected["killed"]
    with edit_archive(path):
        pass
    assert version_and_runs(path) == (2, len(expected["killed"]))
    assert runs_in(path) == expected["killed"]
    assert list(tmp_path.glob("runs.h5*")) == [path]
