"""What is left after a kill: a journal that is missing, cut short or damaged."""

import hashlib
import os
import random
import shutil
import sqlite3
from contextlib import closing

import msgspec
import pytest

import frontrace
from frontrace.errors import InputError
from frontrace.runs import Outcome
from frontrace.storage import layout, store
from frontrace.storage.access import edit_archive, read_archive
from frontrace.storage.journal import Journal
from frontrace.storage.records import Configuration, Purpose, Run, Source
from frontrace_app.cli.main import main
from projects import shell_project, wait_until


def run_of(seed, configuration, instance):
    return Run(configuration, instance, seed, Purpose.IMPORTED, Outcome(cost=seed / 2))


def add_runs(archive, seeds):
    for seed in seeds:
        place = archive.configuration(f"a{seed // 3}"), archive.instance(f"i{seed // 7}")
        archive.add("runs", run_of(seed, *place))
        archive.commit()


def seeds_in(path):
    contents = read_archive(path)
    for run in contents.runs:
        found = contents.name(run.configuration), contents.instances[run.instance], run.outcome.cost
        assert found == (f"a{run.seed // 3}", f"i{run.seed // 7}", run.seed / 2)
    return [run.seed for run in contents.runs]


def copy_as_killed(folder):
    """Return the archive and its journal, as a kill at this moment would leave them."""
    copy = shutil.copytree(folder, folder.with_name("killed"))
    return copy / "runs.h5", next(copy.glob("*.journal"))


@pytest.fixture
def live(tmp_path):
    (tmp_path / "live").mkdir()
    return tmp_path / "live" / "runs.h5"


@pytest.fixture
def killed(live):
    """One run in the HDF5 file, and 29 in the journal."""
    with edit_archive(live, create=True) as archive:
        add_runs(archive, range(30))
        return copy_as_killed(live.parent)


def test_a_missing_journal_is_named_until_it_is_put_back(killed, live, capfd):
    path, journal = killed
    aside = journal.rename(path.with_name("aside"))
    [note] = read_archive(path).notes
    assert f"{journal.name} is missing" in note and seeds_in(path) == [0]
    assert main(["export", str(path), "-o", str(path.with_name("runs.csv"))]) == 0
    assert capfd.readouterr().err == f"{note}\n"
    with pytest.raises(InputError):
        frontrace.resume(path)
    aside.rename(journal)
    assert seeds_in(path) == list(range(30))
    assert read_archive(path).notes == read_archive(live).notes == ()


def test_runs_reach_the_hdf5_file_while_the_writer_waits(live, monkeypatch):
    monkeypatch.setattr(store, "FOLD_AFTER", 0.01)
    monkeypatch.setattr(store, "_FOLD_RATIO", 0)
    with edit_archive(live, create=True) as archive:
        add_runs(archive, range(200))
        archive.instance("uncommitted")
        wait_until(lambda: len(layout.read(live).tables["runs"]) == 200)
        assert "uncommitted" not in read_archive(live).instances
    assert seeds_in(live) == list(range(200))
    assert list(live.parent.iterdir()) == [live]


def test_a_journal_deleted_under_the_writer_costs_nothing(live):
    with edit_archive(live, create=True) as archive:
        add_runs(archive, range(5))
        next(live.parent.glob("*.journal")).unlink()
    assert seeds_in(live) == list(range(5))


