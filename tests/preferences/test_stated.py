import numpy as np
import pytest

import frontrace
from frontrace import FrontraceError, SimulatedDM
from frontrace.attainment.box import Box
from frontrace.preferences.weights.stated import StatedPreference


def test_reference_values():
    box = {"ideal": (1, 1), "ref": (4, 4)}
    goal = SimulatedDM("goal", goal=(2.9, 0.9), **box)
    assert goal.score([[2, 2]]) == pytest.approx(0.6411, abs=1e-4)
    extremes = SimulatedDM("exponential", mean=0.2, **box)
    assert extremes.score([[2, 2]]) == pytest.approx(1.1333, abs=1e-4)
    assert SimulatedDM("uniform", **box).score([[2, 2]]) == pytest.approx(4)


@pytest.mark.parametrize("objectives", [2, 3])
@pytest.mark.parametrize("kind", ["goal", "exponential", "uniform"])
def test_the_share_is_the_chance_of_attaining_a_drawn_point(kind, objectives):
    random, count = np.random.default_rng(objectives), 100_000
    box = Box((10, 0, -1)[:objectives], (2, 5, 1)[:objectives])
    front = random.dirichlet(np.ones(objectives), 8) * 1.3 - 0.05
    drawn, centre = random.random((count, objectives)), random.random(objectives)
    if kind == "goal":
        drawn = centre + 0.25 * random.normal(size=(count, 1))
    elif kind == "exponential":
        drawn[range(count), random.integers(objectives, size=count)] = random.exponential(
            0.3, count
        )
    goal = tuple(box.from_unit([centre])[0]) if kind == "goal" else None
    stated = StatedPreference(kind, box, goal, 0.3)
    attained = (front[:, None] <= drawn).all(axis=2).any(axis=0).mean()
    assert stated.share(box.from_unit(front)) == pytest.approx(attained, abs=0.006)
    assert stated.share([]) == 0


@pytest.mark.parametrize("kind", ["goal", "exponential", "uniform"])
def test_the_map_holds_the_weight_that_the_share_counts(kind):
    stated = StatedPreference(
        kind, Box((1, 0), (0, 1)), (0.6, 0.45) if kind == "goal" else None, 0.1
    )
    weights = stated.raster((0, 1), (0, 1), (500, 500))
    reached = weights[250:, :450].sum() / weights.size
    assert reached == pytest.approx(stated.share([[0.9, 0.5]]), abs=0.03)


def test_decision_makers_take_the_side_that_serves_them():
    knee, ends = [[[7, 3]]], [[[10, 9], [1, 0]]]
    options = {"runs": knee + ends, "maximise": (True, False)}
    balanced = SimulatedDM("goal", **options)
    assert balanced.preference.goal == (7, 3)
    assert balanced.side(knee, ends) == "left"
    assert SimulatedDM("exponential", **options).side(knee, ends) == "right"


@pytest.mark.parametrize(
    ("kind", "options", "complaint"),
    [
        ("knee", {}, "'knee'. Give 'goal'"),
        ("goal", {}, "goes with"),
        ("uniform", {"goal": (1, 1)}, "goes with"),
        ("goal", {"goal": (1,)}, "needs 2 values"),
        ("goal", {"goal": (1, np.nan)}, "goal"),
        ("goal", {"goal": (1, 500)}, "too far"),
        ("exponential", {"mean": 0}, "mean is 0"),
    ],
)
def test_unusable_statements_are_refused(tmp_path, kind, options, complaint):
    frontrace.write_archive(tmp_path / "a.h5", {"a": [[[0, 1], [1, 0]]]})
    with pytest.raises(FrontraceError, match=complaint):
        frontrace.prefer(tmp_path / "a.h5", kind, **options)
