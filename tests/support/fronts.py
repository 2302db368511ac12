"""Synthetic runs whose trade-offs are known, and a Python target that makes them."""

import numpy as np
import tomli_w

# Each run has a few points near the arc of radius 1, best around the angle `aim`.
TARGET = """\
import numpy as np


def run(parameters, instance, seed, objectives=2, scale=1.0):
    random = np.random.default_rng([seed, round(parameters["aim"] * 1e4)])
    first = np.clip(parameters["aim"] + random.normal(0, 0.08, 8), 0.01, 0.99)
    rest = random.dirichlet(np.ones(objectives - 1), 8) * (1 - first)[:, None]
    size = scale * (1 if instance is None else float(instance))
    return size * (np.column_stack([first, rest]) + random.random((8, objectives)) * 0.03)
"""
_NAMESPACE = {}
exec(TARGET, _NAMESPACE)


def runs_aimed_at(aim, count=20, objectives=2, scale=1.0):
    run = _NAMESPACE["run"]
    return [run({"aim": aim}, None, seed, objectives, scale) for seed in range(count)]


def three_aims(**options):
    aims = {"low": 0.2, "middle": 0.5, "high": 0.8}
    return {name: runs_aimed_at(aim, **options) for name, aim in aims.items()}


def aiming_project(folder, objectives=2, budget=150, **settings):
    """Write a scenario that tunes `aim`, and return its path."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "aiming.py").write_text(TARGET)
    document = {
        "parameters": 'aim "--aim " r (0, 1)\n',
        "target": {"function": "aiming:run", "options": {"objectives": objectives}},
        "tuning": {"budget": budget, "seed": 1},
    }
    (folder / "scenario.toml").write_text(tomli_w.dumps(document | settings))
    return folder / "scenario.toml"


def brute_force_scores(configurations, preferences, strength):
    """Return each configuration's mean of HV / V + strength × the recency-weighted share."""
    points = np.concatenate([run for runs in configurations.values() for run in runs])
    ideal = points.min(axis=0)
    ref = ideal + 1.1 * np.ptp(points, axis=0)
    weights = 2.0 ** np.arange(len(preferences))

    def score(run):
        area, height = 0.0, ref[1]
        for x, y in sorted(map(tuple, run)):
            area, height = area + (ref[0] - x) * max(0, height - y), min(height, y)
        share = sum(w * p.share(run) for w, p in zip(weights, preferences, strict=True))
        return area / np.prod(ref - ideal) + strength * share / max(1, weights.sum())

    return {name: np.mean([score(run) for run in runs]) for name, runs in configurations.items()}
