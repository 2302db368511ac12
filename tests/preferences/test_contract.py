"""What holds for every preference model."""

import numpy as np
import pytest

from frontrace import Archive
from frontrace.preferences.catalogue import MODELS
from frontrace.results.scoring import front_metric_of

pytestmark = pytest.mark.parametrize("name", MODELS)


def leaning(objectives, towards, seed=0, runs=12):
    """Fronts on the unit sphere around (1.1, …) that crowd where one objective is good."""
    odds = 1 + 9 * (np.arange(objectives) == towards)
    ways = np.random.default_rng([seed, towards + 1]).dirichlet(odds, (runs, 6))
    return list(1.1 - ways / np.linalg.norm(ways, axis=2, keepdims=True))


def answered(name, side="left", objectives=2, scale=1.0):
    scale = np.broadcast_to(scale, objectives)
    runs = {str(k): [front * scale for front in leaning(objectives, k)] for k in (0, 1, -1)}
    archive = Archive()
    archive.add_runs(runs, maximise=(scale < 0).tolist())
    archive.set_score(model=name)
    archive.choose("0", "1", side)
    return front_metric_of(archive.contents).model


@pytest.mark.parametrize("objectives", [2, 3, 4])
@pytest.mark.parametrize("side", ["left", "right"])
def test_fresh_runs_of_the_chosen_side_have_the_larger_share(name, side, objectives):
    model = answered(name, side, objectives)
    left, right = (model.parts(0, leaning(objectives, k, seed=1))["share"].mean() for k in (0, 1))
    assert (left > right) == (side == "left")


@pytest.mark.parametrize("objectives", [2, 3])
@pytest.mark.parametrize("side", ["left", "neither"])
def test_a_better_front_never_scores_less_and_nothing_scores_least(name, side, objectives):
    model, random = answered(name, side, objectives), np.random.default_rng(2)
    fronts = list(random.uniform(-0.5, 2, (60, 4, objectives)))
    moved = [front - random.random(front.shape) / 10 for front in fronts]
    larger = [np.vstack([front, random.random(objectives)]) for front in fronts]
    scores = model.utility(0, fronts)
    assert (model.utility(0, moved) >= scores).all() and (model.utility(0, larger) >= scores).all()
    assert model.utility(0, [np.empty((0, objectives))])[0] <= scores.min()
    assert (abs(model.parts(0, fronts)["share"] - 0.5) <= 0.5 + 1e-9).all()


def test_shares_depend_on_neither_units_nor_directions(name):
    scale, fronts = np.array([-3e5, 0.002]), leaning(2, -1, seed=3)
    scaled = answered(name, scale=scale).parts(0, [front * scale for front in fronts])
    assert scaled["share"] == pytest.approx(answered(name).parts(0, fronts)["share"])


def test_it_shows_its_weight_on_the_chosen_side_and_values_only_trade_offs(name):
    model = answered(name)
    raster = sum(
        share * each.raster((0, 1.2), (0, 1.2), (40, 40)) for share, each in model.weights(0)
    )
    assert raster[:, :15].sum() > 2 * raster[:, 25:].sum()
    runs = {0: leaning(2, 0), 1: leaning(2, 1), 2: [front + 2 for front in leaning(2, 0)]}
    assert [q[:2] for q in model.question_values(0, runs) if q.value] == [(0, 1)]
    assert model.describe(0).endswith(".") and not model.conflicts()
