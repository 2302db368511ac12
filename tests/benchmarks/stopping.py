"""Measure stopping hopeless runs: python tests/benchmarks/stopping.py [SEEDS [BUDGET [TARGET...]]]

Each seed tunes a synthetic trace target with stopping and without. Work is the steps that the
target made. Regret is the winner's expected cost above the best possible, as a share of the
default's, on fresh seeds. The last column spends the same work on fewer runs, all in full.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, stdev

import numpy as np

import frontrace

STEPS = 50
NAMES = "abcdef"
SPACE = frontrace.Space(**{name: frontrace.Real(0, 1, default=0.5) for name in NAMES})
BEST = np.array([0.8, 0.25, 0.7, 0.15, 0.35, 0.9])
WEIGHTS = np.array([3, 2, 1.5, 1, 0.5, 0.2])
TIMES = np.arange(1.0, STEPS + 1)


@dataclass(frozen=True)
class Target:
    """A curve falls from 1 to a floor at some rate. Both depend on the parameters, with noise."""

    shape: str
    metric: str
    instances: int = 12
    noise: float = 0.1

    def curve(self, x: np.ndarray, instance: int, seed: int) -> np.ndarray:
        random = np.random.default_rng([seed, *(x * 1e6).astype(int)])
        gaps = WEIGHTS * (x - BEST) ** 2
        floor, rate = 0.1 + 0.25 * gaps.sum(), 12 / (1 + gaps.sum())
        if self.shape == "apart":  # Some parameters set the speed, and others the end.
            floor, rate = 0.1 + 0.4 * gaps[::2].sum(), 12 / (1 + 3 * gaps[1::2].sum())
        elif self.shape == "slow":  # The lower the floor, the slower the start.
            rate = 7 + 40 * gaps.sum()
        elif self.shape == "late":  # A large `a` does nothing but harm until half-way.
            floor = 0.2 + 0.25 * gaps[1:].sum() + 0.1 * x[0]
        floor, rate = np.exp(self.noise * random.normal(size=2)) * (floor, rate)
        values = floor + (1 - floor) * np.exp(-rate * TIMES / STEPS)
        if self.shape == "late":
            values *= 1 - 0.75 * x[0] * np.clip(2 * TIMES / STEPS - 1, 0, 1)
        values *= np.exp(self.noise / 5 * random.normal(size=STEPS))
        return np.minimum.accumulate(values) * (1 + instance)

    def cost(self, x: np.ndarray) -> float:
        curves = np.array([self.curve(x, 0, 10**6 + seed) for seed in range(400)])
        return float(curves[:, -1].mean() if self.metric == "final" else curves.mean())

    def tune(self, seed: int, budget: int, stop: bool) -> tuple[int, float]:
        """Return the work and the regret."""

        def run(parameters: dict, instance: int, seed: int) -> Iterator[tuple[float, float]]:
            x = np.array([parameters[name] for name in NAMES])
            yield from zip(TIMES, self.curve(x, instance, seed), strict=True)

        archive = frontrace.Archive()
        result = archive.tune(
            run,
            SPACE,
            instances=list(range(self.instances)),
            metric={"name": self.metric, "horizon": STEPS},
            output="trace",
            budget=budget,
            seed=seed,
            stop_early=stop,
        )
        work = sum(len(each.outcome.trace) for each in archive.contents.runs)
        least = self.cost(np.array([1, *BEST[1:]]) if self.shape == "late" else BEST)
        found = self.cost(np.array([result.best[name] for name in NAMES]))
        return work, (found - least) / (self.cost(np.full(len(NAMES), 0.5)) - least)


TARGETS = {
    "steady": Target("steady", "anytime"),
    "apart": Target("apart", "anytime"),
    "slow": Target("slow", "final"),
    "noisy": Target("steady", "final", instances=1, noise=0.25),
    "late": Target("late", "final"),
}


def mean_and_error(values: list[float]) -> str:
    return f"{100 * fmean(values):.1f} ± {100 * stdev(values) / len(values) ** 0.5:.1f}"


def main(seeds: str = "10", budget: str = "300", *names: str) -> None:
    print("| Target | Work, % | Regret, stopping | Regret, not | Difference | Regret, fewer runs |")
    for name in names or TARGETS:
        on, off = (
            np.array([TARGETS[name].tune(seed, int(budget), stop) for seed in range(int(seeds))]).T
            for stop in (True, False)
        )
        budgets = enumerate(int(work) // STEPS for work in on[0])
        fewer = [TARGETS[name].tune(seed, runs, False)[1] for seed, runs in budgets]
        columns = on[0] / off[0], on[1], off[1], on[1] - off[1], fewer
        print("|", " | ".join([name, *(mean_and_error(list(c)) for c in columns)]), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
