import pytest

import frontrace
from frontrace.errors import InputError
from frontrace.storage.access import read_archive
from projects import COST, function_project, history, shell_project


def test_one_seed_gives_one_history_for_any_number_of_workers(tmp_path):
    uneven = f"[ $(( $2 % 7 )) = 0 ] && sleep 0.02; [ $(( $3 % 11 )) = 0 ] && exit 1\n{COST}"
    path = shell_project(tmp_path, uneven)
    histories = []
    for number, (seed, workers) in enumerate([(1, 1), (1, 4), (2, 1)]):
        frontrace.tune(path, tmp_path / f"{number}.h5", seed=seed, workers=workers)
        histories.append(history(read_archive(tmp_path / f"{number}.h5")))
    assert histories[0] == histories[1] != histories[2]


def test_a_function_is_tuned_and_its_budget_extended(tmp_path):
    path = function_project(tmp_path, "return abs(parameters['x'] - 300) + seed % 10", budget=150)
    archive = tmp_path / "runs.h5"
    first = frontrace.tune(path, archive, workers=1)
    assert frontrace.resume(archive).elites == first.elites
    extended = frontrace.resume(archive, budget=400, workers=1)
    assert first.runs <= 150 < extended.runs <= 400
    assert abs(extended.best["x"] - 300) < 30
    saved = archive.read_bytes()
    assert frontrace.tune(path, archive).elites == extended.elites
    with pytest.raises(InputError, match="new total"):
        frontrace.resume(archive, budget=100)
    assert archive.read_bytes() == saved


def test_a_small_space_ends_early_and_says_why(tmp_path):
    path = shell_project(tmp_path, "echo $2", parameters='x "" c (3, 1, 2)\n', budget=1000)
    result = frontrace.tune(path, tmp_path / "runs.h5", workers=1)
    assert result.best == {"x": "1"}
    assert result.runs < 1000
    assert "All 3 configurations" in result.ending
