import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from support.fronts import three_aims

import frontrace
from frontrace import Archive, FrontraceError, Outcome
from frontrace.objectives import Objective
from frontrace.results import solutions as module
from frontrace.results.tabular.solutions import decision_sentence, kept_table, solutions_table
from frontrace.scenarios.configurations import read_configurations
from frontrace.storage.access import edit_archive
from frontrace.storage.records import Purpose, Run

SPACE = frontrace.Space(aim=frontrace.Real(0, 1, default=0.5))


def archive_of(outcomes, objectives, location=None):
    archive = Archive(location)
    with edit_archive(archive.location) as writer:
        writer.update_header(objectives=tuple(objectives))
        for seed, outcome in enumerate(outcomes, 1):
            place = writer.configuration(f"={seed % 2}"), writer.instance("i")
            writer.add("runs", Run(*place, seed, Purpose.IMPORTED, outcome))
    return archive


def aiming(parameters, instance, seed):
    x = np.clip(np.random.default_rng(seed).normal(parameters["aim"], 0.2, 6), 0, 1)
    if instance == "bad":
        raise ValueError("no such plant")
    size = instance["size"] if isinstance(instance, dict) else instance
    return Outcome(size * np.column_stack([x**2, (1 - x) ** 2]), x[:, None])


def costing(parameters, instance, seed):
    if parameters["aim"] > 0.9:
        raise ValueError("too bold")
    return float(instance) * (1 + (parameters["aim"] - 0.3) ** 2 + seed % 7 / 100)


@pytest.mark.parametrize("maximise", [(False, True), (True, False, False), (True,)])
def test_the_best_are_those_of_brute_force(maximise):
    rng, count = np.random.default_rng(1), len(maximise)
    signs, outcomes = np.where(maximise, -1, 1), []
    for _ in range(12):
        points = rng.integers(0, 9, (8 if count > 1 else 1, count)).astype(float)
        points[:, -1] -= (points[:, :-1] * signs[:-1]).sum(axis=1) * signs[-1]
        values = {"front": points} if count > 1 else {"cost": points.item()}
        violations = rng.choice([0.0, 0.0, 1.0], len(points))
        outcomes.append(Outcome(solutions=points * 2, violations=violations, **values))
    archive = archive_of(outcomes, [Objective(f"f{k}", m) for k, m in enumerate(maximise)])
    feasible = {tuple(s / 2) for o in outcomes for s in o.solutions[o.violations <= 0]}
    best = [
        p
        for p in feasible
        if not any(q != p and all(np.subtract(q, p) * signs <= 0) for q in feasible)
    ]
    found = archive.solutions()
    assert sorted(each.objectives for each in found) == sorted(best)
    assert all(each.solution == [2 * v for v in each.objectives] for each in found)
    limit = float(np.median([p[0] for p in best]))
    inside = [s.id for s in found if (s.objectives[0] - limit) * signs[0] <= 0]
    assert [s.id for s in archive.solutions({"f0": limit})] == inside
    with pytest.raises(FrontraceError, match="no objective 'g'"):
        archive.solutions({"g": 1})


@pytest.mark.parametrize("model", ["belief", "regions"])
@pytest.mark.parametrize(("side", "low", "high"), [("left", 0, 0.35), ("right", 0.65, 1)])
def test_the_order_follows_the_answers(model, side, low, high):
    archive = Archive()
    archive.add_runs(three_aims())
    assert 0.3 < archive.solutions()[0].objectives[0] < 0.7
    archive.choose("low", "high", side)
    with edit_archive(archive.location) as writer:
        writer.update_header(scoring=writer.header.scoring.with_model(model))
    assert low < archive.solutions()[0].objectives[0] < high


def test_very_many_are_ordered_by_their_neighbours(monkeypatch):
    x = np.linspace(0, 1, 500)
    archive = archive_of([Outcome(np.column_stack([x**2, (1 - x) ** 2]))], map(Objective, "fg"))
    exact = archive.solutions().rows
    monkeypatch.setattr(module, "MOST_SCORED", 100)
    near = archive.solutions().rows
    assert sorted(near) == list(range(500)) and abs(near[0] - exact[0]) <= 6


def test_of_equal_points_one_with_a_solution_is_listed():
    front = np.array([[1.0, 2]])
    archive = archive_of([Outcome(front), Outcome(front, ["x"])], map(Objective, "fg"))
    assert [each.solution for each in archive.solutions()] == ["x"]
    infeasible = archive_of([Outcome(front, None, np.ones(1))], map(Objective, "fg"))
    assert not infeasible.solutions() and not Archive().solutions()


