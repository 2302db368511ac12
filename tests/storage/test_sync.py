"""What survives a power cut on macOS rests on F_FULLFSYNC, which is imitated here."""

import errno
import os
import stat

import pytest

from frontrace.errors import InputError
from frontrace.outputs import write_file
from frontrace.storage.journal import Journal

fcntl = pytest.importorskip("fcntl")


def imitate_macos(monkeypatch, error=0):
    calls = []

    def full(descriptor, command):
        assert command == fcntl.F_FULLFSYNC
        if error:
            raise OSError(error, os.strerror(error))
        calls.append("folder" if stat.S_ISDIR(os.fstat(descriptor).st_mode) else "file")

    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", full)
    monkeypatch.setattr(os, "fsync", lambda _: calls.append("plain"))
    return calls


def test_files_journals_and_their_names_are_fully_synced(tmp_path, monkeypatch):
    calls = imitate_macos(monkeypatch)
    write_file(tmp_path / "a.csv", b"1")
    journal = Journal(tmp_path / "a.h5", "0")
    journal.create()
    journal.commit([])
    journal.close()
    assert calls == ["file", "folder", "folder", "file"]


def test_a_drive_without_it_gets_the_plain_sync_but_a_failing_one_is_an_error(
    tmp_path, monkeypatch
):
    calls = imitate_macos(monkeypatch, errno.ENOTSUP)
    write_file(tmp_path / "a.csv", b"1")
    assert calls == ["plain", "plain"]
    imitate_macos(monkeypatch, errno.EIO)
    with pytest.raises(InputError):
        write_file(tmp_path / "a.csv", b"2")
    assert (tmp_path / "a.csv").read_bytes() == b"1"
