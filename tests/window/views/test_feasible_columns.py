import pytest

import frontrace

SCENARIO = """
parameters = "parameters.txt"
objectives = {objectives}
[target]
command = ["sh", "run.sh", "{{parameters}}", "{{seed}}"]
output = "{output}"
constraints = 1
[tuning]
budget = 40
seed = 1
{more}
"""
TWO = '[{ name = "a" }, { name = "b" }]'
BOTH = '[metric]\nindicators = ["hypervolume", "spread"]'


@pytest.mark.parametrize(
    ("page", "output", "objectives", "more"),
    [
        ("indicators", "front", TWO, ""),
        ("pareto", "front", TWO, BOTH),
        ("anytime", "trace", '[{ name = "a" }]', ""),
    ],
)
def test_tables_count_the_feasible_runs(user, tmp_path, page, output, objectives, more):
    (tmp_path / "parameters.txt").write_text('x "" i (1, 3)\n')
    (tmp_path / "run.sh").write_text('v=$(($2 % 2)); echo "1 $(($1 + 4)) $v"; echo "4 $1 $v"')
    (tmp_path / "s.toml").write_text(SCENARIO.format(**locals()))
    frontrace.tune(tmp_path / "s.toml", tmp_path / "a.h5", workers=1)
    user.open(tmp_path / "a.h5")
    view, contents = user.show(page), user.session.opened
    table = view.tables["Summary"] if page == "anytime" else view.table
    columns = range(table.columnCount())
    cells = {table.horizontalHeaderItem(k).text().lower(): table.item(0, k).text() for k in columns}
    member = contents.find_configuration(cells["configuration"])
    seeds = [run.seed for run in contents.runs if run.configuration == member]
    assert 0 < int(cells["feasible"]) == sum(seed % 2 == 0 for seed in seeds) < len(seeds)
