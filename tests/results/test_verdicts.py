import numpy as np
import pytest
from scipy import stats

import frontrace
from frontrace.results.verdicts.history import history, restored
from frontrace.results.verdicts.readings import median_interval, shift_interval
from fronts import three_aims

SPACE = frontrace.Space(aim=frontrace.Real(0, 1, default=0.5))
LINE = np.linspace(0, 100, 41)


def tilted(random, tilt=0.0, shift=0.0):
    """A straight front. A tilt lowers its left end and raises its right end."""
    return np.column_stack([LINE, 100 - LINE + tilt * (LINE - 50) + shift + random.normal()])


def imported(sides, runs=12, seed=0, **options):
    random, archive = np.random.default_rng(seed), frontrace.Archive()
    made = {name: [make(random) for _ in range(runs)] for name, make in sides.items()}
    archive.add_runs(made, **options)
    return archive


def aimed(parameters, instance, seed):
    random = np.random.default_rng([seed, round(parameters["aim"] * 1e4)])
    return tilted(random, parameters["aim"] - 0.5, 20 * (parameters["aim"] - 0.5) ** 2)


@pytest.mark.parametrize("sizes", [(8, 8), (15, 9), (30, 30)])
def test_the_interval_holds_the_shifts_that_the_rank_sum_test_accepts(sizes):
    old, new = map(np.random.default_rng(1).exponential, (1, 1), sizes)
    low, high = shift_interval(old, new)
    for shift, inside in [(low - 1e-9, 0), (low + 1e-9, 1), (high - 1e-9, 1), (high + 1e-9, 0)]:
        p_value = stats.mannwhitneyu(old - shift, new, method="asymptotic").pvalue
        assert (p_value > 0.05) == inside


def test_the_interval_of_a_median_is_the_sign_tests():
    gaps = np.random.default_rng(2).normal(size=23)
    assert median_interval(gaps) == tuple(stats.quantile_test(gaps).confidence_interval())
    assert median_interval(gaps[:5]) == (-np.inf, np.inf)


def test_equal_algorithms_are_seldom_told_apart():
    found = [imported(dict.fromkeys("abcde", tilted), 8, seed).verdict() for seed in range(60)]
    assert sum(len(each.ties) < 4 for each in found) <= 6
    assert sum(each.duels[0].gain.sign != 0 for each in found) <= 6
    assert sum(each.duels[0].price.sign != 0 for each in found) <= 6


@pytest.mark.parametrize("sign", [1, -1])
def test_a_gain_and_its_price_are_in_the_objectives_units(sign):
    sides = {
        "safe": lambda random: tilted(random, 0.4) * (1, sign),
        "bold": lambda random: tilted(random) * (1, sign),
    }
    archive = imported(sides, names=["risk", "worth"], maximise=[False, sign < 0])
    archive.prefer("limit", limits={"risk": 10})
    found = archive.verdict()
    runs = [archive.fronts()[name] for name in sides]
    safe, bold = (np.sort([run[4, 1] * sign for run in each])[5] * sign for each in runs)
    assert found.headline == "For what you want, use safe: it beats bold."
    assert found.gain.startswith("With risk at most 10, the typical worth of safe is")
    said = [float(found.gain.split(word)[1].split()[0].strip(",")) for word in (" is ", "against")]
    assert said == pytest.approx([safe, bold], abs=0.06)
    assert found.price.startswith("In return, at the extreme") and "worse by" in found.price
    assert (found.duels[0].gain.sign, found.duels[0].price.sign) == (1, -1)
    assert "<img" in found._repr_html_()


def test_a_tie_is_named_and_the_beaten_are_counted():
    sides = {"a": tilted, "b": tilted, "poor": lambda random: tilted(random, shift=9)}
    found = imported(sides).verdict()
    assert {found.winner, *found.ties} == {"a", "b"}
    assert "tie on these runs" in found.headline and found.headline.endswith("beats poor.")
    assert [duel.gain.sign for duel in found.duels] == [0, 1]