def test_a_commit_cut_short_is_not_damage(killed):
    path, journal = killed
    whole = journal.read_bytes()
    for size in random.Random(1).sample(range(len(whole)), 20):
        journal.write_bytes(whole[:size])
        assert seeds_in(path) == list(range(1 + whole[:size].count(b"\n") // 2))
        assert not read_archive(path).notes


def test_damage_costs_only_the_commits_that_it_touches(killed):
    path, journal = killed
    lines, chance = journal.read_bytes().split(b"\n")[1::2], random.Random(1)
    for count in (1, 1, 1, 3, 10, 20, 29, 2):
        lost = chance.sample(range(1, 30), count)
        spoilt = (
            line[:20] + b"\0" + line[21:] if seed in lost else line
            for seed, line in enumerate(lines, 1)
        )
        journal.write_bytes(b"\n".join(spoilt) + b"\n")
        kept = [seed for seed in range(30) if seed not in lost]
        assert seeds_in(path) == kept and "damaged" in read_archive(path).notes[0]
    with edit_archive(path) as archive:
        add_runs(archive, [30])
    assert seeds_in(path) == [*kept, 30] and not read_archive(path).notes
    assert journal.with_suffix(".bad").exists()


def test_a_tuning_with_a_damaged_journal_resumes_to_its_budget(live, monkeypatch):
    close = store.Store.close
    copies = []

    def copy_first(*arguments):
        copies.append(copy_as_killed(live.parent))
        close(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(store.Store, "close", copy_first)
        whole = frontrace.tune(shell_project(live.parent), live, workers=1)
    [(path, journal)] = copies
    data = journal.read_bytes()
    journal.write_bytes(data[: len(data) // 2] + bytes(9) + data[len(data) // 2 + 9 :])
    kept = {(r.seed, r.outcome.cost) for r in read_archive(path).runs}
    assert len(kept) > whole.runs * 0.8
    assert frontrace.resume(path, workers=1).best
    assert kept <= {(r.seed, r.outcome.cost) for r in read_archive(path).runs}


@pytest.fixture
def with_sqlite(live):
    """Return a function that leaves 1 run in the HDF5 file and 599 in an SQLite journal."""
    with edit_archive(live, create=True) as archive:
        add_runs(archive, [0])

    def leave(checkpoint):
        encode = msgspec.msgpack.Encoder(enc_hook=lambda _: (0, b"")).encode
        with closing(sqlite3.connect(Journal(live, layout.read_token(live)).path)) as database:
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("CREATE TABLE changes (list, position, record)")
            rows = [("configurations", k, encode(Configuration(f"a{k}"))) for k in range(200)]
            rows += [("instances", k, encode(f"i{k}")) for k in range(86)]
            rows += [("runs", k, encode(run_of(k, k // 3, k // 7))) for k in range(1, 600)]
            with database:
                database.executemany("INSERT INTO changes VALUES (?, ?, ?)", rows)
            if checkpoint:
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            return copy_as_killed(live.parent)

    return leave


def test_an_sqlite_journal_is_read_and_its_missing_log_is_named(with_sqlite):
    path, journal = with_sqlite(checkpoint=False)
    log = journal.with_suffix(".journal-wal")
    aside = log.rename(path.parent.with_name("aside"))
    assert f"{log.name} is missing" in read_archive(path).notes[0]
    aside.rename(log)
    with edit_archive(path) as archive:
        add_runs(archive, [600])
    assert seeds_in(path) == list(range(601))
    assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_a_damaged_sqlite_journal_gives_the_runs_on_both_sides(with_sqlite):
    path, journal = with_sqlite(checkpoint=True)
    with journal.open("r+b") as file:
        file.seek(journal.stat().st_size // 8192 * 4096)
        file.write(bytes(4096))
    seeds = seeds_in(path)
    assert 560 < len(seeds) < 600 and seeds[-1] == 599
    assert "damaged" in read_archive(path).notes[0]


def test_removing_runs_renumbers_choices_and_sources(live):
    fronts = {"old": [[[5, 5]]] * 2, "left": [[[1, 9]]] * 2, "right": [[[9, 1]]] * 2}
    frontrace.write_archive(live, fronts)
    frontrace.choose(live, "left", "right", "left")
    source = Source("/a.txt", hashlib.sha256().hexdigest(), (0, 1, 5))
    with edit_archive(live) as archive:
        archive.update_header(sources=(source,))
        archive.commit()
        with pytest.raises(InputError, match="choice 1, between 'left' and 'right'"):
            archive.remove_runs([0, 2])
        archive.remove_runs([0])
        assert len(read_archive(live).runs) == 6
        archive.commit()
        contents = read_archive(live)
    [choice] = contents.scoring.choices
    assert (choice.left_runs, choice.right_runs) == ((1, 2), (3, 4))
    assert contents.header.sources[0].runs == (0, 4)
    assert [contents.points(k)[0, 0] for k in range(len(contents.runs))] == [5, 1, 1, 9, 9]


def test_saving_needs_no_chmod(live, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(os, "chmod", refuse)
    for seed in (0, 1):
        with edit_archive(live, create=True) as archive:
            add_runs(archive, [seed])
    assert seeds_in(live) == [0, 1]
    assert frontrace.write_example("script", live.parent).exists()
