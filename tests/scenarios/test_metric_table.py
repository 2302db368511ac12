import pytest

from frontrace.errors import InputError
from frontrace.metric_settings import MetricSettings
from frontrace.scenarios.drafting import Draft
from frontrace.scenarios.reading import read_scenario
from frontrace.scenarios.writing import write_scenario


def read(folder, table, output="trace"):
    (folder / "s.toml").write_text(
        f'parameters = "x \\"\\" i (1, 9)\\n"\nobjectives = [{{ name = "cost" }}]\n'
        f'[target]\nfunction = "a:b"\noutput = "{output}"\n[tuning]\nbudget = 100\n'
        f"[metric]\n{table}\n"
    )
    return read_scenario(folder / "s.toml")


def test_the_table_survives_the_form_and_saving(tmp_path):
    scenario = read(tmp_path, 'name = "auc"\nhorizon = 50\ntarget = 0\nfloor = 9\nlog_time = true')
    assert scenario.metric == MetricSettings(
        name="auc", horizon=50, target=0, floor=9, log_time=True
    )
    write_scenario(Draft.of(scenario).scenario(), tmp_path / "copy.toml")
    assert read_scenario(tmp_path / "copy.toml") == scenario


@pytest.mark.parametrize(
    ("table", "output", "message"),
    [
        ('name = "speed"', "trace", "line 9.*Choose cost, hypervolume, anytime"),
        ('name = "ert"', "cost", 'line 9.*Set output = "trace"'),
        ("horizon = 5", "cost", "options are for traces"),
        ("horizon = 0", "trace", "line 9.*horizon"),
        ("target = nan", "trace", "must be finite"),
        ("target = 5\nfloor = 1", "trace", "line 10.*put it above 5"),
        ('weigthing = "late"', "trace", "Did you mean .weighting"),
    ],
)
def test_mistakes_name_their_line_and_remedy(tmp_path, table, output, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, table, output)
