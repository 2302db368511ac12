import numpy as np
import pytest

import frontrace
from frontrace.results.tabular.races import race_table
from frontrace.storage.access import read_archive
from projects import function_project


@pytest.mark.parametrize("method", ["race", "guided"])
def test_the_races_tables_show_every_run_with_its_own_cost(tmp_path, method):
    body = "assert parameters['x'] < 900; return parameters['x'] + parameters['y'] + seed % 100"
    frontrace.tune(function_project(tmp_path, body), tmp_path / "a.h5", budget=200, method=method)
    contents, shown = read_archive(tmp_path / "a.h5"), set()
    for number, race in enumerate(contents.races):
        table = race_table(contents, number)
        assert table.members[: len(race.elites)] == race.elites
        assert all(table.remarks)
        for row, column in np.argwhere(table.runs >= 0):
            run = contents.runs[table.runs[row, column]]
            assert run.configuration == table.members[row]
            assert table.costs[row, column] == (np.inf if run.outcome.failed else run.outcome.cost)
        shown.update(table.runs[table.runs >= 0].tolist())
    assert shown == set(range(len(contents.runs)))
