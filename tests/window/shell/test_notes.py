"""What the window says about the state of an archive that it opens."""

import shutil

import frontrace
from frontrace.storage.access import edit_archive


def test_a_missing_journal_is_announced(user, tmp_path):
    frontrace.write_archive(tmp_path / "runs.h5", {"a": [[[1, 9]]], "b": [[[9, 1]]]})
    with edit_archive(tmp_path / "runs.h5") as archive:
        archive.instance("new")
        archive.commit()
        shutil.copy(archive.path, tmp_path / "copy.h5")
    user.open(tmp_path / "copy.h5")
    assert ".journal is missing" in user.message
    user.open(tmp_path / "runs.h5")
    assert not user.message
