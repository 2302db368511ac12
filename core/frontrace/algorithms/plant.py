"""A synthetic batch plant whose production lines break down.

The setting follows Diaz and López-Ibáñez 2021, but every figure is invented. A plan counts the lots
of each of 41 jobs: job v makes product v mod 31 on line v mod 7.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator

from frontrace.arrays import Floats, Integers
from frontrace.compiled import kernel

LINES, PRODUCTS, JOBS = 7, 31, 41
HORIZON = 192.0  # Hours.
SHORTEST_LOT, LONGEST_LOT = 2.0, 6.0  # Hours.
MEAN_DOWNTIME = 8.0  # Hours.
DOWNTIME_COST = 100.0  # For each hour.
LATE_LOSS = 0.3  # Of a lot's margin.
FAILURE_CHANCES = 0.02 + 0.03 * np.arange(LINES)  # Before each lot.
JOB_NAMES = tuple(
    f"lots of product {v % PRODUCTS + 1} on line {v % LINES + 1}" for v in range(JOBS)
)


@dataclass(frozen=True, slots=True, eq=False)
class Plant:
    """Plans have shape (plans, jobs), and hold whole numbers.

    Attributes
    ----------
    hours, margins
        Of one lot of each job.
    order
        The jobs by decreasing margin per hour, which is how each line runs them.
    demand
        The most lots that can be sold of each job's product.
    """

    hours: Floats
    margins: Floats
    order: Integers
    demand: Floats

    def greedy(self, loads: Floats) -> Floats:
        """Return a plan for each share of the horizon, filled with the best-paying jobs first."""
        plans = np.zeros((len(loads), JOBS))
        free = np.tile(loads * HORIZON, (LINES, 1))
        for job in self.order:
            unmet = self.demand[job] - plans[:, job % PRODUCTS :: PRODUCTS].sum(axis=1)
            plans[:, job] = np.minimum(unmet, free[job % LINES] // self.hours[job])
            free[job % LINES] -= plans[:, job] * self.hours[job]
        return plans

    def repair(self, plans: Floats, rng: Generator) -> None:
        """Remove random lots, in place, from overstocked products and overloaded lines."""
        _trim(plans, np.ones(JOBS), self.demand[:PRODUCTS], rng)
        _trim(plans, self.hours, np.full(LINES, HORIZON), rng)

    def profits(self, plans: Floats, downtimes: Floats) -> Floats:
        """Simulate feasible plans in each scenario. The result has shape (plans, scenarios)."""
        return _simulate(plans, self.hours, self.margins, self.order, downtimes)


@cache
def synthetic_plant() -> Plant:
    rng = np.random.default_rng(0)
    hours = rng.uniform(SHORTEST_LOT, LONGEST_LOT, JOBS)
    rates = rng.uniform(400, 700, JOBS)
    demand = rng.integers(10, 24, PRODUCTS, endpoint=True).astype(float)
    return Plant(hours, rates * hours, np.argsort(-rates), demand[np.arange(JOBS) % PRODUCTS])


def draw_downtimes(scenarios: int, rng: Generator) -> Floats:
    """Return the hours lost before each lot, with shape (lines, most lots, scenarios)."""
    # An exponential draw exceeds −ln p with probability p, and then by an exponential amount.
    draws = rng.standard_exponential((LINES, int(HORIZON / SHORTEST_LOT), scenarios))
    draws += np.log(FAILURE_CHANCES)[:, None, None]
    return MEAN_DOWNTIME * np.maximum(draws, 0)


@kernel
def _simulate(
    plans: Floats, hours: Floats, margins: Floats, order: Integers, downtimes: Floats
) -> Floats:
    scenarios = downtimes.shape[2]
    profits, clock = np.zeros((len(plans), scenarios)), np.empty(scenarios)
    for i in range(len(plans)):
        for line in range(LINES):
            for s in range(scenarios):
                clock[s] = 0
            lot = 0
            for job in order:
                if job % LINES != line:
                    continue
                duration, margin = hours[job], margins[job]
                for _ in range(int(plans[i, job])):
                    for s in range(scenarios):
                        lost = downtimes[line, lot, s]
                        clock[s] += lost + duration
                        earned = margin - DOWNTIME_COST * lost
                        profits[i, s] += earned if clock[s] <= HORIZON else -LATE_LOSS * margin
                    lot += 1
    return profits


@kernel
def _trim(plans: Floats, sizes: Floats, limits: Floats, rng: Generator) -> None:
    """Remove random lots until jobs g, g + len(limits), … fit into `limits[g]`, for every g."""
    groups = len(limits)
    for i in range(len(plans)):
        for group in range(groups):
            used = lots = 0.0
            for job in range(group, JOBS, groups):
                used += sizes[job] * plans[i, job]
                lots += plans[i, job]
            while used > limits[group]:
                job, chosen = group, int(rng.random() * lots)
                while chosen >= plans[i, job]:
                    chosen -= int(plans[i, job])
                    job += groups
                plans[i, job] -= 1
                used -= sizes[job]
                lots -= 1
