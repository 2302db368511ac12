"""Stopping scouts whose traces fall behind."""

import sys
from contextlib import closing

import numpy as np
import pytest
from msgspec import structs

import frontrace
from frontrace.algorithms import ga
from frontrace.algorithms.evolution import moea
from frontrace.algorithms.examples import write_example
from frontrace.explanations.observations import run_costs
from frontrace.metrics.stop_line import StopLine
from frontrace.results.solutions import best_solutions
from frontrace.results.tabular.races import race_table
from frontrace.running.calls import Calls
from frontrace.running.expected import Expected
from frontrace.running.live_trace import LineWatch, unread_of
from frontrace.running.reported import outcome_of
from frontrace.running.resources import Resources
from frontrace.runs import Outcome, Status
from frontrace.scenarios.reading import read_scenario
from frontrace.storage.access import edit_archive

SPACE = frontrace.Space(x=frontrace.Real(0, 1, default=0.5), y=frontrace.Real(0, 1, default=0.5))
SETTINGS = {"instances": [1, 2, 3], "output": "trace", "budget": 150, "seed": 1}
TRACE, STEPS = Expected("trace", 1), 20
LINE = StopLine(times=(2.0, 4.0), levels=(8.0, 5.0), until=9.0, signs=(1.0,))


def steady(parameters, instance, seed):
    gap = (parameters["x"] - 0.8) ** 2 + (parameters["y"] - 0.3) ** 2
    for step in range(1, STEPS + 1):
        yield step, instance * (gap + 1 / step + seed % 7 / 100)


def two_objectives(parameters, instance, seed):
    for step, value in steady(parameters, instance, seed):
        yield step, value + step % 2, -value - (1 - step % 2)


def slow_starters_win(parameters, instance, seed):
    x = parameters["x"]
    for step in range(1, STEPS + 1):
        yield step, instance * (2 + x + 1 / step if step < STEPS else 1 - x)


def tuned(run, **settings):
    archive = frontrace.Archive()
    return archive, archive.tune(run, SPACE, **SETTINGS | settings)


def history(archive):
    runs = sorted(archive.contents.runs, key=lambda run: (run.stage, run.order))
    return [(r.configuration, r.seed, r.outcome.status, r.outcome.trace.tolist()) for r in runs]


def work(archive):
    return sum(len(run.outcome.trace) for run in archive.contents.runs)


@pytest.fixture(scope="module")
def stopped():
    return tuned(steady)


def test_stopping_saves_work_and_finds_the_best(stopped):
    archive, result = stopped
    assert result.runs == 150 and result.stopped > 50 and not result.failed
    assert work(archive) < 0.65 * 150 * STEPS
    assert result.best == pytest.approx({"x": 0.8, "y": 0.3}, abs=0.05)
    assert f"Stopped {result.stopped} hopeless runs" in result.stops


def test_a_stopped_run_is_never_evidence(stopped):
    contents = stopped[0].contents
    cut = {k for k, run in enumerate(contents.runs) if run.outcome.stopped}
    assert cut.isdisjoint(k for runs in contents.by_configuration.values() for k in runs)
    assert not any(len(contents.points(k)) for k in cut)
    assert np.isnan(run_costs(contents)[sorted(cut)]).all()
    assert cut.isdisjoint(best_solutions(contents, 0).runs.tolist())
    for number, race in enumerate(contents.races):
        table = race_table(contents, number)
        assert np.isnan(table.costs[np.isin(table.runs, list(cut))]).all()
        assert race.elites


def test_workers_and_telling_generators_change_nothing(stopped):
    assert history(tuned(steady, workers=2)[0]) == history(stopped[0])
    archive = frontrace.Archive()
    tuner = frontrace.Tuner(SPACE, archive=archive, **SETTINGS)
    while calls := tuner.ask():
        for call in reversed(calls):
            tuner.tell(call, steady(call.parameters, call.instance, call.seed))
    assert history(archive) == history(stopped[0])


def test_an_interrupted_tuning_resumes_identically_and_goes_on(stopped, tmp_path):
    with frontrace.Tuner(SPACE, archive=tmp_path / "runs.h5", **SETTINGS) as tuner:
        for _ in range(90):
            call = tuner.ask()[-1]
            tuner.tell(call, steady(call.parameters, call.instance, call.seed))
    for budget in (150, 220):
        with frontrace.Tuner(
            SPACE, archive=tmp_path / "runs.h5", **SETTINGS | {"budget": budget}
        ) as tuner:
            while calls := tuner.ask():
                call = calls[0]
                tuner.tell(call, steady(call.parameters, call.instance, call.seed))
        runs = history(frontrace.Archive(tmp_path / "runs.h5"))
        assert len(runs) == budget and runs[:150] == history(stopped[0])
    assert any(status is Status.STOPPED for _, _, status, _ in runs[150:])


def test_slow_starters_that_finish_best_are_not_stopped():
    _, result = tuned(slow_starters_win, metric="final")
    assert result.stopped == 0 and result.best["x"] > 0.97


def test_several_objectives_are_stopped_by_their_hypervolume():
    _, result = tuned(two_objectives, maximise=[False, True])
    assert result.stopped > 30
    assert result.best == pytest.approx({"x": 0.8, "y": 0.3}, abs=0.1)


def test_a_race_runs_a_stopped_scout_again_in_full():
    archive, result = tuned(steady, deterministic=True, instances=[1])
    runs = archive.contents.runs
    finished = {run.configuration for run in runs if not run.outcome.stopped}
    assert result.stopped > 30
    assert all(set(race.members) <= finished for race in archive.contents.races)
    assert len({(run.configuration, run.outcome.status) for run in runs}) == len(runs)


