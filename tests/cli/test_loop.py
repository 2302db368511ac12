from pathlib import Path

import pytest

import frontrace
from frontrace.storage.access import read_archive
from fronts import aiming_project, three_aims


def test_the_demo_finds_longer_searches_for_the_right_side(cli):
    left = cli.json("demo", "--choose", "left", "-o", "left.h5")
    right = cli.json("demo")  # Without a display it stays in the terminal, and chooses right.
    assert right["best"]["length"] >= 2 * left["best"]["length"]
    for result in (left, right):
        assert result["runs"] <= 600 and result["failed"] == 0
        assert result["validation"]["best"]["share"] > result["validation"]["baseline"]["share"]
    assert "already exists" in cli.refusal("demo", "-o", "left.h5")


def test_the_script_example(cli):
    cli("example", "script", "my folder é")
    assert cli.json("check", "my folder é/scenario.toml")["output"] == "front"
    tuned = cli.json("tune", "my folder é/scenario.toml", "-o", "a.h5", "--budget", 60, "--seed", 1)
    assert 50 <= tuned["runs"] <= 60
    assert "resume" in cli.refusal("tune", "my folder é/scenario.toml", "-o", "a.h5")
    validated = cli.json("validate", "a.h5", "--runs", 6)
    assert validated["best"]["hypervolume"] > validated["baseline"]["hypervolume"]
    contents = read_archive("a.h5")
    where = {contents.instances[r.instance] for r in contents.runs if r.purpose == "validation"}
    assert where == {"test/1.txt", "test/2.txt"}


def test_a_built_in_target_prints_the_front_that_it_returns(cli):
    from frontrace.algorithms import wrots

    cli("example", "wrots", "w")
    printed = cli("target", "wrots", "--instance", "w/layout30.dat", "--seed", 3, "--length", 50)
    front = wrots.run({"length": 50}, "w/layout30.dat", 3).front
    assert [list(map(float, line.split())) for line in printed.splitlines()] == front.tolist()


@pytest.mark.parametrize("objectives", [2, 3])
@pytest.mark.parametrize(("side", "aim"), [("left", 0.2), ("right", 0.8)])
def test_an_imported_choice_steers_a_tuning(cli, objectives, side, aim):
    frontrace.write_archive("a.h5", three_aims(objectives=objectives))
    cli("choose", "a.h5", "low", "high", "--side", side)
    tuned = cli.json("tune", aiming_project(Path("project"), objectives), "-o", "a.h5")
    assert tuned["best"]["aim"] == pytest.approx(aim, abs=0.26)  # One answer gives a direction.
    baseline = cli.json("validate", "a.h5")["baseline"]
    assert (baseline["name"], baseline["runs"]) == ({"left": "low", "right": "high"}[side], 20)


@pytest.mark.parametrize("settings", [{}, {"instances": ["3", "40", "500"]}])
def test_exported_choices_steer_a_tuning_on_other_scales(cli, settings):
    frontrace.write_archive("old.h5", three_aims(scale=1e6))
    cli("choose", "old.h5", "low", "high", "--side", "right")
    cli("choices", "old.h5", "--export", "choices.h5")
    cli("choices", "new.h5", "--use", "choices.h5")
    tuned = cli.json("tune", aiming_project(Path("project"), **settings), "-o", "new.h5")
    assert tuned["best"]["aim"] == pytest.approx(0.8, abs=0.26)


def test_a_choice_rescores_stored_runs_and_tuning_continues(cli):
    plain = cli.json("tune", aiming_project(Path("project")), "-o", "a.h5")
    assert plain["best"]["aim"] == pytest.approx(0.5, abs=0.15)
    pair = cli.json("pairs", "a.h5", "--top-up")["pairs"][0]
    assert min(cli.json("diff", "a.h5", pair["left"], pair["right"])["runs"]) >= 20
    aims = {c["name"]: c["values"]["aim"] for c in cli.json("info", "a.h5")["configurations"]}
    far = max(("left", "right"), key=lambda side: abs(aims[pair[side]] - 0.5))
    cli("choose", "a.h5", pair["left"], pair["right"], "--side", far)
    stored = len(read_archive("a.h5").runs)
    tuned = cli.json("resume", "a.h5", "--budget", 250)
    assert len(read_archive("a.h5").runs) - stored == tuned["runs"] - plain["runs"] > 0
    wanted = aims[pair[far]]
    assert abs(tuned["best"]["aim"] - wanted) < abs(plain["best"]["aim"] - wanted)
    assert cli.json("validate", "a.h5")["baseline"]["name"] == pair[far]


def test_a_number_too_large_to_store_is_refused(cli):
    scenario, huge = aiming_project(Path("project")), 10**23
    for option in ("--seed", "--budget"):
        assert option[2:] in cli.refusal("tune", scenario, "-o", "a.h5", option, huge)
    assert not Path("a.h5").exists()
    cli("tune", scenario, "-o", "a.h5", "--budget", 10)
    assert "too large" in cli.refusal("resume", "a.h5", "--budget", huge)


def test_validation_says_when_the_winner_predates_a_choice(cli):
    frontrace.write_archive("a.h5", three_aims())
    cli("tune", aiming_project(Path("project")), "-o", "a.h5", "--budget", 30)
    cli("choose", "a.h5", "low", "high", "--side", "left")
    assert "not tuned for your present choices" in cli("validate", "a.h5", "--runs", 1)
    cli("resume", "a.h5", "--budget", 60)
    assert not cli.json("validate", "a.h5", "--runs", 1)["outdated"]
