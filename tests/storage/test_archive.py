"""Changes survive kills and full disks, and readers always see a whole archive."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

from frontrace.errors import InputError, WorkError
from frontrace.runs import Outcome
from frontrace.storage.access import edit_archive, read_archive
from frontrace.storage.journal import Journal
from frontrace.storage.records import Purpose, Run


def add_run(archive, points=3):
    seed = len(archive.contents.runs)
    outcome = Outcome(front=np.full((points, 2), seed + 0.5), log="déjà")
    place = archive.configuration("a"), archive.instance("b")
    archive.add("runs", Run(*place, seed, Purpose.IMPORTED, outcome))
    archive.commit()


def count_runs(path):
    runs = read_archive(path).runs
    for seed, run in enumerate(runs):
        assert (run.seed, run.outcome.front[-1, 1], run.outcome.log) == (seed, seed + 0.5, "déjà")
    return len(runs)


def leave_as_killed(scratch, folder):
    """Put in a folder the files of a writer that has committed three runs."""
    with edit_archive(scratch / "runs.h5", create=True) as archive:
        for _ in range(3):
            add_run(archive)
        for file in scratch.glob("runs.h5*"):
            shutil.copy(file, folder)
    return folder / "runs.h5"


def mount(*words):
    if (
        not shutil.which("mount")
        or subprocess.run(["mount", *words], capture_output=True).returncode
    ):
        pytest.skip("a small file system cannot be mounted here")


@pytest.fixture
def disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    mount("-t", "tmpfs", "-o", "size=1m", "tmpfs", folder)
    yield folder
    subprocess.run(["umount", "-l", folder], check=True)


def fill(disk):
    with suppress(OSError), (disk / "ballast").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def test_a_reader_sees_every_commit_while_a_writer_commits_and_folds(tmp_path):
    path = tmp_path / "a #1?%20é.h5"

    def read():
        while (least := committed) < 40:
            assert count_runs(path) >= least
            assert not read_archive(path).notes

    with ThreadPoolExecutor(1) as pool, edit_archive(path, create=True) as archive:
        add_run(archive)
        committed = 1
        reader = pool.submit(read)
        try:
            for number in range(2, 41):
                add_run(archive)
                committed = number
                if number % 8 == 0:
                    archive.close()
        finally:
            committed = 40
    reader.result()
    assert count_runs(path) == 40


def test_a_second_writer_is_refused(tmp_path):
    with edit_archive(tmp_path / "runs.h5", create=True) as archive:
        add_run(archive)
        (tmp_path / "link.h5").symlink_to(archive.path)
        with pytest.raises(InputError, match="another"), edit_archive(tmp_path / "link.h5"):
            pass


def test_an_error_keeps_only_what_was_committed(tmp_path):
    with pytest.raises(KeyError), edit_archive(tmp_path / "runs.h5", create=True) as archive:
        add_run(archive)
        add_run(archive)
        archive.instance("uncommitted")
        raise KeyError
    assert count_runs(archive.path) == 2
    assert read_archive(archive.path).instances == ("b",)


def test_a_file_name_that_is_not_utf_8_is_named(tmp_path):
    with (
        pytest.raises(InputError, match="caf"),
        edit_archive(tmp_path / "a.h5", create=True) as new,
    ):
        new.instance("caf\udce9.txt")
    assert not list(tmp_path.iterdir())


def test_a_journal_that_outlived_its_fold_is_not_applied_again(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "delete", lambda journal, **_: journal.close())
        with edit_archive(tmp_path / "runs.h5", create=True) as archive:
            add_run(archive)
            add_run(archive)
    assert count_runs(archive.path) == 2
    with edit_archive(archive.path):
        pass
    assert list(tmp_path.iterdir()) == [archive.path]


def test_a_read_only_archive_is_not_replaced(tmp_path, monkeypatch):
    with edit_archive(tmp_path / "runs.h5", create=True) as archive:
        add_run(archive)
    archive.path.chmod(0o444)
    if os.access(archive.path, os.W_OK):  # An administrator may write anything.
        monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(InputError, match="read-only"), edit_archive(archive.path):
        pass


@pytest.mark.parametrize("during", ["commit", "fold"])
def test_a_full_disk_loses_nothing_and_leaves_the_archive_readable(disk, during):
    path = disk / "runs.h5"
    with pytest.raises(WorkError, match="disk space"), edit_archive(path, create=True) as archive:
        for _ in range(3):
            add_run(archive, 500)
        fill(disk)
        if during == "commit":
            add_run(archive, 500)
    fill(disk)
    assert count_runs(path) == 3
    (disk / "ballast").unlink()
    with edit_archive(path) as archive:
        add_run(archive)
    assert count_runs(path) == 4
    assert list(disk.iterdir()) == [path]


@pytest.mark.parametrize("read_before", [False, True])
@pytest.mark.parametrize("state", ["full", "read-only"])
def test_a_killed_tuning_can_be_read_where_nothing_can_be_written(
    tmp_path, disk, state, read_before
):
    path = leave_as_killed(tmp_path, disk)
    if read_before:
        read_archive(path)
    if state == "full":
        fill(disk)
    else:
        mount("-o", "remount,ro", disk)
        with pytest.raises(InputError, match="write to"), edit_archive(path):
            pass
    assert count_runs(path) == 3