def test_keeping_deciding_and_exporting(tmp_path):
    front, lots = np.array([[1.0, 4], [2, 2], [4, 1], [0, 0]]), np.arange(8).reshape(4, 2) % [9, 2]
    outcome = Outcome(front, lots, np.array([0.0, 0, 0, 1]), variables=("=a", "seed"))
    archive = archive_of([outcome], map(Objective, "fg"), tmp_path / "runs.h5")
    archive.keep("1-1", "safe")
    archive.keep("1-3")
    archive.decide(archive.solutions()[0], "@home")
    archive.unkeep("A")
    for wrong in ("1-4", "2-1", "Z", "0-1", ""):
        with pytest.raises(FrontraceError, match="no feasible solution"):
            archive.keep(wrong)
    archive = Archive(archive.location)
    assert [(s.kept, s.id, s.decided) for s in archive.kept()] == [
        ("A", "1-3", False),
        ("B", "1-2", True),
    ]
    assert "plan B: f 2, g 2" in decision_sentence(archive.contents)
    assert kept_table(archive.contents).rows[-1] == ("seed", "1", "1")
    assert archive.kept().side_by_side(differences=True).rows[-1] == ("=a", 4, 2)
    assert solutions_table(archive.contents)["seed_"] == [1, 1, 1]
    for kind in ("csv", "json", "txt"):
        archive.solutions().save(tmp_path / f"plans.{kind}")
    first = next(csv.DictReader((tmp_path / "plans.csv").read_text("utf-8-sig").splitlines()))
    assert (first["note"], first["configuration"], first["'=a"]) == ("'@home", "'=1", "2")
    assert json.loads((tmp_path / "plans.json").read_text())["solutions"][0]["solution"] == [2, 1]
    assert "Note: @home\n\n=a: 2\n" in (tmp_path / "plans.txt").read_text()
    archive.unkeep(archive.decision)
    assert archive.decision is None


def test_the_winner_lands_on_a_new_instance_under_the_same_preference():
    archive = Archive()
    archive.tune(aiming, SPACE, budget=60, seed=1, instances=[1.0, 2.0])
    archive.prefer("exponential")
    plain = archive.run_winner({"size": 100}, 8)
    archive.prefer("goal", goal=[0.01, 0.8], instance="1.0")
    found = archive.run_winner({"size": 100}, 8)
    assert len({each.seed for each in found}) > 1
    assert found[0].instance != plain[0].instance
    assert found[0].objectives[0] < 10 and found[0].objectives[1] > 50
    assert found[0].objectives[0] == 100 * found[0].solution[0] ** 2
    assert list(archive.solutions(instance=found[0].instance)) == list(found)
    held = len(archive.contents.runs)
    with pytest.raises(FrontraceError, match=r"Every run on 'bad' failed.*no such plant"):
        archive.run_winner("bad")
    assert len(archive.contents.runs) == held


@pytest.mark.parametrize("target", [aiming, costing])
def test_using_the_winner_leaves_the_tuning_as_it_was(target):
    def history(used):
        archive = Archive()
        archive.tune(target, SPACE, budget=60, seed=1, instances=[1.0, 2.0])
        if used:
            archive.run_winner(1e6)
            archive.run_winner("1.0", 20)
        archive.resume(budget=120)
        runs = archive.table("runs")
        return [(r["aim"], r["seed"], r["cost"]) for r in runs if r["purpose"] == "tuning"]

    assert history(used=True) == history(used=False)


@pytest.mark.skipif(sys.platform == "win32", reason="runs a POSIX shell")
def test_the_exported_winner_reads_back(tmp_path):
    space = frontrace.Space(
        word=frontrace.Categorical(["a;$(c)", "plain"]),
        rate=frontrace.Real(0, 1, when="word == 'plain'"),
    )
    archive = Archive()
    archive.tune(lambda given, instance, seed: float(given["word"] == "plain"), space, budget=60)
    for kind in ("json", "txt", "sh"):
        archive.export_winner(tmp_path / f"winner.{kind}")
    best = {"word": "a;$(c)", "rate": None}
    assert json.loads((tmp_path / "winner.json").read_text())["parameters"] == best
    assert read_configurations(tmp_path / "winner.txt", space)[0] == [best]
    command = ["sh", tmp_path / "winner.sh", "printf", "%s\n"]
    assert subprocess.check_output(command, text=True).splitlines()[-1].endswith(best["word"])
