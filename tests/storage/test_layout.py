"""The HDF5 file: what others can read, what must keep opening, and what is refused."""

import random
import re
import shutil
from pathlib import Path

import h5py
import msgspec
import numpy as np
import pytest

import frontrace
from frontrace.errors import InputError
from frontrace.runs import Status
from frontrace.storage import layout
from frontrace.storage.access import edit_archive, read_archive
from projects import shell_project

FIXTURE = Path(__file__).with_name("version-1.h5")
GUIDE = Path(__file__).parents[2] / "docs" / "archive.md"


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(FIXTURE, tmp_path / "runs.h5"))


def test_version_1_opens_and_resumes(path):
    contents = read_archive(path)
    assert (contents.name(1), contents.points(3).tolist()) == ("right", [[8, 2.5]])
    assert contents.scoring.choices[0].chosen == 0
    assert contents.elites and contents.verdicts and contents.stages[0].ending
    crashed = next(run.outcome for run in contents.runs if run.outcome.failed)
    assert (crashed.status, crashed.exit_status, crashed.log) == (Status.CRASH, 3, "étape")
    shell_project(path.parent, "echo $2 $3")
    assert frontrace.resume(path, budget=120, workers=1).runs > 60


def test_the_guides_example_reads_every_run(path, monkeypatch, capsys):
    monkeypatch.chdir(path.parent)
    exec(re.search(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)[1], {})
    contents = read_archive(path)
    assert capsys.readouterr().out.splitlines() == [
        f"{contents.name(r.configuration)} {contents.instances[r.instance]} "
        f"{r.outcome.status} {r.outcome.front.tolist()}"
        for r in contents.runs
    ]


def replacing(name, change):
    def spoil(file):
        value = change(file[name][()])
        del file[name]
        file[name] = value

    return spoil


def virtual(file):
    mapping = h5py.VirtualLayout((4,), "u1")
    mapping[:] = h5py.VirtualSource("other.h5", "data", (4,))
    file.create_virtual_dataset("extra", mapping)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda f: f.attrs.pop("format"), "not a Frontrace archive"),
        (lambda f: f.attrs.update(version=3), "Update Frontrace"),
        (lambda f: f.attrs.update(token="../other"), "damaged"),
        (lambda f: f.pop("races"), "damaged"),
        (replacing("header", lambda _: h5py.ExternalLink("other.h5", "/")), "another file"),
        (lambda f: f.create_dataset("x", (4,), "u1", external=[("other", 0, 4)]), "another file"),
        (virtual, "another file"),
        (lambda f: f.create_dataset("x", (2**41,), "f8", chunks=(64,)), "far more than it holds"),
        (replacing("header", lambda _: h5py.SoftLink("/header")), "damaged"),
        (replacing("header", lambda _: h5py.SoftLink("/runs")), "damaged"),
        (replacing("header", lambda old: old[:0]), "missing records"),
        (replacing("runs/configuration", lambda old: old + 1000), "missing records"),
        (replacing("runs/stage", lambda old: old + 7), "missing records"),
        (replacing("runs/instance", lambda old: old * 1.0), "damaged"),
        (replacing("runs/cost", lambda old: old[1:]), "damaged"),
        (replacing("runs/front", np.ravel), "damaged"),
        (replacing("runs/log_offsets", np.flip), "damaged"),
    ],
)
def test_a_foreign_or_spoilt_file_is_refused_and_left_alone(path, spoil, message):
    with h5py.File(path, "r+") as file:
        spoil(file)
    before = path.read_bytes()
    with pytest.raises(InputError, match=message), edit_archive(path):
        pass
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_damage_anywhere_is_refused_or_harmless(path):
    def everything():
        return msgspec.json.encode(layout.read(path), enc_hook=np.ndarray.tolist)

    original, expected, chance = path.read_bytes(), everything(), random.Random(1)
    versions = [original[:size] for size in (0, 5, 100, len(original) - 1)]
    for place in chance.sample([k for k, byte in enumerate(original) if byte], 60):
        flipped = original[place] ^ 1 << chance.randrange(8)
        versions.append(original[:place] + bytes([flipped]) + original[place + 1 :])
    for version in versions:
        path.write_bytes(version)
        try:
            assert everything() == expected
        except InputError as error:
            assert str(path) in str(error)
