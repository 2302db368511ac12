"""What answering gains simulated people, on synthetic targets, through the public API.

python tests/benchmarks/answers/conversations.py [--aside] [--wrong N] [--answers N] SEED...
"""

import json
import shutil
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import people
import reference
import solvers

from frontrace import Archive

OPENING, PER_ANSWER = 300, 100
HARM = 0.02


def converse(archive, problem, utility, answers, wrong):
    """Answer from the runs on show. Answer number `wrong` is the opposite of the truth."""
    for number in range(1, answers + 1):
        question, shown = archive.question(), archive.fronts()
        left, right = (
            np.mean([utility(problem.to_unit(front)) for front in shown[side]])
            for side in (question.left, question.right)
        )
        question.answer("left" if (left > right) != (number == wrong) else "right")
        result = archive.resume(budget=OPENING + PER_ANSWER * number)
    return result.best


def play(name, seed, kinds, options, folder):
    """Yield each kind of person's regret without answers, and with them."""
    problem, best = solvers.PROBLEMS[name], json.loads(reference.PATH.read_text())[name]
    start = Archive()
    start.tune(problem.run, problem.space, budget=OPENING, seed=seed, objectives=problem.objectives)
    start.save(opening := folder / f"{name}-{seed}.h5")
    unasked = start.resume(budget=OPENING + PER_ANSWER * options.answers).best
    for kind in kinds:
        utility = reference.people_of(name)[kind]
        archive = Archive(shutil.copy(opening, folder / "asked.h5")).bind(problem.run)
        asked = converse(archive, problem, utility, options.answers, options.wrong)
        values = [reference.value(problem, winner, utility) for winner in (unasked, asked)]
        yield kind, *(max(best[kind], *values) - np.array(values))


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="+")
    parser.add_argument("--aside", action="store_true", help="the targets and people kept aside")
    parser.add_argument("--wrong", type=int)
    parser.add_argument("--answers", type=int, default=3)
    options, rows = parser.parse_args(), []
    kinds = [kind for kind in people.crowd(2, 0) if options.aside or kind not in people.KEPT_ASIDE]
    for name in (n for n in solvers.PROBLEMS if (n in solvers.KEPT_ASIDE) == options.aside):
        for seed in options.seeds:
            with TemporaryDirectory() as scratch:
                for kind, *regrets in play(name, seed, kinds, options, Path(scratch)):
                    print(f"{name:12} {kind:18} {regrets[0]:.4f} -> {regrets[1]:.4f}", flush=True)
                    rows.append(regrets)
    unasked, asked = np.transpose(rows)
    print(f"Removed {1 - asked.sum() / unasked.sum():.1%}, left {asked.mean():.4f}.", end=" ")
    print(f"Harmed {(asked > unasked + HARM).sum()} of {len(rows)}.")
