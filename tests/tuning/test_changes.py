"""Runs from before and after an edit are never pooled, and a copied project runs its own files."""

import json
import os
import shutil
import sys

import pytest

import frontrace
from frontrace.errors import InputError
from frontrace.explanations.ablation import ablate
from frontrace.progress import finish
from frontrace.running.resources import Resources
from frontrace.scenarios.reading import read_scenario
from frontrace.storage.access import edit_archive, read_archive
from frontrace.storage.records import Purpose
from frontrace.tuning import fingerprints
from frontrace.tuning.changes import find_changes
from frontrace.tuning.extra_runs import top_up
from frontrace.tuning.fingerprints import Fingerprints, TargetChanged
from frontrace_app.cli.main import main
from projects import COST, function_project, irace_project, lines_of, script, shell_project

LOW, HIGH = "echo $(( $2 + $1 % 5 ))", "echo $(( 5000 - $2 + $1 % 5 ))"
IRACE_COST = "echo $(( $5 + $3 % 5 ))"
COMMAND = ["./solver", "{seed}", "{parameters}"]


def tuned(scenario, name="runs.h5", **options):
    frontrace.tune(scenario, scenario.with_name(name), **{"workers": 2} | options)
    return scenario.with_name(name)


def prepend(scenario, line):
    scenario.write_text(f"{line}\n{scenario.read_text()}")
    return scenario


def changed(archive):
    return [os.path.relpath(file, archive.parent) for file in find_changes(read_archive(archive))]


def runs(archive, purpose):
    return [run for run in read_archive(archive).runs if run.purpose is purpose]


def test_everything_that_runs_an_edited_program_refuses_and_changes_nothing(tmp_path):
    archive = tuned(shell_project(tmp_path, LOW))
    frontrace.validate(archive, runs=3)
    script(tmp_path / "solver", HIGH)
    before = archive.read_bytes()
    for operation in (
        lambda: frontrace.resume(archive, budget=200),
        lambda: frontrace.resume(archive, retry_failed=True),
        lambda: frontrace.validate(archive, runs=3),
        lambda: finish(top_up(archive, [0], 0, Resources(1))),
        lambda: finish(ablate(archive, Resources(1))),
    ):
        with pytest.raises(TargetChanged, match="solver changed"):
            operation()
    assert main(["resume", str(archive), "--on-change", "accept", "--budget", "5"]) == 2
    assert archive.read_bytes() == before
    script(tmp_path / "solver", LOW)
    assert frontrace.resume(archive, budget=200).best["x"] < 200