def test_nothing_is_stopped_if_switched_off_or_if_the_trace_comes_whole():
    assert work(tuned(steady, stop_early=False, budget=80)[0]) == 80 * STEPS
    whole = tuned(lambda *call: np.array(list(steady(*call))), budget=80)[0]
    assert work(whole) == 80 * STEPS


def test_an_archive_from_before_the_key_goes_on_without_stopping():
    archive = tuned(steady, stop_early=False, budget=40)[0]
    with edit_archive(archive.location) as writer:
        old = writer.header.scenario
        tuning = structs.replace(old.tuning, stop_early=None)
        writer.update_header(scenario=structs.replace(old, tuning=tuning))
    result = archive.resume(steady, budget=130)
    assert (result.runs, result.stopped) == (130, 0)


def test_generators_and_output_in_any_pieces_stop_at_the_same_row():
    random = np.random.default_rng(1)
    ends = set()
    for _ in range(100):
        times = np.cumsum(random.integers(0, 4, 6))
        trace = np.column_stack((times, random.integers(3, 12, 6))).astype(float)
        behind = (
            k
            for k, at in enumerate(times)
            for moment, level in zip(LINE.times, LINE.levels, strict=True)
            if moment <= at < LINE.until and trace[: k + 1, 1].min() > level
        )
        ends.add(end := next(behind, None))
        assert LINE.crossing(trace) == end
        expected = None if end is None else trace[: end + 1].tolist()
        outcome = outcome_of(lambda rows=trace: (row for row in rows), TRACE, LINE)
        assert (outcome.trace.tolist() if outcome.stopped else None) == expected
        text = "".join(f"{at:g} {value:g}\n{at + 3:g} nodes\n" for at, value in trace).encode()
        watch = LineWatch(TRACE, LINE)
        for size in [*sorted(random.integers(0, len(text), 3)), len(text)]:
            watch.look(unread_of(text[:size]))
        assert (watch.stopped and watch.stopped.trace.tolist()) == expected
    assert len(ends) > 3


@pytest.mark.parametrize(
    ("afterwards", "file"),
    [("time.sleep(600)", False), ("time.sleep(600)", True), ("print(5, 1, 1); 1 / 0", False)],
)
def test_a_program_is_cut_at_the_line_whatever_it_does_next(tmp_path, afterwards, file):
    (tmp_path / "solver.py").write_text(
        "import sys, time\n"
        + "sys.stdout = open(sys.argv[1], 'w')\n" * file
        + f"print('1 9\\n2 7\\n4 6\\n5 1', flush=True)\n{afterwards}\n"
    )
    (tmp_path / "parameters.txt").write_text('x "--x " r (0, 1)\n')
    command = [sys.executable, "solver.py", *["{output}"] * file, "{parameters}"]
    (tmp_path / "scenario.toml").write_text(
        f'parameters = "parameters.txt"\n[target]\ncommand = {command}\noutput = "trace"\n'
    )
    scenario = read_scenario(tmp_path / "scenario.toml")
    calls = Calls(scenario)
    call = structs.replace(calls.call((0.5,), 0, calls.training[0], 1), stop=LINE)
    with closing(Resources(workers=1).executor(scenario)) as executor:
        outcome = executor.submit(call).result(60)
    assert outcome.stopped and not outcome.failed
    assert outcome.trace.tolist() == [[1, 9], [2, 7], [4, 6]]


def test_a_generator_shows_its_curve_while_it_runs(monkeypatch):
    monkeypatch.setattr("frontrace.running.reported.INTERVAL", 0)
    sent = []

    def run():
        yield 0, np.inf
        yield 1, 9
        assert np.concatenate(sent).tolist() == [[1, 9]]
        yield 2, 7
        return Outcome(trace=[[1, 9], [2, 7]], solutions=[None, "tour"])

    assert outcome_of(run, TRACE, None, sent.append).solution(1) == "tour"


@pytest.mark.parametrize(
    ("rows", "kind", "problem"),
    [
        ([3.5], "trace", "It yielded 3.5. Yield a time"),
        ([(1, 2), (2, 1, 0)], "trace", "It yielded (2, 1, 0)"),
        ([(1, "a")], "trace", "It yielded (1, 'a')"),
        ([(1, 9), (3, np.nan)], "trace", "NaN"),
        ([], "trace", "It yielded nothing"),
        ([(1, 2)], "cost", 'Set output = "trace"'),
    ],
)
def test_bad_rows_fail_the_run(rows, kind, problem):
    outcome = outcome_of(lambda: (row for row in rows), Expected(kind), LINE)
    assert outcome.failed and problem in outcome.problem


def test_the_built_in_targets_report_what_they_return(tmp_path):
    settings = read_scenario(write_example("nsga2-anytime", tmp_path)).initial[0]
    for instance, size in (("zdt1-10", 7), ("dtlz2-10", 100)):
        call = settings | {"populationSize": size}, instance, 1
        rows = np.array(list(moea.report_nsga2(*call)))
        assert rows == pytest.approx(moea.run_nsga2(*call).trace)
    call = {"mu": 1, "lambda": 1, "mutation_rate": 0.2}, "onemax-100", 1
    rows, trace = list(ga.report(*call, evaluations=2000)), ga.run(*call, evaluations=2000).trace
    assert set(map(tuple, trace.tolist())) < set(rows) and rows[-1][0] > 1750
