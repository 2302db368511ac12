"""How long scoring a trace takes: `python tests/benchmarks/anytime.py`."""

from time import process_time

import numpy as np

from frontrace.metric_settings import MetricSettings
from frontrace.metrics.trace_metrics import TRACE_METRICS
from frontrace.objectives import Objective
from frontrace.runs import Outcome


def converging(lines: int, objectives: int) -> np.ndarray:
    """Return a synthetic log whose points close in on a simplex, so that many of them improve."""
    random, times = np.random.default_rng(0), np.arange(1.0, lines + 1)
    distance = (1 - times / lines) * 10 + random.random(lines) * (objectives > 1) / 10
    points = random.dirichlet(np.ones(objectives), lines) * (1 + distance[:, None])
    return np.column_stack((times, points))


def seconds(name: str, trace: np.ndarray) -> float:
    objectives = [Objective(f"f{k}") for k in range(1, trace.shape[1])]
    metric, outcome = (
        TRACE_METRICS[name](objectives, MetricSettings(target=0.5)),
        Outcome(trace=trace),
    )
    start = process_time()
    metric.observe(0, outcome)
    metric.cost(0, outcome)
    return process_time() - start


if __name__ == "__main__":
    for objectives in (1, 2, 3):
        for lines in (1000, 100_000):
            ordered = converging(lines, objectives)
            shuffled = np.random.default_rng(0).permutation(ordered)
            for order, trace in (("ordered", ordered), ("shuffled", shuffled)):
                worst = max(min(seconds(name, trace) for _ in range(2)) for name in TRACE_METRICS)
                print(
                    f"{objectives} objectives, {lines:>7,} lines, {order:8}: {worst * 1e3:.2f} ms"
                )