def test_setting_aside_keeps_the_old_archive_and_finds_the_new_best(tmp_path, capsys):
    archive = tuned(prepend(shell_project(tmp_path, LOW), "initial = [{x = 500, y = 1}]"))
    old, before = read_archive(archive), archive.read_bytes()
    script(tmp_path / "solver", HIGH)
    assert main(["resume", str(archive), "--on-change", "set-aside", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["best"]["x"] > 800
    assert (tmp_path / "runs-before-change-1.h5").read_bytes() == before
    new = read_archive(archive)
    assert min(run.outcome.cost for run in new.runs) >= 4000
    assert old.configurations[old.elites[0]].values in [c.values for c in new.configurations]
    assert frontrace.validate(archive, runs=3).baseline.name == "x=500,y=1"


def test_choices_outlive_the_runs_that_are_set_aside(tmp_path):
    front = "echo $(( $2 + $1 % 50 + {0} )) $(( 1000 - $2 + $3 + {0} ))"
    archive = tuned(shell_project(tmp_path, front.format(0), output="front", objectives=2))
    left, right = frontrace.next_pair(archive)
    frontrace.choose(archive, left, right, "left")
    script(tmp_path / "solver", front.format(1))
    frontrace.resume(archive, on_change="set-aside")
    new = read_archive(archive)
    (choice,) = new.scoring.choices
    assert new.name(choice.chosen) == left
    assert {new.name(new.runs[k].configuration) for k in choice.left_runs} == {f"{left} (before)"}
    assert frontrace.validate(archive, runs=3).baseline.runs == 3


def test_after_accepting_a_change_validation_runs_again(tmp_path):
    archive = tuned(shell_project(tmp_path, LOW))
    frontrace.validate(archive, runs=3)
    made = len(runs(archive, Purpose.TUNING))
    script(tmp_path / "solver", f"echo >> calls\n{LOW}")
    assert main(["validate", str(archive), "--runs", "3", "--on-change", "accept"]) == 0
    assert len(lines_of(tmp_path / "calls")) == 6
    assert frontrace.resume(archive).runs == made
    assert main(["report", str(archive), "-o", str(tmp_path / "report.html")]) == 0


@pytest.mark.parametrize("file", ["solver", "offset"])
def test_an_edit_during_a_tuning_stops_it(tmp_path, file):
    (tmp_path / "offset").write_text("0000")
    body = "sleep 0.01; echo $(( $2 + $1 % 5 + $(cat offset) + 0000 ))"
    scenario = shell_project(tmp_path, body, command=[*COMMAND, "--offset=offset"], budget=2000)

    def edit(progress):
        if progress.activity == "Tuning" and progress.done > 10:
            edited = shutil.copy(tmp_path / file, tmp_path / "edited")  # The original may be busy.
            edited.write_text(edited.read_text().replace("0000", "9000"))
            edited.replace(tmp_path / file)

    with pytest.raises(TargetChanged, match=f"{file} changed"):
        tuned(scenario, progress=edit)
    assert max(run.outcome.cost or 0 for run in runs(tmp_path / "runs.h5", Purpose.TUNING)) < 9000


@pytest.mark.parametrize("recorded", [True, False])
def test_what_the_target_writes_is_no_edit(tmp_path, recorded):
    (tmp_path / "results").mkdir()
    for name in ("history", "scratch", "settings", "results/old"):
        (tmp_path / name).write_text("\n")
    body = "echo $1 >> history; echo > scratch; echo > results/$1; [ $2 -gt 700 ] && echo >> rare"
    command = [*COMMAND, "history", "--to=scratch", "results", "rare", "settings", "."]
    archive = tuned(shell_project(tmp_path, f"{body}\n{LOW}", command=command))
    if not recorded:
        (tmp_path / "rare").unlink()
        with edit_archive(archive) as opened:
            opened.update_header(fingerprints={})
    assert frontrace.resume(archive, budget=200).runs > 150
    for name in ("history", "scratch", "settings", "results/old"):
        (tmp_path / name).write_text("edited\n")
    assert changed(archive) == ["settings"]
    assert main(["changed", str(archive), "--accept", str(tmp_path / "settings")]) == 0
    (tmp_path / "settings").write_text("again\n")
    assert changed(archive) == []


def test_the_program_behind_a_wrapper_and_the_instances_are_watched(tmp_path):
    scenario = irace_project(tmp_path, 'DIR=.; exec $DIR/bin/solver "$@"')
    script(tmp_path / "bin" / "solver", IRACE_COST)
    archive = tuned(scenario)
    instance = tmp_path / "Instances" / "2.txt"
    instance.touch()
    assert changed(archive) == []
    status = instance.stat()
    instance.write_text("7\n")
    os.utime(instance, ns=(status.st_atime_ns, status.st_mtime_ns))
    script(tmp_path / "bin" / "solver", "echo 1")
    assert changed(archive) == ["bin/solver", "Instances/2.txt"]


def test_an_instance_may_be_a_folder_that_the_target_writes_to(tmp_path):
    for name in "ab":
        script(tmp_path / name / "data", name)
    body = f"echo $1 > $4/solution; echo > $4/run$1\n{LOW}"
    scenario = shell_project(tmp_path, body, command=[*COMMAND, "{instance}"])
    archive = tuned(prepend(scenario, 'instances = ["a", "b"]'))
    frontrace.validate(archive, runs=4)
    script(tmp_path / "b" / "data", "other")
    assert changed(archive) == ["b/data"]


def test_a_large_instance_is_read_once_and_only_if_used(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "_SMALL_BYTES", 1)
    monkeypatch.setattr(fingerprints, "_COARSEST_CLOCK", 0)
    scenario = read_scenario(irace_project(tmp_path, IRACE_COST))
    first = Fingerprints(scenario, {})
    first.watch("2.txt")
    assert list(first.stored()) == ["2.txt\t0"]
    monkeypatch.delattr(fingerprints.hashlib, "file_digest")
    Fingerprints(scenario, first.stored()).watch("2.txt")


def test_a_functions_own_modules_are_watched_and_frontrace_is_not(tmp_path):
    (tmp_path / "parts").mkdir()
    sources = {"__init__": "", "cost": "from . import deep", "deep": "", "unused": ""}
    for name, source in sources.items():
        (tmp_path / "parts" / f"{name}.py").write_text(source)
    archive = tuned(function_project(tmp_path, "import parts.cost; return parameters['x']"))
    packages = [key for key in read_archive(archive).header.fingerprints if "package" in key]
    assert packages == ["the package numpy"]
    for name in ("deep", "unused"):
        (tmp_path / "parts" / f"{name}.py").write_text("x = 1")
    assert changed(archive) == ["parts/deep.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells which files are read")
def test_files_that_the_target_opens_unnamed_are_watched(tmp_path):
    inputs = ["weights", "best/a.opt", "best/b.opt"]
    (tmp_path / "best").mkdir()
    for name in (*inputs, "notes", "count", "a", "b"):
        (tmp_path / name).write_text("1\n")
    body = "W=weight; read w < ${W}s; read b < best/$3.opt; read n < count"
    body += "; [ $2 -gt 3 ] || echo $2 > count"  # An output that pre-flight does not see written.
    command = ["./solver", "{seed}", "{parameters}", "{instance}"]
    settings = {"command": command, "parameters": 'x "" i (0, 99)', "budget": 30}
    scenario = shell_project(tmp_path, f"{body}; {LOW}", **settings)
    archive = tuned(prepend(scenario, 'instances = ["a", "b"]'))
    assert changed(archive) == []
    assert runs(tuned(scenario, "next.h5", earlier=archive), Purpose.INHERITED)
    for name in (*inputs, "notes", "count"):
        (tmp_path / name).write_text("22\n")
    assert changed(archive) == inputs


def test_data_that_a_callable_opens_is_watched_and_its_log_is_not(tmp_path):
    def run(parameters, instance, seed):
        with (tmp_path / "log.txt").open("a") as log:
            log.write("run")
        return parameters["x"] * float((tmp_path / "sign.txt").read_text())

    (tmp_path / "sign.txt").write_text("1")
    archive = frontrace.Archive()
    archive.tune(run, frontrace.Space(x=frontrace.Real(0, 1)), budget=20, seed=1)
    archive.resume(budget=40)
    (tmp_path / "sign.txt").write_text("-1")
    with pytest.raises(TargetChanged, match=r": the file sign\.txt changed"):
        archive.resume(budget=60)


def test_a_scripts_modules_are_watched(tmp_path):
    (tmp_path / "main.py").write_text("import helper")
    (tmp_path / "helper.py").touch()
    scenario = shell_project(tmp_path, command=[sys.executable, "main.py", "{parameters}"])
    assert {"main.py", "helper.py"} < set(Fingerprints(read_scenario(scenario), {}).read(""))


@pytest.mark.parametrize(("mended", "accepted"), [(LOW, True), (HIGH, False)])
def test_retrying_accepts_only_a_repair(tmp_path, mended, accepted):
    archive = tuned(shell_project(tmp_path, f"[ $2 -gt 600 ] && exit 1\n{LOW}"))
    script(tmp_path / "solver", mended)
    assert main(["resume", str(archive), "--retry-failed"]) == (0 if accepted else 2)
    assert any(run.outcome.failed for run in read_archive(archive).runs) != accepted


def test_a_tuning_does_not_join_the_runs_of_another_program(tmp_path):
    scenario, archive = shell_project(tmp_path, LOW), tmp_path / "runs.h5"
    with edit_archive(archive, create=True) as opened:
        opened.update_header(scenario=read_scenario(scenario))
        opened.configuration("first", (1, 1))
        opened.instance("seeds only")
    finish(top_up(archive, [0], 0, Resources(1), 3))
    script(tmp_path / "solver", HIGH)
    with pytest.raises(TargetChanged):
        tuned(scenario)
    with pytest.raises(InputError, match="other files"):
        frontrace.tune(shell_project(tmp_path / "other", COST, command=["sh", *COMMAND]), archive)
    tuned(scenario, on_change="set-aside")
    assert not runs(archive, Purpose.TOP_UP)


def test_a_warm_start_matches_instances_by_content(tmp_path):
    earlier = tuned(irace_project(tmp_path / "old", IRACE_COST))
    scenario = irace_project(tmp_path / "new", IRACE_COST)
    (tmp_path / "new/Instances/1.txt").rename(tmp_path / "new/Instances/renamed.txt")
    (tmp_path / "new/Instances/2.txt").write_text("9\n")
    shutil.rmtree(tmp_path / "old/Instances")

    def seeds(archive, purpose):
        contents = read_archive(archive)
        return {(contents.instances[run.instance], run.seed) for run in runs(archive, purpose)}

    names = {"1.txt": "renamed.txt", "3.txt": "3.txt"}
    expected = {(names[n], seed) for n, seed in seeds(earlier, Purpose.TUNING) if n in names}
    assert seeds(tuned(scenario, earlier=earlier), Purpose.INHERITED) == expected
    script(tmp_path / "new/target-runner", "echo $(( 5000 - $5 + $3 % 5 ))")
    assert not seeds(tuned(scenario, "edited.h5", earlier=earlier), Purpose.INHERITED)


@pytest.mark.parametrize("original", ["kept", "edited", "removed", "without its archive"])
def test_a_copied_project_runs_its_own_files(tmp_path, original):
    old, new = tmp_path / "old", tmp_path / "new"
    tuned(irace_project(old, f"echo $4 >> calls\n{IRACE_COST}"))
    (old / "calls").unlink()
    shutil.copytree(old, new)
    if original == "edited":
        script(old / "target-runner", "exit 1")
    elif original == "removed":
        shutil.rmtree(old)
    elif original == "without its archive":
        (old / "runs.h5").unlink()
    assert frontrace.resume(new / "runs.h5", budget=150).failed == 0
    assert {os.path.relpath(line, new)[:9] for line in lines_of(new / "calls")} == {"Instances"}
    assert not (old / "calls").exists()


def test_an_edited_copy_is_refused_and_a_lone_archive_finds_its_project(tmp_path):
    archive = tuned(shell_project(tmp_path / "old", LOW))
    shutil.copytree(tmp_path / "old", tmp_path / "new")
    script(tmp_path / "new" / "solver", HIGH)
    assert changed(tmp_path / "new" / "runs.h5") == ["solver"]
    assert frontrace.resume(shutil.copy(archive, tmp_path), budget=150).failed == 0


def test_no_output_replaces_an_instance_that_the_winner_ran_on(tmp_path):
    archive = tuned(shell_project(tmp_path, LOW, budget=30))
    (new := tmp_path / "new.txt").write_text("data")
    assert main(["run", str(archive), str(new), "--runs", "1"]) == 0
    assert main(["winner", str(archive), "-o", str(new)]) == 2
    assert (new.read_text(), changed(archive)) == ("data", [])


@pytest.mark.parametrize(
    ("old", "new", "inherited"),
    [
        ("budget = 30", "budget = 40", True),
        ("[target]", "[target]\ntimeout = 600", True),
        ("aim = 0", "aim = 9", False),
        ("solver:run", "solver:other", False),
        ("(0, 9)", "(0, 9)\ny '' c (fixed)", False),
    ],
)
def test_a_warm_start_takes_only_runs_that_the_scenario_would_repeat(tmp_path, old, new, inherited):
    source = "def run(given, instance, seed, aim):\n    return abs(given['x'] - aim)\nother = run"
    (tmp_path / "solver.py").write_text(source)
    text = """parameters = \"\"\"x '' i (0, 9)\n\"\"\"
[target]
function = "solver:run"
options = { aim = 0 }
[tuning]
budget = 30
"""
    (tmp_path / "a.toml").write_text(text)
    (tmp_path / "b.toml").write_text(text.replace(old, new))
    first = tuned(tmp_path / "a.toml", workers="here")
    second = tuned(tmp_path / "b.toml", "b.h5", workers=1, earlier=first)
    assert bool(runs(second, Purpose.INHERITED)) == inherited
