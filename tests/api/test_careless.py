"""Slips and corner cases of someone in a notebook."""

import sys

import numpy as np
import pytest

from frontrace import Archive, Categorical, FrontraceError, Outcome, Progress, Real, Space, Tuner
from frontrace.api import progress_bars

SPACE = Space(centre=Real(0, 1))


def run(parameters, instance, seed):
    x = np.random.default_rng(seed).normal(parameters["centre"], 0.05, 6)
    return np.column_stack([x**2, (1 - x) ** 2])


def imported(**shifts):
    archive, places = Archive(), {"a": 0.2, "b": 0.5, "c": 0.8}
    fronts = {k: [run({"centre": c}, None, seed) for seed in range(10)] for k, c in places.items()}
    archive.add_runs({k: [f + shifts.get(k, 0) for f in runs] for k, runs in fronts.items()})
    return archive


def impatient(steps=100):
    left = iter(range(steps))
    return lambda progress: next(left, None) is not None or pytest.fail("It does not end.")


def test_a_deterministic_target_gets_a_question_from_one_run_a_side():
    archive = Archive()
    archive.tune(lambda p, i, s: run(p, i, 0), SPACE, budget=40, seed=1, deterministic=True)
    question = archive.question(progress=impatient())
    assert len(question.compared.left_runs) == 1
    assert question.compared.is_trade_off()


def test_the_search_for_a_trade_off_ends_where_there_is_none():
    archive = Archive()
    archive.tune(
        lambda p, i, s: np.eye(2) + p["centre"], SPACE, budget=40, seed=1, deterministic=True
    )
    with pytest.raises(FrontraceError, match="at least as good everywhere"):
        archive.question(progress=impatient())
    assert "hardly worth" in archive.learned()


def test_a_question_says_when_it_is_useless():
    assert not imported().question().note
    assert "hardly worth" in imported(a=1, c=1).question()._repr_html_()
    archive = Archive()
    archive.tune(run, Space(centre=Categorical([0.2, 0.8])), budget=20, seed=1)
    archive.question().answer("left")
    assert "answered this already" in repr(archive.question())
    assert "hardly worth" in archive.learned()


def test_whoever_makes_the_runs_can_be_asked_about_them():
    tuner = Tuner(SPACE, budget=60, seed=1)
    while calls := tuner.ask():
        for call in calls:
            tuner.tell(call, run(call.parameters, call.instance, call.seed))
    assert "Best:" in tuner.result._repr_html_()
    question = tuner.archive.question()
    question.answer("left")
    assert "No runs were made" in question.note
    assert repr(tuner) == f"<Tuner: {len(tuner.archive.table('runs'))} runs told, closed>"
    assert len(tuner.archive.choices()) == 1


@pytest.mark.parametrize(("names", "warned"), [([], True), (["a"], False), (["a", "b"], False)])
def test_a_second_objective_is_not_silently_taken_for_a_time(names, warned):
    def pair(parameters, instance, seed):
        return parameters["centre"], 1 - parameters["centre"]

    result = Archive().tune(pair, SPACE, budget=20, seed=1, objectives=names)
    assert any("only the first was tuned" in each for each in result.warnings) == warned


def test_numpy_values_and_names_are_taken_as_meant():
    ones, tenth = np.ones(2), np.float32(0.1)
    space = Space(
        centre=Real(0, tenth, default=tenth), w=Categorical([ones * 0, ones], default=ones.copy())
    )
    assert space.default == {"centre": 0.1, "w": "array([1., 1.])"}
    archive = Archive()
    archive.tune(run, space, budget=10, objectives=np.array(["a", "b"]), maximise="b")
    assert archive.contents.maximise == (False, True)


def test_solutions_within_a_stated_limit_come_first():
    archive = imported()
    limit = float(archive.solutions()[0].objectives[0]) - 1e-9
    archive.prefer("limit", limits={"f1": limit})
    within = (archive.solutions().to_pandas()["f1"] <= limit).tolist()
    assert within[0]
    assert within == sorted(within, reverse=True)


def test_mix_ups_are_refused():
    archive = imported()
    with pytest.raises(FrontraceError, match="another archive's"):
        archive.keep(imported(b=-1).solutions()[0])
    with pytest.raises(FrontraceError, match="Name two"):
        archive.choose("a", "a", "neither")
    with pytest.raises(FrontraceError, match="Limits go with"):
        archive.prefer("goal", goal=(0.2, 0.2), limits={"f1": 0.1})
    assert not archive.kept()
    assert not len(archive.choices())


def test_nothing_feasible_is_given_as_the_reason():
    def infeasible(parameters, instance, seed):
        return Outcome([[1, 2]], violations=[1 + parameters["centre"]])

    archive = Archive()
    archive.tune(infeasible, SPACE, budget=20, seed=1)
    for attempt in (archive.question, lambda: archive.solutions()[0]):
        with pytest.raises(FrontraceError, match="feasible point"):
            attempt()


def test_who_wants_the_extremes_gets_an_end_of_the_front_first():
    archive = imported()
    assert min(archive.solutions()[0].objectives) > 0.15
    archive.prefer("exponential")
    assert min(archive.solutions()[0].objectives) < 0.03


def test_a_generator_needs_no_declared_output_and_a_stray_horizon_is_placed():
    def falling(parameters, instance, seed):
        yield from ((step, parameters["centre"] + 1 / step) for step in (1, 2, 4))

    with pytest.raises(FrontraceError, match=r"Give metric=\{'horizon': "):
        Archive().tune(falling, SPACE, budget=20, horizon=4)
    space = Space(centre=Categorical([0.2, 0.8]))
    assert Archive().tune(falling, space, budget=20, metric="final").best == {"centre": 0.2}


def test_a_notice_starts_on_a_line_of_its_own(capsys):
    with progress_bars(say=lambda text: print(text, file=sys.stderr)) as show:
        show(Progress("Adding runs", done=1, total=4))
        show(Progress("Answering", notice="Answer 2."))
    assert "\nAnswer 2.\n" in capsys.readouterr().err
