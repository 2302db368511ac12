#!/usr/bin/env python3
"""Choose which projects to fund, for low cost and high benefit.

This is an ordinary program that knows nothing of Frontrace. Yours needs to do just three things:

1. Take an instance, a seed and its parameters on the command line.
2. Use the seed for all of its randomness.
3. Print its front, one point a line, each followed by its solution if you want to pick one later.
   Other lines are kept as the run's log.

Try it:

    python solver.py --instance train/1.txt --seed 1 --start empty --moves 2 --operator flip
"""

import argparse
import bisect
import random
from pathlib import Path
from typing import NamedTuple

EVALUATIONS = 2500


class Project(NamedTuple):
    cost: int
    benefit: int


class Plan(NamedTuple):
    cost: int
    benefit: int
    funded: int  # Bit i is set if project i is funded.


def read_projects(path: Path) -> list[Project]:
    rows = [line.partition("#")[0].split() for line in path.read_text("utf-8").splitlines()]
    return [Project(int(row[0]), int(row[1])) for row in rows if row]


def toggle(plan: Plan, projects: list[Project], index: int) -> Plan:
    """Fund a project, or stop funding it."""
    sign = -1 if plan.funded >> index & 1 else 1
    cost, benefit = projects[index]
    return Plan(plan.cost + sign * cost, plan.benefit + sign * benefit, plan.funded ^ 1 << index)


def offer(front: list[Plan], plan: Plan) -> None:
    """Keep the plan unless another is as good in both objectives. The front is sorted by cost."""
    start = end = bisect.bisect_left(front, plan.cost, key=lambda other: other.cost)
    neighbours = front[max(start - 1, 0) : start + 1]
    if any(other.cost <= plan.cost and other.benefit >= plan.benefit for other in neighbours):
        return
    while end < len(front) and front[end].benefit <= plan.benefit:
        end += 1
    front[start:end] = [plan]


def solve(projects: list[Project], options: argparse.Namespace) -> list[Plan]:
    """Repeatedly change a plan from the front, and keep the result if nothing beats it."""
    rng = random.Random(options.seed)
    count = len(projects)
    plan = Plan(0, 0, 0)
    for index in range(count):
        if rng.random() < {"empty": 0, "half": 0.5, "full": 1}[options.start]:
            plan = toggle(plan, projects, index)
    front = [plan]

    for _ in range(EVALUATIONS):
        # A focus near 0 works mostly on cheap plans, and one near 1 on ambitious ones.
        place = rng.random() ** (10 ** (1 - 2 * options.focus))
        plan = front[min(int(place * len(front)), len(front) - 1)]
        for _ in range(rng.randint(1, options.moves)):
            index = rng.randrange(count)
            if options.operator == "guided":
                # Of several projects, add the best value for money, or drop the worst.
                funded = plan.funded >> index & 1
                rivals = [index, *rng.choices(range(count), k=options.rivals)]
                alike = [rival for rival in rivals if plan.funded >> rival & 1 == funded]
                pick = min if funded else max
                index = pick(alike, key=lambda i: projects[i].benefit / projects[i].cost)
            plan = toggle(plan, projects, index)
        offer(front, plan)
    return front


def main() -> None:
    parser = argparse.ArgumentParser(description="Choose which projects to fund.")
    parser.add_argument("--instance", type=Path, required=True)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--start", choices=["empty", "half", "full"], default="half")
    parser.add_argument("--focus", type=float, default=0.5)
    parser.add_argument("--moves", type=int, default=1)
    parser.add_argument("--operator", choices=["flip", "guided"], default="flip")
    parser.add_argument("--rivals", type=int, default=2)
    options = parser.parse_args()

    projects = read_projects(options.instance)
    front = solve(projects, options)
    print(f"Found {len(front)} plans")
    for plan in front:
        funded = [str(i + 1) for i in range(len(projects)) if plan.funded >> i & 1]
        print(plan.cost, plan.benefit, "Fund projects:", " ".join(funded) or "none")


if __name__ == "__main__":
    main()
