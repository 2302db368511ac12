"""Projects written for irace run as they are."""

import shutil

import pytest

import frontrace
from frontrace.errors import InputError, WorkError
from frontrace.explanations.ablation import ablate
from frontrace.progress import finish
from frontrace.running.resources import Resources
from frontrace.scenarios.reading import read_scenario
from frontrace.storage.access import read_archive
from frontrace.storage.records import Purpose
from projects import irace_project, lines_of, script

LOG = '(IFS="|"; echo "$*") >> calls'
COST = 'echo $(( $5 + $(cat "$4") + $3 % 50 ))'
TESTS = 'testInstancesDir = "./Tests"'


def tune(path, **options):
    return frontrace.tune(path, path.with_name("runs.h5"), **options)


def calls(folder, name="calls"):
    return [line.split("|") for line in lines_of(folder / name)]


def add_test_instance(folder):
    (folder / "Tests").mkdir()
    (folder / "Tests" / "1.txt").write_text("100000\n")


def test_the_runner_gets_iraces_arguments_in_a_folder_with_spaces_and_accents(tmp_path):
    folder = tmp_path / "mon café (1)"
    path = irace_project(folder, f"{LOG}; echo warning >&2; echo $(($3 + $6))", "boundMax = 5000")
    assert Resources().worker_count(read_scenario(path)) == 1
    assert tune(path).failed == 0
    contents = read_archive(folder / "runs.h5")
    for run in contents.runs:
        name = contents.instances[run.instance]
        words = [run.configuration + 1, name[0], run.seed, folder / "Instances" / name, 5000]
        words += contents.configurations[run.configuration].values
        assert list(map(str, words)) in calls(folder)


def test_values_never_reach_a_shell(tmp_path):
    parameters = 'v "--v " c ("a; rm x", "$(rm x)", "`rm x` > y")\n'
    path = irace_project(tmp_path, f"{LOG}; echo $(($3 + $#))", parameters=parameters)
    (tmp_path / "x").touch()
    tune(path)
    assert {tuple(call[5:]) for call in calls(tmp_path)} == {
        ("a;", "rm", "x"),
        ("$(rm", "x)"),
        ("`rm", "x`", ">", "y"),
    }
    assert (tmp_path / "x").exists()


@pytest.mark.parametrize(("kind", "options"), [("front", []), ("trace", ['.output = "trace"'])])
def test_a_runner_may_print_a_front_or_a_trace(tmp_path, kind, options):
    runner = "echo 1 $(( 2000 + $5 )); echo 5 $(( $5 + $3 % 20 ))"
    assert tune(irace_project(tmp_path, runner, *options), budget=200).best["x"] < 200
    outcome = read_archive(tmp_path / "runs.h5").runs[0].outcome
    assert getattr(outcome, kind).shape == (2, 2)


def test_a_test_instance_may_share_a_training_instances_file_name(tmp_path):
    path = irace_project(tmp_path, COST, TESTS)
    add_test_instance(tmp_path)
    assert tune(path).elites[0].test_cost >= 100_000
    assert frontrace.validate(tmp_path / "runs.h5", runs=3).best.cost >= 100_000
    for run in read_archive(tmp_path / "runs.h5").runs:
        assert (run.outcome.cost >= 100_000) == (run.purpose is not Purpose.TUNING)


def evaluator_project(folder, evaluator=""):
    path = irace_project(
        folder, f"{COST} > c$1-$2-$3.out", 'targetEvaluator = "./target-evaluator"', TESTS
    )
    script(folder / "target-evaluator", f"{LOG}\n{evaluator}\ncat c$1-$2-$3.out")
    add_test_instance(folder)
    return path


def test_an_evaluator_gives_the_costs_in_every_phase(tmp_path):
    result = tune(evaluator_project(tmp_path), workers=2)
    assert result.failed == 0
    assert result.runs <= 100
    assert result.best["x"] < 300
    assert 0 <= result.elites[0].test_cost - 100_000 - result.best["x"] < 50
    validation = frontrace.validate(tmp_path / "runs.h5", runs=4)
    assert (validation.best.runs, validation.best.failed) == (4, 0)
    assert 0 <= validation.best.cost - 100_000 - result.best["x"] < 50
    steps = finish(ablate(tmp_path / "runs.h5", Resources(2), 3)).steps
    assert 0 <= steps[-1].cost - result.best["x"] < 50
    for configuration, _, _, _, count, *alive in calls(tmp_path):
        assert len(alive) == int(count)
        assert configuration in alive


def test_an_evaluators_outage_can_be_mended(tmp_path):
    path = evaluator_project(tmp_path, "[ -e mended ] || [ $(wc -l < calls) -lt 5 ] || exit 1")
    with pytest.raises(WorkError, match="target-evaluator"):
        tune(path, budget=200)
    (tmp_path / "mended").touch()
    result = frontrace.resume(tmp_path / "runs.h5", retry_failed=True)
    assert result.failed == 0
    assert result.best["x"] < 300


def test_a_pcs_file_tunes(tmp_path):
    path = irace_project(tmp_path, "echo $(( $6 + $3 % 20 ))", 'parameterFile = "space.pcs"')
    (tmp_path / "space.pcs").write_text("x [0, 1000] [900]i\nm {a, b} [a]\n")
    result = tune(path)
    assert result.failed == 0
    assert result.best["x"] < 300


def test_a_project_moved_with_its_archive_resumes(tmp_path):
    old, new = tmp_path / "old", tmp_path / "deeper" / "né w"
    path = irace_project(old, COST, 'execDir = "./arena"', TESTS)
    add_test_instance(old)
    (old / "arena").mkdir()
    frontrace.tune(path, old / "arena" / "runs.h5")
    shutil.move(old, new)
    result = frontrace.resume(new / "arena" / "runs.h5", budget=200)
    assert (result.runs > 150, result.failed) == (True, 0)


def test_an_archive_moved_alone_keeps_its_project_or_says_that_it_is_gone(tmp_path):
    tune(irace_project(tmp_path / "own", COST))
    irace_project(tmp_path / "other", "exit 1")
    archive = (tmp_path / "own" / "runs.h5").rename(tmp_path / "other" / "runs.h5")
    assert frontrace.resume(archive, budget=150).failed == 0
    shutil.rmtree(tmp_path / "own")
    with pytest.raises(InputError, match="is gone"):
        frontrace.resume(archive, budget=200)
