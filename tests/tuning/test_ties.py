"""Output is scored as it was meant, or else there is no winner."""

import sys

import pytest

import frontrace
from frontrace.errors import InputError, WorkError
from frontrace.progress import finish
from frontrace.results.winners import roles
from frontrace.running.resources import Resources
from frontrace.storage.access import read_archive
from frontrace.tuning import starting as tuning
from frontrace_app.cli.main import main
from projects import irace_project, shell_project

TWO = 'objectives = [{name = "a"}, {name = "b"}]'
NOISE = "seed % 100 / 1e4"


def tune(folder, result, head="", tail="", budget=150, method="race", seed=1):
    """Tune a function of x, which returns `result`."""
    source = f"def run(p, instance, seed):\n    x = p['x']\n    return {result}\n"
    (folder / "tied.py").write_text(source)
    (folder / "p.txt").write_text('x "" r (0, 1)\n')
    text = f'parameters = "p.txt"\n{head}\n[target]\nfunction = "tied:run"\n{tail}\n'
    (folder / "s.toml").write_text(text)
    scenario = tuning.load_scenario(folder / "s.toml", budget, method=method, seed=seed)
    return finish(tuning.tune(scenario, folder / "runs.h5", Resources("here")))


@pytest.mark.parametrize("method", ["race", "guided", "paramils"])
def test_a_target_that_ignores_its_parameters_has_no_winner(tmp_path, capsys, method):
    with pytest.raises(WorkError, match=r"no winner.*uses its parameters"):
        tune(tmp_path, "seed % 7", method=method, budget=80)
    contents = read_archive(tmp_path / "runs.h5")
    assert (contents.elites, roles(contents)) == ((), {})
    assert main(["resume", str(tmp_path / "runs.h5")]) == 1
    assert "no winner" in capsys.readouterr().err
    assert len(read_archive(tmp_path / "runs.h5").runs) == len(contents.runs)


@pytest.mark.parametrize(
    ("result", "head", "tail", "cause"),
    [
        ("[[9, 5 + x + N]]", TWO.replace('"}', '", ref = 1}'), "", r"ref = 1.*'9 5\."),
        ("[[900, 5 + x + N]]", "", 'output = "trace"\n[metric]\nhorizon = 60', "horizon, 60.*'900"),
        ("[[20, 2], [90 + seed % 9, 300], [300, 90 + x * 1e4 // 1]]", "", "", "the line '20 2'"),
        (
            "float('nan') if x > 0.9 else [[9, 5 + x + N]]",
            TWO.replace('"b"', '"b", ref = 1'),
            'output = "front"',
            "ref = 1",
        ),
    ],
)
def test_a_misread_output_stops_the_tuning_early(tmp_path, result, head, tail, cause):
    with pytest.raises(WorkError, match=f"no winner.*{cause}"):
        tune(tmp_path, result.replace("N", NOISE), head, tail, budget=400)
    contents = read_archive(tmp_path / "runs.h5")
    assert len(contents.runs) < 350
    assert not contents.elites


def test_a_constant_cost_stops_the_tuning_early(tmp_path):
    with pytest.raises(WorkError, match="such as 4, is its cost"):
        tune(tmp_path, "4", budget=800)
    assert len(read_archive(tmp_path / "runs.h5").runs) < 700


def test_another_metric_ends_a_tie(tmp_path, capsys):
    with pytest.raises(WorkError, match="no winner"):
        tune(tmp_path, f"[[900, x + {NOISE}]]", "", 'output = "trace"\n[metric]\nhorizon = 60')
    path = tmp_path / "runs.h5"
    assert main(["resume", str(path), "--horizon", "1000", "--budget", "300"]) == 0
    contents = read_archive(path)
    assert contents.configurations[contents.elites[0]].values[0] < 0.2


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_plateau_is_searched_on(tmp_path, seed):
    result = tune(
        tmp_path, f"(not 0.7 < x < 0.75) + {NOISE}", budget=200, method="guided", seed=seed
    )
    assert 0.7 < result.best["x"] < 0.75


def test_not_failing_is_a_merit(tmp_path):
    assert tune(tmp_path, f"{NOISE} if x < 0.6 else None").best["x"] < 0.6


@pytest.mark.parametrize(
    ("result", "line"),
    [
        ("[[3, 2], [x + N, 3], [3, x], [2, 2]]", "'3 2' counts"),
        ("[[seed % 9 + 1, 7], [50 + x + N, 90], [90, 50 + x]]", "beats every point"),
        ("[[50 + x + N, 90], [90, 50 + x], [10, N]]", "'10 0.0067' beats"),
    ],
)
def test_a_header_or_a_summary_is_not_scored(tmp_path, result, line):
    lines = ["import sys", "seed, x = int(sys.argv[1]), float(sys.argv[2])"]
    lines.append(f"for point in {result.replace('N', NOISE)}: print(*point)")
    (tmp_path / "print.py").write_text("\n".join(lines))
    command = [sys.executable, "-S", "print.py", "{seed}", "{parameters}"]
    path = shell_project(tmp_path, command=command, output="front", parameters='x "" r (0, 1)\n')
    with pytest.raises(WorkError, match=line):
        finish(tuning.tune(tuning.load_scenario(path), tmp_path / "runs.h5", Resources(1)))


@pytest.mark.parametrize("first", ["1e20", "999999", "float('inf')"])
def test_a_first_value_that_means_no_solution_does_not_flatten_a_trace(tmp_path, first):
    trace = f"[[0, {first}], [1 + seed * x * 1e4 % 97 / 97, 6 + x], [9, 5 + x + {NOISE}]]"
    assert tune(tmp_path, trace, tail='output = "trace"', budget=250).best["x"] < 0.15


def test_one_point_with_two_objectives_is_a_front(tmp_path):
    assert tune(tmp_path, f"1 + x + {NOISE}, 1 + x", TWO).best["x"] < 0.15


def test_a_cost_is_refused_for_two_objectives(tmp_path):
    with pytest.raises(InputError, match="2 objectives"):
        tune(tmp_path, "x", TWO)


def test_an_irace_runner_may_print_its_time_on_a_second_line(tmp_path):
    path = irace_project(tmp_path, "echo $((1000 - $5 + $3 % 9)); echo $5.5")
    assert frontrace.tune(path, tmp_path / "runs.h5").best["x"] > 800


def test_an_irace_cost_may_be_maximised(tmp_path):
    path = irace_project(tmp_path / "1", "echo $(($5 + $3 % 9))", ".maximise = c(1)")
    assert frontrace.tune(path, tmp_path / "1.h5").best["x"] > 800
    path = irace_project(tmp_path / "2", "echo $5 $3", ".maximise = c(1)")
    with pytest.raises(InputError, match=r"\.output"):
        frontrace.tune(path, tmp_path / "2.h5")
