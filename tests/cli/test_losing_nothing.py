"""A refused command changes nothing, and no output replaces what an archive came from."""

import os
import shutil
from pathlib import Path

import pytest

import frontrace
from frontrace.errors import InputError
from frontrace.outputs import write_file
from frontrace.storage.access import read_archive
from projects import shell_project

TABLE = "algorithm,run,cost,delay\na,1,1,5\na,2,2,4\nb,1,5,1\nb,2,4,2\n"


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if os.path.isfile(path)}  # noqa: PTH113


@pytest.fixture
def imported(cli):
    Path("results.csv").write_text(TABLE)
    cli("import", "results.csv", "-o", "runs.h5")
    cli("choose", "runs.h5", "a", "b", "--side", "left")


@pytest.fixture
def tuned(cli):
    Path("project").mkdir()
    for name in ("instance.csv", "data.csv", "settings.json"):
        Path("project", name).write_text("1\n")
    command = ["./solver", "{seed}", "{parameters}", "{instance}", "--data=data.csv"]
    scenario = shell_project(Path("project"), command=[*command, "settings.json"], budget=60)
    scenario.write_text('instances = ["instance.csv"]\n' + scenario.read_text())
    cli("tune", scenario, "-o", "project/runs.h5")


@pytest.mark.parametrize(
    "options",
    [
        "--undo --export none/out.h5",
        "--undo --export out.h5",
        "--strength 3 --export results.csv",
        "--strength 3 --export out.h5 --plot map.doc",
        "--strength 3 --export out.h5 --plot map.png --instance none",
        "--off 1 --plot map.png",
        "--use other.h5 --on 9",
        "--use other.h5 --plot map.png --export results.csv/out.h5",
    ],
)
def test_refused_choices_change_nothing(cli, imported, options):
    shutil.copy("runs.h5", "other.h5")
    before = files()
    cli.refusal("choices", "runs.h5", *options.split())
    assert files() == before and not Path("none").exists()


def test_accepted_choices_change_everything(cli, imported):
    shutil.copy("runs.h5", "other.h5")
    cli("choices", "runs.h5", "--use", "other.h5", "--off", 1, "--export", "out.h5")
    assert [c.enabled for c in read_archive("runs.h5").scoring.choices] == [False, True]
    assert len(read_archive("out.h5").scoring.choices) == 1


@pytest.mark.parametrize("plot", ["none/a.png", "project/data.csv", "a.png --page 2"])
def test_a_refused_plot_makes_no_runs(cli, tuned, plot):
    before = files()
    cli.refusal("explain", "project/runs.h5", "--ablate", "--plot", *plot.split())
    assert files() == before


@pytest.mark.parametrize("command", ["export runs.h5 -o", "diff runs.h5 a b --plot"])
def test_no_output_replaces_the_archive_or_an_imported_file(cli, imported, command):
    Path("soft.csv").symlink_to("results.csv")
    Path("hard.csv").hardlink_to("results.csv")
    Path("self.csv").symlink_to("runs.h5")
    before = files()
    for name in ("results.csv", "soft.csv", "hard.csv", "self.csv"):
        assert name in cli.refusal(*command.split(), name)
    assert files() == before
    for _ in range(2):
        cli(*command.split(), "new.csv")


def test_an_imported_file_is_known_after_a_move(cli, imported):
    Path("moved").mkdir()
    for name in ("runs.h5", "results.csv"):
        shutil.move(name, "moved")
    cli.refusal("export", "moved/runs.h5", "-o", "moved/results.csv")


def test_no_output_replaces_a_scenarios_files_even_in_a_copy(cli, tuned):
    for name in ("solver", "scenario.toml"):
        Path("project", f"{name}.csv").symlink_to(name)
    shutil.copytree("project", "copy", symlinks=True)
    before = files()
    for folder in ("project", "copy"):
        for name in (
            "instance.csv",
            "data.csv",
            "settings.json",
            "solver.csv",
            "scenario.toml.csv",
        ):
            cli.refusal("export", f"{folder}/runs.h5", "-o", f"{folder}/{name}")
    assert files() == before
    for _ in range(2):
        cli("export", "project/runs.h5", "-o", "project/new.csv")


def test_a_failed_write_keeps_the_old_file(tmp_path):
    resource = pytest.importorskip("resource")
    write_file(path := tmp_path / f"{'a' * 251}.csv", b"old")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(InputError, match="too large"):
            write_file(path, bytes(1000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == {path: b"old"}


def test_a_new_output_keeps_the_old_ones_link_and_permissions(tmp_path):
    (file := tmp_path / "a.csv").touch(0o600)
    (link := tmp_path / "b.csv").symlink_to(file)
    write_file(link, b"new")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o600)


@pytest.fixture(params=["too long", "loop"])
def odd(request, imported):
    """A name that cannot be looked up, and the words that say why."""
    Path("odd.csv").symlink_to("odd.csv")
    return "odd.csv" if request.param == "loop" else f"{'y' * 300}.csv", request.param


def test_commands_refuse_odd_paths(cli, odd):
    name, cause = odd
    for command in (
        "{}",
        "info {}",
        "import {} -o new.h5",
        "import results.csv -o {}",
        "export runs.h5 -o {}",
        "diff runs.h5 a b --plot {}",
        "choices runs.h5 --export {}",
        "tune {} -o new.h5",
        "example script {}/inside",
    ):
        assert cause in cli.refusal(*command.format(name).split())


@pytest.mark.parametrize(
    "call",
    [
        frontrace.read_runs,
        frontrace.resume,
        frontrace.validate,
        frontrace.read_parameters,
        lambda path: frontrace.tune(path, "new.h5"),
        lambda path: frontrace.tune(shell_project(Path("project")), path),
        lambda path: frontrace.import_results(["results.csv"], path),
        lambda path: frontrace.write_archive(path, {"a": [[[1, 2]]]}),
        lambda path: frontrace.write_example("script", path),
        lambda path: frontrace.study("wrots", path),
    ],
)
def test_functions_refuse_odd_paths(odd, call):
    with pytest.raises(InputError, match=odd[0][:20]):
        call(odd[0])