def test_too_few_runs_claim_nothing():
    found = imported({"a": tilted, "b": lambda random: tilted(random, shift=50)}, 1).verdict()
    assert found.ties == ("b",) and "too few runs" in found.gain and "unknown" in found.price
    assert frontrace.Archive().verdict().needs == "runs"


def test_limits_that_the_rival_misses_are_counted_in_three_objectives():
    archive = frontrace.Archive()
    archive.add_runs(three_aims(objectives=3), names=["x", "y", "z"])
    archive.prefer("limit", limits={"x": 0.2})
    found = archive.verdict()
    assert found.winner == "low" and "against 0 of 20 for middle" in found.gain
    assert found.figure().objectives[0].name == "x"


def test_undoing_an_answer_brings_back_its_verdict():
    archive = frontrace.Archive()
    archive.tune(aimed, SPACE, budget=100, seed=1, workers=1, objectives=["risk", "loss"])
    assert archive.verdict().needs == "validation" and not archive.verdict().gain
    archive.validate(12)
    plain = archive.verdict()
    archive.prefer("limit", limits={"risk": 5})
    assert archive.verdict().needs == "tuning" and archive.verdict().gain == plain.gain
    archive.resume(budget=200)
    archive.validate(12)
    answered = archive.verdict()
    assert answered.winner != plain.winner and answered.duels[0].gain.sign == 1
    assert "your settings" in " ".join(answered.lines()).lower() and answered.price
    assert archive.history()["winner"] == [plain.winner, answered.winner]
    for episode, wanted in zip(history(archive.contents), (plain, answered), strict=True):
        archive.set_scoring(restored(archive.contents.scoring, episode))
        assert archive.contents.scoring.in_force() == episode.scoring
        assert (archive.verdict().headline, archive.verdict().gain) == (
            wanted.headline,
            wanted.gain,
        )


def test_a_plain_cost_says_who_wins_where():
    def cost(parameters, instance, seed):
        slope = -1 if instance == "odd" else 1
        return 2 + slope * parameters["aim"] + np.random.default_rng(seed).normal(0, 0.01)

    archive = frontrace.Archive()
    instances = {"instances": ["p", "q"], "test_instances": ["r", "s", "t", "odd"]}
    archive.tune(cost, SPACE, budget=100, seed=1, workers=1, **instances)
    validation, found = archive.validate(20), archive.verdict()
    assert found.headline.endswith("beats your settings.") and "less: better by" in found.gain
    assert found.table()["mean cost"] == [validation.best.cost, validation.baseline.cost]
    assert "in 5 of 20 runs" in found.price and "behind on 1: odd" in found.spread.text
    assert found.table(by_instance=True)["ahead"] == ["the winner"] * 3 + ["your settings"]


def test_runs_with_nothing_feasible_are_reported():
    def run(parameters, instance, seed):
        front = aimed(parameters, instance, seed)
        return frontrace.Outcome(front=front, violations=np.full(len(front), seed % 3 == 0, float))

    archive = frontrace.Archive()
    archive.tune(run, SPACE, budget=60, seed=1, workers=1, objectives=["risk", "loss"])
    best = archive.validate(30).best
    wanted = f"{best.name} found nothing feasible in {30 - best.feasible} of 30 runs."
    assert best.feasible < 30 and wanted in archive.verdict().warnings


def test_traces_are_read_at_a_time():
    def run(parameters, instance, seed):
        times = np.arange(1.0, 101)
        noise = np.random.default_rng([seed, round(parameters["aim"] * 1e4)]).random()
        values = 50 / times ** (0.2 + parameters["aim"]) + noise / 10
        return frontrace.Outcome(trace=np.column_stack([times, values]))

    archive = frontrace.Archive()
    archive.tune(run, SPACE, budget=80, seed=1, workers=1, objectives=["gap"])
    archive.validate(10)
    found = archive.verdict()
    assert found.gain.startswith("By time") and "run's gap is" in found.gain
    assert found.duels[0].gain.sign == 1 and found.price.startswith("No price was found")
