"""Real solvers on random instances. Each cost is a count, so it is the same on any machine."""

import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import inf
from random import Random

from frontrace.benchmark.task import Task
from frontrace.errors import InputError
from frontrace.spaces import Values, parse_parameters

_INSTANCES = 200


def formulas(seed: int, variables: int) -> list[str]:
    """Return random 3-SAT formulas at the phase transition."""
    random, clauses = Random(seed), round(4.26 * variables)

    def clause() -> str:
        chosen = random.sample(range(1, variables + 1), 3)
        return " ".join(str(v * random.choice((-1, 1))) for v in chosen) + " 0\n"

    header = f"p cnf {variables} {clauses}\n"
    return [header + "".join(clause() for _ in range(clauses)) for _ in range(_INSTANCES)]


def knapsacks(seed: int, items: int, limits: int) -> list[str]:
    """Return multidimensional knapsack problems in CPLEX's LP format."""
    random = Random(seed)

    def terms(factors: list[int]) -> str:
        return " + ".join(f"{factor} x{k}" for k, factor in enumerate(factors))

    def problem() -> str:
        rows = [[random.randint(1, 100) for _ in range(items)] for _ in range(limits)]
        profits = [
            sum(sizes) // limits + random.randint(1, 50) for sizes in zip(*rows, strict=True)
        ]
        constraints = "".join(f" {terms(row)} <= {sum(row) // 2}\n" for row in rows)
        names = " ".join(f"x{k}" for k in range(items))
        return f"Maximize\n {terms(profits)}\nSubject To\n{constraints}Binary\n {names}\nEnd\n"

    return [problem() for _ in range(_INSTANCES)]


@dataclass(frozen=True, slots=True)
class Solver:
    """A program that reads an instance from its standard input.

    Attributes
    ----------
    package
        Debian's name for it.
    count
        Finds the cost in its output; the last match counts.
    """

    package: str
    command: str
    parameters: str
    count: str
    instances: Callable[[], list[str]]

    @property
    def installed(self) -> bool:
        return shutil.which(self.command.split()[0]) is not None

    def task(self) -> Task:
        if not self.installed:
            raise InputError(f"{self.package} is not installed. Install it, or leave it out.")
        space, instances = parse_parameters(self.parameters), self.instances()

        @cache
        def cost(values: Values, instance: int, seed: int) -> float:
            words = self.command.format(seed=seed + 1, small_seed=seed % 10**9 + 1).split()
            words += space.command_line(space.as_dict(values))
            run = subprocess.run(words, input=instances[instance], capture_output=True, text=True)
            counts = re.findall(self.count, run.stdout, re.MULTILINE)
            return int(counts[-1]) + 1 if counts else inf

        return Task(space, cost, range(_INSTANCES // 2), range(_INSTANCES // 2, _INSTANCES))


MINISAT = Solver(
    "minisat",
    "minisat -rnd-seed={seed}",
    """
    luby    "-"              c (luby, no-luby)
    rnd     "-rnd-freq="     r (0, 0.5)
    rinc    "-rinc="         r (1.1, 4)
    vdecay  "-var-decay="    r (0.5, 0.999)
    cdecay  "-cla-decay="    r (0.5, 0.9999)
    rfirst  "-rfirst="       i,log (1, 1000)
    phase   "-phase-saving=" c (0, 1, 2)
    ccmin   "-ccmin-mode="   c (0, 1, 2)
    pre     "-"              c (pre, no-pre)
    elim    "-"              c (elim, no-elim) | pre == "pre"
    grow    "-grow="         i (0, 10) | elim == "elim"
    """,
    r"^conflicts +: (\d+)",
    lambda: formulas(5, 110),
)

CLASP = Solver(
    "clasp",
    "clasp --seed={seed} --stats --quiet --solve-limit=20000 --configuration=auto",
    """
    heuristic  "--heuristic="       c (Berkmin, Vmtf, Vsids, None)
    init       "--"                 c (init-moms, no-init-moms)
    score      "--score-res="       c (min, set, multiset) | heuristic != "None"
    other      "--score-other="     c (no, loop, all) | heuristic != "None"
    sign       "--sign-def="        c (asp, pos, neg, rnd)
    random     "--rand-freq="       r (0, 0.3)
    progress   "--save-progress="   i (0, 30)
    restarts   "--restarts=L,"      i,log (1, 2000)
    local      "--"                 c (local-restarts, no-local-restarts)
    strengthen "--strengthen="      c (no, local, recursive)
    otfs       "--otfs="            o (0, 1, 2)
    arcs       "--reverse-arcs="    o (0, 1, 2, 3)
    deletion   "--deletion=basic,"  i (10, 100)
    keep       "--del-max="         i,log (20, 5000)
    glue       "--del-glue="        i (0, 8)
    prepro     "--sat-prepro="      c (no, 1, 2, 3)
    """,
    r"^c Conflicts +: (\d+)",
    lambda: formulas(6, 100),
)

CADICAL = Solver(
    "cadical",
    "cadical -v -n -c 20000 --seed={small_seed} --profile=0 --report=0",
    """
    bump        "--bump="            c (0, 1)
    reason      "--bumpreason="      c (0, 1) | bump == "1"
    depth       "--bumpreasondepth=" i (1, 3) | reason == "1"
    chrono      "--chrono="          c (0, 1, 2)
    always      "--chronoalways="    c (0, 1) | chrono != "0"
    force       "--forcephase="      c (0, 1)
    phase       "--phase="           c (0, 1)
    minimise    "--minimize="        c (0, 1)
    shrink      "--shrink="          o (0, 1, 2, 3)
    reduce      "--reduceint="       i,log (10, 10000)
    fraction    "--reducetarget="    i (10, 100)
    restart     "--restart="         c (0, 1)
    interval    "--restartint="      i,log (1, 1000) | restart == "1"
    margin      "--restartmargin="   i (0, 100) | restart == "1"
    rephase     "--rephaseint="      i,log (10, 10000)
    stabilise   "--stabilize="       c (0, 1)
    only        "--stabilizeonly="   c (0, 1) | stabilise == "1"
    score       "--score="           c (0, 1)
    decay       "--scorefactor="     i (500, 1000) | score == "1"
    target      "--target="          c (0, 1, 2)
    walk        "--walk="            c (0, 1)
    """,
    r"^c conflicts: +(\d+)",
    lambda: formulas(7, 90),
)

GLPK = Solver(
    "glpk-utils",
    "glpsol --lp /dev/stdin --seed {seed}",
    """
    branch    "--"  c (first, last, mostf, drtom, pcost)
    backtrack "--"  c (dfs, bfs, bestp, bestb)
    presolve  "--"  c (intopt, nointopt)
    scale     "--"  c (scale, noscale)
    basis     "--"  c (std, adv, bib)
    pricing   "--"  c (steep, nosteep)
    gomory    ""    c ("", --gomory)
    mir       ""    c ("", --mir)
    cover     ""    c ("", --cover)
    pump      ""    c ("", --fpump)
    """,
    r"^\+ *(\d+): mip",
    lambda: knapsacks(8, 14, 3),
)
