import math
import pkgutil
import re

import numpy as np
import pytest

import frontrace
from frontrace.algorithms import examples
from frontrace.algorithms.local_search import entries, spaces
from frontrace.algorithms.local_search.arm_use import read_arm_use
from frontrace.algorithms.local_search.flow_shop import format_taillard, taillard_times
from frontrace.algorithms.local_search.schedules import timeline
from frontrace.algorithms.local_search.targets import run, run_control, run_schedule
from frontrace.errors import InputError
from frontrace.spaces.parameter_file import parse_parameters

SPACES = [
    (run, spaces.SMALL, 300),
    (run, spaces.LARGE, 10_920),
    (run, spaces.STRATEGIES, 60),
    (run_schedule, spaces.TWO_STAGES, 10_860),
    (run_schedule, spaces.THREE_STAGES, 658_860),
]


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.txt").write_text(format_taillard(taillard_times(12, 8, 123456)))
    return str(tmp_path / "shop.txt")


@pytest.mark.parametrize(("text", "size"), [s[1:] for s in SPACES], ids=[s[2] for s in SPACES])
def test_space_sizes(text, size):
    # The first stage is always active and no condition reads it, so it is counted on its own.
    first = re.compile(r"^\w+Strat1 .*\n", re.MULTILINE)
    parts = filter(None, ["".join(first.findall(text)), first.sub("", text)])
    assert math.prod(parse_parameters(part).size() for part in parts) == size


def test_any_configuration_of_any_space_runs(shop):
    rng = np.random.default_rng(1)
    catalogued = [
        (pkgutil.resolve_name(a.function), a.parameters) for a in entries.ALGORITHMS.values()
    ]
    for function, text, *_ in SPACES + catalogued:
        space = parse_parameters(text)
        for _ in range(25):
            parameters = space.as_dict(space.from_unit(rng.random(len(space.names))))
            assert function(parameters, shop, 1, evaluations=3000).front.shape[1] == 2


def test_one_stage_schedules_are_the_sixty_configurations(shop):
    space = parse_parameters(spaces.STRATEGIES)
    for values in space.enumerate(61):
        plain = space.as_dict(values)
        staged = {"stages": 1} | {f"{k}1": v for k, v in plain.items() if k.endswith("Strat")}
        expected = run(plain, shop, 1, evaluations=9000).trace
        assert np.array_equal(run_schedule(staged, shop, 1, evaluations=9000).trace, expected)


def test_a_timeline():
    stages = timeline({"stages": "3", "split2": None, "split3": "1:1:2", "explorStrat2": "imp"})
    spans = [(stage.number, stage.start, stage.end) for stage in stages]
    assert spans == [(1, 0, 0.25), (2, 0.25, 0.5), (3, 0.5, 1)]
    assert stages[1].description == "select rand, explore imp, kick"


def test_a_stage_takes_over_at_its_share_of_the_budget(tmp_path):
    (tmp_path / "a.tsp").write_text(entries.EXAMPLES["mols-tsp"].generate()["train/1.tsp"])
    instance = str(tmp_path / "a.tsp")
    schedule = {"stages": 2, "split2": "1:3", "explorStrat1": "imp", "explorStrat2": "ndom"}
    both = run_schedule(schedule, instance, 1, evaluations=40_000)
    first = run({"explorStrat": "imp"}, instance, 1, evaluations=10_000)
    early = {tuple(row) for row in both.trace if row[0] <= 10_000}
    assert early <= set(map(tuple, first.trace))
    assert all((both.front <= point).all(axis=1).any() for point in first.front)
    assert len(both.front) > 5 * len(first.front)


@pytest.mark.parametrize("control", ["uniform", "epsilon_greedy"])
def test_a_dropped_arm_leaves_the_log(shop, capsys, control):
    parameters = {"control": control, "epsilon": 0.5, "drop": "imp", "dropAt": "0.5"}
    run_control(parameters, shop, 1, evaluations=200_000)
    printed = capsys.readouterr()
    use = read_arm_use(printed.err)
    assert (printed.out, len(printed.err) < 1000) == ("", True)
    assert sum(use.values()) == pytest.approx(np.ones(50))
    assert use["imp"][:25].any()
    assert not use["imp"][27:].any()


@pytest.mark.parametrize(
    ("function", "parameters", "options", "message"),
    [
        (run, {"explorStrat": "best"}, {}, "'best' - at `explorStrat`"),
        (run, {"selectSize": 0}, {}, ">= 1 - at `selectSize`"),
        (run, {"selectsize": 1}, {}, "`selectsize`"),
        (run, {}, {"evaluations": 0}, "evaluations = 0"),
        (run, {}, {"seconds": float("nan")}, "seconds = nan"),
        (run_schedule, {"stages": 4}, {}, "stages = 4"),
        (run_schedule, {"stages": 2, "split2": "1:1:1"}, {}, "split2 = 1:1:1"),
        (run_schedule, {"stages": 1, "explorStrat": "imp"}, {}, "belongs to no stage"),
        (run_control, {"epsilon": 2}, {}, "`epsilon`"),
    ],
)
def test_bad_settings_are_explained(shop, function, parameters, options, message):
    with pytest.raises(InputError, match=message):
        function(parameters, shop, 1, **options)


@pytest.mark.parametrize("name", entries.EXAMPLES)
def test_an_example_tunes(tmp_path, monkeypatch, name):
    monkeypatch.setitem(examples.EXAMPLES, name, entries.EXAMPLES[name])
    scenario = examples.write_example(name, tmp_path)
    scenario.write_text(scenario.read_text("utf-8").replace("0_000", "0"), "utf-8")
    result = frontrace.tune(scenario, tmp_path / "runs.h5", budget=150, seed=1, workers=1)
    assert (result.failed, result.runs > 50) == (0, True)
